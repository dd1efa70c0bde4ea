"""The formats that rest on the ledger: who spoke when, and saw what."""

import re
from pathlib import Path

import pytest

from autogen_debate import DebateTeam, InputError, to_markdown
from autogen_debate.formats._loader import format_names

from .support.command import debate
from .support.replies import PROPOSAL, QUESTION, answer, challenge, default_reply, inputs_for, judgement, objection
from .support.scripts import always, at_first, prolific
from .support.server import error

DIFF = Path(__file__).parent.parent / "scenarios/inputs/refunds.diff"
EDIT = {"find": "We will take backups later.", "replace": "We take backups nightly."}


def flow(report):
    return [f"{turn.phase}:{turn.speaker}" for turn in report.turns]


async def test_triad_is_three_turns_and_a_choice(review, server):
    server.script = always("judge", lambda request: default_reply(request) | {"course": "Buy a larger server."})
    report = await review(format="triad")
    assert flow(report) == ["propose:proposer", "oppose:opponent", "rule:judge"]
    assert PROPOSAL in server.of("opponent")[0].prompt
    assert "opponent finds a gap." in server.of("judge")[0].prompt
    assert "**What to do**: Buy a larger server." in to_markdown(report)


async def test_in_a_second_round_of_triad_the_proposer_revises_from_the_ruling(review, server):
    def script(request):
        if "answers" in request.keys:
            return answer(request, "fixed", EDIT)
        if request.seat == "opponent" and request.ids("follow_ups"):
            return challenge(request, follow_up="resolved")
        return default_reply(request) | {"decision": "approve"} if len(server.of("judge")) == 2 else None

    server.script = script
    report = await review(format="triad", rounds=3, guards={"relevance": False})
    assert flow(report)[3:] == ["revise:proposer", "oppose:opponent", "verdict:judge"]
    assert "Change required: Change it." in server.of("proposer")[1].prompt
    [item] = report.objections
    assert (item.status, item.answers[0].after_ruling.ruling, report.verdict.decision) == (
        "resolved",
        "upheld",
        "approve",
    )
    assert EDIT["replace"] in report.proposal.text


async def test_a_triad_with_no_objection_still_gets_its_ruling(review, server):
    server.script = always("opponent", challenge)
    report = await review(format="triad")
    assert (flow(report)[-1], report.status) == ("verdict:judge", "decided")


def meeting(request):
    if request.seat == "scribe":
        return {"agreed": ["Sharding is needed."], "disputed": ["The date."], "unconfirmed": ["The load."]}
    if "decision" in request.keys:
        task = {"what": "Run a pilot.", "check": "It takes 1% of orders.", "owner": "Ines", "due": "30 June"}
        return judgement(request, "approve", "dismissed") | {"conclusion": "Shard in May.", "actions": [task]}
    if "Shard in May." in request.prompt and "objections" in request.keys:
        return challenge(request, objection("May is our peak.", "Shard in May.", "high"))
    return None


async def test_roundtable_runs_its_agenda_and_the_last_attack_reaches_the_report(review, server):
    critics = prolific(3)
    server.script = lambda request: meeting(request) or critics(request)
    report = await review(format="roundtable", background="Ines must deliver by 30 June.")
    assert flow(report) == [
        "frame:chair", "propose:expert", "object:advocate", "object:implementer", "revise:expert", "record:scribe",
        "conclude:chair", "attack:advocate",
    ]  # fmt: skip
    assert "chair speaks." in server.of("expert")[0].prompt
    assert "objections so far" not in server.of("implementer")[0].prompt
    assert "O6" in server.of("scribe")[0].prompt
    assert "Disputed: The date." in server.of("chair")[1].prompt
    last = report.objections[-1]
    assert (last.status, last.location.source, report.verdict.decision) == ("open", "Chair", "revise")
    markdown = to_markdown(report)
    assert "| Run a pilot. | Ines | 30 June | It takes 1% of orders. |" in markdown
    assert all(text in markdown for text in ("May is our peak.", "**Unconfirmed**", "**Conclusion**: Shard in May."))


async def test_the_devils_advocate_owes_three_points_and_keeps_those_it_made(review, server):
    server.script = prolific(2)
    report = await review(format="roundtable")
    first, again, _ = server.of("devil's_advocate")
    assert first.schema["properties"]["objections"]["minItems"] == 3
    assert "at least 3" in again.prompt
    assert sum(item.raised_by == "advocate" and item.phase == "object" for item in report.objections) == 4
    assert [(event.guard, event.action) for event in report.guards] == [("too_few", "sent_back")]


async def test_code_review_findings_name_the_changed_file_and_line(review, server):
    finding = objection("SQL injection.", 'db.execute("SELECT * FROM orders WHERE id = " + request.args["id"])', "high")
    server.script = always("security_reviewer", lambda request: challenge(request, finding))
    report = await review(format="code-review", proposal=DIFF)
    reviewers = [f"review:{seat}" for seat in ("security", "performance", "maintainability")]
    assert flow(report) == [*reviewers, "answer:advocate", *reviewers, "verdict:lead"]
    assert "edit" not in str(server.of("author's_advocate")[0].schema)
    assert "(shop/refunds.py, line 15)" in server.of("lead")[0].prompt
    assert "(shop/refunds.py, line 15)" in to_markdown(report)


@pytest.mark.parametrize("source", ["-", "empty.diff"])
def test_an_empty_diff_passes_with_no_model_call(server, tmp_path, source):
    (tmp_path / "empty.diff").write_bytes(b"\xef\xbb\xbf\r\n")
    result = debate("run", "--format", "code-review", "--proposal", source, "--fail-on", "low", "--json", cwd=tmp_path)
    assert (result.status, result.json["verdict"]["decision"], server.requests) == (0, "approve", [])
    assert "no model was called" in result.json["verdict"]["reason"]


async def test_code_review_needs_a_diff(review):
    with pytest.raises(InputError, match="--proposal"):
        await review(format="code-review")


def test_formats_are_listed(command):
    listing = command("formats").out
    assert re.findall(r"^\S+", listing, re.MULTILINE) == format_names()
    assert len(format_names()) == 9


@pytest.mark.parametrize("name", format_names())
async def test_a_printed_format_is_a_scenario_file_that_debates_the_same(review, tmp_path, name, command):
    (path := tmp_path / "mine.yaml").write_text(command("formats", name).out)
    team = DebateTeam.from_file(path, **inputs_for(name))
    await team.run(task=QUESTION)
    assert (team.report().status, flow(team.report())) == (
        "decided",
        flow(await review(format=name, **inputs_for(name))),
    )


@pytest.mark.parametrize("name", format_names())
async def test_whichever_call_fails_a_resume_ends_in_a_verdict_and_repeats_no_turn(server, name):
    whole = DebateTeam.from_format(name, **inputs_for(name))
    await whole.run(task=QUESTION)
    for failing in range(len(server.requests)):
        server.requests.clear()
        server.script = lambda request, n=failing: (
            error(400, "No.") if any(request is item for item in server.requests[n : n + 1]) else None
        )
        team = DebateTeam.from_format(name, **inputs_for(name), selector="round_robin")
        await team.run(task=QUESTION)
        before = team.report()
        assert before.warnings or before.status == "decided"
        await team.run()
        report = team.report()
        assert (report.status, report.unheard) == ("decided", []), (failing, report.stop_reason)
        assert report.turns[: len(before.turns)] == before.turns


@pytest.mark.parametrize("name", format_names())
async def test_a_budget_that_closes_the_argument_early_still_gets_a_verdict(review, name):
    whole = (await review(format=name, **inputs_for(name), rounds=2)).usage
    budget = whole.prompt_tokens + whole.completion_tokens + 1500
    report = await review(format=name, **inputs_for(name), rounds=20, budget_tokens=budget)
    assert report.status == "decided", report.stop_reason
    assert report.usage.prompt_tokens + report.usage.completion_tokens <= budget


async def test_a_roundtable_names_a_missed_turn_and_closes_again_once_it_is_made_up(server):
    server.script = at_first("implementer", error(400, "No."))
    team = DebateTeam.from_format("roundtable")
    await team.run(task=QUESTION)
    await team.run()
    assert [turn.phase for turn in team.report().turns[-5:]] == ["object", "revise", "record", "conclude", "attack"]
    server.script = at_first("devil's_advocate", error(400, "No."))
    await team.run(task=QUESTION)
    assert "Devil's advocate was not heard" in team.report().warnings[0]
