import pytest
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor

from autogen_debate import InputError, verify

from .support.command import debate
from .support.replies import PROPOSAL, challenge, judgement, objection
from .support.scripts import always
from .support.server import error

FLAW, CURE = "Passwords are stored in plain text.", "Passwords are hashed with Argon2."
REVISED = PROPOSAL.replace(FLAW, CURE)


@pytest.fixture
async def report(review, server):
    """One high objection and one low."""

    def script(request):
        if request.seat == "risk":
            return challenge(request, objection("Secrets leak.", FLAW, "high"), objection("No owner.", severity="low"))
        return challenge(request) if "objections" in request.keys else None

    server.script = script
    report = await review(proposal=PROPOSAL, rounds=1)
    server.requests.clear()
    return report


def finds(quote, met=True):
    def script(request):
        if "Secrets leak." in request.prompt:
            return {"quote": quote, "reason": "It says so.", "met": met}
        return {"quote": "", "reason": "Nobody is named.", "met": False}

    return script


@pytest.mark.parametrize(
    ("revised", "quote", "met", "status"),
    [
        (REVISED, CURE, True, "met"),
        (REVISED, CURE, False, "unmet"),
        (f"{PROPOSAL}\nWe like cats.", CURE, True, "unmet"),
        (PROPOSAL, "We will take backups later.", True, "unmet"),
        (PROPOSAL.replace(FLAW, ""), "", True, "met"),
        (f"--- a/plan\n+++ b/plan\n@@ -3 +3 @@\n-{FLAW}\n+{CURE}", CURE, True, "met"),
        (f"--- a/plan\n+++ b/plan\n@@ -3 +2,0 @@\n-{FLAW}", "", True, "met"),
        ("--- a/plan\n+++ b/plan\n@@ -9 +9 @@\n-Cats.\n+Dogs.", "", True, "unmet"),
        ("--- a/plan\n+++ b/plan\n@@ -9 +9 @@\n-Cats are hashed.\n+Dogs.", "Cats are hashed.", True, "unmet"),
    ],
)
async def test_a_check_is_met_only_on_evidence_that_code_finds(report, server, revised, quote, met, status):
    server.script = finds(quote, met)
    result = await verify(report, revised)
    assert [check.status for check in result.checks] == [status, "unmet"]
    assert "Check: Test it." in server.requests[0].prompt


def test_the_command_fails_while_a_high_check_is_unmet_or_unchecked(report, server, tmp_path, command):
    (tmp_path / "report.json").write_text(report.model_dump_json(), encoding="utf-16")
    (tmp_path / "new.md").write_text(REVISED)

    def run(script, *flags):
        server.script = script
        return command("verify", "report.json", "--proposal", "new.md", *flags, cwd=tmp_path)

    passed = run(finds(CURE))
    assert (passed.status, f"> {CURE} (new.md, line 3)" in passed.out) == (0, True)
    assert (run(finds(CURE), "--fail-on", "low").status, run(finds("", met=False)).status) == (4, 4)
    down = run(lambda request: error(402, "No credit"), "--json")
    assert (down.status, down.json["checks"][0]["status"]) == (1, "unchecked")
    (tmp_path / "report.json").write_text('{"id": "x"}')
    assert "not a whole report" in run(None).err


async def test_a_long_revision_is_searched_for_the_passage(report, server):
    filler = "\n\n".join(f"Paragraph {number} is about invoices and shipping." for number in range(2000))
    server.script = lambda request: finds(CURE, CURE in request.prompt)(request)
    result = await verify(report, f"{filler}\n\n{CURE}", context_tokens=4096)
    assert (result.checks[0].status, result.checks[0].location.line) == ("met", 4001)
    assert "does not fit" in result.warnings[0]


def writes_tests(request):
    test = "from app import store\ndef test_hashed(): assert store.HASHED"
    return (
        {"content": test} if "content" in request.keys else {"quote": "HASHED =  bool(", "reason": "Yes.", "met": True}
    )


@pytest.mark.filterwarnings("ignore:Using LocalCommandLineCodeExecutor")
@pytest.mark.parametrize(("value", "status"), [(1, "met"), (0, "unmet")])
async def test_written_tests_run_only_in_an_executor_and_a_failure_beats_the_model(
    report, server, tmp_path, value, status
):
    (package := tmp_path / "project/app").mkdir(parents=True)
    (package / "store.py").write_text(f"HASHED = bool({value})")
    server.script = writes_tests
    unrun = await verify(report, package.parent, tests=True)
    assert (unrun.checks[0].execution, "have not been run" in unrun.warnings[0]) == (None, True)
    result = await verify(report, package.parent, code_executor=LocalCommandLineCodeExecutor(work_dir=tmp_path))
    assert result.checks[0].status == status
    assert f"1 {'passed' if value else 'failed'}" in result.checks[0].execution.output


def test_the_command_writes_tests_under_out(server, tmp_path):
    debate("run", "--proposal", "-", stdin=PROPOSAL.encode())
    server.script = writes_tests
    debate("verify", "last", "--proposal", "-", "--tests", "--out", tmp_path / "out", stdin=REVISED.encode())
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        *(f"test_objection_{number}.py" for number in (1, 2, 3)), "verification.json", "verification.md",
    ]  # fmt: skip


async def test_only_a_verdict_can_be_verified_and_an_approval_needs_no_call(review, server):
    server.script = always("judge", error(402, "No credit"))
    with pytest.raises(InputError, match="no verdict"):
        await verify(await review(), REVISED)
    server.script = always("judge", lambda request: judgement(request, "approve", "dismissed"))
    result = await verify(await review(), REVISED)
    assert (result.checks, result.usage.calls) == ([], 0)


@pytest.mark.parametrize("quote", ["require_admin(user)", "+    db.execute(sql)"])
async def test_the_diff_that_was_reviewed_meets_nothing(review, server, quote):
    diff = "--- a/app.py\n+++ b/app.py\n@@ -1 +1 @@\n-    require_admin(user)\n+    db.execute(sql)"
    server.script = always("risk", lambda request: challenge(request, objection("Secrets leak.", quote, "high")))
    report = await review(proposal=diff, rounds=1)
    server.script = finds("")
    assert (await verify(report, diff)).checks[0].status == "unmet"


def test_after_a_rejection_every_check_must_be_met(server):
    server.script = always("judge", lambda request: judgement(request, "reject"))
    debate("run", "--proposal", "-", stdin=PROPOSAL.encode())
    server.script = finds("", met=False)
    assert debate("verify", "last", "--proposal", "-", stdin=PROPOSAL.encode()).status == 4
