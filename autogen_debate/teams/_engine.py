"""One debate as the service holds it: its panel, its transcript, and what can be done with them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ..formats import Scenario
from ..models import Connect
from ..record import Event, Report, Transcript, build_report
from ._options import assemble
from ._setup import Panel
from ._team import DebateChat

OnEvent = Callable[[Event], None] | None
OnText = Callable[[str, str], None] | None


class Engine:
    """Runs in this process. Without a transcript, the debate is a new one. The keywords are those of DebateTeam."""

    address: str | None = None
    """The Temporal server, for a debate that runs on its workers."""
    panel_type = Panel

    def __init__(self, scenario: Scenario, transcript: Transcript | None, connect: Connect, **keywords: Any) -> None:
        self.options, self.panel = assemble(scenario, keywords, partial(self.panel_type, connect=connect))
        self.transcript = transcript or self.new_transcript()

    @classmethod
    def checked_panel(cls, scenario: Scenario, connect: Connect) -> Panel:
        """Raises what would fail any debate on this scenario, such as a missing key or price."""
        return assemble(scenario, {}, partial(cls.panel_type, connect=connect))[1]

    def new_transcript(self, debate_id: str | None = None) -> Transcript:
        header = self.panel.header("")
        return Transcript(header.model_copy(update={"id": debate_id or header.id}))

    def report(self) -> Report:
        return build_report(self.transcript)

    def note_run(self) -> None:
        """Put the next run's settings in the transcript, for a caller that stores it before the run begins."""
        self.transcript.append(self.panel.run_started())

    async def answer(self, **answer: Any) -> None:
        """As `DebateTeam.answer`."""
        await DebateChat(self.options, self.panel, self.transcript).answer(**answer)

    async def run(self, on_event: OnEvent = None, on_text: OnText = None) -> None:
        """Until the debate is decided, waits at a gate, or can get no further."""
        await self.chat(on_event, on_text).run()

    def chat(self, on_event: OnEvent = None, on_text: OnText = None) -> DebateChat:
        return DebateChat(replace(self.options, on_event=on_event, on_text=on_text), self.panel, self.transcript)

    async def abandon(self) -> None:
        """Stop a run that goes on elsewhere. One in this process stops when it is cancelled."""
