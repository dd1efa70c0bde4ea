"""The user's own agents, memories, workbenches, people and selectors, inside a panel."""

import asyncio
import json

import pytest
from autogen_agentchat.agents import AssistantAgent, BaseChatAgent, UserProxyAgent
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.ui import Console, UserInputManager
from autogen_core import CancellationToken
from autogen_core.memory import ListMemory, MemoryContent
from autogen_core.tools import FunctionTool, StaticWorkbench

from autogen_debate import DebateError, DebateTeam, InputError, ScenarioError, SelectorError, Store
from autogen_debate.selectors import PhaseSelector, Step

from .support.chat import panel, person, proposals, tool_call
from .support.replies import PROPOSAL, QUESTION


async def reviewed(app, agent):
    """The panel's answer to a writer."""
    result = await RoundRobinGroupChat([app.agent("writer", PROPOSAL), agent], max_turns=2).run(task=QUESTION)
    return result.messages[-1]


def reloaded(agent):
    return BaseChatAgent.load_component(json.loads(agent.dump_component().model_dump_json()))


@pytest.mark.parametrize("load", [lambda agent: agent, reloaded])
async def test_a_list_of_agents_replaces_the_challengers(load, app, server, client):
    own = [AssistantAgent(name, client(name), system_message=f"Think as a {name}.") for name in ("dba", "lawyer")]
    agent = load(panel(agents=own))
    await reviewed(app, agent)
    assert list(agent.report().seats) == ["proposer", "dba", "lawyer", "judge"]
    assert [item.raised_by for item in agent.report().objections] == ["dba", "lawyer"]
    for name in ("dba", "lawyer"):
        [request] = server.of(name)
        assert (request.model, request.body["messages"][0]["content"]) == (name, f"Think as a {name}.")
        assert proposals(server, name) == [PROPOSAL]
    assert "lawyer finds a gap." in server.of("judge")[0].prompt


@pytest.mark.parametrize("format", ["code-review", "triad", "pipeline"])
async def test_a_list_fits_other_formats_and_any_name(format, review, client):
    report = await review(
        format=format, proposal=PROPOSAL, agents=[AssistantAgent("法务", client()), person("user", *["satisfied"] * 9)]
    )
    assert report.status == "decided"
    assert {report.seats[item.raised_by].name for item in report.objections} == {"法务"}


@pytest.mark.parametrize(
    ("format", "names", "problem"),
    [("council", "a", "no challengers"), ("review", "a a", "two are called"), ("review", "judge", "another role")],
)
def test_a_list_that_cannot_be_seated_says_why(format, names, problem, client):
    with pytest.raises(ScenarioError, match=problem):
        DebateTeam.from_format(format, agents=[AssistantAgent(name, client()) for name in names.split()])


@pytest.mark.parametrize("keyword", ["agents", "memory", "workbench", "on_gate"])
def test_a_part_of_the_wrong_kind_is_refused_at_once(keyword):
    with pytest.raises(ScenarioError, match=f"{keyword} takes"):
        panel(**{keyword: ["text"]})


async def test_every_memory_of_a_list_is_shown(app, server):
    facts = ["May's migration lost 40 orders.", "The budget is 5000."]
    memories = [ListMemory(memory_contents=[MemoryContent(content=fact, mime_type="text/plain")]) for fact in facts]
    await reviewed(app, reloaded(panel(memory=memories)))
    assert all(fact in server.of("risk")[0].prompt for fact in facts)


def load_of(table: str) -> str:
    """Looks up a table's load."""
    return f"{table} takes 9000 writes a second"


def owner_of(table: str) -> str:
    """Looks up a table's owner."""
    return "Mei"


@pytest.mark.parametrize("listed", [False, True])
async def test_a_workbench_serves_every_seat_beside_its_own_tools(listed, app, server):
    bench = StaticWorkbench([FunctionTool(load_of, "Looks up a table's load.")])
    app.panel = lambda request: (
        tool_call("load_of", '{"table": "orders"}') if request.seat == "risk" and "9000" not in request.prompt else None
    )
    answer = await reviewed(app, panel(workbench=[bench] if listed else bench, tools={"risk": [owner_of]}))
    offered = {
        seat: [tool["function"]["name"] for tool in server.of(seat)[0].body["tools"]] for seat in ("risk", "judge")
    }
    assert offered == {"risk": ["owner_of", "load_of"], "judge": ["load_of"]}
    assert "orders takes 9000 writes a second" in server.of("risk")[-1].prompt
    assert answer.metadata["status"] == "decided"


async def test_a_function_answers_each_gate_inside_the_run(app, server, tmp_path):
    seen, store = [], Store(tmp_path / "debates.sqlite")

    async def on_gate(gate, report):
        seen.append((gate.trigger, report.status, len(report.objections)))
        return {"approve": True, "by": "Mei"} if gate.trigger == "sign_off" else "Think of the night shift."

    answer = await reviewed(app, panel(gates=["after:challenge", "sign_off"], on_gate=on_gate, store=store))
    assert seen == [("after:challenge", "waiting", 3), ("sign_off", "waiting", 3)]
    assert "Think of the night shift." in server.of("judge")[0].prompt
    assert answer.metadata["decision"] == "revise"
    assert [(item.by, item.action) for item in store.report("last").interventions] == [
        ("user", "steer"),
        ("Mei", "approve"),
    ]


async def test_no_answer_leaves_the_gate_open_and_a_bad_one_raises():
    answers = [None, {"aprove": True}, "approve"]
    team = panel(DebateTeam, gates=["sign_off"], on_gate=lambda gate, report: answers.pop(0))
    await team.run(task=QUESTION)
    with pytest.raises(InputError, match="on_gate returned"):
        await team.run()
    assert team.report().status == "waiting"
    await team.run()
    assert team.report().status == "decided"


async def test_a_cancel_during_the_wait_leaves_the_gate_open():
    asked, token = asyncio.Event(), CancellationToken()

    async def never(prompt, token):
        asked.set()
        await asyncio.Event().wait()

    team = panel(DebateTeam, gates=["sign_off"], on_gate=UserProxyAgent("mei", input_func=never))
    running = asyncio.create_task(team.run(task=QUESTION, cancellation_token=token))
    await asked.wait()
    with pytest.raises(DebateError, match="is running"):
        await team.answer(approve=True)
    token.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert (team.report().status, team.report().gate.trigger) == ("waiting", "sign_off")


@pytest.mark.parametrize(
    ("lines", "decision", "actions"),
    [
        (["Approve."], "revise", ["approve"]),
        (["否决：太贵"], "reject", ["reject"]),
        (["O9=dismissed", "o1=dismissed: insured", "批准"], "revise", ["steer", "approve"]),
        (["approve only if legal agrees", ""], "", ["steer"]),
    ],
)
async def test_a_user_proxy_is_shown_the_gate_and_answers_it(lines, decision, actions, app):
    prompts = []
    agent = panel(checklist=["Legal has read it"], on_gate=person("mei", *lines, prompts=prompts))
    answer = await reviewed(app, agent)
    assert all(part in prompts[0] for part in ("A leak exposes every account.", "sign-off", "Legal has read it"))
    assert len(prompts) == len(lines)
    assert ("There is no objection 'O9'" in "".join(prompts)) == (lines[0] == "O9=dismissed")
    assert answer.metadata["decision"] == decision
    assert [(item.by, item.action) for item in agent.report().interventions] == [("mei", action) for action in actions]


async def test_a_user_proxy_takes_a_seat_also_behind_consoles_input_manager(app, server):
    prompts = []
    manager = UserInputManager(lambda prompt: prompts.append(prompt) or "high: nobody is on call")
    agent = panel(agents={"risk": UserProxyAgent("mei", input_func=manager.get_wrapped_callback())})
    team = RoundRobinGroupChat([app.agent("writer", PROPOSAL), agent], max_turns=2)
    await asyncio.wait_for(Console(team.run_stream(task=QUESTION), user_input_manager=manager), 60)
    [prompt] = prompts
    assert PROPOSAL in prompt and "one objection a line" in prompt and "JSON" not in prompt
    assert ("risk", "nobody is on call") in [(item.raised_by, item.problem) for item in agent.report().objections]
    assert "nobody is on call" in server.of("judge")[0].prompt and not server.of("risk")


def picks_last(request):
    return {"speaker": request.schema["properties"]["speaker"]["enum"][-1]} if "speaker" in request.keys else None


def picks(server):
    return [request for request in server.requests if "speaker" in request.keys]


def challengers(report):
    return [turn.speaker for turn in report.turns if turn.kind == "challenge"]


async def test_the_selector_prompt_is_filled_as_in_a_selector_group_chat(app, server):
    app.panel = picks_last
    agent = reloaded(panel(selector_prompt="Roles:\n{roles}\nPick from {participants}.\n{history}\n{{end}}"))
    await reviewed(app, agent)
    prompt = picks(server)[1].prompt
    assert "\njudge: You are impartial.\nPick from ['correctness', 'risk']." in prompt
    assert f"user: {QUESTION}\n\noperations: [medium] One disk failure" in prompt and "{end}" in prompt
    assert challengers(agent.report()) == ["operations", "risk", "correctness"]


async def not_operations(messages):
    return ["correctness", "risk"]


def operations_first(messages):
    return "operations" if len(messages) == 1 else None


@pytest.mark.parametrize(
    ("selector", "order"),
    [(None, ["risk", "correctness", "operations"]), (operations_first, ["operations", "risk", "correctness"])],
)
async def test_the_model_picks_among_the_functions_candidates(selector, order, app, server):
    app.panel = picks_last
    agent = reloaded(panel(candidate_func=not_operations, selector=selector))
    await reviewed(app, agent)
    assert [item.schema["properties"]["speaker"]["enum"] for item in picks(server)] == [["correctness", "risk"]]
    assert challengers(agent.report()) == order


@pytest.mark.parametrize(("allowed", "order"), [(True, "risk risk risk"), (False, "risk operations risk")])
async def test_a_speaker_repeats_only_if_that_is_allowed(allowed, order, review, server):
    phases = [
        {"name": "talk", "kind": "speak", "speakers": ["operations", "risk"], "turns": 3, "stage": "opening"},
        {"name": "verdict", "kind": "rule", "speakers": "judge", "stage": "closing"},
    ]
    server.script = lambda request: {"speaker": "risk"} if "speaker" in request.keys else None
    report = await review(phases=phases, roles={"proposer": None, "correctness": None}, allow_repeated_speaker=allowed)
    assert [turn.speaker for turn in report.turns][:-1] == order.split()


@pytest.mark.parametrize(
    ("keywords", "problem"),
    [
        ({"selector_prompt": "{names}"}, "Its fields are"),
        ({"selector_prompt": "Pick.", "selector": "round_robin"}, "Leave out selector"),
        ({"candidate_func": lambda messages: []}, "Return a list from"),
        ({"candidate_func": lambda messages: ["nobody"]}, "Return a list from"),
    ],
)
async def test_misused_selector_arguments_say_how_to_use_them(keywords, problem, review):
    with pytest.raises(SelectorError, match=problem):
        await review(**keywords)


class Counting(PhaseSelector):
    def __init__(self):
        self.heard = []

    async def next_step(self, floor):
        self.heard.append(floor.candidates[0])
        return Step(floor.phase, floor.candidates[:1], f"You are speaker {len(self.heard)}.")

    async def save_state(self):
        return {"heard": self.heard}

    async def load_state(self, state):
        self.heard = state["heard"]


@pytest.mark.parametrize("stored", [False, True])
async def test_a_selector_keeps_its_state_through_save_state_and_the_store(stored, server, tmp_path):
    store = Store(tmp_path / "debates.sqlite")
    first = panel(DebateTeam, selector=Counting(), termination_condition=MaxMessageTermination(3), store=store)
    await first.run(task=QUESTION)
    second = panel(DebateTeam, selector=Counting())
    await second.load_state(store.state("last") if stored else json.loads(json.dumps(await first.save_state())))
    await second.run()
    assert all(f"You are speaker {number}." in request.prompt for number, request in enumerate(server.requests, 1))
    assert (len(server.requests), second.report().status) == (6, "decided")
