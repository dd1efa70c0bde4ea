"""The form of a reply is forgiven; its content is never guessed."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autogen_debate.agents._views import View
from autogen_debate.agents.kinds._base import HANDLERS
from autogen_debate.evidence import Background
from autogen_debate.formats import from_format
from autogen_debate.models._failures import ModelFailure
from autogen_debate.models._replies import read_reply
from autogen_debate.record import Transcript

from .support.replies import PROPOSAL, challenge, judgement, objection
from .support.scripts import STREAMING, always, at_first, events, run_team
from .support.server import Completion

# A judge alone, so that each case costs one call.
ALONE = {
    "proposal": PROPOSAL,
    "roles": dict.fromkeys(["proposer", "correctness", "risk", "operations"]),
    "phases": [{"name": "verdict", "kind": "rule", "speakers": "judge", "stage": "closing"}],
}
GOOD = '{"reason": "Use {braces} with care.", "decision": "reject"}'
DRAFT = '{"reason": "At first sight.", "decision": "approve"}'

FORGIVEN = {
    "fence": f"```json\n{GOOD}\n```",
    "text around": f"Here's my {{honest}} view:\n{GOOD}\nThat's all.",
    "thinking": f"<think>Perhaps {DRAFT}? No.</think>\n{GOOD}",
    "closing tag only": f"Perhaps {DRAFT}? No.</think>{GOOD}",
    "trailing comma": GOOD.replace('"}', '",}'),
    "single quotes": GOOD.replace('"', "'"),
    "bare keys": '{reason: "Use {braces} with care.", decision: "reject"}',
    "comment": GOOD.replace(', "decision"', ', // my view\n"decision"'),
    "another case": GOOD.replace("reject", "REJECT").replace("reason", "Reason"),
    "said twice": f"{GOOD}\n{GOOD}",
    "extra key": GOOD.replace('{"', '{"confidence": 1, "'),
    "in a list": f"[{GOOD}]",
}
REFUSED = {
    "not closed": (DRAFT[:-1], "not closed"),
    "another word": (DRAFT.replace("approve", "approve with changes"), "decision must be one of: approve, revise"),
    "no decision": ('{"reason": "Fine.", "decision": null}', "the key decision is missing"),
    "no reason": ('{"reason": " ", "decision": "approve"}', "reason is empty"),
    "wrong type": ('{"reason": ["a"], "decision": "approve"}', "reason must be of type string"),
    "too deep": ('{"reason": ' + "[" * 5000 + "]" * 5000 + "}", "nested too deeply"),
}


@pytest.mark.parametrize("form", FORGIVEN)
async def test_an_untidy_reply_is_read_at_once(server, review, form):
    server.script = lambda request: FORGIVEN[form]
    report = await review(**ALONE)
    assert (report.verdict.decision, report.verdict.reason) == ("reject", "Use {braces} with care.")
    assert report.usage.calls == 1


async def test_a_brace_in_single_quotes_does_not_end_the_object(server, review):
    server.script = lambda request: "{'decision': 'reject', 'reason': 'A stray } breaks the parser.'}"
    assert (await review(**ALONE)).verdict.reason == "A stray } breaks the parser."


@pytest.mark.parametrize("fault", REFUSED)
async def test_an_unusable_reply_is_asked_for_again_with_its_fault(server, fault):
    reply, complaint = REFUSED[fault]
    server.script = at_first("judge", reply, GOOD)
    team = await run_team(**ALONE)
    assert team.report().verdict.decision == "reject"
    assert complaint in server.requests[1].prompt
    bad, good = await events(team, "call")
    assert (bad["reply"], good["error"]) == (reply, None) and complaint in bad["error"]


@pytest.mark.parametrize("mode", STREAMING)
@pytest.mark.parametrize(
    "reply",
    [Completion(None), Completion("", message={"reasoning": DRAFT}), Completion(f"<think>Perhaps {DRAFT}")],
    ids=["null", "reasoning only", "unfinished thinking"],
)
async def test_an_empty_reply_is_no_answer(server, review, reply, mode):
    server.script = lambda request: reply
    report = await review(**ALONE, retries=1, **STREAMING[mode])
    assert report.verdict is None and "the reply is empty" in report.stop_reason


async def test_reasoning_in_a_stream_is_neither_read_nor_shown(server, review):
    server.script, shown = lambda request: Completion(GOOD, message={"reasoning_content": DRAFT}), []
    report = await review(**ALONE, on_text=lambda seat, text: shown.append(text))
    assert report.verdict.decision == "reject"
    assert shown[-1] == GOOD and not any("approve" in text for text in shown)


async def test_a_skipped_objection_is_named_and_an_invented_one_ignored(server, review):
    def careless(request):
        reply = judgement(request)
        reply["rulings"]["O9"] = reply["rulings"].pop("O2")
        return reply

    server.script = at_first("judge", careless)
    report = await review(proposal=PROPOSAL, rounds=1)
    assert "the key rulings.O2 is missing" in server.of("judge")[1].prompt
    assert {item.id: item.status for item in report.objections} == dict.fromkeys(["O1", "O2", "O3"], "upheld")


async def test_two_rulings_on_one_objection_in_near_json_are_not_chosen_between(server, review):
    def torn(request):
        return json.dumps(judgement(request)).replace('"upheld"', "\"upheld\", ruling: 'dismissed'", 1)

    server.script = at_first("judge", torn)
    report = await review(proposal=PROPOSAL, rounds=1)
    assert 'the key "ruling" appears twice' in server.of("judge")[1].prompt
    assert {item.status for item in report.objections} == {"upheld"}


async def test_odd_values_that_fit_the_schema_become_a_turn(server):
    odd = objection("Half a pair \ud83d and a null \x00.", quote=12, severity="High", scenario=None, location="x")
    extra = {"satisfied": "TRUE", "missing_information": "The load.", "kind": "rule", "span": 3}
    server.script = always("risk", lambda request: json.dumps(challenge(request, odd) | extra))
    team = await run_team(proposal=PROPOSAL, rounds=1)
    raised = team.report().objections[1]
    assert (raised.problem, raised.quote, raised.severity) == ("Half a pair \ufffd and a null \x00.", "12", "high")
    assert team.report().missing_information == ["The load."]
    assert json.dumps(await team.save_state(), ensure_ascii=False).encode()


JUNK = st.sampled_from([None, True, 0, 1.5, "", "none", "\ud800", [], [None], [[]], {}, {"find": 1}])


def nearly(schema):
    """Values that fit the schema, but for junk here and there."""
    if "anyOf" in schema:
        return nearly(schema["anyOf"][0])
    if schema["type"] == "object":
        fitting = st.fixed_dictionaries({key: nearly(part) for key, part in schema["properties"].items()})
    elif schema["type"] == "array":
        fitting = st.lists(nearly(schema["items"]), max_size=2)
    else:
        fitting = st.booleans() if schema["type"] == "boolean" else st.sampled_from(schema.get("enum", ["Text."]))
    return st.integers(0, 7).flatmap(lambda roll: JUNK if roll == 5 else fitting)


@pytest.mark.parametrize("kind", ["propose", "challenge", "answer", "rule"])
async def test_whatever_is_read_makes_a_turn_that_can_be_stored(kind):
    whole = Transcript.load((await (await run_team()).save_state())["transcript"])
    step = next(step for step in reversed(whole.steps) if step.kind == kind)
    so_far = Transcript(whole.header, whole.events[: whole.events.index(step) + 1])
    handler = HANDLERS[kind](from_format("review"), so_far, Background([]), step.speakers[0], step)
    call = await View(handler, 100_000, "").prepare()

    @settings(max_examples=60, deadline=None, database=None, derandomize=True)
    @given(nearly(call.task.schema), st.sampled_from([json.dumps, repr]))
    def holds(value, write):
        with suppress(ModelFailure):
            read.append(call.turn(call.read(read_reply(write(value), call.task.schema))).model_dump_json())

    read = []
    holds()
    assert read
