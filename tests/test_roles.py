import asyncio
import json

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.replay import ReplayChatCompletionClient

from autogen_debate import DebateTeam, Phase, Role, Scenario, ScenarioError, to_markdown

from .support.replies import PROPOSAL, QUESTION, default_reply, objection
from .support.server import Completion


def calls_a_tool(request):
    if request.body.get("tools") and request.body["messages"][-1]["role"] != "tool":
        call = {"id": "1", "type": "function", "function": {"name": "shard_sizes", "arguments": "{}"}}
        return Completion(None, "tool_calls", {"tool_calls": [call]})
    if "shard 7 holds 61%" in request.prompt and request.seat == "risk":
        return {"objections": [objection("Shard 7 is too large.")]}
    return None


def shard_sizes() -> str:
    """The size of each shard."""
    return "shard 7 holds 61%"


async def test_a_role_is_built_from_its_parts(review, server):
    counsel = Role(
        display_name="Юрист",
        group="challengers",
        profile="You know privacy law.",
        goal="Keep us legal.",
        focus="Where is personal data kept?",
        do_not=["guess at case law"],
        output="Name the article.",
        model="openai:lawyer",
        temperature=0.1,
        max_tokens=777,
    )
    report = await review(roles={"counsel": counsel}, rounds=1)
    [request] = server.of("юрист")
    system, user = request.body["messages"]
    parts = ("privacy law", "Keep us legal.", "personal data", "guess at case law", "Name the article.")
    assert all(part in system["content"] for part in parts)
    assert (system["role"], user["role"]) == ("system", "user")
    assert (request.model, request.body["temperature"], request.body["max_tokens"]) == ("lawyer", 0.1, 777)
    assert "Raised by: Юрист" in to_markdown(report)


async def test_sampling_has_a_default_per_seat_and_a_phase_overrides_it(review, server):
    await review(rounds=1, phases={"answer": {"temperature": 0.05}})
    assert [request.body["temperature"] for request in server.requests] == [0.4, 0.8, 0.8, 0.8, 0.05, 0.5]


async def test_what_is_missing_is_asked_for_and_reported(review, server):
    server.script = lambda request: default_reply(request) | {"missing_information": ["The size of the table."]}
    report = await review()
    assert all("never invent" in request.body["messages"][0]["content"] for request in server.requests)
    assert report.missing_information == ["The size of the table."]


async def test_no_seat_learns_a_model_name_or_another_seats_reasoning(review, server):
    def script(request):
        content = f"<think>inline secret</think>{json.dumps(default_reply(request))}"
        return Completion(content, message={"reasoning_content": "field secret"})

    server.script = script
    report = await review(model="openai:brand-x")
    assert report.status == "decided"
    assert not any(word in request.prompt for request in server.requests for word in ("secret", "brand-x"))
    assert "secret" not in report.model_dump_json()


@pytest.mark.parametrize(
    ("visible_to", "readers"), [("all", {"ann", "bob", "cy", "judge"}), ("red", {"ann", "bob"}), ("author", {"ann"})]
)
async def test_a_turn_is_visible_to_all_to_a_group_or_to_its_author(server, visible_to, readers):
    scenario = Scenario(
        roles={"ann": Role(group="red"), "bob": Role(group="red"), "cy": Role(), "judge": Role()},
        phases=[
            Phase(name="aside", kind="speak", speakers=["ann"], stage="opening", visible_to=[visible_to]),
            Phase(name="talk", kind="speak", speakers=["red", "cy"]),
            Phase(name="verdict", kind="rule", speakers=["judge"], stage="closing"),
        ],
        decisions={"go": "do it", "stop": "do not"},
        rounds=1,
    )
    server.script = lambda request: {"text": "Psst."} if len(server.requests) == 1 else None
    await DebateTeam(scenario).run(task=QUESTION)
    assert {request.seat for request in server.requests if "Psst." in request.prompt} == readers


async def test_a_seats_prompt_starts_the_same_at_every_turn(review, server):
    await review(background="We have 9 TB.")
    first, second = (request.prompt for request in server.of("risk"))
    assert first[: first.index(PROPOSAL)] == second[: second.index(PROPOSAL)]


async def test_a_role_can_be_given_tools(review, server):
    server.script = calls_a_tool
    report = await review(proposal=PROPOSAL, rounds=1, tools={"risk": [shard_sizes]})
    assert report.objections[1].problem == "Shard 7 is too large."
    assert {request.seat for request in server.requests if request.body.get("tools")} == {"risk"}
    assert report.usage.calls == len(server.requests)


async def test_a_users_own_agent_with_tools_takes_a_seat(review, server, client):
    server.script = calls_a_tool
    agent = AssistantAgent("dba", client("mine"), tools=[shard_sizes], max_tool_iterations=2)
    report = await review(proposal=PROPOSAL, rounds=1, agents={"risk": agent})
    assert (report.objections[1].raised_by, report.objections[1].problem) == ("risk", "Shard 7 is too large.")
    assert report.usage.calls == len(server.requests)


@pytest.mark.parametrize("seat", ["proposer", "judge"])
async def test_a_users_own_agent_can_take_any_seat(review, server, client, seat):
    report = await review(agents={seat: AssistantAgent("mine", client("mine"))})
    assert report.status == "decided"
    assert {request.seat for request in server.requests if request.model == "mine"} == {seat}


async def test_a_cancel_reaches_a_running_tool(server):
    started = asyncio.Event()

    async def shard_sizes() -> str:
        started.set()
        await asyncio.sleep(3600)
        return ""

    server.script = calls_a_tool
    team = DebateTeam.from_format(tools={"risk": [shard_sizes]})
    running = asyncio.create_task(team.run(task=QUESTION))
    await started.wait()
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert team.report().status == "interrupted"


async def test_any_autogen_client_can_sit(review):
    replay = ReplayChatCompletionClient([json.dumps({"objections": [objection("From another client.")]})])
    report = await review(proposal=PROPOSAL, rounds=1, model_clients={"risk": replay})
    assert (report.status, report.objections[1].problem) == ("decided", "From another client.")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"model_clients": {"jugde": None}}, "'jugde' is no role or group"),
        ({"model_client": "gpt"}, "use model= instead"),
        ({"roundz": 3}, "Did you mean 'rounds'"),
        ({"phases": {"challenge": {"visible_to": "author"}}}, "must see these turns"),
    ],
)
def test_a_wrong_keyword_names_its_fix(keywords, message):
    with pytest.raises(ScenarioError, match=message):
        DebateTeam.from_format(**keywords)
