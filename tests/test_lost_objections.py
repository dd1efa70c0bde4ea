"""An objection in any reply is kept, whatever the next reply says."""

import json

import pytest
from autogen_agentchat.agents import AssistantAgent

from autogen_debate import DebateTeam

from .support.replies import PROPOSAL, QUESTION, challenge, judgement, objection
from .support.scripts import STREAMING, always, at_first, resumed, run_team
from .support.server import Completion, error

SHORT = {"proposal": PROPOSAL, "rounds": 1}
QUOTE, LEAK = "Passwords are stored in plain text.", "A leak exposes every account."
WHOLE = json.dumps({"objections": [objection(LEAK, QUOTE, "high")], "satisfied": False})
UNUSABLE = {
    "an unknown severity": WHOLE.replace("high", "apocalyptic"),
    "a sibling without its keys": json.dumps({"objections": [objection(LEAK, QUOTE, "high"), {"quote": "We"}]}),
    "cut off after it": Completion(WHOLE[:-12], "length"),
    "cut off, unannounced": WHOLE[:-12],
    "a broken connection": Completion(WHOLE[:-12], "network_error"),
    "two answers": f'Say "go: {WHOLE} or rather {{"objections": []}}',
    "beside a good answer": WHOLE.replace("high", "dire") + ' {"objections": [], "satisfied": true}',
    "beside an empty list": json.dumps({"objections": [], "issues": [objection(LEAK, QUOTE, "high")]}),
    "the key twice": WHOLE[:-1] + ', "objections": []}',
    "a bare list": json.dumps([objection(LEAK, QUOTE, "high")]),
    "keys of its own": json.dumps({"findings": [{"quote": QUOTE, "description": LEAK, "severity": "blocker"}]}),
    "translated keys": json.dumps({"异议": [{"引用": QUOTE, "问题": LEAK, "严重程度": "严重"}]}, ensure_ascii=False),
}


def risks(report):
    return [(item.problem, item.raised_severity) for item in report.objections if item.raised_by == "risk"]


@pytest.mark.parametrize(
    ("word", "severity"),
    [
        ("critical", "high"),
        ("Very High", "high"),
        ("严重", "high"),
        ("高风险", "high"),
        ("中等", "medium"),
        ("nit", "low"),
    ],
)
async def test_an_ordinary_synonym_needs_no_second_call(server, review, word, severity):
    server.script = at_first("risk", WHOLE.replace("high", word))
    assert (risks(await review(**SHORT)), len(server.of("risk"))) == ([(LEAK, severity)], 1)


@pytest.mark.parametrize("mode", STREAMING)
@pytest.mark.parametrize("fault", UNUSABLE)
async def test_an_objection_outlives_a_retry_that_has_none(server, review, fault, mode):
    server.script = at_first("risk", UNUSABLE[fault], challenge)
    report = await review(**SHORT, **STREAMING[mode])
    [kept] = (item for item in report.objections if item.raised_by == "risk")
    assert (kept.problem, kept.severity, kept.status, kept.location.line) == (LEAK, "high", "upheld", 3)


@pytest.mark.parametrize("length", [len(WHOLE) - 12, WHOLE.index("every account")])
async def test_one_that_is_given_again_stands_once(server, review, length):
    server.script = at_first("risk", Completion(WHOLE[:length], "length"), WHOLE)
    assert risks(await review(**SHORT)) == [(LEAK, "high")]


async def test_the_same_words_about_another_file_do_not_replace_it(server, review):
    diff = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+run(user)\n" for name in ("a.py", "b.py"))
    first, second = (json.dumps({"objections": [objection(LEAK, "run(user)", where=at)]}) for at in ("a.py", "b.py"))
    server.script = at_first("risk", Completion(first, "length"), second)
    report = await review(proposal=diff, rounds=1)
    assert [item.where for item in report.objections if item.raised_by == "risk"] == ["a.py", "b.py"]


async def test_a_retry_cannot_lower_it_and_half_a_sentence_is_kept(server, review):
    first = WHOLE[: WHOLE.index("]")] + ', {"problem": "The backups are never tes'
    server.script = at_first("risk", Completion(first, "length"), WHOLE.replace("high", "low"))
    assert risks(await review(**SHORT)) == [(LEAK, "high"), ("The backups are never tes…", "medium")]


async def test_a_seat_that_never_recovers_keeps_its_objection_but_is_not_heard(server):
    def approving(request):
        return judgement(request, "approve", "dismissed") if request.seat == "judge" else None

    server.script = lambda request: UNUSABLE["an unknown severity"] if request.seat == "risk" else approving(request)
    team = await run_team(**SHORT)
    assert (team.report().status, team.report().unheard, risks(team.report())) == (
        "no_verdict",
        ["risk"],
        [(LEAK, "high")],
    )
    server.script = lambda request: challenge(request) if request.seat == "risk" else approving(request)
    report = await resumed(team)
    assert (report.verdict.decision, risks(report)) == ("approve", [(LEAK, "high")])


async def test_it_outlives_a_fallback_and_a_users_own_agent(server, review, client):
    server.script = at_first("risk", UNUSABLE["cut off after it"], error(402, "No credit"), challenge)
    assert risks(await review(**SHORT, fallback=["openai:other"])) == [(LEAK, "high")]
    server.script = at_first("risk", UNUSABLE["an unknown severity"], challenge)
    assert risks(await review(**SHORT, agents={"risk": AssistantAgent("mine", client())})) == [(LEAK, "high")]


async def test_it_outlives_a_crash_before_the_retry(server):
    server.script = at_first("risk", UNUSABLE["an unknown severity"])
    state = await (await run_team(**SHORT)).save_state()
    events = state["transcript"]["events"]
    del events[next(at for at, event in enumerate(events) if event.get("unreadable")) + 1 :]
    server.script, team = always("risk", challenge), DebateTeam.from_format("review", **SHORT)
    await team.load_state(state)
    await team.run()
    assert (team.report().question, risks(team.report())) == (QUESTION, [(LEAK, "high")])


async def test_an_unusable_reply_is_no_way_round_the_content_rule(server, review):
    server.script = at_first("risk", UNUSABLE["an unknown severity"], "A leak, I say.", challenge)
    report = await review(**SHORT, guards={"forbid": ["leak"]})
    assert "leak" not in report.model_dump_json() and "breaks the content rule" in " ".join(report.warnings)


async def test_plain_words_that_came_to_nothing_are_shown(server, review):
    server.script = at_first("risk", f"I object. {LEAK}", challenge)
    assert LEAK in " ".join((await review(**SHORT)).warnings)
