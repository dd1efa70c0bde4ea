import asyncio
import json

import pytest
from autogen_agentchat.agents import AssistantAgent, BaseChatAgent
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_agentchat.teams import DiGraphBuilder, GraphFlow, RoundRobinGroupChat, SelectorGroupChat
from autogen_agentchat.tools import AgentTool
from autogen_core import CancellationToken

from autogen_debate import DebateAgent
from autogen_debate.termination import RoundLimitTermination, VerdictTermination

from .support.chat import full_report
from .support.replies import PROPOSAL, QUESTION
from .support.server import HANG, Completion, error


@pytest.fixture
def writer(client, server):
    drafts = iter([PROPOSAL, "A second draft."])
    server.script = lambda request: next(drafts) if request.model == "writer" else None
    return AssistantAgent("writer", client("writer"))


@pytest.fixture
def panel(client):
    return DebateAgent.from_format("review", name="panel", model_client=client(), close_when=RoundLimitTermination(1))


async def test_the_outer_chat_sees_one_message_with_the_whole_usage(writer, panel, server):
    result = await RoundRobinGroupChat([writer, panel], termination_condition=VerdictTermination()).run(task=QUESTION)
    assert [message.source for message in result.messages] == ["user", "writer", "panel"]
    answer = result.messages[-1]
    assert (answer.metadata["status"], answer.metadata["decision"]) == ("decided", "revise")
    assert "A leak exposes every account." in answer.content
    assert answer.models_usage.completion_tokens == sum(request.reply_tokens for request in server.requests[1:])
    assert (panel.report().question, panel.report().proposal.text) == (QUESTION, PROPOSAL)


async def test_a_second_turn_reviews_the_new_draft_on_the_same_question(writer, panel):
    result = await RoundRobinGroupChat([writer, panel], max_turns=4).run(task=QUESTION)
    first, second = map(full_report, result.messages[2::2])
    assert (second.question, second.proposal.text) == (QUESTION, "A second draft.")
    assert first.id != second.id


async def test_a_selector_group_chat_can_pick_it_twice_in_a_row(writer, panel, client):
    team = SelectorGroupChat(
        [writer, panel], client(), selector_func=lambda _: "panel", termination_condition=MaxMessageTermination(3)
    )
    result = await team.run(task=QUESTION)
    assert [full_report(message).question for message in result.messages[1:]] == [QUESTION] * 2


async def test_it_is_a_node_of_a_graph(writer, panel, client):
    editor = AssistantAgent("editor", client())
    graph = DiGraphBuilder().add_node(writer).add_node(panel).add_node(editor)
    graph.add_edge(writer, panel).add_edge(
        panel, editor, condition=lambda message: message.metadata["decision"] == "revise"
    )
    result = await GraphFlow([writer, panel, editor], graph.build()).run(task=QUESTION)
    assert [message.source for message in result.messages][:4] == ["user", "writer", "panel", "editor"]


async def test_parallel_tool_calls_hold_separate_debates(panel, client, server):
    questions = ["Should we buy a boat?", "Should we sell the farm?"]
    calls = [
        {"id": str(number), "type": "function", "function": {"name": "panel", "arguments": json.dumps({"task": task})}}
        for number, task in enumerate(questions)
    ]
    server.script = lambda request: (
        Completion(None, "tool_calls", {"tool_calls": calls}) if request.model == "boss" else None
    )
    boss = AssistantAgent("boss", client("boss"), tools=[AgentTool(panel, return_value_as_last_message=True)])
    for _ in range(2):
        result = await boss.run(task="Ask the panel.")
        [results] = [message.content for message in result.messages if message.type == "ToolCallExecutionEvent"]
        for outcome, question in zip(results, questions, strict=True):
            assert outcome.content.startswith("# Decision: revise")
            assert question in outcome.content
    assert not any("boat" in request.prompt and "farm" in request.prompt for request in server.of("judge"))


async def test_the_answer_says_when_there_is_no_verdict(panel, server):
    server.script = lambda request: error(402, "Insufficient Balance") if request.seat == "judge" else None
    team = RoundRobinGroupChat([panel], termination_condition=VerdictTermination(), max_turns=1)
    result = await team.run(task=QUESTION)
    answer = result.messages[-1]
    assert answer.content.startswith("# No verdict")
    assert "Insufficient Balance" in answer.content
    assert (answer.metadata["status"], answer.metadata["decision"]) == ("no_verdict", "")
    assert "Maximum number of turns" in result.stop_reason


async def test_the_outer_token_cancels_the_debate(panel, server):
    server.script, token = lambda request: HANG, CancellationToken()
    running = asyncio.create_task(panel.run(task=QUESTION, cancellation_token=token))
    await asyncio.to_thread(server.wait_for, lambda: server.requests)
    token.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert len(server.requests) == 1


async def test_it_can_be_dumped_and_its_state_saved(panel):
    await panel.run(task=QUESTION)
    loaded = BaseChatAgent.load_component(json.loads(panel.dump_component().model_dump_json()))
    await loaded.load_state(json.loads(json.dumps(await panel.save_state())))
    assert loaded.report().id == panel.report().id
    await loaded.run()
    assert (loaded.name, loaded.report().question, loaded.report().usage.calls) == ("panel", QUESTION, 6)
