"""Running a debate from the command line, from the seating to the exit status."""

import asyncio
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, StoreError
from ..formats import Scenario
from ..history import stability_markdown, stability_of
from ..record import Report
from ..service import Engine, Service, last_review, warn_if_no_worker
from ..store import AlreadyRunning
from . import _gates
from ._exit import Exit, gravest
from ._output import Output, tell
from ._progress import LiveProgress, Progress
from ._revised import Revision
from ._saved import id_or_report


class TerminalRun:
    """One debate, its progress display, and the person at the terminal."""

    def __init__(self, engine: Engine) -> None:
        if not sys.stderr.isatty():
            os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        self.engine, self.progress = engine, LiveProgress(engine) if sys.stderr.isatty() else Progress(engine)
        self.interrupted = self.store_failed = False
        self.progress.announce()

    def play(self, runner: asyncio.Runner) -> Report | None:
        """Run until the debate ends or nobody answers its gate. None if Ctrl-C came before it began."""
        try:
            runner.run(warn_if_no_worker(self.engine.address, tell))
            while True:
                with self.progress:
                    runner.run(self.engine.run(self.progress.on_event, live=self.progress.live))
                if not self._answered(runner):
                    break
        except KeyboardInterrupt:
            self.interrupted = True
        except StoreError as error:
            if isinstance(error, AlreadyRunning) or not self.progress.started:
                raise
            self.store_failed = True
            tell(f"Error: {error}")
        return self.engine.report() if self.progress.started else None

    def conclude(self, report: Report | None, output: Output) -> Exit:
        if report is None:
            return Exit.CTRL_C
        status = output.deliver(report, self.engine.transcript)
        self.advise(report)
        return Exit.CTRL_C if self.interrupted else status

    def advise(self, report: Report) -> None:
        if report.gate:
            tell(_gates.how_to_answer(report))
        elif self.engine.address and self.engine.transcript.ended is None:
            tell(f"The debate goes on, on the workers. Collect it with: debate resume {report.id}")
        elif not self.engine.transcript.finished:
            reassurance = "The turns that were stored are safe." if self.store_failed else "Nothing is lost."
            tell(f"{reassurance} Carry on with: debate resume {report.id}")

    def _answered(self, runner: asyncio.Runner) -> bool:
        report = self.engine.report()
        while report.gate and _gates.can_ask():
            try:
                answer = _gates.ask(report, report.gate)
                if answer is None:
                    break
                runner.run(self.engine.answer(**answer))
            except InputError as error:
                tell(str(error))
            else:
                return True
        return False


def revised(
    service: Service, scenario: Scenario, output: Output, named: str | None, fresh: bool
) -> str | Report | None:
    """The review to carry on from: the one that is named, or else a branch's last."""
    if named:
        earlier = id_or_report(named)
        if isinstance(earlier, Report):  # A run that failed would leave no verdict there to carry on from.
            output.prepare([Path(named)])
        return earlier
    last = None if fresh else last_review(service.repository, scenario)
    if last:
        tell(f"Carrying on from debate {last}, the last review of this branch. To start anew, pass --fresh.")
    return last


def start(service: Service, scenario: Scenario, output: Output, times: int = 1, **earlier: Any) -> Exit:
    engine = service.start(scenario, **earlier)
    output.prepare([scenario.proposal, *scenario.files, *(option.file for option in scenario.options)])
    if isinstance(scenario.proposal, Path):
        output = replace(output, source=scenario.proposal)
    run = TerminalRun(engine)
    if engine.transcript.header.foregone:  # A `git diff` that fails in a pipe looks just like this.
        tell(engine.transcript.say("nothing_to_review"))
    with asyncio.Runner() as runner:
        if times == 1:
            return run.conclude(run.play(runner), output)
        return _repeat(run, runner, output, times)


def _repeat(run: TerminalRun, runner: asyncio.Runner, output: Output, times: int) -> Exit:
    reports: list[Report] = []
    while len(reports) < times and not (run.interrupted or run.store_failed):
        run.engine.transcript = run.engine.new_transcript()
        run.progress.started = False
        report = run.play(runner)
        if report:
            reports.append(report)
            run.advise(report)
    if reports:
        stability = stability_of(reports)
        data = {"stability": stability.model_dump(), "debates": [report.model_dump(mode="json") for report in reports]}
        output.publish(stability_markdown(stability, reports), data)
        output.save_revision(Revision(), run.engine.transcript)  # An earlier run's would not go with this report.
    for report in reports:
        output.save_files(report.files, report.id)
    return Exit.CTRL_C if run.interrupted else gravest(map(output.status, reports))


def resume(service: Service, debate: str, answer: _gates.Answer | None, output: Output, **changes: Any) -> Exit:
    transcript = service.repository.transcript(debate)
    output.prepare()
    if transcript.finished and answer is None:
        tell(f"Debate {transcript.header.id} is already decided.")
        return output.deliver(service.repository.report(transcript), transcript)
    engine = service.resume(transcript, **changes)
    with asyncio.Runner() as runner:
        if answer:
            runner.run(engine.answer(**answer))
        run = TerminalRun(engine)
        return run.conclude(run.play(runner), output)
