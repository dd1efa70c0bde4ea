"""Running a debate from the command line, from the seating to the exit status."""

import asyncio
import os
import sys
from collections.abc import Sequence
from typing import Any

from ..errors import InputError, StoreError
from ..formats import Scenario
from ..history import stability_markdown, stability_of
from ..record import Report, Transcript
from ..service import team_for
from ..store import AlreadyRunning, Store, _notes
from ..teams import DebateTeam, precedent, resumed
from . import _gates
from ._exit import Exit, gravest
from ._output import Output, tell
from ._progress import progress_for


class Hearing:
    """One team, its progress display, and the person at the terminal."""

    def __init__(self, scenario: Scenario, store: Store, temporal: str | None, **keywords: Any) -> None:
        if not sys.stderr.isatty():
            os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
        self.progress = progress = progress_for(lambda: self.team._transcript)
        self.team: DebateTeam = team_for(
            scenario, temporal, store=store, on_event=progress.on_event, on_text=progress.on_text, **keywords
        )
        self.temporal = temporal
        self.interrupted = self.store_failed = False

    def play(self, runner: asyncio.Runner) -> Report | None:
        """Run until the debate ends or nobody answers its gate. None if Ctrl-C came before it began."""
        try:
            if advice := runner.run(self.team._advice()):
                tell(advice)
            while True:
                with self.progress:
                    runner.run(self.team.run())
                if not self._answered(runner):
                    break
        except KeyboardInterrupt:
            self.interrupted = True
        except StoreError as error:
            if isinstance(error, AlreadyRunning) or not self.progress.started:
                raise
            self.store_failed = True
            tell(f"Error: {error}")
        return self.team.report() if self.progress.started else None

    def conclude(self, report: Report | None, output: Output) -> Exit:
        transcript = self.team._transcript
        status = output.deliver(report, transcript) if report and transcript else Exit.CTRL_C
        if report:
            self.advise(report)
        return Exit.CTRL_C if self.interrupted else status

    def advise(self, report: Report) -> None:
        if report.gate:
            tell(_gates.how_to_answer(report))
        elif self.temporal and self.team._transcript and self.team._transcript.ended is None:
            tell(f"The debate goes on, on the workers. Collect it with: debate resume {report.id}")
        elif self.team._transcript and not self.team._transcript.finished:
            reassurance = "The turns that were stored are safe." if self.store_failed else "Nothing is lost."
            tell(f"{reassurance} Carry on with: debate resume {report.id}")

    def _answered(self, runner: asyncio.Runner) -> bool:
        report = self.team.report()
        while report.gate and _gates.can_ask():
            try:
                if (answer := _gates.ask(report, report.gate)) is None:
                    break
                runner.run(self.team.answer(**answer))
            except InputError as error:
                tell(str(error))
            else:
                return True
        return False


def start(
    scenario: Scenario,
    output: Output,
    revise: str | None = None,
    follow_up: str | None = None,
    precedents: Sequence[str] = (),
    times: int = 1,
    temporal: str | None = None,
) -> Exit:
    store = Store()
    scenario.files += [precedent(store._transcript(debate)) for debate in precedents]
    hearing = Hearing(
        scenario, store, temporal, revises=revise and store.state(revise), follows=follow_up and store.state(follow_up)
    )
    hearing.team._panel.header("")
    output.prepare([scenario.proposal, *scenario.files])
    hearing.progress.announce(hearing.team._panel)
    with asyncio.Runner() as runner:
        if times == 1:
            return hearing.conclude(hearing.play(runner), output)
        return _repeat(hearing, runner, output, times)


def _repeat(hearing: Hearing, runner: asyncio.Runner, output: Output, times: int) -> Exit:
    reports: list[Report] = []
    while len(reports) < times and not (hearing.interrupted or hearing.store_failed):
        runner.run(hearing.team.reset())
        hearing.progress.started = False
        if report := hearing.play(runner):
            reports.append(report)
            hearing.advise(report)
    if reports:
        stability = stability_of(reports)
        data = {"stability": stability.model_dump(), "debates": [report.model_dump(mode="json") for report in reports]}
        output.publish(stability_markdown(stability, reports), data)
    for report in reports:
        output.save_files(report.files, report.id)
    return Exit.CTRL_C if hearing.interrupted else gravest(map(output.status, reports))


def resume(
    debate_id: str,
    answer: _gates.Answer | None,
    output: Output,
    models: Sequence[str],
    temporal: str | None,
    here: bool,
    **fields: Any,
) -> Exit:
    store = Store()
    state = store.state(debate_id)
    transcript = Transcript.load(state["transcript"])
    output.prepare()
    if transcript.finished and answer is None:
        tell(f"Debate {transcript.header.id} is already decided.")
        return output.deliver(store._report(transcript), transcript)
    if here and temporal:
        raise InputError("--here and --temporal name two places. Leave one out.")
    temporal = None if here else temporal or _notes.place(store, transcript.header.id)
    hearing = Hearing(resumed(transcript.runs[-1].scenario, models, bool(temporal), **fields), store, temporal)
    if here:
        _notes.remove(store, transcript.header.id, _notes.ON_TEMPORAL)
    with asyncio.Runner() as runner:
        runner.run(hearing.team.load_state(state))
        if answer:
            runner.run(hearing.team.answer(**answer))
        hearing.progress.announce(hearing.team._panel)
        return hearing.conclude(hearing.play(runner), output)
