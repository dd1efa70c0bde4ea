"""Progress on stderr: live on a terminal, plain lines elsewhere."""

import sys
import textwrap
import time
from contextlib import AbstractContextManager

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from ..agents import SENT_BACK
from ..record import (
    TRAITS,
    Absence,
    Call,
    Closing,
    Event,
    Guard,
    Note,
    RunStarted,
    StepStarted,
    Turn,
    Usage,
    one_line,
    printable,
)
from ..service import Engine, Panel

LIVE_LINES = 3


def seating_text(panel: Panel) -> str:
    seating = panel.seating()
    lines = [f"{seat:<{max(map(len, seating))}}  {models}" for seat, models in seating.items()]
    if panel.uses_embedded_model:
        lines.append("Loading the embedded model. The first time, it is downloaded and compressed.")
    return "\n".join(lines)


class Progress(AbstractContextManager["Progress"]):
    live = False

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._heading = ""
        self.started = False
        self._secret_phases: set[str] = set()

    def __exit__(self, *error: object) -> None:
        """Plain lines leave nothing to clear away."""

    def line(self, text: str, style: str = "") -> None:
        print(printable(text), file=sys.stderr, flush=True)

    def announce(self) -> None:
        scenario = self._engine.panel.scenario
        people = [seat for seat, role in scenario.roles.items() if role.person]
        for phase in scenario.phases:  # A person in a seat reads this screen.
            unseen = phase.blind or TRAITS[phase.kind].secret or phase.about_others
            if any(unseen or not scenario.can_see(seat, phase, "") for seat in people):
                self._secret_phases.add(phase.name)
        self.line(seating_text(self._engine.panel), "dim")

    def on_event(self, event: Event) -> None:
        transcript = self._engine.transcript
        match event:
            case RunStarted():
                if not self.started:
                    self.line(f"Debate {transcript.header.id}", "bold")
                self.started = True
            case StepStarted():
                self._head(event)
            case Call(error=str(error)) if error != "cancelled" and not error.startswith(SENT_BACK):
                self.line(f"{transcript.name(event.speaker)}: {event.model}: {one_line(error)}", "yellow")
            case Turn():
                self._head(event)
                own, total = transcript.calls_by_turn.get((event.step, event.speaker), []), Usage.of(transcript.calls)
                counts = transcript.say("turn_tokens", tokens=f"{Usage.of(own).tokens:,}", total=f"{total.tokens:,}")
                self.line(f"{transcript.name(event.speaker)} ({counts})", "cyan")
                if event.phase not in self._secret_phases:
                    self.line(textwrap.indent(event.text, "  "))
            case Absence():
                self.line(transcript.say("absent", name=transcript.name(event.speaker), cause=event.message), "red")
            case Closing(reason=text) | Note(text=text) | Guard(text=text):
                self.line(text, "yellow")

    def _head(self, event: StepStarted | Turn) -> None:
        say = self._engine.transcript.say
        heading = say("in_round", phase=event.phase, round=event.round) if event.round else event.phase
        if heading != self._heading:
            self._heading = heading
            self.line(f"\n== {heading} ==", "bold")


class LiveProgress(Progress):
    live = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._console = Console(stderr=True)
        self._began = time.monotonic()
        self._live = Live(console=self._console, transient=True, redirect_stdout=False, get_renderable=self._render)

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def line(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style))

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        self._live.start()

    def _render(self) -> Group:
        transcript = self._engine.transcript
        step = transcript.open_step
        if step is None or not self.started:
            return Group()
        rows = []
        for seat, reply in self._engine.speaking().items():
            words = Text("" if step.phase in self._secret_phases else printable(reply), "dim")
            rows.append(Text(printable(f"{transcript.name(seat)} ..."), "cyan"))
            rows += list(words.wrap(self._console, self._console.width))[-LIVE_LINES:] if words else []
        seconds = time.monotonic() - self._began
        return Group(*rows, Text(f"{Usage.of(transcript.calls).tokens:,} tokens, {seconds:.0f} s", "dim"))
