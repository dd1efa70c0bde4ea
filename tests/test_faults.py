"""Deadlines, retries, fallbacks, and seats that stay down."""

import asyncio
import json
import threading
from email.utils import formatdate

import pytest
from autogen_agentchat.agents import AssistantAgent

from .support.replies import PROPOSAL
from .support.scripts import STREAMING, always, at_first, events, resumed, run_team
from .support.server import DROP, HANG, Completion, Raw, count_tokens, error

SHORT = {"proposal": PROPOSAL, "rounds": 1}
DOWN = error(500, "the backend is on fire")


def stream(*chunks):
    body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
    return Raw(200, body, {"content-type": "text/event-stream"})


def delta(text):
    return {"choices": [{"index": 0, "delta": {"content": text}}]}


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between retries, noted and not waited for."""
    noted, sleep = [], asyncio.sleep

    async def note(seconds):
        if seconds:
            noted.append(seconds)
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", note)
    return noted


@pytest.mark.parametrize("mode", STREAMING)
async def test_passing_faults_are_retried_and_every_call_is_counted(server, review, mode):
    faults = [DOWN, DROP, Raw(502, "<html>Bad gateway</html>"), Completion('{"text": "Half', "network_error")]
    server.script = at_first("proposer", *faults, Completion("Not JSON."))
    report = await review(rounds=1, retries=4, **STREAMING[mode])
    assert (report.status, report.warnings) == ("decided", [])
    assert report.usage.calls == len(server.requests) == len(report.turns) + 5
    answered = [request for request in server.requests if request.answered]
    assert report.usage.prompt_tokens == sum(count_tokens(request.prompt) for request in answered)
    assert report.usage.completion_tokens == sum(request.reply_tokens for request in answered)


async def test_a_200_of_any_wrong_shape_is_retried(server, review):
    bodies = [{}, [], {"choices": []}, {"choices": [None]}, {"choices": [{"index": 0}]}, {"choices": "none"}]
    bodies += [{"choices": [{"message": "text"}]}, {"choices": [{"message": {"content": 5}}]}]
    half = Raw(200, '{"choices": [', {"content-type": "application/json"})
    server.script = at_first("proposer", *(Raw(200, body) for body in bodies), half)
    report = await review(rounds=1, retries=10)
    assert (report.status, report.usage.calls) == ("decided", len(report.turns) + 9)


async def test_a_stream_that_breaks_off_is_no_reply_but_is_paid_for(server):
    whole = delta('{"text": "Looks whole."}')
    server.script = at_first("proposer", stream(whole), stream(whole, {"error": {"message": "Overloaded"}}))
    team = await run_team(rounds=1, **STREAMING["streamed"])
    assert team.report().proposal.text == PROPOSAL
    ended, failed, *_ = await events(team, "call")
    assert "broke off" in ended["error"] and "Overloaded" in failed["error"]
    assert all(call["estimated"] and call["prompt_tokens"] and call["completion_tokens"] for call in (ended, failed))


@pytest.mark.parametrize("usage", [False, {"prompt_tokens": None}, {"prompt_tokens": "9", "completion_tokens": -5}])
async def test_missing_or_senseless_usage_is_estimated_and_said_to_be(server, review, usage):
    server.script = at_first("proposer", Completion({"text": PROPOSAL}, usage=usage))
    report = await review(rounds=1)
    assert (report.status, report.usage.calls) == ("decided", len(report.turns))
    assert report.usage.prompt_tokens > sum(count_tokens(request.prompt) for request in server.requests[1:])
    assert any("estimates" in warning for warning in report.warnings)


async def test_reasoning_that_only_the_total_shows_is_counted(server):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 900}
    server.script = at_first("proposer", Completion({"text": PROPOSAL}, usage=usage))
    assert (await events(await run_team(rounds=1), "call"))[0]["completion_tokens"] == 800


@pytest.mark.parametrize("mode", STREAMING)
async def test_keep_alive_bytes_do_not_extend_the_deadline(server, review, mode):
    server.script = lambda request: HANG
    report = await review(timeout=0.2, retries=1, **STREAMING[mode])
    assert (report.status, report.usage.calls) == ("no_verdict", 2)
    assert "no whole reply within 0.2 seconds" in report.stop_reason


async def test_a_users_own_agent_has_the_deadline_too(server, review, client):
    server.script = lambda request: HANG
    report = await review(timeout=0.2, retries=0, agents={"proposer": AssistantAgent("mine", client())})
    assert "no whole reply within 0.2 seconds" in report.stop_reason


async def test_the_wait_comes_from_the_header_or_the_body(server, review, pauses):
    server.script = at_first(
        "proposer",
        error(429, "Slow down", {"retry-after": "7"}),
        error(429, "Slow down", {"retry-after-ms": "250", "retry-after": "1"}),
        Raw(429, [{"error": {"message": "Exhausted", "details": [{"retryDelay": "12.5s"}]}}]),
        error(429, "Please try again after 3 seconds"),
        error(503, "Busy", {"retry-after": formatdate(0, usegmt=True)}),
    )
    assert (await review(rounds=1, retries=5, backoff=20)).status == "decided"
    assert pauses == [7, 0.25, 12.5, 3]


async def test_without_a_stated_wait_the_pauses_back_off(server, review, pauses):
    server.script = lambda request: error(503, "Busy", {"retry-after": "soon"})
    await review(retries=3, backoff=2)
    assert len(server.requests) == 4
    assert all(1 <= pause <= longest for pause, longest in zip(pauses, [2, 4, 8], strict=True))


async def test_a_wait_of_an_hour_is_not_sat_out(server, review, pauses):
    server.script = lambda request: error(429, "Come back later", {"retry-after": "3600"})
    assert "Come back later" in (await review()).stop_reason
    assert (len(server.requests), pauses) == (1, [])


async def test_the_sdk_of_a_users_own_client_adds_no_retries(server, review, client):
    server.script = lambda request: error(429, "No quota", type="insufficient_quota")
    assert "Add credit" in (await review(model_client=client())).stop_reason
    assert len(server.requests) == 1


async def test_a_fallback_takes_over_and_the_dead_model_is_left_alone(server, review):
    server.script = lambda request: DOWN if request.model == "test" else None
    report = await review(rounds=1, retries=2, fallback="glm:spare")
    assert report.status == "decided"
    assert [request.model for request in server.requests] == ["test"] * 3 + ["spare"] * len(report.turns)
    assert "Proposer spoke through glm:spare" in report.warnings[0] and "on fire" in report.warnings[0]


async def test_a_fallback_belongs_to_its_role_and_both_failures_are_told(server, review):
    server.script = always("judge", lambda request: DOWN if request.model == "test" else error(402, "Pay first"))
    report = await review(**SHORT, retries=0, roles={"judge": {"fallback": "glm:spare"}})
    assert "on fire" in report.stop_reason and "Pay first" in report.stop_reason
    assert [request.seat for request in server.requests if request.model == "spare"] == ["judge"]


@pytest.mark.parametrize(("failure", "calls"), [(DOWN, 4 + 1 + 1), (error(402, "Pay first"), 1)])
async def test_a_model_that_keeps_failing_is_no_longer_called(server, review, failure, calls):
    server.script = lambda request: failure if request.model == "dead" else None
    talk = {"name": "talk", "kind": "speak", "speakers": ["proposer", "challengers"]}
    phases = [talk, {"name": "verdict", "kind": "rule", "speakers": "judge", "stage": "closing"}]
    roles = {"risk": {"model": "openai:dead"}}
    report = await review(roles=roles, phases=phases, rounds=4, close_when=[])
    assert (report.status, report.unheard, max(turn.round for turn in report.turns)) == ("decided", ["risk"], 4)
    assert len(server.of("risk")) == calls


async def test_the_concurrency_limit_holds_across_models_and_debates(server, review):
    lock, full, running, seen = threading.Lock(), threading.Event(), set(), []

    def script(request):
        with lock:
            running.add(id(request))
            seen.append(len(running))
            if len(running) == 2:
                threading.Timer(0.1, full.set).start()  # Time for a third to arrive, if one were let through.
        full.wait(20)
        with lock:
            running.remove(id(request))

    server.script = script
    reports = await asyncio.gather(*(review(**SHORT, concurrency=2, model=f"openai:{name}") for name in "ab"))
    assert [report.status for report in reports] == ["decided"] * 2
    assert max(seen) == 2


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_challenger_that_stays_down_is_skipped_and_named(server, review, mode):
    server.script = always("risk", DOWN)
    report = await review(**STREAMING[mode])
    assert (report.verdict.decision, report.unheard, len(report.objections)) == ("revise", ["risk"], 2)
    assert any("Risk challenger was not heard" in warning and "on fire" in warning for warning in report.warnings)


async def test_one_seats_failure_costs_the_next_seat_none_of_its_retries(server, review):
    flaky = at_first("proposer", DOWN)
    server.script = lambda request: DOWN if request.seat == "risk" else flaky(request)
    report = await review(**SHORT, selector="round_robin", roles={"operations": None})
    assert (report.status, report.unheard) == ("decided", ["risk"])


async def test_with_every_challenger_down_the_judge_is_not_called(server, review):
    server.script = lambda request: DOWN
    report = await review(**SHORT)
    assert report.status == "no_verdict" and "No challenger was heard" in report.stop_reason
    assert not server.of("judge")


@pytest.mark.parametrize(("seat", "mode"), [("proposer", "streamed"), ("judge", "unstreamed")])
async def test_a_proposer_or_judge_that_stays_down_gives_no_verdict_until_resumed(server, seat, mode):
    server.script = always(seat, DOWN)
    team = await run_team(**SHORT, **STREAMING[mode])
    report = team.report()
    assert (report.status, report.verdict, len(report.objections)) == ("no_verdict", None, 3)
    assert "HTTP 500: the backend is on fire" in report.stop_reason
    server.script = lambda request: None
    assert (await resumed(team, **SHORT)).status == "decided"
    assert len(server.of("risk")) == 1


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_users_own_client_is_left_as_it_was(server, review, client, mode):
    own = client()
    completions, before = own._client.chat.completions, dict(vars(own._client.chat.completions))
    assert (await review(model_client=own, **STREAMING[mode])).status == "decided"
    assert own._client.chat.completions is completions
    assert vars(completions) == before
    assert own._client.max_retries == 2
    assert own.total_usage().completion_tokens > 0


async def test_a_tool_does_not_run_again_when_the_next_call_fails(server, review):
    runs = []

    def look_up() -> str:
        """Looks it up."""
        runs.append(1)
        return "Forty shards."

    def script(request):
        if request.seat == "judge" and "Forty shards." not in request.prompt:
            call = {"id": "1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}
            return Completion(None, "tool_calls", {"tool_calls": [call]})
        return error(503, "busy") if request.seat == "judge" and len(server.of("judge")) < 4 else None

    server.script = script
    assert (await review(tools={"judge": [look_up]})).status == "decided"
    assert (len(runs), len(server.of("judge"))) == (1, 4)
