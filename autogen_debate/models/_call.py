"""One request to one model, and the judgement of whether what came back is whole. Nothing here tries again."""

import asyncio
import time
import warnings
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from autogen_core.models import AssistantMessage, CreateResult, LLMMessage, ModelInfo, UserMessage

from ..errors import DebateError
from ..interop import tapped
from ..record import Call
from ._base_client import BaseClient
from ._context import CallContext
from ._failures import ModelFailure
from ._model import Health, Model
from ._parameters import LIMIT_FIELDS, Request, schema_in_words
from ._replies import without_thinking
from ._response import RawResponse
from ._tokens import SMALLEST_CONTEXT_TOKENS, estimate_tokens, fewest_tokens

HOSTED_TIMEOUT, EMBEDDED_TIMEOUT = 300, 1200
MAX_TOOL_ROUNDS = 5

_ROLES = {"SystemMessage": "system", "UserMessage": "user", "AssistantMessage": "assistant"}
# We check all three ourselves, and the warnings would garble the progress display.
_NOISE = "Resolved model mismatch|No text content or tool calls|Finish reason mismatch"


class SeatClient(BaseClient):
    """The client behind a seat's AssistantAgent. It adds what the agent cannot pass: schema, sampling and limits."""

    context: CallContext
    request: Request

    def __init__(self, model: Model) -> None:
        self.model = model

    async def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> AsyncGenerator[CreateResult, None]:
        model, context = self.model, self.context
        # The agent counts its rounds of tools too, but anew at each try.
        rounds = sum(message.type == "FunctionExecutionResultMessage" for message in messages)
        tools = options.get("tools", ()) if rounds < MAX_TOOL_ROUNDS else ()
        async with model.slots(context.policy.concurrency):
            result = await ModelCall(model, self.request, messages, tools).run(context)
        if not model.health.stopped:
            model.health = Health()
        yield result

    @property
    def model_info(self) -> ModelInfo:
        return self.model.client.model_info

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return self.model.context_tokens - self.count_tokens(messages)


class ModelCall:
    def __init__(
        self, model: Model, request: Request, messages: Sequence[LLMMessage], tools: Sequence[Any] = ()
    ) -> None:
        self.model, self.request, self.tools, self.raw = model, request, tools, RawResponse()
        self.arguments = model.capabilities.arguments(request, tools=bool(tools))
        enforced = model.capabilities.enforces_schema and "json_schema" in self.arguments.get("response_format", {})
        suffix = ""
        if model.family == "embedded":
            self.arguments.pop("response_format", None)
        elif request.schema and (request.spell_out_schema or not enforced):
            suffix = schema_in_words(request.schema)
        self.messages = _completed(messages, request.examples, suffix)
        self.prompt_text = "\n".join(str(message.content) for message in self.messages)
        self.prompt_tokens = estimate_tokens(self.prompt_text)

    async def run(self, context: CallContext) -> CreateResult:
        """Reserve the cost, send, check that the reply is whole, and record the call whatever came of it."""
        model, started, error = self.model, None, None
        wanted = model.reply_limit(self.request, self.prompt_tokens)
        timeout = context.policy.timeout or (EMBEDDED_TIMEOUT if model.family == "embedded" else HOSTED_TIMEOUT)
        try:
            async with context.budget.grant(model, self.prompt_tokens, wanted, timeout) as granted:
                started = time.monotonic()
                result = await self._send(granted, context)
                self._check_whole(result)
                return result
        except (asyncio.CancelledError, DebateError) as stopped:
            error = str(stopped) or "cancelled"
            raise
        except Exception as raised:
            failure = model.failure(raised)
            error, failure.sent = failure.message, self.arguments
            if failure.cause == "cut_off" and granted < wanted:
                failure = ModelFailure("budget", "the budget left no room for a whole reply. Raise it")
            raise failure from None
        finally:
            if started is not None:
                self._record(context, time.monotonic() - started, error)

    async def _send(self, reply_tokens: int, context: CallContext) -> CreateResult:
        model, capabilities, raw = self.model, self.model.capabilities, self.raw
        self.arguments |= {name: reply_tokens for name in LIMIT_FIELDS if name in self.arguments}
        watched = context.on_text is not None or model.family == "embedded"
        streamed = capabilities.must_stream or (capabilities.can_stream and watched)
        if streamed and model.family == "openai" and capabilities.stream_usage:
            self.arguments["stream_options"] = {"include_usage": True}
        options: dict[str, Any] = {"tools": self.tools} if self.tools else {}
        options["extra_create_args"] = model.create_arguments(self.request, self.arguments)
        client = tapped(model.client, raw.inspect)
        warnings.filterwarnings("ignore", _NOISE, UserWarning, r"autogen_debate\.")
        if streamed:
            self.arguments["stream"] = True
            result = await self._read_stream(client.create_stream(self.messages, **options), context)
        else:
            result = await client.create(self.messages, **options)
        if isinstance(result.content, str):
            result.content = model.redact(result.content)
        result.thought = result.thought and model.redact(result.thought)
        raw.complete(result)
        return result

    async def _read_stream(self, stream: AsyncGenerator[Any, None], context: CallContext) -> CreateResult:
        result, raw = None, self.raw
        try:
            async for item in stream:
                if isinstance(item, CreateResult):
                    result = item
                    continue
                if not raw.seen:
                    raw.text += item
                if context.on_text:
                    context.on_text(without_thinking(self.model.redact(raw.text)))
        finally:
            if raw.stream is not None:
                await raw.stream.close()
        if result is None or (raw.seen and not raw.chunks):
            self.model.capabilities.can_stream = False
            raise ModelFailure("temporary", "the server sent an empty stream")
        return result

    def _check_whole(self, result: CreateResult) -> None:
        # A count below any context's size comes from a server that does not count properly.
        counted = self.raw.prompt_tokens
        if SMALLEST_CONTEXT_TOKENS <= counted < fewest_tokens(self.prompt_text) - SMALLEST_CONTEXT_TOKENS // 4:
            raise ModelFailure(
                "truncated",
                f"the server read only {counted} of about {self.prompt_tokens} prompt tokens. Enlarge "
                "its context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size; vLLM: --max-model-len)",
                context=counted,
            )
        self.raw.check_finish()
        if isinstance(result.content, str) and not without_thinking(result.content).strip():
            raise ModelFailure("temporary", "the reply is empty")

    def _record(self, context: CallContext, seconds: float, error: str | None) -> None:
        model, raw, estimate = self.model, self.raw, self.prompt_tokens
        written = raw.reasoning + raw.text
        estimated = bool(written) and not (raw.prompt_tokens and raw.completion_tokens)
        tokens = raw.prompt_tokens, raw.completion_tokens
        if estimated:
            tokens = tokens[0] or estimate, tokens[1] or estimate_tokens(written)
        context.budget.calibrate(estimate, tokens[0])
        prompt = [(_ROLES.get(message.type, "tool"), str(message.content)) for message in self.messages]
        context.add(
            Call(
                step=context.step,
                speaker=context.seat,
                model=model.label,
                prompt=[{"role": role, "content": model.redact(content)} for role, content in prompt],
                parameters=self.arguments,
                reply=model.redact(raw.text),
                prompt_tokens=tokens[0],
                completion_tokens=tokens[1],
                estimated=estimated,
                cost_usd=model.cost(*tokens),
                seconds=round(seconds, 3),
                error=error and model.redact(error),
            )
        )


def _completed(messages: Sequence[LLMMessage], examples: Sequence[tuple[str, str]], suffix: str) -> list[LLMMessage]:
    """With the examples before the view, and the suffix at its end."""
    last = max(index for index, message in enumerate(messages) if isinstance(message, UserMessage))
    shown: list[LLMMessage] = []
    for asked, replied in examples:
        shown += [UserMessage(content=asked, source="example"), AssistantMessage(content=replied, source="example")]
    view = messages[last].model_copy(update={"content": f"{messages[last].content}{suffix}"})
    return [*messages[:last], *shown, view, *messages[last + 1 :]]
