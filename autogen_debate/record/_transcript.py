"""The transcript is a debate's only state. Everything else on this class is an index that `append` keeps."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from ..errors import InputError
from ._events import (
    EVENT,
    FORMAT_VERSION,
    RULES,
    Absence,
    Call,
    Closing,
    Event,
    Execution,
    Gate,
    Guard,
    Header,
    Intervention,
    RunEnded,
    RunStarted,
    StepEnded,
    StepStarted,
    Summary,
    Turn,
)
from ._ledger import Ledger
from ._moves import TRAITS, BaseMove, Plan, PlannedFile, Work
from ._polls import Tally, tallies
from ._wording import say

STATE_TYPE = "DebateTeamState"

M = TypeVar("M", bound=BaseMove)


class Transcript:
    def __init__(self, header: Header, events: Iterable[Event] = ()) -> None:
        self.header = header
        self.events: list[Event] = []
        proposal = header.brief.proposal
        self.ledger = Ledger(proposal.text if proposal else None, header.rules, header.carried)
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
        self.gaps: dict[tuple[str, int, str], Absence] = {}
        """Every missed turn that was not made up, by phase, round and seat."""
        self.guards: list[Guard] = []
        self.summary: Summary | None = None
        self.execution: Execution | None = None
        self.gate: Gate | None = None
        """The gate that waits for an answer."""
        self._paused = False
        self.passed: set[str] = set()
        self.interventions: list[Intervention] = []
        self.veto: Intervention | None = None
        self.decision_overruled: Intervention | None = None
        self.granted_until = 0
        self.reopened_at: int | None = None
        """How many steps there were when a person last reopened the argument."""
        self.closing: Closing | None = None
        self.steps_at_closing = 0
        self.steps_at_resume = 0
        self.ended: RunEnded | None = None
        self.round = 0
        self.seconds = 0.0
        """Time spent running; the pauses between runs do not count."""
        for event in events:
            self.append(event)

    def append(self, event: Event) -> None:
        if self.events and not isinstance(event, RunStarted | Intervention):
            self.seconds += max(event.at - self.events[-1].at, 0)
        self.events.append(event)
        match event:
            case RunStarted():
                self.runs.append(event)
                self.ended, self.steps_at_resume = None, len(self.steps)
                if not self._paused:  # A retry after each answer would bring the same gate back for ever.
                    self.owed = self._missed()
                    self.arrived = {seat: entry for seat, entry in self.arrived.items() if isinstance(entry, Turn)}
            case RunEnded():
                self.ended, self._paused = event, event.status == "waiting"
            case StepStarted():
                self._paused = False
                self.steps.append(event)
                self.open_step, self.arrived, self.round = event, {}, max(self.round, event.round)
            case StepEnded():
                turns = self.pending_turns()
                self.ledger.enter(self.latest_entries(), event.repeats)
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
                self.gaps.pop(place := (event.phase, event.round, event.speaker), None)
                if isinstance(event, Absence):
                    self.absent[event.speaker] = self.gaps[place] = event
                elif event.kind == "rule":
                    self.decision_overruled = None
            case Closing():
                self.closing, self.steps_at_closing = event, len(self.steps)
            case Guard():
                self.guards.append(event)
            case Summary():
                self.summary = event
            case Execution():
                self.execution = event
            case Gate():
                self.gate = event
            case Intervention():
                self._intervene(event)

    def _intervene(self, answer: Intervention) -> None:
        # A verdict that was only amended has yet to be signed.
        if self.gate and (answer.action == "approve" or self.gate.trigger != "sign_off"):
            self.passed.add(self.gate.key)
        self.interventions.append(answer)
        self.gate = self.ended = None
        self.ledger.intervene(answer)
        self.veto = answer if answer.action == "reject" else None
        self.decision_overruled = answer if answer.decision else self.decision_overruled
        self.granted_until = max(self.granted_until, answer.until_round)
        if answer.until_round and self.argued:
            self.closing, self.reopened_at = None, len(self.steps)

    @property
    def argued(self) -> bool:
        """The argument is over. With no rounds it is never closed, but then it ends with a decision."""
        return self.closing is not None or (not self.round and any(TRAITS[step.kind].decides for step in self.steps))

    @property
    def nobody_challenged(self) -> bool:
        return bool(self.header.challengers) and not any(turn.kind == "challenge" for turn in self.turns)

    def is_first_hearing(self, step: StepStarted) -> bool:
        return step.kind == "challenge" and self.nobody_challenged

    @property
    def finished(self) -> bool:
        """Decided, with no missed turn that a resume could make up."""
        return self.ended is not None and self.ended.status == "decided" and bool(self.veto or not self._missed())

    def _missed(self) -> dict[str, str | None]:
        # A budget can close the argument on a challenger in mid-text, with no failed turn to show for it.
        cut_short: dict[str, str | None] = dict.fromkeys(self.unheard() if self.closing else ())
        return cut_short | {seat: self.absent[seat].phase for seat in self.failed(self.ledger)}

    def failed(self, ledger: Ledger) -> list[str]:
        """The seats whose latest turn failed, and would still have something to do."""
        return [seat for seat, gap in self.absent.items() if gap.kind != "answer" or ledger.to_answer()]

    def lasting_gaps(self) -> Iterator[Absence]:
        """A challenger that came back in time for the ruling has read everything, so it leaves none."""
        ruled = max((turn.step for turn in self.turns if turn.kind == "rule"), default=math.inf)
        for gap in self.gaps.values():
            back = (turn.speaker == gap.speaker and gap.step < turn.step < ruled for turn in self.turns)
            if not (gap.kind == "challenge" and any(back)):
                yield gap

    def refused(self) -> list[str]:
        """The high objections that the proposer, who has just answered, will not fix."""
        if self.steps[-1].kind != "answer":
            return []
        answered = (item for item in self.ledger.originals if item.stands and item.severity == "high" and item.answers)
        return [item.id for item in answered if item.answers[-1].refuses]

    def moves(self, of: type[M], turns: Iterable[Turn] | None = None) -> list[tuple[Turn, M]]:
        """The turns with such a move, by default among those of finished steps."""
        return [(turn, turn.move) for turn in (self.turns if turns is None else turns) if isinstance(turn.move, of)]

    def latest_entries(self) -> list[Turn | Absence]:
        speakers = self.steps[-1].speakers if self.steps else []
        return [self.arrived[seat] for seat in speakers if seat in self.arrived]

    def pending_turns(self) -> list[Turn]:
        return [entry for entry in self.latest_entries() if isinstance(entry, Turn)] if self.open_step else []

    def ledger_so_far(self) -> Ledger:
        """The ledger with the unfinished step entered too, so that an interruption hides no objection."""
        ledger = self.ledger.copy()
        ledger.enter(self.latest_entries() if self.open_step else [], {})
        return ledger

    @property
    def unread(self) -> list[str]:
        """The files and pages of the proposal that could not be read, and the pictures that no reviewer has seen."""
        brief, reviewers = self.header.brief, self.header.challengers or self.header.names
        unread = brief.proposal.unread if brief.proposal else []
        if not brief.pictures or any(turn.saw_pictures and turn.speaker in reviewers for turn in self.turns):
            return unread
        return unread + [self.say("picture_unseen", name=item.name, source=item.source) for item in brief.pictures]

    def unheard(self) -> list[str]:
        """The challengers whose last turn failed, or who have not read the whole proposal."""
        draft, challengers = self.ledger.draft, [] if self.header.foregone else self.header.challengers
        unheard = [seat for seat in challengers if seat in self.absent or not draft.was_read_by(seat)]
        return unheard + self._unheard_advocates() if self.header.options else unheard

    def _unheard_advocates(self) -> list[str]:
        """Those that have not made their case, or have answered none of the objections to their option."""
        pleaded = {turn.speaker for turn in self.turns if turn.kind == "plead"}
        answered = {item.against for item in self.ledger.originals if item.answers}
        silent = {item.against for item in self.ledger.originals if not item.overruled} - answered
        return [seat for seat in self.header.options if seat not in pleaded or seat in silent]

    def tallies(self) -> list[Tally]:
        return tallies(self.header, self.steps, self.turns + self.pending_turns())

    def planned_files(self) -> list[PlannedFile]:
        return next((turn.move.files for turn in reversed(self.turns) if isinstance(turn.move, Plan)), [])

    def files(self) -> dict[str, str]:
        """The latest text of each file that the panel has written."""
        moves = (turn.move for turn in self.turns + self.pending_turns())
        files = {move.path: move.content for move in moves if isinstance(move, Work)}
        if self.header.proposal_file and (text := self.ledger.final_draft().text):
            files[self.header.proposal_file] = f"{text}\n"
        return files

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
            header = {"rules": 1, **data["header"]}  # The first release did not state them.
            if header["version"] > FORMAT_VERSION or header["rules"] > RULES:
                saved = f"format {header['version']}, under rules {header['rules']}"
                raise InputError(f"This debate was saved in {saved}. Upgrade autogen-debate to open it.")
            return cls(Header.model_validate(header), map(EVENT.validate_python, data["events"]))
        except (KeyError, TypeError, ValidationError) as error:
            raise InputError(f"This is not a whole saved debate ({error}). Load it as it was saved.") from error
