"""Has a released version write the files of this folder, through its own loopback server.

    git worktree add ../release e465f11
    PYTHONPATH=../release python tests/released/write.py

It needs the extras `web` and `temporal`, and the program `temporal` on PATH. Run it only to pin more of the release,
never to make a failing test pass.
"""

import asyncio
import gzip
import io
import json
import os
import re
import sqlite3
import tempfile
from contextlib import chdir, closing, redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from autogen_agentchat.conditions import MaxMessageTermination
from autogen_ext.models.openai import OpenAIChatCompletionClient
from temporalio.client import WorkflowHistory

import autogen_debate
import tests
from autogen_debate import DebateAgent, DebateTeam, Store, selectors, termination
from tests.conftest import MODEL_INFO
from tests.support.cluster import Cluster
from tests.support.command import in_process, start, write_rows
from tests.support.replies import PROPOSAL, QUESTION
from tests.support.scripts import always
from tests.support.server import HANG, Server, error
from tests.support.site import Site

# `tests` is the release's package. This folder joins it, so that a dump names `hooks` as today's tests import it.
tests.__path__.append(str(Path(__file__).resolve().parents[1]))

from tests.released import BATCHES, FOLDER, FORMATS, SERVER, hooks, interface, rule_cases  # noqa: E402

RELEASE = Path(autogen_debate.__file__).resolve().parents[1]
DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,2 @@\n def refund(order):\n-    check(order)\n+    pay(order)\n"
OWN_ROLE = "extends: review\nroles:\n  legal: {group: challengers, profile: You look for legal flaws.}\n"


def command(*arguments, status=0):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        result = in_process(SimpleNamespace(readouterr=lambda: (out.getvalue(), err.getvalue())), *arguments)
    assert result.status == status, (arguments, result)
    return result


def save(server, name, content):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, indent=1) + "\n"
    text = text.replace(server.url, SERVER)
    assert not any(str(path) in text for path in (Path.cwd(), RELEASE, FOLDER)), f"{name} holds a local path"
    (FOLDER / name).parent.mkdir(exist_ok=True)
    (FOLDER / name).write_bytes(gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode())


def hold_formats(server, ids, offered):
    for name in FORMATS:
        save(server, f"formats/{name}.yaml", command("formats", name).out)
        server.requests.clear()
        proposal = ["--proposal", "change.diff"] if name == "code-review" else []
        ids[name] = command("run", QUESTION, "--format", name, *proposal, "--json").json["id"]
        offered[f"replies of {name}"] = interface.reply_keys(server.requests)
        offered[f"record of {name}"] = interface.record_keys(command("show", ids[name], "--record").json)


def hold_rule_cases(server, ids):
    run = ("run", QUESTION, "--proposal", "plan.md", "--json")
    for name, seats in rule_cases.CASES.items():
        server.script = rule_cases.script(seats)
        if name == "graver repeat of a dismissed objection":
            ids[name] = command(*run, "--gate", "after:answer", status=3).json["id"]
            command("resume", "last", "--overrule", "O1=dismissed", "--reason", "We are insured.", "--by", "Mei")
        else:
            ids[name] = command(*run).json["id"]
    server.script = lambda request: None
    ids["chinese"] = command("run", "订单表是否应该分片？", "--proposal", "plan.md", "--json").json["id"]
    ids["revision"] = command("run", "--revise", ids["review"], "--json").json["id"]


def hold_unfinished(server, ids):
    run = ("run", QUESTION, "--proposal", "plan.md", "--json")
    ids["waiting"] = command(*run, "--gate", "after:answer", "--rounds", 1, status=3).json["id"]
    ids["waiting for sign-off"] = command(*run, "--checklist", "Legal has read it", status=3).json["id"]
    ids["waiting for a turn"] = command(*run, "--person", "judge", status=3).json["id"]
    server.script = always("judge", error(401, "Incorrect API key provided."))
    ids["no verdict"] = command(*run, status=1).json["id"]

    def others_have_spoken():
        return Store().entries(1)[0].id not in ids.values() and len(Store().report("last").turns) == 2

    server.script = always("risk", HANG)
    process = start(*run)
    try:
        server.wait_for(others_have_spoken)
    finally:
        process.kill()
        process.communicate()
    ids["interrupted"] = Store().entries(1)[0].id
    assert Store().state("last")["transcript"]["events"][-1]["type"] == "turn"
    server.script = lambda request: None


def hold_batches(server):
    rows = [{"id": "RFC-7", "question": QUESTION, "proposal_text": PROPOSAL}, {"id": 8, "question": "要分片吗？"}]
    save(server, "rows.jsonl", write_rows(Path("rows.jsonl"), rows).read_text("utf-8"))
    save(server, "own-role.yaml", OWN_ROLE)
    with chdir(FOLDER):
        return {name: command("batch", "rows.jsonl", *flags, "--json").lines for name, flags in BATCHES.items()}


def read_back(server, ids, offered):
    """What the commands and the API say of the stored debates."""
    command("outcome", ids["review"], "A disk failed.", "--objection", "O3")
    command("run", QUESTION, "--proposal", "plan.md", "--out", "review")
    save(server, "report.json", Path("review/report.json").read_text("utf-8"))
    verification = command("verify", "review/report.json", "--proposal", "plan.md", "--json").json
    offered["verify"] = interface.data_keys(verification)
    offered["stats"] = interface.data_keys(command("stats", "--json").json)
    offered["search"] = interface.data_keys(command("search", "shard", "--json").json)
    offered["compare"] = interface.data_keys(command("compare", ids["review"], ids["near copy"], "--json").json)
    offered["export"] = interface.data_keys(command("export", ids["review"]).lines)
    site = Site()
    try:
        offered["routes"] = interface.routes(site.get("/openapi.json").json)
    finally:
        site.stop()
    return {name: command("show", key, "--json").json for name, key in ids.items()}


def dump_store(server):
    with closing(sqlite3.connect(Store().path)) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        save(server, "store.sql.gz", "\n".join([*database.iterdump(), f"PRAGMA user_version = {version};\n"]))


async def save_states(server):
    states = {}
    for name, keywords in {
        "decided": {},
        "waiting": {"gates": ["sign_off"]},
        "stopped": {"termination_condition": MaxMessageTermination(3)},
    }.items():
        team = DebateTeam.from_format("review", **keywords)
        await team.run(task=QUESTION)
        states[name] = {"state": await team.save_state(), "report": team.report().model_dump(mode="json")}
    agent = DebateAgent.from_format("review")
    await agent.run(task=QUESTION)
    states["agent"] = {"state": await agent.save_state(), "report": agent.report().model_dump(mode="json")}
    save(server, "states.json.gz", states)


async def save_components(server):
    client = OpenAIChatCompletionClient(model="own", base_url=server.url, api_key="none", model_info=MODEL_INFO)
    conditions = {
        "round limit": termination.RoundLimitTermination(1),
        "verdict": termination.VerdictTermination("judge"),
        "repetition": termination.RepetitionTermination(0.9, hooks.same_text),
        "consensus": termination.ConsensusTermination(),
        "deadlock": termination.DeadlockTermination(2),
    }
    closes = conditions["round limit"] | conditions["repetition"] & conditions["consensus"] | conditions["deadlock"]
    keywords = {
        "phase": {"selector": selectors.PhaseSelector()},
        "round robin": {"selector": selectors.RoundRobinSelector()},
        "model": {"selector": selectors.ModelSelector()},
        "function": {"selector": hooks.last_candidate},
        "subclass": {"selector": hooks.RiskFirst()},
        "conditions": {"close_when": closes, "termination_condition": conditions["verdict"]},
        "client": {"model_client": client, "similarity": hooks.same_text, "content_rule": hooks.no_rule},
    }
    panels = {f"team, {name}": DebateTeam.from_format("review", **given) for name, given in keywords.items()}
    for name in ("function", "conditions"):
        panels[f"agent, {name}"] = DebateAgent.from_format("review", name="panel", **keywords[name])
    saved = {"panels": {}, "conditions": {name: dumped(condition) for name, condition in conditions.items()}}
    saved["stock selector"] = dumped(selectors.PhaseSelector("review", rounds=1))
    for name, panel in panels.items():
        component = dumped(panel)
        await panel.run(task=QUESTION)
        turns = [[turn.phase, turn.speaker] for turn in panel.report().turns]
        saved["panels"][name] = {"component": component, "turns": turns, "decision": panel.report().verdict.decision}
    save(server, "components.json.gz", saved)


def dumped(component):
    return json.loads(component.dump_component().model_dump_json())


def save_history(server):
    """A debate on a worker that waits at a gate, is answered, and ends."""
    cluster = Cluster()
    try:
        cluster.worker()
        flags = ("--rounds", 1, "--gate", "sign_off", "--temporal", cluster.address, "--json")
        debate = command("run", QUESTION, *flags, status=3).json["id"]
        report = command("resume", debate, "--approve", "--by", "Mei", "--json").json

        def ended():
            return cluster.histories(debate)[0][-1].HasField("workflow_execution_completed_event_attributes")

        server.wait_for(ended)
        history = WorkflowHistory(f"debate-{debate}", cluster.histories(debate)[0]).to_json()
    finally:
        cluster.close()
    history = json.loads(re.sub(r'"\d+@[^"]*"', '"host"', history))
    record = command("show", debate, "--record").json
    # The compressed parts keep the address of this run's server, so the record is compared with it put back.
    save(server, "temporal.json.gz", {"history": history, "record": record, "report": report, "port": port_of(server)})


def port_of(server):
    return int(re.search(r":(\d+)", server.url)[1])


def save_prompts(server):
    # The release's own private modules: it has no public list of these.
    from autogen_debate.formats._prompts import VARIABLES, default_prompts

    save(server, "prompts.json.gz", {"variables": sorted(VARIABLES), "prompts": default_prompts()})


def main():
    assert FOLDER.resolve().parents[1] != RELEASE, "Set PYTHONPATH to a checkout of the release."
    server, ids, offered = Server(), {}, {}
    for name in list(os.environ):
        if name.startswith(("DEBATE_", "OPENAI_", "TEMPORAL_")) or name.endswith("_API_KEY"):
            del os.environ[name]
    os.environ.update(DEBATE_OPENAI_BASE_URL=server.url, OPENAI_BASE_URL=server.url, DEBATE_MODEL="openai:test")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), closing(server):
        os.environ.update(DEBATE_HOME=folder, PYTHONPATH=str(RELEASE))
        Path("plan.md").write_text(PROPOSAL)
        Path("change.diff").write_text(DIFF)
        save(server, "change.diff", DIFF)
        hold_formats(server, ids, offered)
        hold_rule_cases(server, ids)
        hold_unfinished(server, ids)
        batches, reports = hold_batches(server), read_back(server, ids, offered)
        listed = command("list", "--json").json
        save(server, "printed.json.gz", {"reports": reports, "list": listed, "batches": batches})
        dump_store(server)
        asyncio.run(save_states(server))
        asyncio.run(save_components(server))
        save_history(server)
        save_prompts(server)
        offered["python"], offered["fields"] = interface.python_names(), interface.model_fields()
        offered["command"] = interface.commands_and_flags(command)
        save(server, "interface.json.gz", {name: sorted(facts) for name, facts in offered.items()})


if __name__ == "__main__":
    main()
