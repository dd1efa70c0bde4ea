"""A slice of the fault run, and proof that its audit notices what it looks for."""

import copy
from dataclasses import replace

import pytest

pytest.importorskip("resource", reason="needs fork and SIGKILL")

from benchmarks import fault_run
from benchmarks.faults.audit import Kill
from benchmarks.faults.trial import Result


@pytest.fixture(scope="module")
def results():
    return fault_run.run(debates=8, seed=1)


@pytest.fixture
def audit(results):
    """A copy to tamper with, of a debate that had objections."""
    sound = next(result.audit for result in results if result.audit.report["objections"])
    return replace(sound, log=list(sound.log), events=list(sound.events), report=copy.deepcopy(sound.report))


def test_failures_and_kills_lose_no_turn_and_give_no_false_verdict(results):
    assert [violation for result in results for violation in result.violations] == []
    assert fault_run.summarise(results) == 0
    assert all(result.audit.report["verdict"] for result in results)
    assert any(result.audit.kills for result in results)
    assert len({name for result in results for name in result.failures}) >= 5


def test_a_violation_fails_the_run(audit, capsys):
    assert fault_run.summarise([Result(audit, ["a finished turn is lost"])]) == 1
    assert "a finished turn is lost" in capsys.readouterr().out


def last_turn(audit):
    return [event for event in audit.events if event["type"] == "turn"][-1]


def approve(audit):
    audit.report["verdict"]["decision"] = "approve"


def lose_a_turn(audit):
    audit.kills = {}
    audit.events = [event for event in audit.events if event is not last_turn(audit) and event["type"] != "call"]


def lose_a_turn_to_a_settled_kill(audit):
    lose_a_turn(audit)
    audit.kills = {sent.process: Kill(sent.at, settled=True) for sent in audit.log}


def repeat_a_turn(audit):
    audit.events.append(last_turn(audit) | {"step": 999})


def trust_a_failure(audit):
    audit.log = [replace(sent, failure="cut off") if sent.seat == "judge" else sent for sent in audit.log]


def approve_with_a_challenger_down(audit):
    approve(audit)
    audit.log.append(replace(audit.log[-1], seat="risk", process="process-99", failure="HTTP 500"))


def lose_the_objection_of_a_failed_reply(audit):
    audit.kills = {}
    lost = [{"problem": "Only a cut-off reply said this.", "severity": "low"}]
    audit.log.insert(0, replace(audit.log[0], seat="risk", failure="cut off", objections=lost))
    audit.events.append({"type": "call", "error": "cut off", "reply": audit.log[0].mark})


def leave_a_grave_flaw_to_its_challenger(audit):
    audit.submitted = True
    audit.log = [
        replace(
            sent,
            reply=sent.reply | {"rulings": {}},
            objections=[one | {"severity": "critical"} for one in sent.objections],
        )
        for sent in audit.log
    ]


def approve_a_grave_flaw(audit):
    approve(audit)
    upheld = {"rulings": {"O1": {"ruling": "upheld", "severity": "high"}}}
    audit.log = [replace(sent, reply=sent.reply | upheld) if sent.seat == "judge" else sent for sent in audit.log]


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lose_a_turn, "a finished turn is lost: <judge"),
        (lose_a_turn_to_a_settled_kill, "a finished turn is lost: <judge"),
        (repeat_a_turn, "asked for twice"),
        (trust_a_failure, "a failure became a turn"),
        (lambda audit: audit.report["objections"].pop(), "an objection is missing"),
        (lambda audit: audit.report["objections"][0].update(status="open"), "which nobody said"),
        (lambda audit: audit.report["verdict"].update(decision="postpone"), "the judge's last word"),
        (approve_with_a_challenger_down, "approve with risk unheard"),
        (lose_the_objection_of_a_failed_reply, "Only a cut-off reply said this."),
        (leave_a_grave_flaw_to_its_challenger, "it has no ruling"),
        (approve_a_grave_flaw, "upheld and high"),
    ],
)
def test_the_audit_notices(audit, tamper, finding):
    tamper(audit)
    assert finding in " ".join(audit.violations())
