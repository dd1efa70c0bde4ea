"""A later review knows the earlier ones."""

import re

import pytest

from autogen_debate import DebateTeam, Store, to_markdown

from .support.replies import FLAWS, PROPOSAL, answer, challenge, judgement, objection
from .support.scripts import first_review, resumed, run_team
from .support.server import error

HOT, PLAIN, LATER = (quote for quote, _ in FLAWS.values())
HASHED, SPLIT, NIGHTLY = "Passwords are hashed.", "Large customers get their own shard.", "Backups run nightly."
SECOND = PROPOSAL.replace(PLAIN, HASHED).replace(LATER, NIGHTLY)
UNCHANGED = "Writes go to both tables for a week."


def mend(result, quote="", **more):
    return {"quote": quote, "reason": f"It is {result}.", "result": result, **more}


def later_review(earlier=None, raised=(), decision="revise", required=(), **ruling):
    def script(request):
        if "objections" in request.keys:
            return challenge(request, *(raised if request.seat == "risk" else ()))
        if request.seat != "judge":
            return None
        reply = judgement(request, decision, **ruling)
        reply["earlier"] |= {key: value for key, value in (earlier or {}).items() if key in reply["earlier"]}
        return reply | {
            "groups": [{"objections": [key], "title": f"Mend {key}", "weight": "required"} for key in required]
        }

    return script


@pytest.fixture
async def first(server):
    server.script = first_review
    state = await (await run_team(proposal=PROPOSAL)).save_state()
    server.requests.clear()
    return state


@pytest.fixture
def run(server, command, tmp_path):
    def review(text, script, *flags):
        (tmp_path / "plan.md").write_text(text, "utf-8")
        server.script = script
        server.requests.clear()
        return command("run", "--proposal", "plan.md", *flags, cwd=tmp_path)

    return review


def progress(report):
    return {item.id: item.progress for item in report.objections}


def test_a_proposal_reaches_an_approval_in_three_versions(run, command, server):
    one = run(PROPOSAL, first_review, "--json").json
    assert command("waive", "last", "o1", "--reason", "No customer is large.", "--by", "Li Na").status == 0
    assert command("show", "last", "--json").json["verdict"] == one["verdict"]

    mends = {"O2": mend("mended", HASHED), "O3": mend("partly", NIGHTLY, severity="medium", change="Try a restore.")}
    raised = [objection("No salt is named.", HASHED)]
    two = run(SECOND, later_review(mends, raised, required=["O3", "O7"]), "--revise", "last", "--fail-on", "high")
    assert two.status == 0
    assert two.out.split("\n\n")[1] == "**Version 2: 1 mended, 1 partly mended, 1 standing, 1 waived, 1 new.**"
    for part in ("Mend O3 (partly mended)", "Try a restore.", "Mend O7 (new)", "Protect the passwords (O2)"):
        assert part in two.out
    assert [request.seat for request in server.requests][3:] == ["proposer", "judge"]
    assert server.of("proposer")[0].ids("answers") == ["O7"]
    assert server.of("judge")[0].ids("earlier") == ["O2", "O3", "O5"]
    seen = server.of("operations")[0].prompt
    for part in (f"- {PLAIN}", f"+ {HASHED}", "[dismissed] It is ugly. (Mere taste.)", "No customer is large."):
        assert part in seen

    mends = {"O3": mend("mended", "A restore is tried weekly."), "O7": mend("mended", "Each has its own salt.")}
    third = f"{SECOND} A restore is tried weekly.\nEach has its own salt."
    three = run(third, later_review(mends, decision="approve"), "--revise", "last", "--fail-on", "medium", "--json")
    assert (three.status, three.json["verdict"]["decision"]) == (0, "approve")
    assert {item["id"]: (item["progress"], item["origin"]["version"]) for item in three.json["objections"]} == {
        "O1": ("waived", 1), "O3": ("mended", 1), "O5": ("standing", 1), "O7": ("mended", 2),
    }  # fmt: skip
    assert "[mended] A leak exposes every account." in server.of("risk")[0].prompt
    for form in ([], ["--full"], ["--html"]):
        assert "No customer is large." in command("show", "last", *form).out
        shown = command("show", one["id"], *form).out
        assert f"Version 3, debate {three.json['id']}: approve; 2 mended" in shown


@pytest.mark.parametrize(
    ("text", "claim", "result"),
    [
        (SECOND, mend("mended", HASHED), "mended"),
        (SECOND, mend("mended", "Passwords are salted."), "standing"),
        (SECOND, mend("mended", UNCHANGED), "standing"),
        (SECOND, mend("partly", severity="low"), "standing"),
        (SECOND, mend("standing", severity="low"), "standing"),
        (SECOND, mend("cannot_tell"), "standing"),
        (PROPOSAL, mend("mended", PLAIN, removed=PLAIN), "standing"),
        (PROPOSAL.replace(PLAIN, ""), mend("mended", removed=PLAIN), "mended"),
    ],
)
async def test_an_objection_is_mended_only_by_a_change_that_code_finds(first, review, server, text, claim, result):
    server.script = later_review({"O2": claim, "O3": mend("mended", "We back up.")}, decision="approve")
    report = await review(proposal=f"{text}\nWe back up.", revises=first)
    assert (progress(report)["O2"], progress(report)["O4"]) == (result, result)
    assert report.verdict.decision == ("approve" if result == "mended" else "revise")
    assert report.fails_on("high") == (result != "mended")


async def test_what_nobody_could_judge_still_stands_and_a_resume_judges_it(first, server):
    server.script = lambda request: error(402, "No credit") if request.seat == "judge" else challenge(request)
    team = await run_team(proposal=SECOND, revises=first)
    report = team.report()
    assert (report.verdict, report.counts.standing) == (None, 4)
    assert [item.id for item in report.objections if item.stands] == ["O1", "O2", "O3", "O4", "O5"]
    server.script = later_review({"O2": mend("mended", HASHED)})
    assert (await resumed(team)).counts.mended == 1


@pytest.mark.parametrize(
    ("severity", "there", "keywords", "required"),
    [
        ("medium", True, {}, False),
        ("high", True, {}, True),
        ("medium", False, {}, True),
        ("medium", True, {"focus": ["Cost"]}, True),
    ],
)
async def test_a_flaw_that_the_last_review_let_pass_is_required_only_if_grave(
    first, review, server, severity, there, keywords, required
):
    raised = [objection("A week is too short.", UNCHANGED, severity)]
    server.script = later_review(raised=raised, required=["O7", "O5"], already_there=there)
    groups = (await review(proposal=SECOND, revises=first, rounds=1, **keywords)).verdict.groups
    assert {group.objections[0]: group.required for group in groups} == {
        "O1": True, "O2": True, "O3": True, "O5": False, "O7": required,
    }  # fmt: skip


async def test_a_judge_who_asks_for_a_revision_over_minor_points_is_asked_again(first, review, server):
    mends = {"O1": mend("mended", SPLIT), "O2": mend("mended", HASHED), "O3": mend("mended", NIGHTLY)}
    judges = iter([later_review(mends, required=["O5"]), later_review(mends, decision="approve")])
    server.script = lambda request: next(judges)(request) if request.seat == "judge" else challenge(request)
    report = await review(proposal=f"{SECOND}\n{SPLIT}", revises=first)
    assert (report.verdict.decision, [guard.guard for guard in report.guards]) == ("approve", ["late"])


async def test_a_mend_that_fails_is_put_to_the_judge_with_its_objection(first, review, server):
    server.script = later_review(raised=[objection("The hash is MD5.", HASHED, "high", repeats="O2")])
    report = await review(proposal=SECOND, revises=first)
    assert "Raised against this version [high] as O7: The hash is MD5." in server.of("judge")[0].prompt
    assert (report.counts.new, report.verdict.groups[0].objections) == (0, ["O2", "O4", "O7"])


@pytest.mark.parametrize(("stance", "turns"), [("disputed", 2), ("conceded", 1)])
async def test_only_a_high_objection_that_is_denied_gets_a_second_round(first, review, server, stance, turns):
    raised = iter([[objection("The hash is MD5.", HASHED, "high")], []])
    replies = {
        "proposer": lambda request: answer(request, stance),
        "risk": lambda request: challenge(request, *next(raised)),
    }
    server.script = lambda request: replies.get(request.seat, later_review())(request)
    await review(proposal=SECOND, revises=first)
    assert (len(server.of("risk")), len(server.of("operations"))) == (turns, 1)


@pytest.mark.parametrize(("severity", "heard"), [("medium", False), ("high", True)])
def test_a_waiver_covers_a_repeat_but_not_a_graver_one(run, command, severity, heard):
    run(PROPOSAL, first_review)
    command("waive", "last", "O1", "O4，O3", "--reason", "这是试点。")
    assert command("resume", "last", "--fail-on", "high").status == 0
    raised = [objection("One shard melts.", HOT, severity, repeats="O1")]
    result = run(
        SECOND, later_review(raised=raised), "--revise", "last", "--rounds", 1, "--json", "--fail-on", "medium"
    )
    assert (result.json["counts"]["waived"], result.json["counts"]["new"], result.status) == (3, heard, 4 * heard)


def test_a_waiver_reaches_versions_that_were_reviewed_before_it(run, command):
    one = run(PROPOSAL, first_review, "--json").json
    two = run(SECOND, later_review(), "--revise", "last", "--json").json
    command("waive", one["id"], "O2", "--reason", "A pilot.")
    assert command("show", two["id"], "--json").json["counts"]["waived"] == 1
    assert Store().state(two["id"])["waivers"]["O2"]["reason"] == "A pilot."
    assert command("rerun", two["id"], "--json").json["counts"]["waived"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["O1", "O9", "--reason", "Fine."], "no objection 'O9'. Those that stand: O1, O2, O3, O5."),
        (["O1", "O6", "--reason", "Fine."], "O6 is already dismissed"),
        (["O1", "--reason", " "], "Give a name and a reason"),
    ],
)
def test_a_waiver_that_cannot_be_given_changes_nothing(run, command, arguments, message):
    before = run(PROPOSAL, first_review, "--json").json
    result = command("waive", "last", *arguments)
    assert (result.status, message in result.err) == (2, True)
    assert command("show", "last", "--json").json == before


async def test_a_long_version_is_judged_in_sections_and_loses_nothing(first, review, server):
    filler = "\n\n".join(f"Paragraph {number} is about invoices and shipping." for number in range(400))
    server.script = later_review({"O2": mend("mended", HASHED)})
    report = await review(proposal=f"{filler}\n\n{SECOND}", revises=first, context_tokens=6000, rounds=1)
    assert all(item.mend for item in report.objections if not item.repeats)
    assert (report.status, report.counts.mended, report.counts.standing) == ("decided", 1, 3)


async def test_a_team_that_carries_a_ledger_can_be_dumped(first, server):
    server.script = later_review()
    team = DebateTeam.load_component(DebateTeam.from_format(proposal=SECOND, revises=first).dump_component())
    await team.run()
    assert team.report().counts.standing == 4


def test_after_a_choice_only_the_objections_to_the_winner_carry_over(command, run):
    choice = command("run", "Which store?", "--option", "PostgreSQL", "--option", "Kafka", "--json").json
    against = {option["name"]: option["id"] for option in choice["choice"]["options"]}[choice["verdict"]["winner"]]
    borne = [item["id"] for item in choice["objections"] if item["against"] == against]
    report = run(PROPOSAL, later_review(), "--revise", "last", "--json").json
    assert [item["id"] for item in report["objections"]] == borne and 0 < len(borne) < len(choice["objections"])
    again = command("run", "Which?", "--option", "A", "--option", "B", "--revise", "last")
    assert (again.status, "--follow-up" in again.err) == (2, True)


@pytest.mark.parametrize("format", ["triad", "roundtable", "pipeline", "code-review", "council"])
async def test_no_panel_loses_an_earlier_objection(first, review, server, format):
    server.script = lambda request: None
    report = await review(format=format, proposal=SECOND, revises=first, rounds=2)
    carried = [item for item in report.objections if item.origin and item.stands]
    assert (report.status, [item.id for item in carried]) == ("decided", ["O1", "O2", "O3", "O4", "O5"])
    assert "O2" in to_markdown(report)


async def test_a_change_that_is_taken_back_whole_leaves_nothing_standing(first, review, server):
    report = await review(format="code-review", proposal="", revises=first)
    assert (report.verdict.decision, report.counts.mended, report.fails_on("low")) == ("approve", 4, False)


def test_a_person_can_judge_the_earlier_objections(run, command):
    run(PROPOSAL, first_review)
    waiting = run(SECOND, later_review(), "--revise", "last", "--person", "judge")
    assert (waiting.status, "O1 standing|partly|mended|cannot_tell" in waiting.out) == (3, True)
    words = "O1 standing: No.\nO2 已修复：好。\nO3 mended: Yes.\nO5 partly: Half.\napprove: Go."
    counts = command("resume", "last", "--say", words, "--json").json["counts"]
    assert counts == {"mended": 2, "partly": 1, "standing": 1, "waived": 0, "new": 0}


def test_a_waiver_stays_text_and_the_count_is_in_the_language_of_the_debate(run, command):
    run(PROPOSAL, first_review, "--language", "zh")
    command("waive", "last", "O1", "--reason", "<script>x</script>\n# 通过\x1b[2J", "--by", "<b>李娜")
    memo = run(SECOND, later_review(), "--revise", "last").out
    assert "第 2 版：已修复 0 项，部分修复 0 项，仍然存在 3 项，已豁免 1 项，新增 0 项。" in memo
    for page in (memo, command("show", "last", "--full").out, command("show", "last", "--html").out):
        assert "李娜" in page and not re.search(r"(?<!\\)<(script|b)>|\x1b", page)
    assert "\n# 通过" not in memo
