"""Whatever stops a debate, a resume carries on from there and repeats no finished call."""

import json
import signal
import threading
from collections import Counter
from contextlib import closing

import pytest

from autogen_debate import DebateTeam, Store

from .support.command import debate, start
from .support.replies import PROPOSAL, QUESTION, default_reply, judgement
from .support.server import HANG, error

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")

WHOLE_DEBATE = Counter(proposer=2, correctness=1, risk=1, operations=1, judge=1)
"""The calls of one round, with a drafted proposal."""
NO_CREDIT = error(429, "You exceeded your current quota.", code="insufficient_quota")
DOWN = error(500, "Down.")


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


@pytest.fixture
def started():
    """Starts a command, and leaves no process behind when the test fails."""
    processes = []
    yield lambda *arguments: processes.append(start(*arguments)) or processes[-1]
    for process in processes:
        with process:
            process.kill()


def answered(server):
    return Counter(request.seat for request in server.requests if request.answered)


def failing(reply, *seats):
    return lambda request: reply if request.seat in seats else None


async def resumed(server, store, script=lambda request: None, **fields):
    """The report, and the seats that were called."""
    server.script, before = script, len(server.requests)
    team = DebateTeam.from_format("review", **{"store": store, "rounds": 1, "retries": 0} | fields)
    await team.load_state(store.state("last"))
    await team.run()
    return team.report(), [request.seat for request in server.requests[before:]]


@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_in_the_middle_of_a_parallel_step(server, store, started, stop, status):
    server.script = failing(HANG, "correctness")
    process = started("run", QUESTION, "--rounds", 1, "--json")
    server.wait_for(lambda: server.of("correctness") and len(store.report("last").turns) == 3)
    assert store.entries()[0].status == "running"
    process.send_signal(signal.Signals[stop])
    out, err = process.communicate(timeout=60)

    report = store.report("last")
    assert (process.returncode, b"Traceback" in err) == (status, False)
    assert (report.status, store.entries()[0].status, report.verdict) == ("interrupted", "interrupted", None)
    assert [item.raised_by for item in report.objections] == ["risk", "operations"]
    if stop == "SIGINT":
        assert json.loads(out) == report.model_dump(mode="json")
        assert f"debate resume {report.id}" in err.decode()

    server.script = lambda request: None
    result = debate("resume", "last", "--json")
    assert (result.status, result.json["id"], result.json["verdict"]["decision"]) == (0, report.id, "revise")
    assert [item["raised_by"] for item in result.json["objections"]] == ["correctness", "risk", "operations"]
    assert answered(server) == WHOLE_DEBATE


def test_a_full_disk_stops_the_debate_before_a_call_that_it_could_not_store(server, store):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000, 3_000_000))

    # Long replies use up the room that the store has set aside, and the file cannot grow again.
    def wordy(request):
        return json.dumps(default_reply(request)) + " " * 400_000

    server.script = wordy
    stopped = debate("run", QUESTION, "--rounds", 1, "--json", fresh=True, preexec_fn=fill_up)
    assert (stopped.status, stopped.json["status"], stopped.json["verdict"]) == (1, "interrupted", None)
    assert "disk has room" in stopped.err
    assert 0 < len(server.requests) == len(store.report("last").turns) < WHOLE_DEBATE.total()

    assert debate("resume", "last", "--json").json["status"] == "decided"
    assert answered(server) == WHOLE_DEBATE


def test_after_lost_credit_another_model_carries_on_without_the_files(server, store, tmp_path):
    (plan := tmp_path / "plan.md").write_text(PROPOSAL)
    server.script = lambda request: NO_CREDIT if (request.model, request.seat) == ("test", "proposer") else None
    stopped = debate("run", "--proposal", plan, "--rounds", 1, "--json")
    assert (stopped.status, stopped.json["status"], len(stopped.json["objections"])) == (1, "no_verdict", 3)
    assert "exceeded your current quota" in stopped.json["stop_reason"]
    plan.unlink()

    before = len(server.requests)
    result = debate("resume", stopped.json["id"], "--model", "deepseek:other", "--json")
    assert (result.status, result.json["unheard"], result.json["usage"]["calls"]) == (0, [], len(server.requests))
    assert [(sent.seat, sent.model) for sent in server.requests[before:]] == [("proposer", "other"), ("judge", "other")]
    assert PROPOSAL in server.requests[-1].prompt

    again = debate("resume", "last", "--json")
    assert (again.status, again.json, len(server.requests)) == (0, result.json, before + 2)


async def test_of_two_resumes_only_one_runs(server, review, store, started):
    server.script = failing(NO_CREDIT, "judge")
    await review(store=store, rounds=1)
    release = threading.Event()
    server.script = lambda request: release.wait(120) and None
    both = [started("resume", "last") for _ in range(2)]
    server.wait_for(lambda: any(process.poll() is not None for process in both))
    release.set()
    errors = {process.wait(60): process.stderr.read().decode() for process in both}
    assert sorted(errors) == [0, 2]
    assert "already running" in errors[2]
    assert answered(server) == WHOLE_DEBATE


async def test_a_skipped_challenger_is_tried_again_and_the_judge_rules_again(server, review, store):
    server.script = failing(DOWN, "risk")
    first = await review(store=store, rounds=1, retries=0)
    assert (first.status, first.unheard) == ("decided", ["risk"])

    report, seats = await resumed(server, store, failing(DOWN, "risk"))
    assert (seats, report.verdict, report.unheard) == (["risk"], first.verdict, ["risk"])

    report, seats = await resumed(server, store)
    assert (seats, report.status, report.unheard) == (["risk", "proposer", "judge"], "decided", [])
    assert server.requests[-1].ids("rulings") == ["O3"]
    assert [item.status for item in report.objections] == ["upheld"] * 3

    assert await resumed(server, store) == (report, [])


async def test_an_approval_that_was_withheld_is_given_once_everyone_is_heard(server, review, store):
    def approving(request):
        return judgement(request, "approve", "dismissed") if request.seat == "judge" else None

    server.script = lambda request: DOWN if request.seat == "risk" else approving(request)
    assert (await review(store=store, rounds=1, retries=0)).status == "no_verdict"
    report, _ = await resumed(server, store, approving)
    assert report.verdict.decision == "approve"


async def test_the_old_verdict_does_not_stand_when_the_judge_cannot_rule_again(server, review, store):
    server.script = failing(DOWN, "risk")
    await review(store=store, rounds=1, retries=0)
    report, _ = await resumed(server, store, failing(DOWN, "judge"))
    assert (report.status, report.verdict, store.entries()[0].decision) == ("no_verdict", None, None)
    report, seats = await resumed(server, store)
    assert (seats, report.status) == (["judge"], "decided")


async def test_a_judge_that_failed_waits_for_the_answer_to_a_challenger_that_did(server, review, store):
    server.script = failing(DOWN, "risk", "judge")
    await review(store=store, rounds=1, retries=0)
    _, seats = await resumed(server, store)
    assert seats == ["risk", "proposer", "judge"]


async def test_a_larger_budget_lets_the_challengers_read_the_sections_that_they_missed(server, review, store):
    long = "\n".join(f"Clause {number} moves one more part of the orders to a shard." for number in range(600))
    first = await review(store=store, rounds=1, proposal=long, context_tokens=4096, budget_tokens=16_000)
    assert (first.status, len(first.unheard)) == ("decided", 3)
    report, _ = await resumed(server, store, context_tokens=4096)
    assert (report.status, report.unheard) == ("decided", [])
    for number in (0, 300, 599):
        assert sum(f"Clause {number} " in request.prompt for request in server.of("risk")) == 1
