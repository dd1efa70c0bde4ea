import json
import os
import sys

import pytest

from autogen_debate import DebateTeam, InputError, ScenarioError, to_markdown

from .support.command import debate, start
from .support.replies import PROPOSAL, QUESTION, challenge, judgement, objection
from .support.scripts import always, at_first, prolific
from .support.server import error


async def waiting(format="review", **keywords):
    team = DebateTeam.from_format(format, **keywords)
    await team.run(task=QUESTION)
    assert (team.report().status, team.report().verdict) == ("waiting", None)
    return team


async def answered(team, **answer):
    await team.answer(**answer)
    await team.run()
    return team.report()


def high_objection(request):
    return challenge(request, objection("It loses money.", severity="high"))


async def test_a_gate_after_a_phase_waits_each_round_and_guidance_reaches_every_later_turn(server):
    team = await waiting(gates=["after:challenge"])
    await team.run()
    assert (team.report().status, len(server.requests)) == ("waiting", 4)
    assert (await answered(team, guidance="Think of the auditors.", by="Mei")).status == "waiting"
    report = await answered(team, approve=True, by="Mei")
    assert report.status == "decided"
    assert ["Think of the auditors." in request.prompt for request in server.requests] == [False] * 4 + [True] * 6
    assert "- Mei: gave guidance: Think of the auditors.\n- Mei: approved" in to_markdown(report)


async def test_a_rejection_is_the_persons_decision_and_no_objection_is_lost(server):
    team = await waiting(gates=["after:challenge"])
    report = await answered(team, reject=True, reason="No budget.", by="Mei")
    assert (report.verdict.decision, report.verdict.decided_by, report.verdict.reason) == (
        "reject",
        "Mei",
        "No budget.",
    )
    assert ([item.status for item in report.objections], len(server.requests)) == (["open"] * 3, 4)
    assert "This decision is Mei's" in to_markdown(report)


@pytest.mark.parametrize("format", ["review", "triad", "formal", "council", "roundtable", "pipeline"])
@pytest.mark.parametrize("gate", ["no_consensus", "sign_off"])
async def test_a_person_can_grant_one_more_round(format, gate):
    team = await waiting(format, rounds=1, gates=[gate])
    assert (await answered(team, grant_round=True)).gate.trigger == gate
    report = await answered(team, approve=True)
    assert (report.status, max(turn.round for turn in report.turns)) == ("decided", 2)
    assert [turn.kind for turn in report.turns if turn.kind in ("rule", "vote", "answer", "position")][-1] in (
        "rule",
        "vote",
    )


async def test_best_of_n_can_be_granted_a_round():
    team = await waiting("council", rounds=0, gates=["sign_off"])
    report = await answered(team, grant_round=True)
    assert [turn.phase for turn in report.turns][6::3] == ["revise", "vote"]


async def test_triggers_that_are_not_met_stop_nothing(review, server):
    server.script = lambda request: challenge(request) if "objections" in request.keys else None
    report = await review(gates=["no_consensus", "refused_high", "budget", "drift"], budget_tokens=100_000)
    assert report.status == "decided"


async def test_a_refused_high_objection_stops_the_debate_and_a_persons_ruling_is_final(server):
    server.script = always("risk", high_objection)
    team = await waiting(gates=["refused_high"])
    assert "O2" in team.report().gate.text
    report = await answered(team, overrule={"o2": "dismissed"}, reason="We are insured.", by="Mei")
    item = report.objections[1]
    assert (report.status, item.status, item.ruling, item.overruled.by) == ("decided", "dismissed", None, "Mei")
    assert "O2" not in server.of("judge")[0].ids("rulings")


async def test_a_budget_that_is_nearly_spent_stops_the_debate(server):
    server.script = prolific(1)
    team = await waiting(gates=["budget"], rounds=9, budget_tokens=9000)
    assert team.report().gate.trigger == "budget"
    assert (await answered(team, approve=True)).status == "decided"


async def test_drift_stops_the_debate(server):
    turncoat = {"text": "I support the motion."}
    server.script = at_first("con", turncoat, turncoat)
    team = await waiting("formal", gates=["drift"])
    assert "argues for the other side" in team.report().gate.text
    assert (await answered(team, approve=True)).status == "decided"


async def test_an_overruled_verdict_must_still_be_signed_and_keeps_the_judges_ruling(server):
    server.script = always("judge", lambda request: judgement(request, "approve", "dismissed"))
    team = await waiting(checklist=["Legal has read it"])
    assert "sign-off: approve" in team.report().gate.text
    report = await answered(team, overrule={"O1": "upheld", "decision": "reject"}, by="Mei")
    assert (report.status, "sign-off: reject" in report.gate.text) == ("waiting", True)
    report = await answered(team, approve=True, by="Omar")
    assert (report.verdict.decision, report.verdict.judge_decision, report.verdict.decided_by) == (
        "reject",
        "approve",
        "Mei",
    )
    assert (report.objections[0].status, report.objections[0].ruling.ruling) == ("upheld", "dismissed")
    assert "Omar: approved; confirmed: Legal has read it" in to_markdown(report)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({}, "answer is empty"),
        ({"approve": True, "reject": True}, "rejection ends"),
        ({"overrule": {"O9": "upheld"}}, "no objection 'O9'"),
        ({"overrule": {"O1": "maybe"}}, "O1=upheld"),
        ({"overrule": {"decision": "approve"}}, "No judge has decided"),
        ({"say": "Hello."}, "give guidance"),
    ],
)
async def test_a_wrong_answer_leaves_the_debate_waiting(answer, message):
    team = await waiting(gates=["after:challenge"])
    with pytest.raises(InputError, match=message):
        await team.answer(**answer)
    assert (team.report().status, team.report().interventions) == ("waiting", [])


def test_an_unknown_gate_is_refused():
    with pytest.raises(ScenarioError, match="Use: after:challenge"):
        DebateTeam.from_format(gates=["after:chalenge"])


@pytest.mark.parametrize(("severity", "repeats", "status"), [("high", None, "upheld"), ("medium", "O1", "dismissed")])
async def test_only_a_graver_repeat_of_what_a_person_dismissed_is_heard(server, severity, repeats, status):
    again = objection("One shard takes the whole site down.", severity=severity, repeats="O1")
    server.script = always("risk", lambda request: challenge(request, again) if request.ids("follow_ups") else None)
    team = await waiting(proposal=PROPOSAL, gates=["after:answer"])
    report = await answered(team, overrule={"O1": "dismissed"}, by="Mei")
    while report.status == "waiting":
        report = await answered(team, approve=True)
    assert (report.objections[3].repeats, report.objections[3].status) == (repeats, status)


async def test_a_person_challenges_beside_the_models(server):
    team = await waiting(roles={"risk": {"person": True}}, proposal=PROPOSAL)
    assert (len(server.requests), PROPOSAL in team.report().gate.view) == (2, True)
    report = await answered(team, say="高：没有回滚方案\nNote: nobody owns it")
    assert [(item.severity, item.problem) for item in report.objections if item.raised_by == "risk"] == [
        ("high", "没有回滚方案"), ("medium", "Note: nobody owns it"),
    ]  # fmt: skip
    with pytest.raises(InputError, match=r"follow_ups\.O3 is missing"):
        await team.answer(say="O2 resolved: Fine.")
    report = await answered(team, say="O2 resolved: Fine.\nO3 open: Still nobody.\nsatisfied")
    assert (report.status, server.of("risk")) == ("decided", [])
    assert [item.answers[0].follow_up.status for item in report.objections[1:3]] == ["resolved", "open"]


@pytest.mark.parametrize(
    ("format", "seat", "turns", "expected"),
    [
        (
            "review",
            "proposer",
            [PROPOSAL, "O1 disputed: No.\nO2 fixed: Yes. => We hash them.\nO3 accepted: Ok then."],
            "We hash them.",
        ),
        (
            "triad",
            "judge",
            ["O1 dismissed: Wrong.\ncourse: Ship it.\napprove: Sound."],
            "# Decision: approve\n\nSound.",
        ),
        ("formal", "judge", ["pro: The better case.\npro: 8\ncon: 3"], "# Decision: Pro\n\nThe better case."),
        ("formal", "con", ["No.", "Too dear.", "Too slow.", "So, no."], "# Decision"),
        (
            "council",
            "sceptic",
            ["Wait\nIt is early.", "A: Best.", "Wait a year\nStill early.", "A: Best."],
            "Wait a year",
        ),
        ("diagnosis", "lead", ["{ranking}: It fits.\ncheck: Look at the pool."], "Look at the pool."),
        ("pipeline", "tester", ["{'my': 'test'}"], "{'my': 'test'}"),
    ],
)
async def test_a_person_can_take_any_kind_of_seat(format, seat, turns, expected):
    team = await waiting(format, rounds=1, roles={seat: {"person": True}})
    for words in turns:
        report = await answered(team, say=words.replace("{ranking}", "B > A > C"))
    assert (report.status, expected in to_markdown(report)) == ("decided", True)


def test_with_no_terminal_the_debate_waits_and_resume_takes_the_answer(server, command):
    first = command("run", QUESTION, "--checklist", "Legal has read it", "--json")
    assert (first.status, first.json["status"], first.json["verdict"]) == (3, "waiting", None)
    assert f"debate resume {first.json['id']} --approve" in first.err
    assert "waiting" in command("list").out
    assert command("resume", "last", "--overrule", "O7=upheld").status == 2
    last = command("resume", "last", "--approve", "--overrule", "O1=dismissed", "--by", "Mei", "--json")
    assert (last.status, last.json["objections"][0]["overruled"]["by"], len(server.requests)) == (0, "Mei", 10)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_asks():
    ours, theirs = os.openpty()
    arguments = ["run", QUESTION, "--rounds", 1, "--person", "risk", "--checklist", "Legal has read it", "--json"]
    with start(*arguments, stdin=theirs, stderr=theirs) as process:
        os.close(theirs)
        for prompt, typed in [("full stop", "high: No backups.\n."), ("[a]pprove", "a"), ("[y/n]", "y")]:
            shown = b""
            while prompt.encode() not in shown:
                shown += os.read(ours, 65536)
            os.write(ours, f"{typed}\n".encode())
        report = json.load(process.stdout)
    os.close(ours)
    assert (process.returncode, report["objections"][1]["problem"]) == (0, "No backups.")
    assert report["interventions"][-1]["checklist"] == ["Legal has read it"]


@pytest.mark.parametrize(("format", "seat"), [("review", "risk"), ("council", "sceptic")])
async def test_a_seat_that_stays_down_does_not_bring_a_gate_back(server, format, seat):
    server.script = always(seat, error(400, "No."))
    report = await answered(await waiting(format, gates=["sign_off"]), approve=True)
    assert (report.status, report.unheard) == ("decided", [seat])


async def test_a_round_granted_early_comes_on_top_of_the_planned_ones():
    report = await answered(await waiting("council", gates=["after:opening_vote"]), grant_round=True)
    assert max(turn.round for turn in report.turns) == 2


async def test_an_overruled_decision_decides_whether_the_design_is_built():
    report = await answered(await waiting("pipeline", gates=["after:verdict"]), overrule={"decision": "reject"})
    assert (report.verdict.decision, report.turns[-1].phase) == ("reject", "verdict")


def test_a_seated_person_is_shown_no_blind_answer():
    result = debate("run", QUESTION, "--format", "council", "--person", "sceptic")
    assert (result.status, "Analyst (" in result.err, "Plan" in result.out + result.err) == (3, True, False)
