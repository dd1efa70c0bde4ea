"""What is meant for review is read, or it is named and nothing is approved. What git ignores is never sent."""

import json
from pathlib import Path

import pytest

from autogen_debate import DebateTeam, InputError, ScenarioError, Store, to_markdown, verify

from .support.documents import SCAN, pdf
from .support.replies import challenge, judgement, objection
from .support.repository import Repository

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
DIFF = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+ok()\n"
BINARY = "diff --git a/run.ps1 b/run.ps1\nBinary files a/run.ps1 and b/run.ps1 differ\n"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    repository = Repository(tmp_path / "project")
    monkeypatch.chdir(repository.root)
    return repository


@pytest.fixture
def approving(server):
    def script(request):
        if "objections" in request.keys:
            return challenge(request)
        return judgement(request, "approve") if "decision" in request.keys else None

    server.script = script


@pytest.mark.parametrize(
    "files", [{"logo.png": PICTURE, "__init__.py": ""}, {"a.py": "", "b.py": "\n"}, {".env": "K=1"}]
)
def test_a_folder_with_nothing_readable_is_refused_with_its_files_named(server, command, repository, files):
    repository.write({f"src/{name}": content for name, content in files.items()})
    result = command("run", "--format", "code-review", "--proposal", "src")
    assert (result.status, server.requests) == (2, [])
    assert all(name in result.err for name in files)


@pytest.mark.parametrize(
    ("proposal", "missed"), [(Path("src"), "logo.png"), (Path("plan.pdf"), "page 2"), (DIFF + BINARY, "run.ps1")]
)
async def test_an_unread_part_withholds_an_approval(review, approving, repository, proposal, missed):
    repository.write({"src/a.py": "ok()", "src/logo.png": PICTURE, "plan.pdf": pdf("Shard it.", SCAN)})
    report = await review(format="code-review", proposal=proposal, store=(store := Store()))
    assert (report.status, report.verdict) == ("no_verdict", None)
    assert missed in report.stop_reason and missed in to_markdown(report)
    assert [missed in warning for warning in report.warnings] == [True]
    assert store.state("last")["transcript"]["header"]["brief"]["proposal"]["unread"] == report.unread != []


async def test_empty_files_and_unread_background_withhold_nothing(review, approving, repository):
    repository.write({"src/a.py": "ok()", "src/__init__.py": "", "notes/a.md": "Hello.", "notes/logo.png": PICTURE})
    report = await review(proposal=Path("src"), files=["notes"])
    assert (report.verdict.decision, report.unread) == ("approve", [])


async def test_an_unread_part_does_not_stop_another_verdict(review):
    assert (await review(format="code-review", proposal=DIFF + BINARY)).verdict.decision == "revise"


@pytest.mark.parametrize("folder", [".", "src"])
async def test_what_git_ignores_is_not_sent(server, review, repository, folder):
    repository.commit({"src/tracked.log": "Tracked all the same."})
    Repository(repository.root / "src/vendor").write(
        {".gitignore": "token.txt", "token.txt": "SECRET", "v.py": "vendor()"}
    )
    repository.write({".gitignore": "*.log\n!keep.log\nbuild/\n", ".git/info/exclude": "密钥.txt\n"})
    repository.write(
        {f"src/{name}": "SECRET" for name in ("a.log", "build/b.py", "密钥.txt")} | {"src/keep.log": "Kept."}
    )
    report = await review(proposal=Path(folder), files=[folder])
    assert all(words in report.proposal.text for words in ("Tracked all the same.", "Kept.", "vendor()"))
    assert not report.unread and not any("SECRET" in request.prompt for request in server.requests)


@pytest.mark.parametrize("folder", ["build", "build/deep"])
def test_an_ignored_folder_is_refused_but_a_file_that_is_named_is_read(repository, folder):
    repository.write({".gitignore": "build/", "build/deep/plan.md": "Shard it."})
    with pytest.raises(InputError, match="git ignores"):
        DebateTeam.from_format("review", files=[folder])
    DebateTeam.from_format("review", files=["build/deep/plan.md"])


def test_without_git_a_repository_is_refused_rather_than_sent_whole(repository, monkeypatch):
    repository.write({"plan.md": "Shard it."})
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="git cannot be run"):
        DebateTeam.from_format("review", files=["."])


async def test_code_review_and_verify_see_the_scripts_of_a_page(server, review, repository):
    repository.write({"index.html": "<html><p>Hi</p>\n<script>eval(location.hash)</script></html>"})
    flaw = objection("It runs the address.", "eval(location.hash)")
    server.script = lambda request: challenge(request, flaw) if "objections" in request.keys else None
    report = await review(format="code-review", proposal=Path("index.html"))
    assert report.objections[0].location.line == 2
    server.script = lambda request: {"removed": "eval(location.hash)", "reason": "It is gone.", "met": True}
    assert [check.status for check in (await verify(report, Path("index.html"))).checks] == ["unmet"]


NO_TEXT = [
    "{url}/plan?v=2", "[The plan]({url}/plan)", "docs/plan", "./the plan", "C:\\My Plans\\first", "Q3 Plan.XLSX",
    '"plan.md"', "方案/第一版",
]  # fmt: skip


def test_a_batch_row_whose_proposal_is_an_address_or_a_missing_path_is_refused(server, command, repository):
    texts = ["Move to Node.js", "Use blue/green deployments", "支持微信/支付宝，下周上线。"]
    proposals = [*(item.format(url=server.url) for item in NO_TEXT), *texts]
    rows = (json.dumps({"id": key, "question": "Ship?", "proposal": item}) for key, item in enumerate(proposals))
    repository.write({"rows.jsonl": "\n".join(rows)})
    result = command("batch", "rows.jsonl", "--out", "out")
    assert [f"line {line}:" in result.err for line in range(1, 12)] == [True] * len(NO_TEXT) + [False] * len(texts)
    store = Store()
    assert sorted(store.report(entry.id).proposal.text for entry in store.entries()) == sorted(texts)


def test_a_scenario_whose_proposal_is_an_address_is_refused(server, repository):
    repository.write({"s.yaml": f"extends: review\nproposal: {server.url}/plan"})
    with pytest.raises(ScenarioError, match="web address"):
        DebateTeam.from_file("s.yaml")
