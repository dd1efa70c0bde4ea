"""One debate: start it, kill it now and then, resume it to its end, and audit it each time that it stops."""

import multiprocessing
import random
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from autogen_debate import Store
from tests.support.server import Server

from . import child
from .audit import Audit, Kill
from .provider import CLAUSES, HELD, Provider, proposal

DEADLINE_SECONDS = 2
SETTLE_SECONDS = 10
STUCK_SECONDS = 120
MOST_KILLS = 3
MOST_PROCESSES = 40
SIGKILLED = -9

# A plain fork would copy the server's threads in mid-lock.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([child.__name__])
# Starting a process polls all the others, and of two threads that read one exit status, the second gets 255.
_POLLING = threading.Lock()


def _status(process: BaseProcess, seconds: float = 0) -> int | None:
    wait([process.sentinel], seconds)
    with _POLLING:
        return process.exitcode


@dataclass
class Result:
    audit: Audit
    violations: list[str]
    counts: Counter[str] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    windows: list[float] = field(default_factory=list)
    """For each reply that a kill caught in flight, the seconds from its sending to the kill."""


class Trial:
    def __init__(self, path: Path, seed: int, number: int) -> None:
        self._rng = rng = random.Random(f"{seed} {number}")
        self._question = f"Should we go ahead with plan {number}?"
        self._store, self._streamed = Store(path), number % 2 == 1
        self._clauses = 260 if number % 4 == 0 or number % 8 == 1 else 6
        text = proposal(self._clauses, rng.choice(list(CLAUSES)))
        self._fields = {
            "language": "en",
            "proposal": text if rng.random() < 0.7 else None,
            "rounds": rng.choice((1, 2, 2, 3)),
            "retries": rng.choice((0, 1, 3)),
            "selector": rng.choice(("phase", "phase", "phase", "round_robin")),
            "timeout": DEADLINE_SECONDS,
            "backoff": 0.01,
        }
        self._provider = Provider(f"{seed} {number}", text)
        self._kills: dict[str, Kill] = {}

    def run(self) -> Result:
        server = Server()
        server.script = self._provider
        try:
            return self._to_the_end(server.url)
        finally:
            server.close()
            self._store.close()

    def _to_the_end(self, url: str) -> Result:
        result = Result(self._audit(), [])
        for number in range(MOST_PROCESSES):
            status = self._one_process(url, f"process-{number:02}")
            before, audit = result.audit.events, self._audit()
            result.audit = audit
            result.violations += audit.violations()
            if audit.events[: len(before)] != before:
                result.violations.append("a resume rewrote the record")
            if status not in (0, SIGKILLED):
                result.violations.append(f"the process ended with {status}")
            result.counts["processes"] += 1
            report = audit.report or {"status": "nothing stored", "verdict": None}
            if report["status"] == "running":
                result.violations.append("a dead process passes for running")
            finished = report["verdict"] and not report["unheard"]
            if finished or result.violations:
                break
            result.counts[f"resumed from: {report['status']}"] += 1
        else:
            result.violations.append("it never came to a verdict")
        result.violations = [f"{self._question} {violation}" for violation in result.violations]
        return self._counted(result)

    def _one_process(self, url: str, name: str) -> int | str | None:
        """The process goes by the name of its model, which tells the provider whose request it has."""
        rng = self._rng
        doomed = len(self._kills) < MOST_KILLS and rng.random() < 0.6
        settled, requests, delay = rng.random() < 0.3, rng.randint(1, 8), rng.uniform(0, 0.06)
        self._provider.watch(name, requests, hold=doomed and settled)
        arguments = (self._store.path, url, self._question, self._streamed, self._fields | {"model": f"openai:{name}"})
        process = _FORKS.Process(target=child.play, args=arguments, daemon=True)
        with _POLLING:
            process.start()
        try:
            if doomed and self._reaches_its_request(process):
                self._settle(name) if settled else time.sleep(delay)
                process.kill()
            stopped = time.monotonic()
            status = _status(process, STUCK_SECONDS)
            if status == SIGKILLED:
                self._kills[name] = Kill(stopped, settled)
            return "a hang" if status is None else status
        finally:
            process.kill()

    def _reaches_its_request(self, process: BaseProcess) -> bool:
        deadline = time.monotonic() + STUCK_SECONDS
        while not self._provider.reached.wait(0.02):
            if _status(process) is not None or time.monotonic() > deadline:
                return False
        return True

    def _settle(self, name: str) -> None:
        """A store that waited for the end of the step would never get there, since one of its calls is held."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while time.monotonic() < deadline and any(sent.process == name for sent in self._audit().unstored):
            time.sleep(0.02)

    def _audit(self) -> Audit:
        parallel, submitted = self._fields["selector"] == "phase", self._fields["proposal"] is not None
        audit = Audit(list(self._provider.log), dict(self._kills), self._clauses, parallel, submitted)
        if key := child.stored_id(self._store, self._question):
            audit.events = self._store.state(key)["transcript"]["events"]
            audit.report = self._store.report(key).model_dump(mode="json")
        return audit

    def _counted(self, result: Result) -> Result:
        audit, counts = result.audit, result.counts
        result.failures.update(sent.failure for sent in audit.log if sent.failure and sent.failure != HELD)
        in_flight = filter(audit.in_flight, audit.unstored)
        result.windows = [max(self._kills[sent.process].at - sent.at, 0) for sent in in_flight]
        counts.update("kills, settled" if kill.settled else "kills, at random" for kill in self._kills.values())
        counts["calls"], counts["calls, streamed"] = len(audit.log), sum(sent.streamed for sent in audit.log)
        counts["calls, failed"] = result.failures.total()
        counts["replies stored as turns"] = len(audit.turns)
        counts["replies in flight at a kill"] = len(result.windows)
        counts["replies past the deadline"] = len(audit.late)
        counts["calls, held for a kill"] = sum(sent.failure == HELD for sent in audit.log)
        if audit.report and (verdict := audit.report["verdict"]):
            counts["objections"] = len(audit.report["objections"])
            reported = {item["problem"] for item in audit.report["objections"]}
            for item in (item for sent in audit.log if sent.failure for item in sent.objections):
                fate = "kept" if item["problem"] in reported else "in flight at a kill or past the deadline"
                counts[f"objections of failed replies, {fate}"] += 1
            overruled = "" if verdict["decision"] == verdict["judge_decision"] else ", where the judge approved"
            counts[f"verdict: {verdict['decision']}{overruled}"] = 1
        return result
