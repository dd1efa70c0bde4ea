"""One request to one model, and the judgement of whether what came back is whole. Nothing here tries again."""

import asyncio
import re
import time
import warnings
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import Any

from autogen_core.models import AssistantMessage, CreateResult, LLMMessage, ModelInfo, SystemMessage, UserMessage

from ..errors import DebateError
from ..interop import tapped
from ..record import Call
from ._base_client import BaseClient
from ._cache import PendingStore
from ._context import CallContext
from ._failures import ModelFailure
from ._model import Health, Model
from ._parameters import LIMIT_FIELDS, Request, schema_in_words
from ._replies import without_thinking
from ._response import RawResponse
from ._tokens import SMALLEST_CONTEXT_TOKENS, estimate_tokens, is_too_few, looks_like_a_limit

HOSTED_TIMEOUT, EMBEDDED_TIMEOUT = 300, 1200
SLOW_TOKENS_PER_SECOND = 30
MAX_TOOL_ROUNDS = 5
PICTURE_TOKENS = 1500
PADDING = f"\n\nIgnore this line: {' '.join(map(str, range(100, 130)))}"

_ROLES = {"SystemMessage": "system", "UserMessage": "user", "AssistantMessage": "assistant"}
# We check all three ourselves, and the warnings would garble the progress display.
_NOISE = "Resolved model mismatch|No text content or tool calls|Finish reason mismatch"
# OpenRouter says so with a 404, and llama.cpp with a 500.
_NO_TOOLS = re.compile("support tool use|tools param requires")


class SeatClient(BaseClient):
    """The client behind a seat's AssistantAgent. It adds what the agent cannot pass: schema, sampling and limits."""

    context: CallContext
    request: Request

    def __init__(self, model: Model) -> None:
        self.model = model
        self._tool_rounds: list[RawResponse] = []

    async def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> AsyncGenerator[CreateResult, None]:
        model, context = self.model, self.context
        # The agent counts its rounds of tools too, but anew at each try.
        rounds = sum(message.type == "FunctionExecutionResultMessage" for message in messages)
        tools = options.get("tools", ()) if rounds < self._most_rounds() else ()
        async with model.slots(context.policy.concurrency):
            call = ModelCall(model, self.request, messages, tools, self._tool_rounds[:rounds])
            result = await call.run(context)
        self._tool_rounds[rounds:] = [call.raw]
        if not model.health.stopped:
            model.health = Health()
        yield result

    def _most_rounds(self) -> int:
        if self.request.code_rounds is None:
            return MAX_TOOL_ROUNDS
        return self.request.code_rounds if self.model.capabilities.takes_tools else 0

    @property
    def model_info(self) -> ModelInfo:
        return self.model.client.model_info

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return self.model.context_tokens - self.count_tokens(messages)


class ModelCall:
    def __init__(
        self,
        model: Model,
        request: Request,
        messages: Sequence[LLMMessage],
        tools: Sequence[Any] = (),
        tool_rounds: Sequence[RawResponse] = (),
    ) -> None:
        self.model, self.request, self.tools, self.raw = model, request, tools, RawResponse()
        self._tool_rounds = tool_rounds
        self.arguments = model.capabilities.arguments(request, tools=bool(tools))
        enforced = model.capabilities.enforces_schema and "json_schema" in self.arguments.get("response_format", {})
        suffix = ""
        if model.family == "embedded":
            self.arguments.pop("response_format", None)
        elif request.schema and (request.spell_out_schema or not enforced):
            suffix = schema_in_words(request.schema)
        if request.doubted_count:
            suffix = PADDING + suffix
        if request.system:
            own = [message for message in messages if not isinstance(message, SystemMessage)]
            messages = [SystemMessage(content=request.system), *own]
        self.messages = _completed(messages, request.examples, suffix)
        self.prompt_text = "\n".join(map(_words, self.messages))
        self.prompt_tokens = estimate_tokens(self.prompt_text) + PICTURE_TOKENS * len(request.pictures)

    async def run(self, context: CallContext) -> CreateResult:
        """Reserve the cost, send, check that the reply is whole, and record the call whatever came of it."""
        model, started, error = self.model, None, None
        wanted = model.reply_limit(self.request, self.prompt_tokens)
        usual = EMBEDDED_TIMEOUT if model.family == "embedded" else HOSTED_TIMEOUT
        timeout = context.policy.timeout or usual + model.thinking_tokens / SLOW_TOKENS_PER_SECOND
        try:
            async with context.budget.grant(model, self.prompt_tokens, wanted, timeout) as granted:
                started = time.monotonic()
                result = await self._send(granted, context)
                self._check_prompt()
                self._check_reply(result)
                return result
        except (asyncio.CancelledError, DebateError) as stopped:
            error = str(stopped) or "cancelled"
            raise
        except Exception as raised:
            failure = model.failure(raised)
            error, failure.sent = failure.message, self.arguments
            if self.tools and self.request.code_rounds:  # The user's own tools are never dropped.
                failure.sent = self.arguments | {"tools": True}
                if _NO_TOOLS.search(failure.detail):
                    failure.cause = "refused"
            if failure.cause == "cut_off" and granted < wanted:
                failure = ModelFailure("budget", "the budget left no room for a whole reply. Raise it")
            elif failure.cause == "cut_off" and self._mostly_thought(granted):
                failure.thinking = granted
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
        client = tapped(model.client, self._tap)
        if model.cache is not None:
            context.pending_cache = PendingStore(model.cache)
            client = context.pending_cache.around(client)
        warnings.filterwarnings("ignore", _NOISE, UserWarning, r"autogen_debate\.")
        if streamed:
            self.arguments["stream"] = True
            result = await self._read_stream(client.create_stream(self._with_pictures(), **options), context)
        else:
            result = await client.create(self._with_pictures(), **options)
        if isinstance(result.content, str):
            result.content = model.redact(result.content)
        result.thought = result.thought and model.redact(result.thought)
        raw.cached = result.cached and model.cache is not None
        raw.complete(result)
        return result

    def _with_pictures(self) -> list[LLMMessage]:
        """They join the view only here, so that the record of each call does not hold them again."""
        messages = list(self.messages)
        if self.request.pictures:
            last = max(index for index, message in enumerate(messages) if isinstance(message, UserMessage))
            messages[last] = UserMessage(content=self.request.with_pictures(str(messages[last].content)), source="user")
        return messages

    async def _tap(self, create: Callable[..., Any], request: dict[str, Any]) -> Any:
        """Between AutoGen and the SDK: send exactly our arguments, and see the response as it came."""
        for name in self.model.capabilities.withheld(self.arguments):
            request.pop(name, None)
        said = [message for message in request["messages"] if message["role"] == "assistant"]
        for earlier, message in zip(reversed(self._tool_rounds), reversed(said), strict=False):
            earlier.restore(message)
        if self.model.family == "openai":
            return self.raw.inspect(await create(**request), streamed=bool(request.get("stream")))
        # AutoGen always passes a temperature, for which Anthropic's SDK no longer has an argument.
        sampling = {name: request.pop(name) for name in ("temperature", "top_p", "top_k") if name in request}
        sent = {name: value for name, value in sampling.items() if name in self.arguments or name == "top_k"}
        return self.raw.inspect_anthropic(await create(**request, extra_body=sent, timeout=None))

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

    def _check_prompt(self) -> None:
        """Whether the server read all of it."""
        counted, doubted = self.raw.prompt_tokens, self.request.doubted_count
        if counted < SMALLEST_CONTEXT_TOKENS:  # No context is so small: the server does not count properly.
            return
        if abs(counted - doubted) <= 8 or is_too_few(counted, self.prompt_text):
            raise ModelFailure(
                "truncated",
                f"the server read only {counted} of about {self.prompt_tokens} prompt tokens. Enlarge "
                "its context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size; vLLM: --max-model-len)",
                context=counted,
            )
        suspect = self.model.may_cut_prompts and looks_like_a_limit(counted) and counted < 0.85 * self.prompt_tokens
        if suspect and not doubted:
            raise ModelFailure("doubtful", f"the server may have cut the prompt to {counted} tokens", context=counted)

    def _check_reply(self, result: CreateResult) -> None:
        self.raw.check_finish()
        if isinstance(result.content, str) and not without_thinking(result.content).strip():
            raise ModelFailure("temporary", "the reply is empty")
        result.finish_reason = "stop"  # AutoGen loses it in some streams, and a cache keeps only this result.

    def _mostly_thought(self, limit: int) -> bool:
        raw, said = self.raw, estimate_tokens(without_thinking(self.raw.text).strip())
        return not said or max(raw.completion_tokens, estimate_tokens(raw.reasoning + raw.text)) - said > limit / 2

    def _record(self, context: CallContext, seconds: float, error: str | None) -> None:
        model, raw, estimate = self.model, self.raw, self.prompt_tokens
        written = raw.reasoning + raw.text
        estimated = bool(written) and not (
            raw.cached or model.scripted or (raw.prompt_tokens and raw.completion_tokens)
        )
        tokens = raw.prompt_tokens, raw.completion_tokens
        if estimated:
            tokens = tokens[0] or estimate, tokens[1] or estimate_tokens(written)
        model.writes_cache = model.writes_cache or raw.cache_writes > 0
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
                cost_usd=model.cost(*tokens, raw.cache_reads, raw.cache_writes),
                seconds=round(seconds, 3),
                error=error and model.redact(error),
            )
        )


def _words(message: LLMMessage) -> str:
    """What a server counts of it. The repr of a tool's call or result is longer, and the prompt would look cut."""
    if message.type == "FunctionExecutionResultMessage":
        return "\n".join(result.content for result in message.content)
    if message.type == "AssistantMessage" and isinstance(message.content, list):
        return "\n".join(f"{call.name} {call.arguments}" for call in message.content)
    return str(message.content)


def _completed(messages: Sequence[LLMMessage], examples: Sequence[tuple[str, str]], suffix: str) -> list[LLMMessage]:
    """With the examples before the view, and the suffix at its end."""
    last = max(index for index, message in enumerate(messages) if isinstance(message, UserMessage))
    shown: list[LLMMessage] = []
    for asked, replied in examples:
        shown += [UserMessage(content=asked, source="example"), AssistantMessage(content=replied, source="example")]
    view = messages[last].model_copy(update={"content": f"{messages[last].content}{suffix}"})
    return [*messages[:last], *shown, view, *messages[last + 1 :]]
