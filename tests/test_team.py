import asyncio
import json

import pytest
from autogen_agentchat.base import TaskResult, Team
from autogen_agentchat.conditions import ExternalTermination, MaxMessageTermination, TokenUsageTermination
from autogen_agentchat.teams import BaseGroupChat
from autogen_agentchat.ui import Console
from autogen_core import CancellationToken

from autogen_debate import DebateError, DebateTeam, InputError, ScenarioError
from autogen_debate.selectors import RoundRobinSelector
from autogen_debate.termination import RepetitionTermination, RoundLimitTermination, VerdictTermination

from .support.replies import PROPOSAL, QUESTION
from .support.server import HANG

WHOLE_DEBATE_CALLS = 10


def operations_first(messages):
    return "operations" if messages[-1].metadata.get("phase") == "propose" else None


async def test_it_is_an_autogen_group_chat(client, server):
    team = DebateTeam.from_format("review", model_client=client())
    result = await team.run(task=QUESTION)
    assert isinstance(team, BaseGroupChat)
    assert isinstance(result, TaskResult)
    assert [message.source for message in result.messages[:3]] == ["user", "proposer", "correctness"]
    assert result.messages[-1].metadata["decision"] == team.report().verdict.decision == "revise"
    counted = sum(message.models_usage.completion_tokens for message in result.messages if message.models_usage)
    assert counted == team.report().usage.completion_tokens == sum(request.reply_tokens for request in server.requests)


async def test_autogens_console_shows_readable_turns(capsys):
    await Console(DebateTeam.from_format().run_stream(task=QUESTION), output_stats=True)
    shown = capsys.readouterr().out
    assert "[medium] A leak exposes every account." in shown
    assert "# Decision: revise" in shown
    assert '"objections"' not in shown


async def test_a_new_task_starts_a_new_debate_and_reset_forgets(server):
    team = DebateTeam.from_format()
    await team.run(task="Should we buy a boat?")
    await team.run(task=QUESTION)
    assert not any("boat" in request.prompt for request in server.requests[WHOLE_DEBATE_CALLS:])
    assert team.report().usage.calls == WHOLE_DEBATE_CALLS
    await team.reset()
    with pytest.raises(DebateError, match="Run the team first"):
        team.report()


def test_a_script_can_run_one_team_in_two_event_loops():
    team = DebateTeam.from_format()
    for _ in range(2):
        asyncio.run(team.run(task=QUESTION))
        assert team.report().status == "decided"


async def test_a_state_saved_at_any_turn_resumes_to_the_same_result(server):
    team = DebateTeam.from_format()
    states = [json.dumps(await team.save_state()) async for _ in team.run_stream(task=QUESTION)]
    expected = team.report()
    for state in map(json.loads, states):
        finished = sum(event["type"] == "turn" for event in state["transcript"]["events"])
        server.requests.clear()
        other = DebateTeam.from_format()
        await other.load_state(state)
        await other.run()
        assert (other.report().turns, other.report().objections) == (expected.turns, expected.objections)
        assert other.report().stop_reason == expected.stop_reason
        assert len(server.requests) == WHOLE_DEBATE_CALLS - finished


async def test_a_state_that_does_not_fit_is_refused():
    team = DebateTeam.from_format()
    await team.run(task=QUESTION)
    with pytest.raises(InputError, match="same roles and phases"):
        await DebateTeam.from_format(roles={"risk": None}).load_state(await team.save_state())
    with pytest.raises(InputError, match="save_state"):
        await team.load_state({"type": "TeamState"})


@pytest.mark.parametrize(
    ("selector", "second"), [(RoundRobinSelector(), "correctness"), (operations_first, "operations")]
)
async def test_a_dumped_team_keeps_its_selector_and_conditions(client, server, selector, second):
    team = DebateTeam.from_format(
        model_client=client(),
        model_clients={"judge": client("strong")},
        selector=selector,
        close_when=RoundLimitTermination(1) | RepetitionTermination(),
        termination_condition=VerdictTermination(),
    )
    loaded = Team.load_component(json.loads(team.dump_component().model_dump_json()))
    result = await loaded.run(task=QUESTION)
    assert [turn.round for turn in loaded.report().turns] == [0, 1, 1, 1, 1, 0]
    assert server.requests[1].seat == second
    assert "objections so far" in server.requests[2].prompt
    assert server.of("judge")[0].model == "strong"
    assert result.stop_reason == "Decision: revise"


def test_a_selector_that_cannot_be_dumped_is_not_silently_dropped():
    with pytest.raises(ScenarioError, match="top level of a module"):
        DebateTeam.from_format(selector=lambda messages: None).dump_component()


@pytest.mark.parametrize("how", ["token", "task"])
async def test_a_cancel_stops_the_calls_and_the_team_runs_again(server, how):
    server.script = lambda request: HANG if request.seat == "risk" else None
    team, token, turns = (
        DebateTeam.from_format(on_event=lambda event: turns.append(event.type)),
        CancellationToken(),
        [],
    )
    running = asyncio.create_task(team.run(task=QUESTION, cancellation_token=token))
    await asyncio.to_thread(server.wait_for, lambda: turns.count("turn") == 3 and server.of("risk"))
    (token if how == "token" else running).cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert (team.report().status, team.report().verdict) == ("interrupted", None)
    assert len(team.report().objections) == 2
    assert len(server.requests) == 4

    server.script = lambda request: None
    await team.run()
    assert team.report().status == "decided"
    assert len(server.requests) == WHOLE_DEBATE_CALLS + 1


async def test_a_token_that_is_already_cancelled_costs_no_call(server):
    (token := CancellationToken()).cancel()
    with pytest.raises(asyncio.CancelledError):
        await DebateTeam.from_format().run(task=QUESTION, cancellation_token=token)
    assert server.requests == []


async def test_leaving_the_stream_stops_the_debate(server):
    team = DebateTeam.from_format()
    async for message in team.run_stream(task=QUESTION):
        if message.source == "proposer":
            break
    await team.reset()
    assert len(server.requests) == 1


async def test_an_error_reaches_the_caller_as_itself_and_the_team_runs_again():
    errors = [KeyError("mine")]

    def selector(messages):
        if len(messages) > 2 and errors:
            raise errors.pop()

    team = DebateTeam.from_format(selector=selector)
    with pytest.raises(KeyError, match="mine"):
        await team.run(task=QUESTION)
    await team.run()
    assert team.report().usage.calls == WHOLE_DEBATE_CALLS


async def test_one_team_cannot_run_twice_at_once():
    team = DebateTeam.from_format()
    first, second = await asyncio.gather(team.run(task=QUESTION), team.run(task="Or not?"), return_exceptions=True)
    assert isinstance(first, TaskResult)
    assert isinstance(second, DebateError)
    assert (team.report().question, team.report().status) == (QUESTION, "decided")


async def test_a_termination_condition_stops_at_once_with_no_verdict(server):
    team = DebateTeam.from_format(termination_condition=MaxMessageTermination(5))
    result = await team.run(task=QUESTION)
    assert "Maximum number of messages" in result.stop_reason
    assert (team.report().status, team.report().verdict, len(server.requests)) == ("interrupted", None, 4)
    await team.run()
    await team.run()
    assert (team.report().status, len(server.requests)) == ("decided", WHOLE_DEBATE_CALLS)


async def test_a_condition_sees_every_parallel_reply(server):
    await DebateTeam.from_format(proposal=PROPOSAL).run(task=QUESTION)
    first_step = sum(request.reply_tokens for request in server.requests[:3])
    team = DebateTeam.from_format(
        proposal=PROPOSAL, termination_condition=TokenUsageTermination(max_completion_token=first_step)
    )
    await team.run(task=QUESTION)
    assert team.report().usage.calls == 3


async def test_an_external_stop_is_heard():
    stop = ExternalTermination()
    team = DebateTeam.from_format(
        termination_condition=stop, on_event=lambda event: event.type == "turn" and stop.set()
    )
    await team.run(task=QUESTION)
    assert [turn.speaker for turn in team.report().turns] == ["proposer"]
