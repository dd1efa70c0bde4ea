"""The transcript is a debate's only state. Everything else on this class is an index that `append` keeps."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import ValidationError

from .._errors import InputError
from ._events import (
    EVENT,
    FORMAT_VERSION,
    Absence,
    Call,
    Closing,
    Event,
    Header,
    RunEnded,
    RunStarted,
    StepEnded,
    StepStarted,
    Turn,
)
from ._ledger import Ledger
from ._wording import say

STATE_TYPE = "DebateTeamState"


class Transcript:
    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        self.header = header
        self.events: list[Event] = []
        proposal = header.brief.proposal
        self.ledger = Ledger(proposal.text if proposal else None)
        self.runs: list[RunStarted] = []
        self.steps: list[StepStarted] = []
        self.calls: list[Call] = []
        self.calls_by_turn: dict[tuple[int, str], list[Call]] = {}
        self.turns: list[Turn] = []
        """The turns of finished steps, in the selector's order."""
        self.open_step: StepStarted | None = None
        self.arrived: dict[str, Turn | Absence] = {}
        """What the latest step has received, by seat."""
        self.absent: dict[str, Absence] = {}
        """The seats whose latest turn failed."""
        self.owed: dict[str, str | None] = {}
        """The missed turns that have not been tried again since the debate was resumed: each seat's phase, if known."""
        self.closing: Closing | None = None
        self.steps_at_closing = 0
        self.ended: RunEnded | None = None
        self.round = 0
        self.seconds = 0.0
        """Time spent running; the pauses between runs do not count."""
        for event in events:
            self.append(event)

    def append(self, event: Event) -> None:
        if self.events and not isinstance(event, RunStarted):
            self.seconds += max(event.at - self.events[-1].at, 0)
        self.events.append(event)
        match event:
            case RunStarted():
                self.runs.append(event)
                self.ended, self.owed = None, self._missed()
                self.arrived = {seat: entry for seat, entry in self.arrived.items() if isinstance(entry, Turn)}
            case RunEnded():
                self.ended = event
            case StepStarted():
                self.steps.append(event)
                self.open_step, self.arrived, self.round = event, {}, max(self.round, event.round)
            case StepEnded():
                turns = self.pending_turns()
                self.ledger.enter(turns, event.repeats)
                self.turns += turns
                self.open_step = None
                self.owed = {seat: phase for seat, phase in self._missed().items() if seat in self.owed}
            case Call():
                self.calls.append(event)
                self.calls_by_turn.setdefault((event.step, event.speaker), []).append(event)
            case Turn() | Absence():
                self.arrived[event.speaker] = event
                self.owed.pop(event.speaker, None)
                self.absent.pop(event.speaker, None)
                if isinstance(event, Absence):
                    self.absent[event.speaker] = event
            case Closing():
                self.closing, self.steps_at_closing = event, len(self.steps)

    @property
    def finished(self) -> bool:
        """Decided, with no missed turn that a resume could make up."""
        return self.ended is not None and self.ended.status == "decided" and not self._missed()

    def _missed(self) -> dict[str, str | None]:
        # A budget can close the argument on a challenger in mid-text, with no failed turn to show for it.
        cut_short: dict[str, str | None] = dict.fromkeys(self.unheard() if self.closing else ())
        failed = {seat: gap for seat, gap in self.absent.items() if gap.kind != "answer" or self.ledger.to_answer()}
        return cut_short | {seat: gap.phase for seat, gap in failed.items()}

    def latest_entries(self) -> list[Turn | Absence]:
        speakers = self.steps[-1].speakers if self.steps else []
        return [self.arrived[seat] for seat in speakers if seat in self.arrived]

    def pending_turns(self) -> list[Turn]:
        return [entry for entry in self.latest_entries() if isinstance(entry, Turn)] if self.open_step else []

    def ledger_so_far(self) -> Ledger:
        """The ledger with the unfinished step entered too, so that an interruption hides no objection."""
        ledger = copy.deepcopy(self.ledger)
        ledger.enter(self.pending_turns(), {})
        return ledger

    def unheard(self) -> list[str]:
        """The challengers whose last turn failed, or who have not read the whole proposal."""
        draft = self.ledger.draft
        return [seat for seat in self.header.challengers if seat in self.absent or not draft.was_read_by(seat)]

    def name(self, seat: str) -> str:
        return self.header.names.get(seat, seat)

    def say(self, key: str, **values: object) -> str:
        return say(self.header.language, key, **values)

    def dump(self) -> dict[str, Any]:
        events = [event.model_dump(mode="json") for event in self.events]
        return {"header": self.header.model_dump(mode="json"), "events": events}

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> Self:
        try:
            if (version := data["header"]["version"]) > FORMAT_VERSION:
                raise InputError(f"This debate was saved in format {version}. Upgrade autogen-debate to open it.")
            return cls(Header.model_validate(data["header"]), map(EVENT.validate_python, data["events"]))
        except (KeyError, TypeError, ValidationError) as error:
            raise InputError(f"This is not a whole saved debate ({error}). Load it as it was saved.") from error
