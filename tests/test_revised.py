"""--out writes the edited proposal, and a patch that real git takes."""

import io
import subprocess
from functools import partial

import pytest

from .support.command import write_rows
from .support.documents import word
from .support.replies import PROPOSAL, answer

OLD, NEW = "We will take backups later.", "Backups run every night.\nRestores are tested."
CHINESE = f"# 订单表分库方案\n\n我们打算按照客户编号把订单表拆开，上线之后再观察一周。\n{PROPOSAL}\n以上是全部内容。\n"


@pytest.fixture
def edit(server):
    def script(replace=NEW):
        change = {"find": OLD, "replace": replace}
        server.script = lambda request: answer(request, "fixed", change) if "answers" in request.keys else None

    script()
    return script


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-config"))
    (folder := tmp_path / "work").mkdir()
    (folder / "plan.md").write_text(f"{PROPOSAL}\n")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def run(command, edit, folder):
    return partial(command, "run", "--rounds", 1, "--out", "out", "--proposal")


def git(*arguments, cwd="."):
    subprocess.run(["git", *arguments], cwd=cwd, check=True, capture_output=True)


def written(out):
    return {path.name for path in out.iterdir() if not path.name.startswith((".", "report."))}


SAVED = {
    "plain": lambda text: text.encode(),
    "crlf and bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "no final newline": lambda text: text.removesuffix("\n以上是全部内容。\n").encode(),
    "blank lines around": lambda text: f"\n\n  {text}\n \n".encode(),
    "loose accents": lambda text: f"Cafe\u0301 \f\n{text}".encode(),
    "gbk": lambda text: text.replace("\n", "\r\n").encode("gbk"),
    "utf-16": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}


@pytest.mark.parametrize("form", SAVED)
def test_only_the_edit_differs_however_the_file_was_saved(run, folder, form):
    before, after = map(SAVED[form], (CHINESE, CHINESE.replace(OLD, NEW)))
    (path := folder / "我的 plan.md").write_bytes(before)
    assert run(path.name).status == 0
    assert (path.read_bytes(), (folder / "out/revised.md").read_bytes()) == (before, after)
    git("apply", "out/changes.patch")
    assert path.read_bytes() == after


@pytest.mark.parametrize("named", ["docs/plan.rst", "../docs/docs/plan.rst", "absolute", "link.rst"])
def test_the_patch_applies_in_a_subfolder_of_a_repository(run, folder, named):
    git("init")
    (path := folder / "docs/docs/plan.rst").parent.mkdir(parents=True)
    path.write_text(PROPOSAL)
    (folder / "docs/link.rst").symlink_to(path)
    run(path if named == "absolute" else named, cwd="docs")
    git("apply", "out/changes.patch", cwd="docs")
    assert path.read_text() == (folder / "docs/out/revised.rst").read_text() == PROPOSAL.replace(OLD, NEW)


@pytest.mark.parametrize("name", ["-draft", 'say "no".md', "a\\b\t.md", "方案/第 2 版.MD"])
def test_the_patch_applies_whatever_the_name(run, folder, name):
    (path := folder / name).parent.mkdir(exist_ok=True)
    path.write_text(PROPOSAL)
    path.chmod(0o755)
    run(f"./{name}")
    git("apply", "out/changes.patch")
    assert path.read_text() == PROPOSAL.replace(OLD, NEW) and path.stat().st_mode & 0o100


def test_the_patch_applies_where_git_converts_line_ends(run, folder):
    before, after = (f"{text}\n".replace("\n", "\r\n").encode() for text in (PROPOSAL, PROPOSAL.replace(OLD, NEW)))
    (folder / "plan.md").write_bytes(before)
    for arguments in (["init"], ["config", "core.autocrlf", "true"], ["add", "plan.md"]):
        git(*arguments)
    run("plan.md")
    git("apply", "out/changes.patch")
    assert (folder / "plan.md").read_bytes() == after


def test_a_diff_that_was_tidied_gets_neither(run, folder):
    lines = PROPOSAL.splitlines()
    added = "".join(f"\x1b[32m+{line}\x1b[m\n" for line in lines)
    head = f"\x1b[1mdiff --git a/x b/x\x1b[m\n--- a/x\n+++ b/x\n@@ -0,0 +1,{len(lines)} @@\n"
    (folder / "x.diff").write_text(head + added)
    result = run("x.diff", "--json")
    assert result.json["proposal"]["edited_for"] and not written(folder / "out") and "has changed" not in result.err


def test_edits_that_the_encoding_cannot_hold_are_saved_in_utf8(run, edit, folder):
    edit("每晚备份。")
    (folder / "plan.md").write_bytes(f"The café’s plan.\n{PROPOSAL}".encode("cp1252"))
    assert "in UTF-8" in run("plan.md").err
    git("apply", "out/changes.patch")
    assert (folder / "plan.md").read_text("utf-8") == f"The café’s plan.\n{PROPOSAL}".replace(OLD, "每晚备份。")


def test_standard_input_and_a_file_outside_get_the_text_but_no_patch(run, folder, monkeypatch):
    (folder.parent / "far.md").write_bytes(f"{PROPOSAL}\n".replace("\n", "\r\n").encode())
    assert "is outside this folder" in run("../far.md").err and written(folder / "out") == {"revised.md"}
    assert (folder / "out/revised.md").read_bytes().endswith(b"night.\r\nRestores are tested.\r\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PROPOSAL.encode())))
    assert "No changes.patch: stdin" in run("-").err and written(folder / "out") == {"revised.txt"}
    assert (folder / "out/revised.txt").read_text() == PROPOSAL.replace(OLD, NEW) + "\n"


def test_resume_writes_them_too_but_no_patch_for_a_file_that_changed(run, command, folder):
    run("plan.md")
    command("resume", "last", "--out", "again")
    assert (folder / "again/changes.patch").read_bytes() == (folder / "out/changes.patch").read_bytes()
    (folder / "plan.md").write_text(f"More.\n{PROPOSAL}\n")
    assert "has changed since" in command("resume", "last", "--out", "again").err
    assert written(folder / "again") == {"revised.md"}
    assert (folder / "again/revised.md").read_text() == PROPOSAL.replace(OLD, NEW) + "\n"


def test_a_batch_writes_them_for_each_row(command, edit, folder):
    command(
        "batch", write_rows(folder / "rows.jsonl", [{"id": "a", "proposal": "plan.md"}]), "--rounds", 1, "--out", "out"
    )
    git("apply", *folder.glob("out/*/changes.patch"))
    assert (folder / "plan.md").read_text() == PROPOSAL.replace(OLD, NEW) + "\n"


def test_a_run_without_edits_removes_the_earlier_files(run, server, folder):
    run("plan.md")
    assert written(folder / "out") == {"revised.md", "changes.patch"}
    server.script = lambda request: None
    run("plan.md")
    assert {path.name for path in (folder / "out").iterdir()} == {
        "report.md",
        "report.json",
        "report.html",
        "report.sarif",
    }


def test_a_word_file_and_a_drafted_proposal_get_neither(run, command, folder):
    (folder / "plan.docx").write_bytes(word(*PROPOSAL.splitlines()))
    for report in (run("plan.docx", "--json").json, command("run", "Shard?", "--out", "out", "--json").json):
        assert report["proposal"]["edited_for"] and not written(folder / "out")


def test_the_users_own_files_are_never_replaced_or_removed(run, server, folder):
    run("plan.md")
    (folder / "out/revised.md").write_text("I went on from here.")
    (folder / "out/changes.patch").unlink()
    (folder / "out/changes.patch").symlink_to(folder / "nowhere")
    assert "revised.md was left as it is" in run("plan.md").err
    assert written(folder / "out") == {"revised.md", "changes.patch", "revised-2.md", "changes-2.patch"}
    server.script = lambda request: None
    run("plan.md")
    assert written(folder / "out") == {"revised.md", "changes.patch"} and not (folder / "nowhere").exists()
    assert (folder / "out/revised.md").read_text() == "I went on from here."


def test_a_revision_that_is_reviewed_in_turn_is_not_touched(run, edit, command, folder):
    edit(f"{OLD} Soon.")
    run("plan.md")
    first = (folder / "out/revised.md").read_text()
    run("out/revised.md")
    command("resume", "last", "--out", "out")
    assert (folder / "out/revised.md").read_text() == first
    git("apply", "out/changes.patch")
    assert first != (folder / "out/revised.md").read_text() == (folder / "out/revised-2.md").read_text()
