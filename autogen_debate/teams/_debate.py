"""One run of a debate: choose a step, take its turns, end it, and at last issue the verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from .._errors import SelectorError
from ..agents._clerk import Clerk
from ..formats._scenario import CLERK
from ..models._budget import Budget
from ..models._seat_client import Line, Policy
from ..record._events import (
    Absence,
    Closing,
    Event,
    Note,
    RunEnded,
    RunStarted,
    Status,
    StepEnded,
    StepStarted,
    Turn,
)
from ..record._transcript import Transcript
from ..record._verdict import describe_absences, nobody_challenged, outcome_of
from ..selectors import Floor, PhaseSelector, Step
from ..selectors._schedule import Slot, upcoming
from ..store import Store
from ..termination._similarity import near_copies
from ._budget_plan import BudgetPlanner
from ._conditions import Conditions
from ._messages import task_message, turn_message
from ._setup import Panel

INDISPENSABLE = ("propose", "answer", "rule")
LONGEST_PROMPT = 400_000


@dataclass(frozen=True)
class Observers:
    store: Store | None = None
    on_event: Callable[[Event], None] | None = None
    on_text: Callable[[str, str], None] | None = None


class Debate:
    def __init__(
        self,
        transcript: Transcript,
        panel: Panel,
        selector: PhaseSelector,
        conditions: Conditions,
        observers: Observers,
    ) -> None:
        self.transcript, self.conditions = transcript, conditions
        self._panel, self._selector, self._observers = panel, selector, observers
        self._scenario = scenario = panel.scenario
        self._speakers = panel.speakers(transcript)
        self._policy = Policy(scenario.timeout, scenario.retries, scenario.backoff, scenario.concurrency)
        self._budget = Budget(scenario.budget_tokens, scenario.budget_usd, scenario.budget_seconds)
        self._notes = {event.text for event in transcript.events if isinstance(event, Note)}
        self._planner = BudgetPlanner(self._budget, scenario, transcript, self._speakers)
        self._clerk = Clerk(self._speakers[CLERK], lambda: self._line(len(transcript.steps) + 1, CLERK))
        self._halt: str | None = None

    def record(self, *events: Event) -> None:
        for event in events:
            self.transcript.append(event)
        if self._observers.store:
            self._observers.store._save(self.transcript)
        if self._observers.on_event:
            for event in events:
                self._observers.on_event(event)

    def warn(self, key: str, **values: object) -> None:
        if (text := self.transcript.say(key, **values)) not in self._notes:
            self._notes.add(text)
            self.record(Note(text=text))

    def end(self, status: Status, reason: str, *, by_condition: bool = False) -> None:
        self.record(RunEnded(status=status, reason=reason, by_condition=by_condition))

    async def begin(self) -> None:
        for model in self._panel.used_models:
            await model.prepare()
        self.record(RunStarted(scenario=self._scenario.settings(), models=self._panel.seating()))
        self._budget.start(self.transcript.calls, self.transcript.seconds)
        for cause in self._panel.skipped:
            self.warn("file_skipped", cause=cause)
        for model in self._panel.used_models:
            if model.small:
                self.warn("small_model", model=model.name)
        await self.conditions.replay(self.transcript)

    async def next_speakers(self) -> list[str]:
        """Ends the step that is complete and starts the next. An empty list means that the run has ended."""
        transcript = self.transcript
        if step := transcript.open_step:
            if missing := [seat for seat in step.speakers if seat not in transcript.arrived]:
                await self._planner.plan(step)
                self._reserve_room(step)
                return missing
            await self._end_step(step)
        while transcript.ended is None and transcript.open_step is None:
            await self._advance()
        return [] if transcript.ended else list(transcript.steps[-1].speakers)

    async def take_turn(self, seat: str) -> Turn | Absence:
        step = self.transcript.steps[-1]
        line = self._line(step.step, seat)
        try:
            entry = await self._speakers[seat].take_turn(step, line)
        except BaseException:
            line.flush()
            raise
        self.record(*line.unsaved, entry)
        return entry

    def _line(self, step: int, seat: str) -> Line:
        on_text = self._observers.on_text and partial(self._observers.on_text, seat)
        return Line(step, seat, self._policy, self._budget, self.record, self.warn, on_text)

    async def _end_step(self, step: StepStarted) -> None:
        transcript, ledger = self.transcript, self.transcript.ledger
        repeats = near_copies(ledger.objections.values(), ledger.numbered(transcript.pending_turns()))
        self.record(StepEnded(step=step.step, repeats=repeats))
        await self.conditions.after_step(transcript)
        absences = [entry for entry in transcript.latest_entries() if isinstance(entry, Absence)]
        if step.round and any(absence.cause == "budget" for absence in absences):
            self._close(transcript.say("budget_closed"))
        elif absences and step.kind in INDISPENSABLE:
            self._halt = describe_absences(transcript, step.speakers)

    def _close(self, reason: str) -> None:
        if self.transcript.closing is None:
            self.record(Closing(reason=reason))

    async def _advance(self) -> None:
        """Record one thing: a closing, the start of a step, or the end of the run."""
        transcript, conditions = self.transcript, self.conditions
        if self._halt:
            return self.end("no_verdict", self._halt)
        slots = list(upcoming(self._scenario, transcript))
        if not slots or self._challengers_are_down():
            return self._conclude()
        if conditions.stop_reason:
            return self.end("interrupted", conditions.stop_reason, by_condition=True)
        if conditions.close_reason and not transcript.closing and not transcript.owed:
            return self._close(conditions.close_reason)
        if len(transcript.steps) >= self._scenario.max_steps:
            return self.end("no_verdict", transcript.say("step_cap", steps=self._scenario.max_steps))
        if slots[0].phase.stage == "closing" and transcript.round and not transcript.closing:
            return self._close(transcript.say("exhausted"))
        if (chosen := await self._selector.next_step(self._floor(slots[0]))) is None:
            return self._conclude()
        step = self._checked(chosen, slots)
        if not await self._planner.plan(step):
            return self._close(transcript.say("budget_closed"))
        if self._scenario.phase(step.phase).stage == "closing" and slots[0].phase.stage != "closing":
            self._close(transcript.say("selector_closed"))
        self._reserve_room(step)
        return self.record(step)

    def _reserve_room(self, step: StepStarted) -> None:
        if self._observers.store:
            brief, attempts = self.transcript.header.brief, self._scenario.retries + 1
            characters = len(self.transcript.ledger.draft.text) + sum(len(file.text) for file in brief.documents)
            self._observers.store._reserve_room(min(characters, LONGEST_PROMPT) * 3 * attempts * len(step.speakers))

    def _challengers_are_down(self) -> bool:
        """Then there can be no verdict, and the judge is not paid for one."""
        transcript = self.transcript
        tried = all(seat in transcript.absent for seat in transcript.header.challengers) and not transcript.owed
        return nobody_challenged(transcript) and tried

    def _conclude(self) -> None:
        outcome = outcome_of(self.transcript)
        self.end("no_verdict" if outcome.decision is None else "decided", outcome.reason)

    def _floor(self, slot: Slot) -> Floor:
        transcript = self.transcript
        return Floor(
            phase=slot.phase.name,
            round=slot.round,
            candidates=slot.seats,
            parallel=slot.phase.parallel and not slot.phase.turns,
            objections=tuple(transcript.ledger.objections.values()),
            messages=lambda: [task_message(transcript), *(turn_message(transcript, turn) for turn in transcript.turns)],
            ask_model=partial(self._clerk.pick_speaker, slot.seats),
        )

    def _checked(self, step: Step, slots: Sequence[Slot]) -> StepStarted:
        if not isinstance(step, Step) or isinstance(step.speakers, str) or not step.speakers:
            raise SelectorError(f"The selector returned {step!r}. Return Step(phase, [speakers]), or None to end.")
        slot = next((slot for slot in slots if slot.phase.name == step.phase), None)
        if slot is None:
            ahead = ", ".join(dict.fromkeys(slot.phase.name for slot in slots))
            raise SelectorError(f"The selector chose the phase {step.phase!r}, which cannot come now. Use: {ahead}.")
        if strangers := [seat for seat in step.speakers if seat not in slot.seats]:
            raise SelectorError(
                f"The selector chose {strangers[0]!r}, who may not speak now in the phase {step.phase!r}. "
                f"Choose from: {', '.join(slot.seats)}. A selector function can return None to follow the phases."
            )
        return StepStarted(
            step=len(self.transcript.steps) + 1,
            phase=step.phase,
            round=slot.round,
            kind=slot.phase.kind,
            speakers=list(dict.fromkeys(step.speakers)),
            instruction=step.instruction,
        )
