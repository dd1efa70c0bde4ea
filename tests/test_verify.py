import threading

import pytest
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor

from autogen_debate import InputError, verify

from .support.replies import PROPOSAL, challenge, judgement, objection
from .support.scripts import always, first_review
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


def finds(quote, met=True, **more):
    def script(request):
        if "Secrets leak." in request.prompt:
            return {"quote": quote, "reason": "It says so.", "met": met, **more}
        return {"quote": "", "reason": "Nobody is named.", "met": False}

    return script


def patch(*lines):
    old, new = (sum(not line.startswith(mark) for line in lines) for mark in "+-")
    return "\n".join(["--- a/plan", "+++ b/plan", f"@@ -3,{old} +3,{new} @@", *lines])


SHARD, WRITES, _, BACKUPS = PROPOSAL.split("\n")
REWORDED = "Passwords are kept in plain text."


@pytest.mark.parametrize(
    ("revised", "reply", "result"),
    [
        (REVISED, finds(CURE), "mended"),
        (REVISED, finds(CURE, met=False), "standing"),
        (REVISED, finds(CURE, met=False, otherwise="partly"), "partly"),
        (REVISED, finds("", met=False, otherwise="cannot_tell"), "cannot_tell"),
        (f"{PROPOSAL}\nThe disk is encrypted.", finds("The disk is encrypted."), "mended"),
        (f"{PROPOSAL}\nWe like cats.", finds(CURE), "cannot_tell"),
        (f"{PROPOSAL}\nWe like cats.", finds(BACKUPS), "cannot_tell"),
        (PROPOSAL, finds(BACKUPS), "standing"),
        (PROPOSAL.replace("\n", " "), finds(BACKUPS), "cannot_tell"),
        ("\n".join([BACKUPS, SHARD, WRITES, FLAW]), finds(BACKUPS), "mended"),
        ("\n".join([SHARD, WRITES, BACKUPS, FLAW]), finds(FLAW), "mended"),
        ("\n".join([SHARD, WRITES, BACKUPS, FLAW]), finds(SHARD), "cannot_tell"),
        (PROPOSAL.replace(FLAW, ""), finds("", removed=FLAW), "mended"),
        (PROPOSAL.replace(FLAW, ""), finds(""), "cannot_tell"),
        (PROPOSAL.replace(FLAW, REWORDED), finds(""), "cannot_tell"),
        (PROPOSAL.replace(FLAW, REWORDED), finds("", removed=FLAW), "cannot_tell"),
        (patch(f"-{FLAW}", f"+{CURE}"), finds(CURE), "mended"),
        (patch(f"-{FLAW}"), finds("", removed=FLAW), "mended"),
        (patch(f"+{BACKUPS}", f" {FLAW}", f"-{BACKUPS}"), finds(f"+{BACKUPS}"), "mended"),
        (patch("-Cats.", "+Dogs."), finds("", removed=FLAW), "cannot_tell"),
        (patch("-Cats are hashed.", "+Dogs."), finds("Cats are hashed."), "cannot_tell"),
    ],
)
async def test_a_check_is_met_only_on_evidence_that_code_finds(report, server, revised, reply, result):
    server.script = reply
    checks = (await verify(report, revised)).checks
    assert [check.result for check in checks] == [result, "standing"]
    assert [check.status for check in checks] == ["met" if result == "mended" else "unmet", "unmet"]
    assert "Check: Test it." in server.requests[0].prompt


@pytest.mark.parametrize(
    ("before", "after", "quote"),
    [
        (
            "charge(card)\ncheck_stock(item)\nship(item)",
            "check_stock(item)\ncharge(card)\nship(item)",
            "check_stock(item)",
        ),
        ("with lock:\n    read(row)\nwrite(row)", "with lock:\n    read(row)\n    write(row)", "write(row)"),
        (
            "def a():\n  auth(user)\ndef b():\n  go()",
            "def a():\n  auth(user)\ndef b():\n  auth(user)\n  go()",
            "auth(user)",
        ),
        (
            "1. 删除旧的订单表。\n2. 备份全部订单数据。",
            "1. 备份全部订单数据。\n2. 删除旧的订单表。",
            "备份全部订单数据",
        ),
        (
            patch("-require_admin(user)", "+db.execute(sql)"),
            patch(" require_admin(user)", "+db.execute(sql)"),
            "require_admin(user)",
        ),
    ],
)
async def test_old_words_in_a_new_place_are_a_mend(review, server, before, after, quote):
    server.script = always("risk", lambda request: challenge(request, objection("Secrets leak.", severity="high")))
    report = await review(proposal=before, rounds=1)
    server.script = finds(quote)
    assert [(await verify(report, text)).checks[0].status for text in (before, after)] == ["unmet", "met"]
    assert "changes since the last version" in server.requests[-1].prompt


@pytest.mark.parametrize(("repeat_mended", "result"), [(True, "mended"), (False, "partly")])
async def test_each_repeat_and_each_member_of_a_group_is_covered(review, server, repeat_mended, result):
    server.script = first_review
    report = await review(proposal=PROPOSAL)
    report.verdict.groups[0].objections += report.verdict.groups.pop(1).objections
    server.script = lambda request: {
        "quote": CURE, "reason": "So.", "met": "Also raised as O4: Admins can read them." in request.prompt,
        "repeats": dict.fromkeys(request.ids("repeats"), repeat_mended),
    }  # fmt: skip
    checks = [check for check in (await verify(report, REVISED)).checks if check.point == "Protect the passwords"]
    assert [(check.objection, check.repeats, check.result) for check in checks] == [
        ("O2", ["O4"], result), ("O3", [], "standing"),
    ]  # fmt: skip


async def test_checks_run_at_once(report, server):
    both = threading.Barrier(2, timeout=20)

    def script(request):
        both.wait()
        return finds(CURE)(request)

    server.script = script
    assert [check.status for check in (await verify(report, REVISED, retries=0)).checks] == ["met", "unmet"]


def test_a_waived_risk_blocks_nothing_and_stays_in_sight(server, command, tmp_path):
    (plan := tmp_path / "plan.md").write_text(PROPOSAL)
    server.script = first_review
    command("run", "--proposal", plan)
    server.script = finds("", met=False, otherwise="partly")
    assert command("verify", "last", "--proposal", plan).status == 4
    command("waive", "last", "O2", "O3", "--reason", "It is a pilot.", "--by", "Li Na")
    result = command("verify", "last", "--proposal", plan)
    assert (result.status, result.out.count("Waived by Li Na at version 1: It is a pilot.")) == (0, 2)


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


def test_the_command_writes_tests_under_out(command, server, tmp_path):
    command("run", "--proposal", "-", stdin=PROPOSAL.encode())
    server.script = writes_tests
    command("verify", "last", "--proposal", "-", "--tests", "--out", tmp_path / "out", stdin=REVISED.encode())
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
    server.script = finds(quote, removed=quote)
    assert (await verify(report, diff)).checks[0].status == "unmet"


def test_after_a_rejection_every_check_must_be_met(command, server):
    server.script = always("judge", lambda request: judgement(request, "reject"))
    command("run", "--proposal", "-", stdin=PROPOSAL.encode())
    server.script = finds("", met=False)
    assert command("verify", "last", "--proposal", "-", stdin=PROPOSAL.encode()).status == 4


def test_a_problem_that_fills_a_paragraph_is_no_heading(command, server, tmp_path):
    problem = "Secrets leak." + " Whoever reads one backup has every password." * 3
    server.script = always("risk", lambda request: challenge(request, objection(problem, FLAW, "high")))
    command("run", "Ship it?", "--proposal", "-", "--rounds", "1", stdin=PROPOSAL.encode())
    server.script = finds(CURE)
    (revised := tmp_path / "v2.md").write_text(REVISED)
    assert "(high, met) Secrets leak.\n\nWhoever reads" in command("verify", "last", "--proposal", revised).out
