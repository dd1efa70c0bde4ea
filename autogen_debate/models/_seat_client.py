"""The client behind each seat's AssistantAgent, which adds what the agent cannot pass: schema, sampling, retries."""

import asyncio
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import tenacity
from autogen_core.models import CreateResult, LLMMessage, ModelInfo
from autogen_core.tools import Tool, ToolSchema

from ..errors import DebateError
from ..record import Call
from ._base_client import BaseClient
from ._budget import Budget
from ._call import ModelCall
from ._failures import ModelFailure
from ._model import Health, Model
from ._parameters import Request
from ._tokens import estimate_tokens

T = TypeVar("T")

HOSTED_TIMEOUT_SECONDS = 300
EMBEDDED_TIMEOUT_SECONDS = 1200
LONGEST_WAIT_SECONDS = 120
CUT_OFF_RETRIES = 2
MOST_STEP_DOWNS = 10


@dataclass(frozen=True)
class Policy:
    timeout: float | None = None
    retries: int = 3
    backoff: float = 1
    concurrency: int = 8


@dataclass
class CallContext:
    """A turn's connection to the debate: where its calls, warnings and live text go."""

    step: int
    speaker: str
    policy: Policy
    budget: Budget
    save: Callable[[Call], None]
    warn: Callable[..., None]
    on_text: Callable[[str], None] | None = None
    unsaved: list[Call] = field(default_factory=list)
    """Good replies wait here and are saved together with their turn, so that a crash cannot part the two."""

    def flush(self, error: str | None = None, *, unreadable: bool = False) -> None:
        calls, self.unsaved = self.unsaved, []
        if calls and error:
            calls[-1].error, calls[-1].unreadable = error, unreadable
        for call in calls:
            self.save(call)

    def add(self, call: Call) -> None:
        self.budget.charge(call)
        self.unsaved.append(call)
        if call.error:
            self.flush()

    async def retrying(self, attempt: Callable[[], Awaitable[T]], retries: int) -> T:
        backoff = tenacity.wait_random_exponential(multiplier=self.policy.backoff, min=self.policy.backoff / 2, max=30)

        def worth_waiting(error: BaseException) -> bool:
            if not isinstance(error, ModelFailure) or error.cause != "temporary":
                return False
            left = self.budget.seconds_left()
            return (error.wait or 0) <= min(LONGEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS if left is None else left)

        def wait(state: tenacity.RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "wait", None)
            left = self.budget.seconds_left()
            chosen = backoff(state) if asked is None else float(asked)
            return chosen if left is None else min(chosen, max(left, 0))

        async def call() -> T:
            return await attempt()

        stop = tenacity.stop_after_attempt(retries + 1)
        retry = tenacity.retry_if_exception(worth_waiting)
        return await tenacity.AsyncRetrying(stop=stop, wait=wait, retry=retry, reraise=True)(call)


class SeatClient(BaseClient):
    """One per seat. A seat takes one turn at a time, so the turn's settings can simply be set on it."""

    line: CallContext
    request: Request

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    async def create_stream(
        self, messages: Sequence[LLMMessage], **options: Any
    ) -> AsyncGenerator[str | CreateResult, None]:
        tool_options: dict[str, Any] = {
            key: options[key] for key in ("tools", "tool_choice") if options.get("tools") and key in options
        }
        health = self.model.health
        if health.failure and health.stopped:
            raise health.failure
        probing = health.suspect_for(self.line.speaker)
        try:
            result = await self.line.retrying(
                lambda: self._adapting(messages, tool_options), 0 if probing else self.line.policy.retries
            )
        except ModelFailure as failure:
            if failure.cause in ("temporary", "credit", "key", "not_found") and not health.stopped:
                health.failure, health.failed_probes = failure, health.failed_probes + probing
                health.seats.add(self.line.speaker)
            raise
        if not health.stopped:
            self.model.health = Health()
        self._count(result.usage)
        yield result

    async def _adapting(self, messages: Sequence[LLMMessage], tool_options: dict[str, Any]) -> CreateResult:
        """Send again at once when a change to the request is the cure."""
        model, cut_offs, step_downs = self.model, 0, 0
        prompt_tokens = self.count_tokens(messages)
        room = model.reply_room
        while True:
            most = min(
                max(model.context_tokens - prompt_tokens, self.request.max_tokens), model.capabilities.longest_reply
            )
            wanted = min(model.capabilities.usual_reply or self.request.max_tokens * room, most)
            sent: list[ModelCall] = []
            try:
                return await self._call(messages, tool_options, wanted, sent)
            except ModelFailure as failure:
                if failure.cause == "cut_off" and cut_offs < CUT_OFF_RETRIES:
                    if sent[0].request.max_tokens < wanted:
                        raise ModelFailure("budget", "the budget left no room for a whole reply. Raise it") from None
                    cut_offs, room = cut_offs + 1, room * 2
                    model.reply_room = max(model.reply_room, min(room, 4))
                    continue
                if failure.cause != "refused" or (step_downs := step_downs + 1) > MOST_STEP_DOWNS:
                    raise
                if (change := model.capabilities.step_down(failure.detail, sent[0].arguments)) is None:
                    raise
                key = "parameter_replaced" if change[1] else "parameter_dropped"
                self.line.warn(key, model=model.label, parameter=change[0], replacement=change[1])

    async def _call(
        self, messages: Sequence[LLMMessage], tool_options: dict[str, Any], max_tokens: int, sent: list[ModelCall]
    ) -> CreateResult:
        model, line = self.model, self.line
        default = EMBEDDED_TIMEOUT_SECONDS if model.family == "embedded" else HOSTED_TIMEOUT_SECONDS
        timeout = line.policy.timeout or default
        async with model.slots(line.policy.concurrency):
            estimate = ModelCall(model, self.request, messages, tool_options).prompt_tokens
            async with line.budget.grant(model, estimate, max_tokens) as grant:
                request = replace(self.request, max_tokens=grant.max_tokens)
                exchange = ModelCall(model, request, messages, tool_options, line.on_text)
                sent.append(exchange)
                deadline = asyncio.timeout(grant.deadline(timeout))
                started, error = time.monotonic(), None
                try:
                    async with deadline:
                        return await exchange.send()
                except (asyncio.CancelledError, DebateError) as stopped:
                    error = str(stopped) or "cancelled"
                    raise
                except Exception as raised:
                    failure = grant.expiry(timeout) if deadline.expired() else model.failure(raised)
                    error = failure.message
                    raise failure from None
                finally:
                    self._record(exchange, estimate, time.monotonic() - started, error)

    def _record(self, exchange: ModelCall, estimate: int, seconds: float, error: str | None) -> None:
        model, raw = self.model, exchange.raw
        written = raw.reasoning + raw.text
        estimated = bool(written) and not (raw.prompt_tokens and raw.completion_tokens)
        tokens = raw.prompt_tokens, raw.completion_tokens
        if estimated:
            tokens = tokens[0] or estimate, tokens[1] or estimate_tokens(written)
        self.line.budget.calibrate(estimate, tokens[0])
        self.line.add(
            Call(
                step=self.line.step,
                speaker=self.line.speaker,
                model=model.label,
                prompt=[{**item, "content": model.redact(item["content"])} for item in exchange.prompt],
                parameters=exchange.arguments,
                reply=model.redact(raw.text),
                prompt_tokens=tokens[0],
                completion_tokens=tokens[1],
                estimated=estimated,
                cost_usd=model.cost(*tokens),
                seconds=round(seconds, 3),
                error=error and model.redact(error),
            )
        )

    @property
    def model_info(self) -> ModelInfo:
        return self.model.client.model_info

    def remaining_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return self.model.context_tokens - self.count_tokens(messages)
