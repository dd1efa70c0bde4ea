"""Getting a usable answer from a model: the one loop that tries again, and the one rule for what a failure leads to."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from ._context import CallContext, Question
from ._failures import ModelFailure
from ._model import Health, Model
from ._replies import read_reply
from ._tokens import SMALLEST_CONTEXT_TOKENS

LONGEST_WAIT_SECONDS = 120
LONGEST_BACKOFF_SECONDS = 30
MOST_CUT_OFFS = 2
THINKING_TOKENS = 32_768
MOST_STEP_DOWNS = 10
MOST_SHRINKS = 6
SHRINK_FACTOR = 0.75
# The remedy for each makes a new request of it, so the counts of the milder ones start anew.
MILDEST_FIRST = ("refused", "cut_off", "temporary", "unreadable", "faulty", "overflow")


class Backend(Protocol):
    model: Model

    async def send(self, question: Question, context: CallContext) -> str:
        """One try at the raw reply."""


async def ask(question: Question, backends: Sequence[Backend], context: CallContext) -> Model:
    """Ask the first backend, then its fallbacks. Returns the model that answered, or raises ModelFailure."""
    tries = _Tries(question, list(backends), context)
    while True:
        backend = tries.backends[0]
        try:
            await tries.prepare(backend.model)
            reply = question.known_reply
            if reply is None:
                reply = read_reply(await backend.send(question, context), question.request.schema or {})
            await question.accept(reply)
            if context.pending_cache:
                context.pending_cache.commit()
            break
        except ModelFailure as failure:
            context.pending_cache = None
            context.flush(failure.message if failure.cause == "unreadable" else None, unreadable=True)
            if not await tries.recover(backend.model, failure):
                break
    if tries.explanations:
        context.warn("fell_back", name=question.name, model=backend.model.label, cause=tries.explanations[0])
    return backend.model


class _Tries:
    def __init__(self, question: Question, backends: list[Backend], context: CallContext) -> None:
        self.question, self.backends, self.context = question, backends, context
        self.explanations: list[str] = []
        self._fitted_to, self._replies = 0, -1
        self._counts: dict[str, int] = {}
        self._health, self._probing = Health(), False

    async def prepare(self, model: Model) -> None:
        """A model that has failed is passed over for a fallback. With none, it gets single tries, and soon none."""
        if self._replies < 0:
            self._note_health(model)
        if model.health.failure and (model.health.stopped or (len(self.backends) > 1 and not self._fitted_to)):
            self._probing = True
            raise model.health.failure
        if not self._fitted_to:
            context_tokens, self.question.correction = model.context_tokens, ""
            await self.question.prepare(model)  # It may call the model for scores, and is then tried again too.
            self._fitted_to = context_tokens
            self.question.request = replace(self.question.request, room=model.reply_room)

    async def recover(self, model: Model, failure: ModelFailure) -> bool:
        """Adapt, wait, ask again, shrink, fall back or give up. False if a reply that was sent back is to stand."""
        question, policy, warn = self.question, self.context.policy, self.context.warn
        cause = "overflow" if failure.cause == "truncated" else failure.cause
        count, smaller = self._count(model, cause), self._smaller_context(model, failure)
        left = self.context.budget.seconds_left()
        longest_wait = LONGEST_WAIT_SECONDS if left is None else min(left, LONGEST_WAIT_SECONDS)
        can_wait = not self._probing and (failure.wait or 0) <= longest_wait
        if failure.cause == "truncated" and question.shrinkable_tokens:
            warn("truncated", cause=model.explain(failure))

        if cause == "refused" and count <= MOST_STEP_DOWNS and model.step_down(failure, warn):
            pass
        elif cause == "doubtful":
            question.request = replace(question.request, doubted_count=failure.context or 0)
        elif cause == "cut_off" and count <= MOST_CUT_OFFS and failure.thinking:
            model.thinking_tokens = max(model.thinking_tokens, THINKING_TOKENS, 2 * failure.thinking)
            if question.shrinkable_tokens > model.context_after_thinking and not question.has_draft:
                self._fitted_to = 0
        elif cause == "cut_off" and count <= MOST_CUT_OFFS:
            question.request = replace(question.request, room=question.request.room * 2)
            model.reply_room = max(model.reply_room, min(question.request.room, 4))
        elif cause == "temporary" and count <= policy.retries and can_wait:
            backoff = random.uniform(
                policy.backoff / 2, min(policy.backoff * 2 ** (count - 1), LONGEST_BACKOFF_SECONDS)
            )
            await asyncio.sleep(min(backoff if failure.wait is None else failure.wait, longest_wait))
        elif cause in ("unreadable", "faulty") and count < policy.asks:
            question.correct(failure)
            question.request = replace(question.request, doubted_count=0)
            if cause == "unreadable" and model.family == "openai":  # So it ignores a schema, whatever it accepts.
                model.capabilities.enforces_schema = False
        elif question.has_draft:
            self._health.record(failure, self.context.seat, was_probe=self._probing)
            return False
        elif cause == "overflow" and count <= MOST_SHRINKS and smaller >= SMALLEST_CONTEXT_TOKENS:
            model.context_tokens, self._fitted_to = min(model.context_tokens, smaller), 0
        else:
            self._health.record(failure, self.context.seat, was_probe=self._probing)
            if cause in ("unreadable", "faulty"):
                failure = ModelFailure("unreadable", f"no usable reply in {policy.asks} tries: {failure.message}")
            self.explanations.append(model.explain(failure))
            # For these two, another model would not help, or would be a way round a filter.
            if cause in ("budget", "filtered") or len(self.backends) == 1:
                raise ModelFailure(failure.cause, " ".join(self.explanations)) from None
            self.backends, self._fitted_to, self._replies, self._counts = self.backends[1:], 0, -1, {}
        return True

    def _note_health(self, model: Model) -> None:
        """Another seat's success replaces the model's health, and so outweighs a failure that is recorded in this."""
        self._health, self._probing = model.health, model.health.suspect_for(self.context.seat)
        self._replies = self.context.replies

    def _count(self, model: Model, cause: str) -> int:
        """How often this has happened. Each whole reply, even a call of a tool, gives the next request new retries."""
        milder = MILDEST_FIRST.index(cause) if cause in MILDEST_FIRST else 0
        if self.context.replies > self._replies:
            self._note_health(model)
            self._counts |= dict.fromkeys(MILDEST_FIRST[:3], 0)
        self._counts |= dict.fromkeys(MILDEST_FIRST[:milder], 0) | {cause: self._counts.get(cause, 0) + 1}
        return self._counts[cause]

    def _smaller_context(self, model: Model, failure: ModelFailure) -> int:
        if not self.question.shrinkable_tokens:
            return 0
        if failure.context and failure.context < self._fitted_to:
            return failure.context
        return int(min(self.question.shrinkable_tokens + model.thinking_tokens, self._fitted_to) * SHRINK_FACTOR)
