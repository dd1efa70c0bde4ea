"""What the release offered is still offered. Adding is allowed; taking away fails."""

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_core.memory import ListMemory
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor

from autogen_debate import DebateAgent, DebateTeam, Store
from autogen_debate.termination import RoundLimitTermination

from .released import FOLDER, FORMATS, hooks, interface, read_json
from .support.replies import QUESTION

OFFERED = read_json("interface.json.gz")


def lost(topic, facts):
    assert OFFERED[topic]
    return sorted(set(OFFERED[topic]) - facts)


def test_names_and_signatures():
    assert lost("python", interface.python_names()) == []


def test_fields_of_scenarios_roles_phases_and_reports():
    assert lost("fields", interface.model_fields()) == []


def test_commands_and_flags(command):
    assert lost("command", interface.commands_and_flags(command)) == []


def test_routes_and_pages(site):
    assert lost("routes", interface.routes(site.get("/openapi.json").json)) == []
    key, other = (site.settled(site.debate(question=QUESTION, rounds=1))["id"] for _ in range(2))
    pages = ["/", "/debates", "/stats", "/docs", f"/compare?id={key}&id={other}", f"/debates/{key}"]
    assert {page: site.get(page).status for page in pages} == dict.fromkeys(pages, 200)


@pytest.mark.parametrize("name", FORMATS)
def test_keys_of_replies_and_records(name, command, server):
    proposal = ["--proposal", FOLDER / "change.diff"] if name == "code-review" else []
    assert command("run", QUESTION, "--format", name, *proposal).status == 0
    assert lost(f"replies of {name}", interface.reply_keys(server.requests)) == []
    assert lost(f"record of {name}", interface.record_keys(command("show", "last", "--record").json)) == []


async def test_prompts_can_be_replaced_by_their_keys_with_all_the_variables(review, server):
    released = read_json("prompts.json.gz")
    variables = " ".join(f"{{{{ {name} }}}}" for name in released["variables"])
    prompts = {key: f"{text}\nOur own {key}: {variables}" for key, text in released["prompts"].items()}
    assert (await review(prompts=prompts)).status == "decided"
    sent = "\n".join(request.prompt for request in server.requests)
    assert [key for key in ("system", "propose", "challenge", "answer", "rule") if f"Our own {key}:" not in sent] == []


@pytest.mark.filterwarnings("ignore:Using LocalCommandLineCodeExecutor")  # A review runs no code.
@pytest.mark.parametrize("cls", [DebateTeam, DebateAgent])
@pytest.mark.parametrize("relation", ["revises", "follows"])
async def test_keywords_that_are_no_scenario_fields(cls, relation, client, server, tmp_path):
    def look_up(word: str) -> str:
        """Looks a word up."""
        return word

    events, texts, store = [], [], Store(tmp_path / "own.sqlite")
    earlier = read_json("states.json.gz", server.url)["decided"]
    panel = cls.from_format(
        "review",
        name="panel",
        description="Our panel.",
        model_client=client("cheap"),
        model_clients={"judge": client("strong")},
        agents={"risk": AssistantAgent("risk", client("own"))},
        tools={"operations": [look_up]},
        memory=ListMemory(),
        selector=hooks.last_candidate,
        close_when=RoundLimitTermination(1),
        termination_condition=MaxMessageTermination(100),
        store=store,
        code_executor=LocalCommandLineCodeExecutor(work_dir=tmp_path),
        similarity=hooks.same_text,
        content_rule=hooks.no_rule,
        on_event=events.append,
        on_text=lambda seat, text: texts.append(text),
        **{relation: earlier["state"]},
    )
    await panel.run(task=QUESTION)
    report = store.report("last")
    assert (panel.name, report.status, report.parent.id) == ("panel", "decided", earlier["report"]["id"])
    assert {request.model for request in server.requests} == {"cheap", "strong", "own"}
    assert (events[-1].type, bool(texts)) == ("run_ended", True)
