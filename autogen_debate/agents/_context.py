"""One seat at one step, and what one call asks of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..evidence import Background
from ..formats import Scenario
from ..models import Schema
from ..record import Document, Judgement, Objection, StepStarted, Transcript, Turn
from ._material import brief_text

Reply = dict[str, Any]


@dataclass(frozen=True)
class Task:
    prompt: str
    schema: Schema
    values: dict[str, Any] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)
    """Lines for the prompt, on the keys that the phase adds."""
    partial: bool = False
    """Another call will follow in this phase."""
    expand: Callable[[Reply], Reply] = dict
    """From a reply that fits `schema` to the usual form of its kind."""
    restates_side: bool = True
    """The instruction names a debater's side and the motion."""
    excerpt: str | None = None
    """All that the seat sees of the proposal and the ledger, in place of the usual view."""
    examples: tuple[tuple[str, str], ...] = ()
    """Excerpts and their replies, shown as earlier turns."""
    temperature: float | None = None
    preface: str = ""
    """The key of a prompt that comes first. It stands apart, so that a scenario's own prompt gets it too."""
    system: str = ""
    """In place of the seat's own system message."""
    known_reply: Reply | None = None
    """Scores have settled it, so the model is not asked."""


@dataclass(frozen=True)
class Fault:
    guard: str
    correction: str
    """For the model."""
    detail: str = ""
    """For the report."""
    fatal: bool = False
    """The turn cannot stand with it."""


@dataclass
class TurnContext:
    scenario: Scenario
    transcript: Transcript
    background: Background
    seat: str
    step: StepStarted

    def __post_init__(self) -> None:
        self.role, self.phase = self.scenario.roles[self.seat], self.scenario.phase(self.step.phase)
        self.header, self.ledger = self.transcript.header, self.transcript.ledger

    @property
    def blind(self) -> bool:
        return self.phase.blind

    @cached_property
    def visible_turns(self) -> list[Turn]:
        def visible(turn: Turn) -> bool:
            hidden = self.blind and (turn.phase, turn.round) == (self.step.phase, self.step.round)
            return not hidden and self.scenario.can_see(self.seat, self.scenario.phase(turn.phase), turn.speaker)

        return list(filter(visible, self.transcript.turns))

    @cached_property
    def visible_objections(self) -> list[Objection]:
        seen = {(turn.phase, turn.round, turn.speaker) for turn in self.visible_turns}
        originals = self.ledger.originals
        return [item for item in originals if item.origin or (item.phase, item.round, item.raised_by) in seen]

    @cached_property
    def visible_rulings(self) -> list[Turn]:
        return [turn for turn, _ in self.transcript.moves(Judgement, self.visible_turns)]

    def sources(self) -> list[Document]:
        """What the user gave, and so what a quote or a name may come from."""
        brief, guidance = self.header.brief, (item.guidance for item in self.transcript.interventions)
        given = [brief.proposal] if brief.proposal else []
        words = Document(name="brief", text="\n".join([brief_text(brief), *guidance]))
        return [*given, *self.background.sources, words]
