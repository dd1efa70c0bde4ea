"""In each shape of outer team, the panel reviews the work, and says whose it was."""

import asyncio
import json

import PIL.Image
import pytest
from autogen_agentchat.agents import AssistantAgent, BaseChatAgent
from autogen_agentchat.base import Handoff
from autogen_agentchat.conditions import HandoffTermination, SourceMatchTermination
from autogen_agentchat.messages import HandoffMessage, MultiModalMessage, StructuredMessage, TextMessage
from autogen_agentchat.teams import DiGraphBuilder, GraphFlow, RoundRobinGroupChat, SelectorGroupChat, Swarm
from autogen_core import CancellationToken, Image
from pydantic import BaseModel

from autogen_debate import DebateAgent, DebateTeam, InputError, ScenarioError, to_markdown
from autogen_debate.termination import VerdictTermination

from .support.chat import approving, full_report, panel, person, proposals, sources, tool_call
from .support.replies import PROPOSAL, QUESTION
from .support.server import HANG, Completion, error

SECOND = "Shard by order id, and hash the passwords."


def in_order(client, agents, *names, **keywords):
    left = list(names)
    return SelectorGroupChat(agents, client(), selector_func=lambda _: left.pop(0), max_turns=len(names), **keywords)


def text(source, content):
    return TextMessage(source=source, content=content)


@pytest.mark.parametrize("name", ["mei", "user"])
async def test_a_persons_remark_is_background_and_not_the_proposal(name, app, server):
    agents = [app.agent("writer", PROPOSAL, SECOND), person(name, "fine by me", "还是可以"), panel()]
    result = await RoundRobinGroupChat(agents, max_turns=6).run(task=QUESTION)
    assert proposals(server) == [PROPOSAL, SECOND]
    first, second = server.of("risk")
    assert f'"background: {name}">\nfine by me' in first.prompt
    assert "还是可以" in second.prompt and "fine by me" not in second.prompt
    for answer in result.messages[-1], agents[2].report():
        report = full_report(answer) if isinstance(answer, TextMessage) else answer
        assert (report.question, report.authors) == (QUESTION, ["writer"])
    assert "The text reviewed is by writer." in result.messages[-1].content


@pytest.mark.parametrize("name", ["mei", "user"])
async def test_a_person_who_first_speaks_late_changes_neither_question_nor_proposal(name, app, server, client):
    agents = [app.agent("writer", PROPOSAL, SECOND), person(name, "fine by me"), panel()]
    await in_order(client, agents, "writer", "panel", "writer", name, "panel").run(task=QUESTION)
    assert (proposals(server), agents[2].report().question) == ([PROPOSAL, SECOND], QUESTION)


async def test_a_remark_alone_has_the_last_draft_reviewed_again(app, server, client):
    agents = [app.agent("writer", PROPOSAL), person("mei", "We do have backups."), panel()]
    await in_order(client, agents, "writer", "panel", "mei", "panel").run(task=QUESTION)
    assert proposals(server) == [PROPOSAL, PROPOSAL]
    assert "We do have backups." in server.of("judge")[-1].prompt


async def test_a_person_who_is_the_only_author_is_reviewed(server):
    await RoundRobinGroupChat([person("mei", SECOND), panel()], max_turns=2).run(task=QUESTION)
    assert proposals(server) == [SECOND]


@pytest.mark.parametrize("turns", [2, 3])
async def test_a_new_task_forgets_the_old_work(turns, app, server):
    agent = panel()
    team = RoundRobinGroupChat([app.agent("writer", PROPOSAL, SECOND, SECOND), agent], max_turns=turns)
    await team.run(task=QUESTION)
    seen = len(server.of("risk"))
    await team.run(task="Should we buy a boat?")
    assert agent.report().question == "Should we buy a boat?"
    assert not any(QUESTION in request.prompt for request in server.of("risk")[seen:])


async def test_work_in_several_messages_is_reviewed_whole(app, server, client):
    agents = [app.agent("writer", "Part one.", "Part two."), panel()]
    await in_order(client, agents, "writer", "writer", "panel").run(task=QUESTION)
    assert proposals(server) == ["Part one.\n\nPart two."]


async def test_a_draft_that_was_written_again_is_not_reviewed(app, server, client):
    agents = [app.agent("writer", PROPOSAL, SECOND), person("mei", "Try again."), panel()]
    await in_order(client, agents, "writer", "mei", "writer", "panel").run(task=QUESTION)
    assert proposals(server) == [SECOND]
    assert "plain text" not in server.of("risk")[0].prompt


async def test_the_work_of_agents_that_fan_in_is_joined_and_quotes_name_their_author(app, server):
    back, front, agent = app.agent("back", PROPOSAL), app.agent("front", "Show a spinner."), panel()
    graph = DiGraphBuilder().add_node(back).add_node(front).add_node(agent).add_edge(back, agent).add_edge(front, agent)
    await GraphFlow([back, front, agent], graph.build()).run(task=QUESTION)
    [shown] = proposals(server)
    assert f"==> back <==\n{PROPOSAL}" in shown and "==> front <==\nShow a spinner." in shown
    report = agent.report()
    assert sorted(report.authors) == ["back", "front"]
    assert {(item.location.source, item.location.line) for item in report.objections} == {
        ("back", n) for n in (1, 3, 4)
    }


async def test_a_tools_result_is_background_once_its_agent_has_written(app, server, client):
    def look_up() -> str:
        """Looks up the load."""
        return "9000 orders a second"

    agents = [app.agent("writer", tool_call("look_up"), PROPOSAL, tools=[look_up]), panel()]
    await in_order(client, agents, "writer", "writer", "panel").run(task=QUESTION)
    assert proposals(server) == [PROPOSAL]
    assert "9000 orders a second" in server.of("risk")[0].prompt


async def test_named_authors_keep_their_part_across_debates_and_the_rest_is_background(app, server, client):
    agents = [app.agent("back", "B1", "B2"), app.agent("front", "F1"), app.agent("critic", "Too dear.")]
    agents.append(panel(proposal_from=["back", "front"]))
    await in_order(client, agents, "back", "front", "critic", "panel", "back", "panel").run(task=QUESTION)
    assert proposals(server) == [f"==> back <==\n{draft}\n\n==> front <==\nF1" for draft in ("B1", "B2")]
    assert "Too dear." in server.of("risk")[0].prompt


async def first_reply(messages):
    return messages[1]


@pytest.mark.parametrize(
    ("choose", "shown"),
    [("a", "One."), (first_reply, "One."), (lambda messages: messages[-1].content.upper(), "TWO.")],
)
async def test_a_name_or_a_function_chooses_the_proposal(choose, shown, app, server):
    agents = [app.agent("a", "One."), app.agent("b", "Two."), panel(proposal_from=choose)]
    await RoundRobinGroupChat(agents, max_turns=3).run(task=QUESTION)
    assert proposals(server) == [shown]


@pytest.mark.parametrize(
    ("choose", "problem"),
    [("writr", "names 'writr'.*heard: user, writer"), (lambda messages: " ", "nothing to review")],
)
async def test_a_choice_of_nothing_is_an_error_and_not_a_review_of_something_else(choose, problem, server):
    with pytest.raises(InputError, match=problem):
        await panel(proposal_from=choose).run(task=[text("user", QUESTION), text("writer", PROPOSAL)])
    assert not server.requests


@pytest.mark.parametrize(
    ("cls", "keywords", "problem"),
    [
        (DebateAgent, {"proposal_from": [object()]}, "proposal_from takes"),
        (DebateAgent, {"handoffs": ["a", "b"]}, "say which gets what"),
        (DebateAgent, {"handoffs": {"aprove": "a"}}, "'aprove' is no outcome"),
        (DebateTeam, {"handoffs": ["a"]}, "Use DebateAgent"),
    ],
)
def test_bad_keywords_are_refused_at_once(cls, keywords, problem):
    with pytest.raises(ScenarioError, match=problem):
        panel(cls, **keywords)


async def test_its_choices_and_what_it_heard_survive_a_dump_and_a_saved_state(server):
    class Plan(BaseModel):
        steps: str

    agent = panel(proposal_from=first_reply, handoffs=["writer"])
    await agent.run(task=[text("user", QUESTION), StructuredMessage[Plan](source="writer", content=Plan(steps="Go."))])
    loaded = BaseChatAgent.load_component(json.loads(agent.dump_component().model_dump_json()))
    await loaded.load_state(json.loads(json.dumps(await agent.save_state())))
    answer = (await loaded.run(task=text("other", "Noise."))).messages[-1]
    assert (proposals(server), answer.target) == (['{"steps":"Go."}'] * 2, "writer")


@pytest.mark.parametrize("notice", ["", "Please review this."])
async def test_in_a_swarm_it_reviews_the_work_and_hands_off_by_the_verdict(notice, app, server):
    replies = [PROPOSAL, tool_call("transfer_to_panel"), tool_call("transfer_to_panel", said=SECOND)]
    writer = app.agent("writer", *replies, handoffs=[Handoff(target="panel", message=notice)])
    app.panel = lambda request: approving(request) if SECOND in request.prompt else None
    agents = [writer, panel(handoffs={"approve": "publisher"}), app.agent("publisher", "Published.")]
    result = await Swarm(agents, termination_condition=SourceMatchTermination(["publisher"])).run(task=QUESTION)
    assert proposals(server) == [PROPOSAL, SECOND]
    assert sources(result) == ["user", "writer", "writer", "panel", "writer", "panel", "publisher"]
    assert "A leak exposes every account." in [item for item in server.requests if item.model == "writer"][-1].prompt


async def test_in_a_swarm_a_failure_goes_to_the_person_whose_answer_keeps_the_question(app, server):
    writer = app.agent("writer", tool_call("transfer_to_panel", said=PROPOSAL), handoffs=["panel"])
    app.panel = lambda request: error(402, "Insufficient Balance")
    agent = panel(handoffs={"approve": "writer", "no_verdict": "user"})
    team = Swarm([writer, agent], termination_condition=HandoffTermination("user") | VerdictTermination())
    assert (await team.run(task=QUESTION)).messages[-1].target == "user"
    app.panel = approving
    result = await team.run(task=HandoffMessage(source="user", target="panel", content="I have paid."))
    assert (result.messages[-1].target, agent.report().question) == ("writer", QUESTION)
    assert proposals(server)[-1] == PROPOSAL


async def test_with_no_handoffs_it_hands_back_the_work_that_a_handoff_held(server):
    task = [text("user", QUESTION), HandoffMessage(source="writer", target="panel", content=PROPOSAL)]
    assert (await panel().run(task=task)).messages[-1].target == "writer"
    assert proposals(server) == [PROPOSAL]


async def test_a_nested_team_keeps_the_question_also_through_a_saved_state(app, server):
    writer = app.agent("writer", PROPOSAL, SECOND, "A third.")
    outer = RoundRobinGroupChat([writer, panel(DebateTeam)], max_turns=4)
    await outer.run(task=QUESTION)
    again = RoundRobinGroupChat([writer, inner := panel(DebateTeam)], max_turns=2)
    await again.load_state(json.loads(json.dumps(await outer.save_state(), default=str)))
    await again.run()
    assert proposals(server) == [PROPOSAL, SECOND, "A third."]
    assert all(f"Question: {QUESTION}" in request.prompt for request in server.of("risk"))
    assert inner.report().authors == ["writer"]


async def test_a_team_that_is_not_nested_takes_each_task_as_a_new_question():
    team = panel(DebateTeam)
    for question in (QUESTION, "Should we buy a boat?"):
        await team.run(task=[text("mei", question)])
        assert team.report().question == question


def illustrated(source="writer"):
    return MultiModalMessage(source=source, content=["The layout:", Image(PIL.Image.new("RGB", (4, 4), "red"))])


@pytest.mark.parametrize("source", ["writer", "user"])
async def test_pictures_reach_the_models_that_can_see(source, app, server, client):
    app.panel, message = approving, illustrated(source)
    own = AssistantAgent("own", client(vision=True))
    agent = panel(model_client=client(), model_clients={"risk": client(vision=True)}, agents={"operations": own})
    task = [text("user", QUESTION), message] if source == "writer" else [message, text("writer", PROPOSAL)]
    await RoundRobinGroupChat([agent], max_turns=1).run(task=task)
    assert {item.seat for item in server.requests if message.content[1].data_uri in item.prompt} == {
        "risk",
        "operations",
    }
    assert "The layout:\n[picture 1]" in server.of("judge")[0].prompt
    report = agent.report()
    assert (report.verdict.decision, report.unread) == ("approve", [])
    assert "test cannot see, so Judge was not shown the pictures." in report.warnings
    json.dumps(await agent.save_state())


async def test_a_picture_that_no_challenger_saw_is_named_and_withholds_an_approval(app, client):
    app.panel, agent = approving, panel(model_clients={"judge": client(vision=True)})
    answer = (await agent.run(task=[text("user", QUESTION), illustrated()])).messages[-1]
    assert answer.metadata["status"] == "no_verdict"
    assert "picture 1 from writer went unheard" in answer.content
    assert "picture 1 from writer" in to_markdown(agent.report())


async def test_parallel_calls_of_the_tool_each_review_their_own_proposal(app, server):
    asked = [
        {"question": "Buy a boat?", "proposal": "Borrow for it."},
        {"question": "Sell the farm?", "proposal": "Go."},
    ]
    calls = [
        {"id": str(number), "type": "function", "function": {"name": "panel", "arguments": json.dumps(arguments)}}
        for number, arguments in enumerate(asked)
    ]
    app.panel = lambda request: approving(request) if "farm" in request.prompt else None
    boss = app.agent("boss", Completion(None, "tool_calls", {"tool_calls": calls}), tools=[panel().as_tool()])
    boss = BaseChatAgent.load_component(boss.dump_component())
    result = await RoundRobinGroupChat([boss], max_turns=1).run(task="Ask the panel.")
    assert set(server.requests[0].body["tools"][0]["function"]["parameters"]["properties"]) == {"question", "proposal"}
    pairs = {("boat" in item.prompt, shown) for item, shown in zip(server.of("risk"), proposals(server), strict=True)}
    assert pairs == {(True, "Borrow for it."), (False, "Go.")}
    boat, farm = result.messages[-1].results
    assert "Decision: revise" in boat.content and "Decision: approve" in farm.content


async def test_cancelling_the_caller_ends_the_tools_debate_and_nothing_hangs(app, server):
    app.panel, token, tool = lambda request: HANG, CancellationToken(), panel().as_tool()
    boss = app.agent("boss", tool_call("panel", json.dumps({"question": QUESTION})), tools=[tool])
    by_model = asyncio.create_task(boss.run(task="Ask.", cancellation_token=token))
    direct = asyncio.create_task(tool.run_json({"question": QUESTION}, token))
    await asyncio.to_thread(server.wait_for, lambda: len(server.of("proposer")) == 2)
    token.cancel()
    [outcome] = (await asyncio.wait_for(by_model, 30)).messages[-1].results
    assert outcome.is_error and "cancelled" in outcome.content
    with pytest.raises(asyncio.CancelledError):
        await direct
    assert len(server.requests) == 3
