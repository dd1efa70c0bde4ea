"""What the release stored and saved still opens, says the same, and carries on."""

import json
import sqlite3
from contextlib import closing

import pytest
from autogen_agentchat.base import TerminationCondition
from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken

from autogen_debate import DebateAgent, DebateTeam, Report, Store, to_markdown, verify
from autogen_debate.selectors import PhaseSelector

from .released import BATCHES, FOLDER, FORMATS, SERVER, differences, interface, read_json, read_text
from .support.replies import PROPOSAL, QUESTION

PRINTED = read_json("printed.json.gz")
REPORTS = PRINTED["reports"]
COMPONENTS = read_json("components.json.gz")


@pytest.fixture
def store(server):
    """The release's store, as the default one, with its debates pinned to this test's server."""
    store = Store()
    store.path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(read_text("store.sql.gz").replace(SERVER, server.url))
    with closing(store):
        yield store


def as_data(report):
    return report.model_dump(mode="json")


def raised(report):
    return [(item["id"], item["raised_by"], item["problem"]) for item in report["objections"]]


def assert_carried_on(before, after):
    assert (after["id"], after["status"], after["verdict"]["decision"]) == (before["id"], "decided", "revise")
    assert set(raised(before)) <= set(raised(after))
    assert differences(before["turns"], after["turns"][: len(before["turns"])]) == []


def test_the_comparison_allows_new_keys_and_nothing_else():
    assert differences({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}) == []
    for changed in ({}, {"a": []}, {"a": [{"b": 2}]}, {"a": [{}]}, {"a": [{"b": 1}, {"b": 1}]}, {"a": None}):
        assert differences({"a": [{"b": 1}]}, changed)


@pytest.mark.parametrize("name", REPORTS)
def test_a_stored_debate_has_the_same_report(name, store, command):
    released = REPORTS[name]
    assert differences(released, command("show", released["id"], "--json").json) == []
    assert differences(released, as_data(store.report(released["id"]))) == []
    memo = command("show", released["id"])
    assert memo.status == 0
    grave = (item for item in released["objections"] if item["status"] == "upheld" and item["severity"] == "high")
    assert all(item["id"] in memo.out for item in grave)
    for page in (command("show", released["id"], "--full"), command("show", released["id"], "--html")):
        assert page.status == 0
        assert all(item["id"] in page.out for item in released["objections"])


def test_the_store_is_listed_and_searched_and_keeps_its_outcomes(store, command):
    assert differences(PRINTED["list"], command("list", "--json").json) == []
    assert REPORTS["chinese"]["id"] in [entry["id"] for entry in command("search", "订单表", "--json").json]
    coverage = command("stats", REPORTS["review"]["id"], "--json").json
    assert ([item["text"] for item in coverage["incidents"]], coverage["risk_coverage"]) == (["A disk failed."], 1)


@pytest.mark.parametrize("name", ["verify", "stats", "search", "compare", "export"])
def test_a_command_prints_the_same_keys(name, store, command, tmp_path):
    (plan := tmp_path / "plan.md").write_text(PROPOSAL)
    review, other = REPORTS["review"]["id"], REPORTS["near copy"]["id"]
    arguments = {"verify": [review, "--proposal", plan], "stats": [], "search": ["shard"], "compare": [review, other]}
    printed = command("export", review).lines if name == "export" else command(name, *arguments[name], "--json").json
    assert set(read_json("interface.json.gz")[name]) - interface.data_keys(printed) == set()


def test_resuming_a_decided_debate_changes_nothing(store, command, server):
    for released in REPORTS.values():
        if released["status"] == "decided":
            assert differences(released, command("resume", released["id"], "--json").json) == []
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "flags", "asked"),
    [
        ("waiting", ["--approve"], "judge"),
        ("waiting for sign-off", ["--approve"], None),
        (
            "waiting for a turn",
            ["--say", "O1 upheld: Yes.\nO2 upheld: Yes.\nO3 dismissed: No.\nrevise: Mend it."],
            None,
        ),
        ("no verdict", [], "judge"),
        ("interrupted", [], "risk"),
    ],
)
def test_an_unfinished_debate_is_resumed_where_it_stopped(name, flags, asked, store, command, server):
    released = REPORTS[name]
    stored = store.state(released["id"])["transcript"]["events"]
    resumed = command("resume", released["id"], *flags, "--json")
    assert resumed.status == 0, resumed.err
    assert [request.seat for request in server.requests[:1]] == ([asked] if asked else [])
    assert differences(stored, store.state(released["id"])["transcript"]["events"][: len(stored)]) == []
    if name == "interrupted":
        # The step had not ended, so the missing seat's objection takes its place among the others.
        assert [(by, problem) for _, by, problem in raised(resumed.json) if by != "risk"] == [
            (by, problem) for _, by, problem in raised(released)
        ]
        assert [turn["speaker"] for turn in resumed.json["turns"][:4]] == [
            "correctness", "risk", "operations", "proposer",
        ]  # fmt: skip
        assert resumed.json["verdict"]["decision"] == "revise"
    else:
        assert_carried_on(released, resumed.json)


def test_a_stored_debate_is_rerun_revised_and_followed_up(store, command):
    key = REPORTS["review"]["id"]
    assert command("rerun", key, "--json").json["status"] == "decided"
    for arguments in (["--revise", key], ["Which key?", "--follow-up", key]):
        report = command("run", *arguments, "--json").json
        assert (report["status"], report["parent"]["id"]) == ("decided", key)


@pytest.mark.parametrize("name", BATCHES)
def test_a_batch_skips_the_rows_that_the_release_finished(name, store, command, server):
    def by_row(reports):
        return {report["input_id"]: report for report in reports}

    again = command("batch", "rows.jsonl", *BATCHES[name], "--json", cwd=FOLDER)
    assert (again.status, len(server.requests)) == (0, 0)
    assert differences(by_row(PRINTED["batches"][name]), by_row(again.lines)) == []


@pytest.mark.parametrize("name", ["decided", "waiting", "stopped"])
async def test_a_saved_state_of_a_team_loads_and_carries_on(name, server):
    saved = read_json("states.json.gz", server.url)[name]
    team = DebateTeam.from_format("review")
    await team.load_state(saved["state"])
    assert differences(saved["report"], as_data(team.report())) == []
    if name == "waiting":
        await team.answer(approve=True)
    await team.run()
    assert_carried_on(saved["report"], as_data(team.report()))
    if name == "decided":
        assert server.requests == []


async def test_a_saved_state_of_an_agent_keeps_its_report_and_its_question(server):
    saved = read_json("states.json.gz", server.url)["agent"]
    agent = DebateAgent.from_format("review")
    await agent.load_state(saved["state"])
    assert differences(saved["report"], as_data(agent.report())) == []
    await agent.on_messages([TextMessage(content=PROPOSAL, source="writer")], CancellationToken())
    assert (agent.report().status, agent.report().question) == ("decided", QUESTION)


async def test_a_saved_report_loads_and_a_revision_is_verified_against_it(client):
    report = Report.model_validate_json(read_text("report.json"))
    assert differences(read_json("report.json"), as_data(report)) == []
    assert "A leak exposes every account." in to_markdown(report)
    result = await verify(report, PROPOSAL, model_client=client())
    assert [check.objection for check in result.outstanding("medium")] == ["O1", "O2", "O3"]


def test_the_command_verifies_against_a_saved_report(command, tmp_path):
    (plan := tmp_path / "plan.md").write_text(PROPOSAL)
    result = command("verify", FOLDER / "report.json", "--proposal", plan, "--fail-on", "medium", "--json")
    assert (result.status, [check["objection"] for check in result.json["checks"]]) == (4, ["O1", "O2", "O3"])


@pytest.mark.parametrize("name", FORMATS)
def test_a_printed_format_runs_to_a_verdict(name, command):
    proposal = ["--proposal", FOLDER / "change.diff"] if name == "code-review" else []
    report = command("run", QUESTION, "--scenario", FOLDER / "formats" / f"{name}.yaml", *proposal, "--json").json
    assert (report["status"], report["format"]) == ("decided", name)
    assert {turn["phase"] for turn in report["turns"]} >= {turn["phase"] for turn in REPORTS[name]["turns"]}


@pytest.mark.parametrize("name", COMPONENTS["panels"])
async def test_a_dumped_team_or_agent_loads_and_holds_the_same_debate(name, server):
    saved = read_json("components.json.gz", server.url)["panels"][name]
    cls = DebateTeam if name.startswith("team") else DebateAgent
    panel = cls.load_component(saved["component"])
    await panel.run(task=QUESTION)
    assert panel.report().verdict.decision == saved["decision"]
    phases = {phase for phase, _ in saved["turns"]}
    assert [[turn.phase, turn.speaker] for turn in panel.report().turns if turn.phase in phases] == saved["turns"]
    assert {request.model for request in server.requests} == {"own" if name == "team, client" else "test"}
    cls.load_component(json.loads(panel.dump_component().model_dump_json()))


@pytest.mark.parametrize("name", COMPONENTS["conditions"])
def test_a_dumped_condition_loads_with_its_settings(name):
    saved = COMPONENTS["conditions"][name]
    condition = TerminationCondition.load_component(saved)
    assert type(condition).__name__ == saved["label"]
    assert differences(saved["config"], condition.dump_component().config) == []


def test_a_dumped_selector_still_serves_a_stock_team():
    selector, messages = PhaseSelector.load_component(COMPONENTS["stock selector"]), []
    for _ in range(6):
        messages.append(TextMessage(content="Words.", source=selector(messages)))
    assert [item.source for item in messages] == ["proposer", "correctness", "risk", "operations", "proposer", "judge"]
