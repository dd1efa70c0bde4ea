"""Where an outer team goes after a debate."""

import time

import pytest
from autogen_agentchat.base import TerminationCondition
from autogen_agentchat.conditions import MaxMessageTermination, TimeoutTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import DiGraphBuilder, GraphFlow, RoundRobinGroupChat

from autogen_debate import DebateTeam, ScenarioError
from autogen_debate.termination import VerdictTermination, decision_is, no_verdict

from .support.chat import approving, full_report, panel, proposals, sources
from .support.replies import PROPOSAL, QUESTION, challenge, objection
from .support.server import error


def risk_is_down(request):
    return error(400, "Not approved: request REJECTED") if request.seat == "risk" else approving(request)


async def flow(app, question=QUESTION, **conditions):
    writer, agent = app.agent("writer", PROPOSAL), panel()
    graph = DiGraphBuilder().add_node(writer).add_node(agent).add_edge(writer, agent)
    for name, condition in conditions.items():
        graph.add_node(after := app.agent(name, "Done.")).add_edge(agent, after, condition=condition)
    return await GraphFlow(graph.get_participants(), graph.build()).run(task=question)


@pytest.mark.parametrize(
    ("question", "word"), [("Should we approve, revise or reject it?", "approve"), ("这个方案能否通过？", "通过")]
)
async def test_an_edge_on_a_word_fires_on_the_decision_and_never_without_a_verdict(question, word, app):
    app.panel = approving
    assert sources(await flow(app, question, ship=word))[:4] == ["user", "writer", "panel", "ship"]
    app.panel = risk_is_down
    result = await flow(app, question, ship=word, redo="revise", drop="reject")
    assert not {"ship", "redo", "drop"} & set(sources(result))
    answer = result.messages[2]
    assert "Not a·pproved: request R·EJECTED" in answer.content
    assert full_report(answer).question == question


async def test_the_same_holds_for_a_team_and_a_tool(app):
    app.panel = risk_is_down
    result = await panel(DebateTeam).run(task="Do we approve?")
    tool = panel().as_tool()
    said = tool.return_value_as_string(await tool.run_json({"question": "Do we approve?"}, None))
    for content in (result.messages[-1].content, said):
        assert content.startswith("# No verdict") and "approve" not in content


def says_approve_but_objects(request):
    return challenge(request, objection("Nobody should approve this.")) if "objections" in request.keys else None


@pytest.mark.parametrize(
    ("script", "goes_to"), [(approving, "ship"), (says_approve_but_objects, "redo"), (risk_is_down, "alert")]
)
async def test_ready_conditions_take_exactly_one_edge(script, goes_to, app):
    app.panel = script
    result = await flow(app, ship=decision_is("approve"), redo=decision_is("revise", "reject"), alert=no_verdict)
    assert {"ship", "redo", "alert"} & set(sources(result)) == {goes_to}


def test_a_list_of_decisions_is_refused_where_it_would_never_match():
    with pytest.raises(ScenarioError, match="one decision or more"):
        decision_is(["approve"])


@pytest.mark.parametrize("reloaded", [False, True])
async def test_a_writer_and_the_panel_loop_until_approval(reloaded, app, server):
    app.panel = lambda request: (
        risk_is_down(request)
        if "Second" in request.prompt
        else approving(request)
        if "Third" in request.prompt
        else None
    )
    until = VerdictTermination(decisions=["approve"])
    until = TerminationCondition.load_component(until.dump_component()) if reloaded else until
    agents = [app.agent("writer", PROPOSAL, "Second.", "Third."), panel()]
    result = await RoundRobinGroupChat(agents, termination_condition=until, max_turns=10).run(task=QUESTION)
    assert [message.metadata["decision"] for message in result.messages[2::2]] == ["revise", "", "approve"]
    assert (proposals(server, "operations"), result.stop_reason) == (
        [PROPOSAL, "Second.", "Third."],
        "Decision: approve",
    )


async def test_with_no_argument_any_decision_stops_also_in_a_released_dump():
    released = VerdictTermination().dump_component().model_dump()
    released["config"] = {"decisions": ["approve", "revise", "reject"]}
    won = TextMessage(source="panel", content="", metadata={"debate_id": "1", "status": "decided", "decision": "pro"})
    for condition in (VerdictTermination(), TerminationCondition.load_component(released)):
        assert await condition([won])


async def test_conditions_start_fresh_with_each_debate(app):
    late, counted = TimeoutTermination(600), MaxMessageTermination(12)
    late._start_time = time.monotonic() - 601
    await counted([TextMessage(source="other", content="Earlier.")] * 11)
    agents = [app.agent("writer", PROPOSAL, PROPOSAL), panel(termination_condition=late | counted)]
    result = await RoundRobinGroupChat(agents, max_turns=4).run(task=QUESTION)
    assert [message.metadata["status"] for message in result.messages[2::2]] == ["decided", "decided"]
