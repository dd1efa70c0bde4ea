"""A seat taking its turn: fit the view, ask, ask again, fall back, and at last be absent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from ..evidence import Background
from ..formats import Scenario
from ..models import CallContext, ModelFailure, Request, estimate_tokens, read_reply
from ..record import Absence, Challenge, Move, StepStarted, Transcript, Turn, describe_move
from ._backends import AgentBackend
from ._checking import to_move
from ._tasks import TurnContext
from ._views import PreparedCall, View

T = TypeVar("T")

SENT_BACK = "sent back: "
ASKS = 3
SHRINKS = 6
SHRINK_FACTOR = 0.75
PERSON_CONTEXT_TOKENS = 10_000_000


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
        place = TurnContext(self.scenario, self.transcript, self.seat, step, voice is not None and voice.model.small)
        context_tokens = voice.model.context_tokens if voice else PERSON_CONTEXT_TOKENS
        return await View(place, self.background, context_tokens, self.system_message).duty()

    async def take_turn(self, step: StepStarted, line: CallContext, inspector: Inspector) -> Turn | Absence:
        try:
            return await self._through_voices(line, lambda voice: self._fitted_turn(step, voice, line, inspector))
        except ModelFailure as failure:
            return Absence(**self._where(step), cause=failure.cause, message=failure.message)

    def turn(self, move: Move, duty: PreparedCall, novelty: float | None = None) -> Turn:
        text, partial = describe_move(move, self.transcript.header), duty.portion.partial or duty.task.partial
        return Turn(**self._where(duty.place.step), move=move, text=text, partial=partial, novelty=novelty)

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
            return await _ask(
                voice, duty.view, duty.request, line, lambda reply: to_move(reply, duty, self.background), correction
            )

        move, name = await ask(), self.transcript.name(self.seat)
        if isinstance(move, Challenge) and _raised(move) > duty.task.values["allowance"]:
            line.warn("over_cap", name=name)
        best: Move | None = None
        standing, owed = Findings(), 0
        for asked in range(1, ASKS + 1):
            whole = _merged(best, move)
            findings = await inspector.inspect(whole if "too_few" in _guards(standing) else move, duty)
            if _raised(whole) < owed:
                findings.faults.append(Fault("dropped", "it leaves out objections; reword them instead", fatal=True))
            if any(fault.fatal for fault in findings.faults):
                owed = max(owed, _raised(whole))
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
        return self.turn(best, duty, standing.novelty)


def _guards(findings: Findings) -> set[str]:
    return {fault.guard for fault in findings.faults}


def _raised(move: Move) -> int:
    return len(move.objections) if isinstance(move, Challenge) else 0


def _merged(first: Move | None, second: Move) -> Move:
    """Sending a turn back must not cost it an objection."""
    if not (isinstance(first, Challenge) and isinstance(second, Challenge)):
        return second
    known = {raised.problem for raised in first.objections}
    objections = first.objections + [raised for raised in second.objections if raised.problem not in known]
    return second.model_copy(update={"objections": objections, "satisfied": second.satisfied and not objections})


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
