"""A seat taking its turn: the view that it is shown, and whether its reply can stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from ..evidence import Background
from ..formats import Scenario
from ..models import (
    Backend,
    CallContext,
    Model,
    ModelFailure,
    Question,
    Request,
    ask,
    estimate_tokens,
    fragments,
    holds_more,
    without_thinking,
)
from ..record import TRAITS, Absence, Call, Move, StepStarted, Transcript, Turn, one_line
from ._backends import ModelBackend
from ._context import Fault
from ._scorer import Scorer
from ._strategy import strategy_for
from ._views import PreparedCall, View

SENT_BACK = "sent back: "
QUOTED_CHARACTERS = 1000
PERSON_CONTEXT_TOKENS = 10_000_000


@dataclass
class Findings:
    faults: list[Fault] = field(default_factory=list)
    novelty: float | None = None


class Inspector(Protocol):
    async def inspect(self, move: Move, call: PreparedCall) -> Findings: ...

    async def breach(self, said: object) -> str | None: ...

    def announce(self, faults: Sequence[Fault], call: PreparedCall, *, sent_back: bool) -> None: ...


@dataclass
class TurnRunner:
    seat: str
    system_message: str
    backends: Sequence[Backend]
    """The first, then its fallbacks. A person has none."""
    scenario: Scenario
    transcript: Transcript
    background: Background

    async def prepare(self, step: StepStarted, model: Model | None, scorer: Scorer | None = None) -> PreparedCall:
        handler = strategy_for(model).handlers[step.kind](
            self.scenario, self.transcript, self.background, self.seat, step
        )
        return await View(
            handler, model.context_after_thinking if model else PERSON_CONTEXT_TOKENS, self.system_message
        ).prepare(scorer)

    async def take_turn(self, step: StepStarted, context: CallContext, inspector: Inspector) -> Turn | Absence:
        question = _TurnQuestion(self, step, context, inspector)
        try:
            model = await ask(question, self.backends, context)
        except ModelFailure as failure:
            where = step.model_dump(include={"step", "phase", "round", "kind"})
            return Absence(
                **where,
                speaker=self.seat,
                cause=failure.cause,
                message=failure.message,
                move=await question.with_salvage(None),
            )
        inspector.announce(question.standing.faults, question.prepared, sent_back=False)
        for cut in question.prepared.cuts:
            context.warn(cut, name=question.name, model=model.label)
        if self.transcript.header.brief.pictures and not model.vision:
            context.warn("pictures_hidden", name=question.name, model=model.label)
        move = await question.with_salvage(question.move) or question.move
        turn = question.prepared.turn(move, question.standing.novelty)
        turn.saw_pictures = bool(question.request.pictures)
        return turn

    async def consult(self, view: str, request: Request, context: CallContext) -> dict[str, Any]:
        """A structured answer that is no turn, such as a speaker's name. Raises ModelFailure."""
        question = Question(self.transcript.name(self.seat), view, request)
        await ask(question, self.backends, context)
        return question.answer


class _TurnQuestion(Question):
    """A faulty turn is sent back once, and stands if that fails. Only a fatal fault gets more tries."""

    move: Move
    prepared: PreparedCall

    def __init__(self, runner: TurnRunner, step: StepStarted, context: CallContext, inspector: Inspector) -> None:
        super().__init__(runner.transcript.name(runner.seat))
        self._runner, self._step, self._context, self._inspector = runner, step, context, inspector

    async def prepare(self, model: Model) -> None:
        backend = next(backend for backend in self._runner.backends if backend.model is model)
        # A user's own agent would write a number, and not give its odds.
        scorer = Scorer(backend, self._runner.transcript, self._context) if isinstance(backend, ModelBackend) else None
        self.prepared = await self._runner.prepare(self._step, model, scorer)
        self.known_reply = self.prepared.task.known_reply
        self.view, self.request = self.prepared.view, self.prepared.request
        if model.vision:
            self.request = replace(self.request, pictures=self._runner.transcript.header.brief.pictures)
        self.shrinkable_tokens = estimate_tokens(self._runner.system_message + self.view) + self.request.max_tokens
        self.standing, self._sent_back, self._owed = Findings(), list[Fault](), 0

    async def accept(self, reply: dict[str, Any]) -> None:
        move, handler, first = self.prepared.read(reply), self.prepared.handler, not self._sent_back
        if first and handler.raised(move) > self.prepared.task.values.get("allowance", 0):
            self._context.warn("over_cap", name=self.name)
        whole = handler.merged(self.move, move) if self.has_draft else move
        had_too_few = any(fault.guard == "too_few" for fault in self.standing.faults)
        findings = await self._inspector.inspect(whole if had_too_few else move, self.prepared)
        if handler.raised(whole) < self._owed:
            findings.faults.append(Fault("dropped", "it leaves out objections; reword them instead", fatal=True))
        if any(fault.fatal for fault in findings.faults):
            self._owed = max(self._owed, handler.raised(whole))
        else:
            self.move, self.standing, self.has_draft = whole, findings, True
            if not (first and findings.faults):
                return
        self._sent_back = findings.faults
        problem = "; ".join(fault.correction for fault in findings.faults)
        self._context.flush(f"{SENT_BACK}{problem}")
        raise ModelFailure("faulty", problem)

    def correct(self, failure: ModelFailure) -> None:
        super().correct(failure)
        if failure.cause == "faulty":
            self._inspector.announce(self._sent_back, self.prepared, sent_back=True)

    async def with_salvage(self, move: Move | None) -> Move | None:
        """Adds what this turn's other replies held. They come from the record, so a crash loses none of it."""
        runner, step = self._runner, self._step
        recorded = runner.transcript.calls_by_turn.get((step.step, runner.seat), [])
        unused = [call for call in reversed(recorded) if call.error and call.reply]
        if move:
            unused += [call for call in self._context.unsaved[-1:] if holds_more(call.reply, self.prepared.task.schema)]
        if not (unused and TRAITS[step.kind].raises):
            return move
        prepared = getattr(self, "prepared", None) or await runner.prepare(step, None)
        handler = prepared.handler
        for call in unused:
            for part in reversed(list(handler.salvaged(call.reply, move, prepared.task, prepared.chunk))):
                if not await self._inspector.breach(part.model_dump()):
                    move = handler.merged(part, move) if move else part
                elif not (call.error or "").startswith(SENT_BACK):
                    self._context.warn("objection_withheld", name=self.name)
        if not (move and handler.raised(move)):
            await self._quote_prose(unused)
        return move

    async def _quote_prose(self, calls: Sequence[Call]) -> None:
        """Code cannot tell whether plain words hold an objection, so a person gets to read them."""
        for call in calls:
            words = one_line(without_thinking(call.reply))
            if call.unreadable and not any(fragments(words)) and not await self._inspector.breach(words):
                self._context.warn("prose_reply", name=self.name, words=words[:QUOTED_CHARACTERS])
