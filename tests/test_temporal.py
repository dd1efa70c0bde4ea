import os
import random
import re
import shutil
import signal
import threading
import uuid
import zlib
from collections import Counter

import pytest
from temporalio.api.enums.v1 import EventType
from temporalio.client import Client

from autogen_debate import Store
from autogen_debate.record._events import Note
from autogen_debate.temporal import _log
from autogen_debate.temporal._workflows import DebateWorkflow

from .support.cluster import Cluster
from .support.command import start, write_rows
from .support.replies import PROPOSAL, QUESTION
from .support.scripts import always
from .support.server import HANG, error
from .support.site import Site

pytestmark = pytest.mark.skipif(
    not shutil.which("temporal"), reason="the program `temporal` is not on PATH; conda-forge has it as temporalio-cli"
)

KEY = "sk-only-on-the-workers"


@pytest.fixture(scope="module")
def temporal_server():
    cluster = Cluster()
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(temporal_server, server, monkeypatch):
    monkeypatch.setenv("DEBATE_TASK_QUEUE", uuid.uuid4().hex)
    temporal_server.flag = ("--temporal", temporal_server.address)
    yield temporal_server
    temporal_server.stop_workers()


def comparable(report):
    return {key: value for key, value in report.items() if key not in ("id", "seconds")}


def count(events, kind):
    return sum(event.event_type == EventType.Value(f"EVENT_TYPE_{kind}") for event in events)


def test_a_debate_on_a_worker_is_the_same_debate_and_the_key_stays_there(cluster, command, server, monkeypatch):
    local = command("run", QUESTION, "--json").json
    cluster.worker(OPENAI_API_KEY=KEY)
    monkeypatch.delenv("DEBATE_MODEL")
    server.requests.clear()
    remote = command("run", QUESTION, *cluster.flag, "--json")
    assert (remote.status, comparable(remote.json)) == (0, comparable(local))
    assert command("show", "last", "--json").json == remote.json
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}

    server.script = always("judge", error(401, f"Incorrect API key provided: {KEY}"))
    failed = command("run", QUESTION, *cluster.flag, "--json")
    assert (failed.status, failed.json["verdict"]) == (1, None)
    [history] = cluster.histories(failed.json["id"])
    signals = (event.workflow_execution_signaled_event_attributes for event in history)
    parts = [item.input.payloads[0].data[_log._HEAD.size :] for item in signals if item.signal_name == "part"]
    everything = b"".join([*map(zlib.decompress, parts), *(event.SerializeToString() for event in history)])
    assert (b"Incorrect API key" in everything, KEY.encode() in everything) == (True, False)

    server.script, server.requests[:] = lambda request: None, []
    assert command("resume", "last").status == 0
    assert [(request.seat, request.headers["authorization"]) for request in server.requests] == [
        ("judge", f"Bearer {KEY}")
    ]


def test_only_the_team_retries_and_a_worker_keeps_to_its_own_servers(cluster, command, server, tmp_path):
    cluster.worker(OPENAI_API_KEY=KEY)
    (quick := tmp_path / "quick.yaml").write_text("backoff: 0\nretries: 2")
    server.script = always("judge", error(500, "Down."))
    assert command("run", QUESTION, "--scenario", quick, *cluster.flag).status == 1
    assert len(server.of("judge")) == 3
    server.script = lambda request: None
    assert command("resume", "last", "--here").status == 0
    assert KEY not in server.requests[-1].headers["authorization"]

    # This is still the test's own server, under a name that does not count as loopback.
    server.requests.clear()
    refused = command("run", QUESTION, "--base-url", server.url.replace("127.0.0.1", "127.1"), *cluster.flag, "--json")
    assert (refused.status, "sends nothing to" in refused.json["stop_reason"], server.requests) == (1, True, [])


def test_forty_debates_finish_though_a_worker_is_killed(cluster, server, tmp_path):
    rows = [{"id": n, "question": f"Is plan {n} sound?", "proposal": PROPOSAL} for n in range(40)]
    doomed_calls, armed = [], threading.Event()

    def script(request):
        """From some point on, one seat's calls hang on one worker, while its other seats finish their turns."""
        if len(server.requests) > 60:
            armed.set()
        if armed.is_set() and request.headers["authorization"].endswith("doomed-key") and request.seat == "risk":
            doomed_calls.append(request)
            return HANG
        return None

    server.script = script
    doomed = cluster.worker("--concurrency", 12, OPENAI_API_KEY="doomed-key")
    survivor = cluster.worker()
    batch = start("batch", write_rows(tmp_path / "rows.jsonl", rows), "--rounds", 1, *cluster.flag)
    server.wait_for(lambda: len(doomed_calls) >= 4, 120)
    stuck = [plan_of(request) for request in doomed_calls[:4]]
    server.wait_for(lambda: all(len(turns_by_plan().get(plan, ())) == 2 for plan in stuck), 120)
    safe, sent = turns_by_plan(), len(server.requests)
    doomed.kill()
    out, _ = batch.communicate()

    assert (batch.returncode, out.count(b"  revise  ")) == (0, 40)
    seats = ["correctness", "risk", "operations", "proposer", "judge"]
    assert turns_by_plan() == dict.fromkeys(range(40), seats)
    asked = Counter((plan_of(request), request.seat) for request in server.requests)
    repeated = {call for call, times in asked.items() if times > 1}
    assert {(plan, "risk") for plan in stuck} <= repeated
    assert not any(seat in safe.get(plan, ()) for plan, seat in repeated)
    assert not any(request.seat in safe.get(plan_of(request), ()) for request in server.requests[sent:])
    assert (max(asked.values()), "taken over" in survivor.log()) == (2, True)
    by_survivor = Counter((plan_of(r), r.seat) for r in server.requests if "doomed" not in r.headers["authorization"])
    assert max(by_survivor.values()) == 1


def plan_of(request):
    return int(re.search(r"plan (\d+)", request.prompt)[1])


def turns_by_plan():
    store = Store()
    reports = (store.report(entry.id) for entry in store.entries())
    return {int(report.question.split()[2]): [turn.speaker for turn in report.turns] for report in reports}


def test_a_gate_holds_no_worker_and_survives_a_restart_of_both(cluster, command, server):
    cluster.worker(), cluster.worker()
    waiting = command("run", QUESTION, "--gate", "after:challenge", "--rounds", 1, *cluster.flag, "--json")
    assert waiting.status == 3
    server.wait_for(lambda: count(cluster.histories(waiting.json["id"])[0], "ACTIVITY_TASK_COMPLETED") == 1)
    cluster.stop_workers()
    cluster.worker(), cluster.worker()
    server.requests.clear()
    done = command("resume", "last", "--guide", "Mind the cost.", "--json")
    assert (done.status, [request.seat for request in server.requests]) == (0, ["proposer", "judge"])
    assert "Mind the cost." in server.requests[0].prompt
    server.wait_for(lambda: count(cluster.histories(done.json["id"])[0], "WORKFLOW_EXECUTION_COMPLETED"))
    assert count(cluster.histories(done.json["id"])[0], "ACTIVITY_TASK_SCHEDULED") == 2


def test_a_debate_outlives_its_submitter_and_a_worker_that_is_shut_down(cluster, command, server):
    server.script = always("judge", HANG)
    first, submitter = cluster.worker(), start("run", QUESTION, "--rounds", 1, *cluster.flag)
    server.wait_for(lambda: server.of("judge"))
    submitter.send_signal(signal.SIGINT)
    assert (b"goes on" in submitter.communicate()[1], submitter.returncode) == (True, 130)
    server.script = lambda request: None
    first.terminate()
    assert (first.wait(), "Traceback" in first.log()) == (0, False)
    second = cluster.worker()
    server.wait_for(lambda: "decided" in second.log())
    cluster.stop_workers()
    result = command("resume", "last", "--json")
    assert (result.status, len(result.json["turns"]), len(server.requests)) == (0, 6, 7)


def test_large_documents_stay_within_the_limits_of_payloads_and_histories(cluster, command, server, tmp_path):
    cluster.worker()
    lot = random.Random(1)
    for name in "abcde":  # Random, so that it does not compress.
        (tmp_path / f"{name}.txt").write_text("\n\n".join(lot.randbytes(500).hex() for _ in range(1900)))
    files = [flag for name in "abcde" for flag in ("--file", tmp_path / f"{name}.txt")]
    flags = ("run", QUESTION, *files, "--rounds", 1, "--context-tokens", 200_000, *cluster.flag, "--json")
    result = command(*flags)
    histories = cluster.histories(result.json["id"])
    assert (result.status, len(histories) > 1) == (0, True)
    assert max(event.ByteSize() for history in histories for event in history) < 256_000
    assert max(sum(event.ByteSize() for event in history) for history in histories) < 10_000_000
    calls = [event for event in Store().state("last")["transcript"]["events"] if event["type"] == "call"]
    assert sorted(call["prompt"][1]["content"] for call in calls) == sorted(
        request.body["messages"][1]["content"] for request in server.requests
    )


async def test_a_writer_that_was_given_up_adds_nothing_and_the_chain_crosses_volumes(cluster, monkeypatch):
    monkeypatch.setattr(_log, "VOLUME_PARTS", 3)
    monkeypatch.setattr(_log, "PART_BYTES", 40)
    cluster.worker()
    client = await Client.connect(cluster.address)
    handle = await client.start_workflow(
        DebateWorkflow.run, id=uuid.uuid4().hex, task_queue=os.environ["DEBATE_TASK_QUEUE"]
    )
    stale, heir, reader = (_log.Log(client, handle.id, handle.result_run_id) for _ in range(3))
    await stale.append([Note(text="one")])
    await heir.read_all(settled=True)
    for writer, text in [(heir, "two"), (stale, "late"), (stale, "later"), (heir, "three")]:
        await writer.append([Note(text=text)])
    assert [record["text"] for record in await reader.read_all(settled=True)] == ["one", "two", "three"]
    assert reader.volume >= 2


def test_the_web_server_hands_in_stops_resumes_and_catches_up(cluster, server):
    worker = cluster.worker(OPENAI_API_KEY=KEY)
    site = Site(*cluster.flag)
    try:
        server.script = always("proposer", HANG)
        address = site.debate(question=QUESTION, proposal=PROPOSAL, rounds=1, gates=["sign_off"])
        server.wait_for(lambda: server.of("proposer"))
        assert site.post(f"{address}/stop").json["status"] == "interrupted"
        server.wait_for(lambda: "dropped" in worker.log())
        release = threading.Event()
        server.script = always("judge", lambda request: release.wait(60) and None)
        site.post(f"{address}/resume")
        server.wait_for(lambda: server.of("judge"))
        site.stop("terminate")
        release.set()
        site.start()
        assert site.settled(address)["status"] == "waiting"
        site.post(f"{address}/answer", {"approve": True})
        assert site.settled(address)["verdict"]["decision"] == "revise"
        assert "A leak exposes every account." in site.get(address.removeprefix("/api")).out
        assert [request.seat for request in server.requests[3:]] == ["proposer", "proposer", "judge"]
        assert all(KEY in request.headers["authorization"] for request in server.requests)
    finally:
        site.stop()


def test_a_wrong_address_or_namespace_is_named(cluster, command, server, monkeypatch):
    result = command("run", QUESTION, "--temporal", server.url.split("/")[2])
    assert (result.status, "Temporal" in result.err) == (2, True)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "nowhere")
    for arguments in (["run", QUESTION], ["worker"]):
        result = command(*arguments, *cluster.flag)
        assert (result.status, "nowhere" in result.err) == (2, True)


def test_a_choice_on_a_worker_has_its_options_and_their_files(cluster, command, server, tmp_path):
    (plan := tmp_path / "plan.md").write_text("One primary, one replica.")
    cluster.worker()
    report = command("run", QUESTION, "--option", plan, "--option", "Kafka", *cluster.flag, "--json").json
    assert report["verdict"]["winner"] == str(plan)
    assert all("One primary, one replica." in request.prompt for request in server.requests)
