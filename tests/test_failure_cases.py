"""Failures that users of other multi-agent tools have reported, each provoked here and held to its right result."""

import json
from itertools import pairwise

import pytest

from autogen_debate import ScenarioError

from .support.replies import PROPOSAL, challenge, default_reply, judgement, objection
from .support.scripts import STREAMING, always, at_first, events, limit_of, resumed, run_team
from .support.server import HANG, Completion, Raw, count_tokens, error

SHORT = {"proposal": PROPOSAL, "rounds": 1}
LONG_PROPOSAL = "\n\n".join(f"Step {n}. " + "We move one more part of the old data at a time. " * 6 for n in range(60))


def assert_undecided(report, cause):
    assert (report.status, report.verdict) == ("no_verdict", None)
    assert cause in report.stop_reason


@pytest.mark.parametrize("prose", ["听完各方意见，本人认为：【驳回】该方案。", "Decision：Reject（on balance）"])
async def test_an_unreadable_verdict_does_not_become_a_neutral_one(server, review, prose):
    server.script = always("judge", prose)
    report = await review(**SHORT)
    assert_undecided(report, "no JSON object")
    assert len(report.objections) == 3


async def test_a_decision_in_full_width_letters_is_read(server, review):
    server.script = always("judge", lambda request: judgement(request, "Ｒｅｊｅｃｔ。"))
    assert (await review(**SHORT)).verdict.decision == "reject"


async def test_a_quoted_opinion_does_not_replace_the_judges_own(server, review):
    quoting = {"reason": 'An earlier panel wrote {"decision": "approve"}. Decision: approve was wrong then too.'}
    server.script = always("judge", lambda r: json.dumps(judgement(r, "reject") | quoting) + "\nThen: approve")
    assert (await review(**SHORT)).verdict.decision == "reject"


async def test_a_whole_quoted_verdict_beside_the_judges_own_is_not_chosen_between(server, review):
    server.script = always(
        "judge", lambda r: f"{json.dumps(judgement(r, 'reject'))}\nLast year: {json.dumps(judgement(r, 'approve'))}"
    )
    assert_undecided(await review(**SHORT), "more than one JSON answer")


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_cut_off_verdict_is_asked_for_again_with_more_room(server, review, mode):
    server.script = at_first(
        "judge",
        Completion('{"decision": "approve", "reason": "The figures take for granted that', "length"),
        Completion("", "length", {"reasoning_content": "Let me weigh each objection in turn"}),
    )
    report = await review(**SHORT, **STREAMING[mode])
    first, second, third = map(limit_of, server.of("judge"))
    assert first < second < third
    assert report.verdict.decision == "revise"


async def test_a_verdict_that_stays_cut_off_is_none_even_if_its_json_is_whole(server, review):
    server.script = always("judge", lambda request: Completion(judgement(request, "approve", "dismissed"), "length"))
    assert_undecided(await review(**SHORT), "cut off")


async def test_a_prompt_that_the_server_shortens_is_noticed_and_sent_in_parts(server, review):
    def small_window(request):
        if count_tokens(request.prompt) > 2050:
            return Completion("So much to take in! Want a summary?", usage={"prompt_tokens": 2050})
        return None

    server.script = small_window
    report = await review(proposal=LONG_PROPOSAL, rounds=1, model="ollama:test")
    assert report.verdict.decision == "revise"
    assert any("read only 2050" in warning and "OLLAMA_CONTEXT_LENGTH" in warning for warning in report.warnings)
    read = "".join(request.prompt for request in server.of("risk") if count_tokens(request.prompt) <= 2050)
    assert all(f"Step {n}. " in read for n in range(60))


async def test_a_judge_that_saw_part_of_its_prompt_is_not_believed(server, review):
    def approves_half(request):
        if count_tokens(request.prompt) > 2050:
            return Completion(judgement(request, "approve", "dismissed"), usage={"prompt_tokens": 2050})
        return None

    server.script = always("judge", approves_half)
    assert (await review(proposal=LONG_PROPOSAL, rounds=1)).verdict.judge_decision == "revise"


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_lost_debater_is_named_and_is_no_disagreement(server, review, mode):
    def script(request):
        if request.seat == "judge":
            return judgement(request, "approve")
        return HANG if request.seat == "risk" else challenge(request)

    server.script = script
    report = await review(**SHORT, timeout=1.5, retries=0, **STREAMING[mode])
    assert_undecided(report, "Risk challenger was not heard")
    assert "timed out" in report.stop_reason
    assert (report.unheard, report.objections) == (["risk"], [])
    assert [turn.speaker for turn in report.turns] == ["correctness", "operations", "judge"]


async def test_an_approval_that_contradicts_its_own_rulings_is_flagged(server, review):
    def script(request):
        if request.seat == "risk":
            return challenge(request, objection("A leak exposes every account.", severity="high"))
        return judgement(request, "approve", "upheld") if request.seat == "judge" else None

    server.script = script
    report = await review(**SHORT)
    assert (report.verdict.judge_decision, report.verdict.decision) == ("approve", "revise")
    assert any("a high objection stands" in warning for warning in report.warnings)


@pytest.mark.parametrize("again", ['"decision": "approve"', '"Decision": "approve"', "decision: 'approve',"])
async def test_a_verdict_with_two_decisions_is_none(server, review, again):
    server.script = always("judge", lambda request: f"{json.dumps(judgement(request, 'reject'))[:-1]}, {again}}}")
    report = await review(**SHORT)
    assert_undecided(report, 'the key "decision"' if again.islower() else 'the key "Decision"')


async def test_a_server_that_insists_on_turn_order_never_has_to_refuse(server, review):
    def strict(request):
        roles = [message["role"] for message in request.body["messages"]]
        if roles[-1] != "user" or "system" in roles[1:] or any(one == other for one, other in pairwise(roles)):
            return error(400, "these roles are out of order", type="invalid_request_error")
        return "Let me think." if request.seat == "judge" and len(server.of("judge")) == 1 else None

    server.script = strict
    report = await review(model="deepseek:test")
    assert (report.status, report.warnings) == ("decided", [])
    assert report.usage.calls == len(report.turns) + 1


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "the screening turned this input down", code="content_filter", param="prompt"),
        error(400, "Content Exists Risk", code="invalid_request_error"),
    ],
)
async def test_a_filtered_turn_is_not_sent_again_and_earlier_turns_are_kept(server, refusal):
    server.script = lambda request: refusal if "A leak exposes" in request.prompt else None
    team = await run_team(**SHORT, fallback="glm:other")
    assert_undecided(team.report(), "content filter")
    assert [(event["speaker"], event["cause"]) for event in await events(team, "absence")] == [("proposer", "filtered")]
    assert (len(server.of("proposer")), len(team.report().turns)) == (1, 3)


@pytest.mark.parametrize("mode", STREAMING)
async def test_an_error_inside_a_200_is_that_error(server, review, mode):
    server.script = always("proposer", Raw(200, {"error": {"code": 502, "message": "the route's backend is gone"}}))
    report = await review(model="openrouter:acme/test", retries=2, **STREAMING[mode])
    assert_undecided(report, "HTTP 502: the route's backend is gone")
    assert len(server.requests) == 3


async def test_a_retired_judge_is_named_and_another_can_finish(server, client):
    server.script = lambda r: error(404, "acme/chair-1 has been retired", code=404) if "chair" in r.model else None
    team = await run_team(**SHORT, model_clients={"judge": client("acme/chair-1")})
    assert_undecided(team.report(), "acme/chair-1: HTTP 404: acme/chair-1 has been retired")
    server.requests.clear()
    report = await resumed(team, **SHORT, model_clients={"judge": client("acme/other")})
    assert report.status == "decided"
    assert [request.model for request in server.requests] == ["acme/other"]


async def test_translated_keys_get_a_few_pointed_questions_and_then_an_absence(server):
    server.script = always("risk", {"异议": [{"问题": "密码是明文", "严重性": "高"}]})
    team = await run_team("订单表要不要分片？", **SHORT)
    first, *later = server.of("risk")
    assert len(later) == 2
    assert "objections is missing" not in first.prompt
    assert all("the key objections is missing" in request.prompt for request in later)
    assert [(event["speaker"], event["cause"]) for event in await events(team, "absence")] == [("risk", "unreadable")]
    assert (team.report().status, team.report().unheard) == ("decided", ["risk"])


async def test_a_chinese_name_is_shown_to_people_and_is_never_an_identifier(server, review):
    server.script = lambda r: error(400, "bad name") if "name" in r.body["messages"][-1] else default_reply(r)
    report = await review(**SHORT, roles={"risk": {"display_name": "反方二辩"}})
    assert (report.status, report.seats["risk"].name) == ("decided", "反方二辩")
    assert "risk" in {item.raised_by for item in report.objections}
    with pytest.raises(ScenarioError, match="display_name"):
        await review(roles={"反方二辩": {"group": "challengers"}})
