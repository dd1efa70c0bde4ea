"""A seat taking its turn: fit the view, ask, ask again, fall back, and at last be absent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from ..evidence import Background
from ..formats import Scenario
from ..models import CallContext, ModelFailure, Request, estimate_tokens, read_reply
from ..record import Absence, Move, StepStarted, Transcript, Turn
from ._backends import AgentBackend
from ._context import Fault
from ._strategy import strategy_for
from ._views import PreparedCall, View

T = TypeVar("T")

SENT_BACK = "sent back: "
ASKS = 3
SHRINKS = 6
SHRINK_FACTOR = 0.75
PERSON_CONTEXT_TOKENS = 10_000_000


@dataclass
class Findings:
    faults: list[Fault] = field(default_factory=list)
    novelty: float | None = None


class Inspector(Protocol):
    async def inspect(self, move: Move, duty: PreparedCall) -> Findings: ...

    def announce(self, faults: Sequence[Fault], duty: PreparedCall, *, sent_back: bool) -> None: ...


@dataclass
class TurnRunner:
    seat: str
    system_message: str
    voices: Sequence[AgentBackend]
    """The first, then its fallbacks. A person has none."""
    scenario: Scenario
    transcript: Transcript
    background: Background

    async def duty(self, step: StepStarted, voice: AgentBackend | None) -> PreparedCall:
        handlers = strategy_for(voice.model if voice else None).handlers
        handler = handlers[step.kind](self.scenario, self.transcript, self.background, self.seat, step)
        context_tokens = voice.model.context_tokens if voice else PERSON_CONTEXT_TOKENS
        return await View(handler, context_tokens, self.system_message).prepare()

    async def take_turn(self, step: StepStarted, line: CallContext, inspector: Inspector) -> Turn | Absence:
        try:
            return await self._through_voices(line, lambda voice: self._fitted_turn(step, voice, line, inspector))
        except ModelFailure as failure:
            return Absence(**self._where(step), cause=failure.cause, message=failure.message)

    async def consult(self, view: str, request: Request, line: CallContext) -> dict[str, Any]:
        """A structured answer that is no turn, such as a speaker's name. Raises ModelFailure."""
        return await self._through_voices(line, lambda voice: _ask(voice, view, request, line, dict))

    def _where(self, step: StepStarted) -> dict[str, Any]:
        return step.model_dump(include={"step", "phase", "round", "kind"}) | {"speaker": self.seat}

    async def _through_voices(self, line: CallContext, attempt: Callable[[AgentBackend], Awaitable[T]]) -> T:
        messages: list[str] = []
        for voice in self.voices:
            if voice.model.health.failure and voice is not self.voices[-1]:
                messages.append(voice.model.explain(voice.model.health.failure))
                continue
            try:
                result = await attempt(voice)
            except ModelFailure as failure:
                messages.append(voice.model.explain(failure))
                cause = failure.cause
                if cause in ("budget", "filtered"):  # Another model would not help, or would be a way round a filter.
                    break
            else:
                if messages:
                    name = self.transcript.name(self.seat)
                    line.warn("fell_back", name=name, model=voice.model.label, cause=messages[0])
                return result
        raise ModelFailure(cause, " ".join(messages))

    async def _fitted_turn(
        self, step: StepStarted, voice: AgentBackend, line: CallContext, inspector: Inspector
    ) -> Turn:
        model, shrinks = voice.model, 0
        while True:
            context, duty = model.context_tokens, await self.duty(step, voice)
            try:
                return await self._guarded_turn(duty, voice, line, inspector)
            except ModelFailure as failure:
                if failure.cause not in ("overflow", "truncated") or (shrinks := shrinks + 1) > SHRINKS:
                    raise
                if failure.cause == "truncated":
                    line.warn("truncated", cause=model.explain(failure))
                sent = estimate_tokens(self.system_message + duty.view) + duty.request.max_tokens
                stated = failure.context if failure.context and failure.context < context else None
                model.context_tokens = min(model.context_tokens, stated or int(min(sent, context) * SHRINK_FACTOR))
                if model.context_tokens < 1024:
                    model.context_tokens = context
                    raise

    async def _guarded_turn(
        self, duty: PreparedCall, voice: AgentBackend, line: CallContext, inspector: Inspector
    ) -> Turn:
        """A faulty turn is sent back once, and stands if that fails. Only a fatal fault gets more tries."""

        async def ask(correction: str = "") -> Move:
            return await _ask(voice, duty.view, duty.request, line, duty.read, correction)

        move, name = await ask(), self.transcript.name(self.seat)
        handler = duty.handler
        if handler.raised(move) > duty.task.values.get("allowance", 0):
            line.warn("over_cap", name=name)
        best: Move | None = None
        standing, owed = Findings(), 0
        for asked in range(1, ASKS + 1):
            whole = handler.merged(best, move) if best else move
            findings = await inspector.inspect(whole if "too_few" in _guards(standing) else move, duty)
            if handler.raised(whole) < owed:
                findings.faults.append(Fault("dropped", "it leaves out objections; reword them instead", fatal=True))
            if any(fault.fatal for fault in findings.faults):
                owed = max(owed, handler.raised(whole))
            else:
                best, standing = whole, findings
                if asked > 1 or not findings.faults:
                    break
            problem = "; ".join(fault.correction for fault in findings.faults)
            line.flush(f"{SENT_BACK}{problem}")
            if asked == ASKS:
                break
            inspector.announce(findings.faults, duty, sent_back=True)
            try:
                move = await ask(_correction(problem))
            except ModelFailure:
                if best is None:
                    raise
                break
        if best is None:
            raise ModelFailure("unreadable", f"no usable reply in {ASKS} tries: {problem}")
        inspector.announce(standing.faults, duty, sent_back=False)
        for cut in duty.cuts:
            line.warn(cut, name=name, model=voice.model.label)
        return duty.turn(best, standing.novelty)


def _guards(findings: Findings) -> set[str]:
    return {fault.guard for fault in findings.faults}


def _correction(problem: str) -> str:
    return f"Your last reply could not be used: {problem}. Reply again, whole, with one JSON object."


async def _ask(
    voice: AgentBackend,
    view: str,
    request: Request,
    line: CallContext,
    read: Callable[[dict[str, Any]], T],
    correction: str = "",
) -> T:
    for _ in range(ASKS):
        try:
            return read(read_reply(await voice.say(view, request, line, correction), request.schema or {}))
        except ModelFailure as failure:
            line.flush(failure.message if failure.cause == "unreadable" else None, unreadable=True)
            if failure.cause != "unreadable":
                raise
            problem = failure.message
        correction = _correction(problem)
    raise ModelFailure("unreadable", f"no usable reply in {ASKS} tries: {problem}")
