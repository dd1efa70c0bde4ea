"""A seat taking its turn: fit the view, ask, ask again, fall back, and at last be absent."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from ..evidence._retrieval import Background
from ..formats._scenario import Scenario
from ..models._dialect import Request
from ..models._failures import ModelFailure
from ..models._replies import read_reply
from ..models._seat_client import Line
from ..models._tokens import estimate_tokens
from ..record._events import Absence, StepStarted, Turn
from ..record._moves import Challenge
from ..record._text import describe_move
from ..record._transcript import Transcript
from ._checking import blemishes, to_move
from ._views import Capacity, Duty, View
from ._voices import Voice

T = TypeVar("T")

ASKS = 3
SHRINKS = 6
SHRINK_FACTOR = 0.75


@dataclass
class Speaker:
    seat: str
    system_message: str
    voices: Sequence[Voice]
    """The first, then its fallbacks."""
    scenario: Scenario
    transcript: Transcript
    background: Background

    async def duty(self, step: StepStarted, voice: Voice) -> Duty:
        capacity = Capacity(voice.model.context_tokens, voice.model.small)
        view = View(self.scenario, self.transcript, self.background, self.seat, step, capacity, self.system_message)
        return await view.duty()

    async def take_turn(self, step: StepStarted, line: Line) -> Turn | Absence:
        place: dict[str, Any] = step.model_dump(include={"step", "phase", "round", "kind"}) | {"speaker": self.seat}
        try:
            return await self._through_voices(line, lambda voice: self._fitted_turn(step, voice, line, place))
        except ModelFailure as failure:
            return Absence(**place, cause=failure.cause, message=failure.message)

    async def consult(self, view: str, request: Request, line: Line) -> dict[str, Any]:
        """A structured answer that is no turn, such as a speaker's name. Raises ModelFailure."""
        return await self._through_voices(line, lambda voice: self._ask(voice, view, request, line, lambda _: []))

    async def _through_voices(self, line: Line, attempt: Callable[[Voice], Awaitable[T]]) -> T:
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

    async def _fitted_turn(self, step: StepStarted, voice: Voice, line: Line, place: dict[str, Any]) -> Turn:
        model, shrinks = voice.model, 0
        while True:
            context, duty = model.context_tokens, await self.duty(step, voice)
            try:
                return await self._turn(step, duty, voice, line, place)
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

    async def _turn(self, step: StepStarted, duty: Duty, voice: Voice, line: Line, place: dict[str, Any]) -> Turn:
        transcript, name = self.transcript, self.transcript.name(self.seat)

        def faults(reply: dict[str, Any]) -> list[str]:
            try:
                return blemishes(to_move(step.kind, reply, duty, transcript, self.background), transcript)
            except ValidationError as error:
                problems = (f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
                raise ModelFailure("unreadable", "; ".join(problems)) from None

        reply = await self._ask(voice, duty.view, duty.request, line, faults)
        move = to_move(step.kind, reply, duty, transcript, self.background)
        for cut in duty.cuts:
            line.warn(cut, name=name, model=voice.model.label)
        if isinstance(move, Challenge) and len(move.objections) > duty.allowance:
            line.warn("over_cap", name=name)
        partial = duty.portion.partial or (step.kind == "rule" and not duty.decides)
        return Turn(**place, move=move, text=describe_move(move, transcript.header.language), partial=partial)

    async def _ask(
        self, voice: Voice, view: str, request: Request, line: Line, faults: Callable[[dict[str, Any]], list[str]]
    ) -> dict[str, Any]:
        correction, blemished = "", None
        for ask in range(1, ASKS + 1):
            try:
                reply = read_reply(await voice.say(view, request, line, correction), request.schema or {})
                found = faults(reply)
            except ModelFailure as failure:
                line.flush(failure.message if failure.cause == "unreadable" else None)
                if blemished is not None:
                    return blemished
                if failure.cause != "unreadable":
                    raise
                problem = failure.message
            else:
                if blemished is not None or ask == ASKS or voice.model.small or not found:
                    return reply
                blemished, problem = reply, "; ".join(found)
                line.flush(problem)
            correction = f"Your last reply could not be used: {problem}. Reply again, whole, with one JSON object."
        raise ModelFailure("unreadable", f"no usable reply in {ASKS} tries: {problem}")
