"""One run of a debate: choose a step, take its turns, end it, and at last issue the verdict."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.messages import BaseAgentEvent
from opentelemetry.trace import StatusCode

from ..agents import Clerk
from ..evidence import near_copies
from ..formats import CLERK
from ..guards import Referee, TurnInspector, load
from ..interop import tracer
from ..models import CallContext
from ..record import (
    TRAITS,
    Absence,
    Closing,
    Event,
    Gate,
    Note,
    RunEnded,
    Status,
    StepEnded,
    StepStarted,
    Transcript,
    Turn,
    outcome_of,
)
from ..selectors import Floor, PhaseSelector, Slot, unwritten, upcoming
from ._asking import Asking
from ._budget_plan import BudgetPlanner
from ._conditions import Conditions
from ._execution import execute
from ._gates import due_gate, turn_gate
from ._live import LiveText
from ._messages import task_message, turn_message
from ._options import Options
from ._setup import Panel
from ._steps import can_be_left_out, checked, is_needed_for_verdict, reason_to_halt, state_of

LONGEST_PROMPT = 400_000
MOST_PARTIAL_STEPS = 10_000


class Debate:
    def __init__(
        self,
        transcript: Transcript,
        panel: Panel,
        selector: PhaseSelector,
        conditions: Conditions,
        options: Options,
        emit: Callable[[BaseAgentEvent], None],
    ) -> None:
        self.transcript, self.conditions = transcript, conditions
        self._panel, self._selector, self._options = panel, selector, options
        self._scenario = scenario = panel.scenario
        self._speakers = panel.speakers(transcript)
        self._policy, self._budget = panel.limits()
        self._notes = {event.text for event in transcript.events if isinstance(event, Note)}
        self._planner = BudgetPlanner(self._budget, scenario, transcript, self._speakers)
        self._clerk = clerk = Clerk(self._speakers[CLERK], lambda: self._context(len(transcript.steps), CLERK))
        self._inspector = TurnInspector(scenario.guards, clerk, self.record, options.similarity, options.content_rule)
        self._referee = Referee(scenario, transcript, clerk, self.record)
        self._asking = Asking(scenario, transcript, self._speakers, emit)
        self.live = LiveText() if options.model_client_stream else None
        self._halt: str | None = None

    def record(self, *events: Event) -> None:
        for event in events:
            self.transcript.append(event)
        # The end of a step follows from its turns, so it can wait for the next commit and save a sync of the disk.
        if self._options.store and not all(isinstance(event, StepEnded) for event in events):
            self._options.store.save(self.transcript)
        if self._options.on_event:
            for event in events:
                self._options.on_event(event)

    def warn(self, key: str, **values: object) -> None:
        if (text := self.transcript.say(key, **values)) not in self._notes:
            self._notes.add(text)
            self.record(Note(text=text))

    def end(self, status: Status, reason: str, *, by_condition: bool = False) -> None:
        self.record(RunEnded(status=status, reason=reason, by_condition=by_condition))

    async def begin(self) -> None:
        transcript, guards = self.transcript, self._scenario.guards
        models = [] if transcript.header.foregone or transcript.veto else self._panel.used_models
        for model in models:
            await model.prepare()
        if models and guards.similarity == "embeddings" and not self._options.similarity:
            await asyncio.to_thread(load, guards.embedding_model)
        self.record(self._panel.run_started())
        self._budget.start(transcript.calls, transcript.seconds)
        if any(model.scripted for model in models):
            self.warn("scripted")
        for cause in self._panel.skipped:
            self.warn("file_skipped", cause=cause)
        if (code := self._speakers[CLERK].background.code) and not code.sizes:
            self.warn("git_gone")
        for model in models:
            model.warn_if_small(self.warn)
        await self.conditions.replay(transcript)

    async def next_speakers(self) -> list[str]:
        """Ends the step that is complete and starts the next. An empty list means that the run has ended."""
        transcript = self.transcript
        while transcript.ended is None or await self._gate_answered():
            if transcript.veto or transcript.header.foregone:
                self._conclude()
            elif (step := transcript.open_step) is None:
                await self._advance()
            elif not (missing := [seat for seat in step.speakers if seat not in transcript.arrived]):
                await self._end_step(step)
            elif models := [seat for seat in missing if not self._scenario.roles[seat].person]:
                await self._planner.plan(step)
                self._reserve_room(step)
                return models
            else:
                self._wait(await turn_gate(self._speakers[missing[0]], step))
        return []

    async def _gate_answered(self) -> bool:
        """The wait is already in the record, so that a crash or a cancel leaves the gate open."""
        transcript = self.transcript
        if (gate := transcript.gate) is None:
            return False
        own = self._panel.resources.agents.get(gate.seat or "")
        who = own if isinstance(own, UserProxyAgent) else self._options.on_gate
        await asyncio.sleep(0)  # Lets a cancel through, if a function gives answers that settle nothing.
        if who is None or not (events := await self._asking.events(who, gate)):
            return False
        self.record(*events, self._panel.run_started())
        self._budget.start(transcript.calls, transcript.seconds)
        return True

    async def take_turn(self, seat: str) -> Turn | Absence:
        step = self.transcript.steps[-1]
        context = self._context(step.step, seat)
        where: dict[str, str | int] = {"debate.seat": seat, "debate.phase": step.phase, "debate.round": step.round}
        with tracer().start_as_current_span(f"turn {seat}", attributes=where) as span:
            try:
                entry = await self._speakers[seat].take_turn(step, context, self._inspector)
            except BaseException:
                context.flush()
                raise
            if isinstance(entry, Absence):
                span.set_status(StatusCode.ERROR, entry.cause)
        self.record(*context.unsaved, entry)
        return entry

    def _context(self, step: int, seat: str) -> CallContext:
        on_text = partial(self._on_text, seat) if self._options.on_text or self.live else None
        return CallContext(step, seat, self._policy, self._budget, self.record, self.warn, on_text)

    def _on_text(self, seat: str, reply: str) -> None:
        if self.live:
            self.live.update(seat, reply)
        if self._options.on_text:
            self._options.on_text(seat, reply)

    async def _end_step(self, step: StepStarted) -> None:
        transcript, ledger = self.transcript, self.transcript.ledger
        await self._referee.review(step)
        raised = list(ledger.numbered(transcript.latest_entries()))
        repeats = near_copies(ledger.originals, raised) if raised else {}
        self.record(StepEnded(step=step.step, repeats=repeats))
        await self.conditions.after_step(transcript)
        absences = [entry for entry in transcript.latest_entries() if isinstance(entry, Absence)]
        dispensable = step.round or can_be_left_out(self._scenario.phase(step.phase))
        if dispensable and any(absence.cause == "budget" for absence in absences):
            self._close(transcript.say("budget_closed"))
        else:
            self._halt = reason_to_halt(step, self._scenario, transcript)

    def _close(self, reason: str, *, agreed: bool = False) -> None:
        if self.transcript.closing is None:
            self.record(Closing(reason=reason, agreed=agreed))

    def _wait(self, gate: Gate) -> None:
        waiting = RunEnded(status="waiting", reason=gate.text)
        if self.transcript.gate and self.transcript.gate.key == gate.key:
            self.record(waiting)
        else:
            self.record(gate, waiting)

    async def _advance(self) -> None:
        """Record one thing: a closing, a gate, the start of a step, or the end of the run."""
        transcript, conditions, scenario = self.transcript, self.conditions, self._scenario
        if self._halt:
            return self.end("no_verdict", self._halt)
        await self._run_code()
        slots = list(upcoming(scenario, transcript))
        if self._challengers_are_down() or self._option_goes_unheard(slots):
            return self._conclude()
        if not transcript.steps and not await self._planner.covers_a_verdict(slots):
            return self.end("no_verdict", transcript.say("budget_too_small"))
        while slots and await self._planner.must_leave_out(slots[0]):
            self.warn("budget_skipped", phase=slots.pop(0).phase.name)
        if gate := transcript.gate or due_gate(scenario, transcript, slots):
            return self._wait(gate)
        if not slots:
            return self._conclude()
        if conditions.stop_reason:
            return self.end("interrupted", conditions.stop_reason, by_condition=True)
        granted = 0 < slots[0].round <= transcript.granted_until
        if conditions.close_reason and not (transcript.closing or transcript.owed or granted):
            if transcript.granted_until:
                return self._close(transcript.say("granted_over"))
            return self._close(conditions.close_reason, agreed=conditions.agreed)
        if self._capped():
            return self.end("no_verdict", transcript.say("step_cap", steps=self._most_steps()))
        if slots[0].phase.stage == "closing" and transcript.round and not transcript.closing:
            return self._close(transcript.say("exhausted"))
        return await self._start_step(slots)

    async def _start_step(self, slots: Sequence[Slot]) -> None:
        transcript, scenario = self.transcript, self._scenario
        if (chosen := await self._selector.next_step(self._floor(slots[0]))) is None:
            if any(map(is_needed_for_verdict, slots)):
                return self.end("no_verdict", transcript.say("no_ruling"))
            return self._conclude()
        step = checked(chosen, slots, scenario, transcript)
        step.selector_state = await state_of(self._selector)
        if not await self._planner.plan(step):
            return self._close(transcript.say("budget_closed"))
        if scenario.phase(step.phase).stage == "closing" and slots[0].phase.stage != "closing":
            self._close(transcript.say("selector_closed"))
        await self._referee.remember(step)
        self._reserve_room(step)
        return self.record(step)

    async def _run_code(self) -> None:
        transcript, scenario = self.transcript, self._scenario
        step = transcript.steps[-1] if transcript.steps else None
        if step is None or not (phase := scenario.phase(step.phase)).run:
            return
        if any(unwritten(scenario, transcript, phase, seat, step.round) for seat in scenario.speakers(phase)):
            return
        if self._options.code_executor is None:
            self.warn("not_executed")
        elif transcript.execution is None or transcript.execution.step != step.step:
            self.record(await execute(self._options.code_executor, transcript.files(), phase.run, step.step))

    def _most_steps(self) -> int:
        """The default cap is for a selector that loops, so it grows to twice what the rounds call for."""
        scenario = self._scenario
        if scenario.max_steps != type(scenario).model_fields["max_steps"].default:
            return scenario.max_steps
        a_round = sum(phase.turns or len(scenario.speakers(phase)) for phase in scenario.phases)
        return max(scenario.max_steps, 2 * a_round * max(scenario.rounds, self.transcript.granted_until))

    def _capped(self) -> bool:
        """Reading on in a long document is progress, so those steps do not count."""
        transcript, most = self.transcript, self._most_steps()
        if len(transcript.steps) < most:
            return False
        reading_on = len({turn.step for turn in transcript.turns if turn.partial})
        return len(transcript.steps) - min(reading_on, MOST_PARTIAL_STEPS) >= most

    def _reserve_room(self, step: StepStarted) -> None:
        if store := self._options.store:
            brief, attempts = self.transcript.header.brief, self._scenario.retries + 1
            characters = len(self.transcript.ledger.draft.text) + sum(len(file.text) for file in brief.documents)
            store.reserve_room(min(characters, LONGEST_PROMPT) * 3 * attempts * len(step.speakers))

    def _challengers_are_down(self) -> bool:
        """Then there can be no verdict, and the judge is not paid for one."""
        transcript = self.transcript
        tried = all(seat in transcript.absent for seat in transcript.header.challengers) and not transcript.owed
        return transcript.nobody_challenged and tried

    def _option_goes_unheard(self, slots: Sequence[Slot]) -> bool:
        next_is_verdict = bool(slots) and TRAITS[slots[0].phase.kind].decides
        return next_is_verdict and bool(self.transcript.header.options and self.transcript.unheard())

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
            ask_model=lambda seats=slot.seats, prompt="": self._clerk.pick_speaker(seats, prompt),
            roles={seat: f"{role.profile} {role.focus}" for seat, role in self._scenario.roles.items()},
        )
