import pytest
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor

from .support.replies import PROPOSAL, QUESTION, default_reply
from .support.scripts import always
from .support.server import error

FILES = {"requirements.md", "design.md", "core.py", "cli.py", "pkg/util.py", "test_product.py"}
TEST = "import unittest, core\nclass Sum(unittest.TestCase):\n    def test_it(self): self.assertEqual(core.two, 2)"


def written(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def builds(core):
    def script(request):
        if "Write the file core.py" in request.prompt:
            return {"content": f"```python\n{core}\n```"}
        if request.seat == "tester":
            return {"content": TEST}
        return default_reply(request) | {"decision": "approve"} if "decision" in request.keys else None

    return script


async def test_each_role_sees_only_what_it_subscribes_to(review, server):
    report = await review(format="pipeline")
    assert [turn.speaker for turn in report.turns] == [
        "manager", "architect", "reviewer", "architect", "manager", "architect",
        "engineer_1", "engineer_2", "engineer_1", "tester",
    ]  # fmt: skip
    marks = {
        "requirements": "Written by the product_manager", "design": PROPOSAL, "objection": "finds a gap",
        "changes": "Change it.", "code": "Written by the first_engineer",
    }  # fmt: skip

    def seen(seat):
        return {name for name, mark in marks.items() if mark in server.of(seat)[-1].prompt}

    assert seen("design_reviewer") == {"requirements", "design"}
    assert seen("first_engineer") == {"design", "changes", "code"}
    assert seen("tester") == {"requirements", "code"}
    assert report.files.keys() == FILES
    assert "second_engineer" in report.files["cli.py"]


async def test_without_an_executor_nothing_runs_or_is_written(review, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server.script = builds(f"open({str(tmp_path / 'ran')!r}, 'w')")
    report = await review(format="pipeline")
    assert (report.execution, written(tmp_path)) == (None, set())
    assert "have not been run" in report.warnings[-1]


@pytest.mark.filterwarnings("ignore:Using LocalCommandLineCodeExecutor")
@pytest.mark.parametrize(("core", "exit_code", "decision"), [("two = 2", 0, "approve"), ("two = 3", 1, "revise")])
async def test_failing_tests_block_an_approval(review, server, tmp_path, core, exit_code, decision):
    approves = builds(core)
    server.script = lambda request: {"objections": []} if "objections" in request.keys else approves(request)
    report = await review(format="pipeline", code_executor=LocalCommandLineCodeExecutor(work_dir=tmp_path))
    assert (report.execution.exit_code, report.verdict.decision) == (exit_code, decision)
    assert "Ran 1 test" in report.execution.output


async def test_a_rejected_design_is_not_built(review, server):
    server.script = lambda request: default_reply(request) | {"decision": "reject"}
    report = await review(format="pipeline")
    assert (report.verdict.decision, report.files.keys()) == ("reject", {"requirements.md", "design.md"})


async def test_a_missing_file_is_no_verdict(review, server):
    server.script = always("second_engineer", error(400, "No."))
    report = await review(format="pipeline")
    assert (report.status, "core.py" in report.files) == ("no_verdict", True)


@pytest.mark.parametrize(
    "path",
    ["../up.py", "/tmp/x.py", "C:\\x.py", ".git/config", "a/../../b", "NUL.py", "Report.md", "design.md/x", "~/x"],
)
async def test_a_path_that_leaves_the_folder_or_clashes_is_refused(review, server, path):
    server.script = lambda request: {"files": [{"path": path, "purpose": "x"}]} if "files" in request.keys else None
    report = await review(format="pipeline")
    assert (report.status, server.of("first_engineer")) == ("no_verdict", [])
    assert repr(path) in report.stop_reason


def test_files_go_under_out_and_replace_nothing(tmp_path, command):
    (work := tmp_path / "work").mkdir()
    command("run", QUESTION, "--format", "pipeline", "--out", "out", cwd=work)
    assert written(work) == {
        f"out/{name}" for name in {*FILES, "report.md", "report.json", "report.html", "report.sarif"}
    }

    (work / "out/core.py").write_text("mine")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (work / "linked").mkdir()
    (work / "linked/pkg").symlink_to(elsewhere)
    for folder in ("out", "linked"):
        debate_id = command("resume", "last", "--out", folder, "--json", cwd=work).json["id"]
        assert written(work / folder / debate_id) == FILES
    assert ((work / "out/core.py").read_text(), written(elsewhere)) == ("mine", set())


async def test_code_that_does_not_parse_is_sent_back_and_then_flagged(review, server):
    server.script = builds("print('one\ntwo')")
    report = await review(format="pipeline")
    assert [event.action for event in report.guards] == ["sent_back", "flagged"]
    assert "core.py, line 1: unterminated string" in report.warnings[0]
