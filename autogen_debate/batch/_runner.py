"""Running a file's debates side by side. Only those under way are in memory."""

import asyncio
import math
from dataclasses import dataclass, field
from typing import Protocol

from ..errors import DebateError, StoreError
from ..formats import Scenario
from ..models import estimate_tokens
from ..record import Report, Transcript, Usage, build_report
from ..service import Service
from ..store import AlreadyRunning
from ._budget import Amounts, BatchBudget, amounts
from ._jobs import BadRow, Job, Jobs

FAILURES_BEFORE_STOP = 5
_OUT_OF_BUDGET = "The budget is spent. Raise it"


class Listener(Protocol):
    def result(self, job: Job, report: Report, transcript: Transcript, *, earlier: bool) -> None: ...

    def bad_row(self, row: BadRow) -> None: ...


@dataclass
class Batch:
    jobs: Jobs
    service: Service
    listener: Listener
    budget: BatchBudget
    debates_at_once: int
    label: str = ""
    stopped: str | None = None
    """Why the remaining rows were not started."""
    _hopeless: int = 0
    _running: set[asyncio.Task[None]] = field(default_factory=set)

    async def run(self) -> None:
        self._count_earlier_spending()
        try:
            for job in self.jobs:
                if isinstance(job, BadRow):
                    self.listener.bad_row(job)
                else:
                    await self._admit(job)
                await asyncio.sleep(0)
            while self._running:
                await self._one_ends()
        finally:
            for task in self._running:
                task.cancel()
            await asyncio.gather(*self._running, return_exceptions=True)

    def _count_earlier_spending(self) -> None:
        for job in self.jobs if self.budget.counts_spending else ():
            stored = self._stored(job) if isinstance(job, Job) else None
            if stored and isinstance(job, Job):
                spent = amounts(Usage.of(stored.calls))
                self.budget.charge(spent)
                if stored.finished:
                    self.budget.learn(spent, _size(job))

    def _stored(self, job: Job) -> Transcript | None:
        if stored := self.service.repository.get(job.debate_id(self.label)):
            return stored
        earlier = self.service.repository.get(job.first_release_id(self.label))
        return earlier if earlier and earlier.header.rules == 1 else None

    async def _one_ends(self) -> None:
        done, _ = await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            self._running.remove(task)
            task.result()

    async def _admit(self, job: Job) -> None:
        try:
            stored = self._stored(job)
        except DebateError as error:
            self.service.repository.entries(1)  # Raises if the fault is not this debate's alone.
            return self.listener.bad_row(BadRow(job.row.line, str(error)))
        if stored and (stored.finished or stored.gate):
            return self.listener.result(job, build_report(stored), stored, earlier=True)
        share = await self._share(job)
        if share is not None:
            debate = stored.header.id if stored else job.debate_id(self.label)
            self._running.add(asyncio.create_task(self._debate(job, debate, stored, share)))
        return None

    async def _share(self, job: Job) -> Amounts | None:
        """Waits for a place and for money."""
        while not self.stopped:
            if self.budget.seconds_left() <= 0:
                self.stopped = _OUT_OF_BUDGET
            elif len(self._running) >= self.debates_at_once:
                await self._one_ends()
            elif (share := self.budget.take(_size(job), self.debates_at_once)) is not None:
                return share
            elif self._running:
                await self._one_ends()
            else:
                self.stopped = _OUT_OF_BUDGET
        return None

    async def _debate(self, job: Job, debate: str, transcript: Transcript | None, share: Amounts) -> None:
        calls_before = len(transcript.calls) if transcript else 0
        try:
            engine = self.service.start(self._within(share, job.scenario, transcript), skipped=job.skipped)
            transcript = engine.transcript = transcript or engine.new_transcript(debate)
            await engine.run()
        except DebateError as error:
            if isinstance(error, StoreError) and not isinstance(error, AlreadyRunning):
                raise
            self.listener.bad_row(BadRow(job.row.line, str(error)))
        else:
            self._take_note(job, transcript, calls_before)
            self.listener.result(job, engine.report(), transcript, earlier=False)
        finally:
            self.budget.settle(share, amounts(Usage.of(transcript.calls[calls_before:] if transcript else [])))

    def _within(self, share: Amounts, scenario: Scenario, stored: Transcript | None) -> Scenario:
        """A debate's budget counts its earlier runs, and a scenario's own limits still hold for each debate."""
        used = amounts(Usage.of(stored.calls if stored else [])) | {"budget_seconds": stored.seconds if stored else 0}
        if self.budget.seconds is not None:
            share = share | {"budget_seconds": max(self.budget.seconds_left(), 0.001)}
        limits = {key: min(used[key] + amount, getattr(scenario, key) or math.inf) for key, amount in share.items()}
        if "budget_tokens" in limits:
            limits["budget_tokens"] = max(int(limits["budget_tokens"]), 1)
        return scenario.model_copy(update=limits)

    def _take_note(self, job: Job, transcript: Transcript, calls_before: int) -> None:
        if transcript.finished:
            self.budget.learn(amounts(Usage.of(transcript.calls)), _size(job))
        failures = list(transcript.absent.values())
        answered = any(call.error is None for call in transcript.calls[calls_before:])
        # A wrong key or a spent budget would fail thousands of rows in the same way.
        hopeless = failures and not answered and failures[0].cause in ("key", "credit", "not_found", "budget")
        self._hopeless = self._hopeless + 1 if hopeless else 0
        if self._hopeless >= FAILURES_BEFORE_STOP:
            self.stopped = f"{FAILURES_BEFORE_STOP} debates in a row failed. {failures[0].message.rstrip('.')}"


def _size(job: Job) -> int:
    return sum(map(estimate_tokens, job.texts))
