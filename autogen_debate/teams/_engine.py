"""One debate as the service holds it: its panel, its transcript, and what can be done with them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..formats import Scenario
from ..models import Connect
from ..record import Absence, Call, Event, Report, Transcript, Turn, build_report, readable
from ._chat import DebateChat
from ._options import assemble
from ._setup import Panel

OnEvent = Callable[[Event], None] | None


class Engine:
    """Runs in this process. Without a transcript, the debate is a new one. The keywords are those of DebateTeam."""

    address: str | None = None
    """The Temporal server, for a debate that runs on its workers."""
    panel_type = Panel

    def __init__(self, scenario: Scenario, transcript: Transcript | None, connect: Connect, **keywords: Any) -> None:
        self.options, self.panel = assemble(scenario, keywords, partial(self.panel_type, connect=connect))
        self.transcript = transcript or self.new_transcript()
        self._replies: dict[str, str] = {}

    @classmethod
    def checked_panel(cls, scenario: Scenario, connect: Connect) -> Panel:
        """Raises what would fail any debate on this scenario, such as a missing key or price."""
        return assemble(scenario, {}, partial(cls.panel_type, connect=connect))[1]

    def new_transcript(self, debate_id: str | None = None) -> Transcript:
        header = self.panel.header("")
        return Transcript(header.model_copy(update={"id": debate_id or header.id}))

    def report(self) -> Report:
        report, store = build_report(self.transcript), self.options.store
        # Only a verdict can have waivers, and a report without one must not depend on a store that has failed.
        return store.with_waivers(report) if store and report.verdict else report

    def note_run(self) -> None:
        """Put the next run's settings in the transcript, for a caller that stores it before the run begins."""
        self.transcript.append(self.panel.run_started())

    async def answer(self, **answer: Any) -> None:
        """As `DebateTeam.answer`."""
        await self.chat().answer(**answer)

    async def run(self, on_event: OnEvent = None, *, live: bool = False) -> None:
        """Until the debate is decided, waits at a gate, or can get no further. `live` streams words to `speaking`."""

        def observe(event: Event) -> None:
            if isinstance(event, Call | Turn | Absence):
                self._replies.pop(event.speaker, None)
            if on_event:
                on_event(event)

        await self.chat(on_event=observe, on_text=self._replies.__setitem__ if live else None).run()

    def speaking(self) -> dict[str, str]:
        """The seats that are speaking now, and their words so far."""
        step, arrived = self.transcript.open_step, self.transcript.arrived
        seats = step.speakers if step else []
        return {seat: readable(self._replies.get(seat, "")) for seat in seats if seat not in arrived}

    def chat(self, **listeners: Any) -> DebateChat:
        return DebateChat(replace(self.options, **listeners), self.panel, self.transcript)

    async def abandon(self) -> None:
        """Stop a run that goes on elsewhere. One in this process stops when it is cancelled."""
