"""One request to one model, and the judgement of whether what came back is whole."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autogen_core.models import AssistantMessage, CreateResult, LLMMessage, UserMessage

from ..interop import tapped
from ._failures import ModelFailure
from ._model import Model
from ._parameters import Request, schema_in_words
from ._replies import without_thinking
from ._response import RawResponse, check_finish
from ._schemas import for_server
from ._tokens import estimate_tokens, fewest_tokens

# No context is smaller, so a lower count is a server that does not count properly.
SMALLEST_CONTEXT_TOKENS = 1024

# We check all three ourselves, and the warnings would garble the progress display.
_NOISE = "Resolved model mismatch|No text content or tool calls|Finish reason mismatch"


@dataclass
class ModelCall:
    model: Model
    request: Request
    messages: Sequence[LLMMessage]
    tool_options: dict[str, Any] = field(default_factory=dict)
    on_text: Callable[[str], None] | None = None
    raw: RawResponse = field(default_factory=RawResponse)
    arguments: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        takes, request = self.model.capabilities, self.request
        self.arguments = takes.arguments(request, tools=bool(self.tool_options.get("tools")))
        self.messages = _with_examples(self.messages, request.examples)
        enforced = self.arguments.get("response_format", {}).get("type") == "json_schema" and takes.enforces_schema
        if self.model.family == "embedded":
            self.arguments.pop("response_format", None)
        elif request.schema and (request.spell_out_schema or not enforced):
            self.messages = _with_suffix(self.messages, schema_in_words(request.schema))
        if takes.must_stream or (takes.can_stream and (self.on_text or self.model.family == "embedded")):
            self.arguments["stream"] = True
            if self.model.family == "openai" and takes.stream_usage:
                self.arguments["stream_options"] = {"include_usage": True}

    @property
    def prompt(self) -> list[dict[str, str]]:
        roles = {"SystemMessage": "system", "UserMessage": "user", "AssistantMessage": "assistant"}
        return [{"role": roles.get(item.type, "tool"), "content": str(item.content)} for item in self.messages]

    @property
    def prompt_text(self) -> str:
        return "\n".join(str(message.content) for message in self.messages)

    @property
    def prompt_tokens(self) -> int:
        return estimate_tokens(self.prompt_text)

    async def send(self) -> CreateResult:
        model, raw = self.model, self.raw
        extra = {key: value for key, value in self.arguments.items() if key != "stream"}
        if withheld := model.capabilities.withheld(self.arguments):
            from openai import omit

            extra |= dict.fromkeys(withheld, omit)
        if model.family == "embedded":
            schema = self.request.schema if model.small else for_server(self.request.schema)
            extra |= {"schema": schema, "shared_prefix": self.request.shared_prefix}
        warnings.filterwarnings("ignore", _NOISE, UserWarning, r"autogen_debate\.")
        try:
            with tapped(model.client, raw.inspect):
                result = await self._create(extra)
        finally:
            if raw.stream is not None:
                await raw.stream.close()
        if model.family != "openai":
            raw.prompt_tokens, raw.completion_tokens = result.usage.prompt_tokens, result.usage.completion_tokens
        if isinstance(result.content, str):
            result.content = model.redact(result.content)
        result.thought = result.thought and model.redact(result.thought)
        raw.text = str(result.content)
        self._check(result)
        return result

    async def _create(self, extra: dict[str, Any]) -> CreateResult:
        client = self.model.client
        if not self.arguments.get("stream"):
            return await client.create(self.messages, extra_create_args=extra, **self.tool_options)
        result, text = None, ""
        async for item in client.create_stream(self.messages, extra_create_args=extra, **self.tool_options):
            if isinstance(item, CreateResult):
                result = item
                continue
            text += item
            if self.model.family != "openai":
                self.raw.text = text
            if self.on_text:
                self.on_text(without_thinking(self.model.redact(self.raw.text)))
        if result is None or (self.model.family == "openai" and not self.raw.chunks):
            self.model.capabilities.can_stream = False
            raise ModelFailure("temporary", "the server sent an empty stream")
        return result

    def _check(self, result: CreateResult) -> None:
        counted = self.raw.prompt_tokens
        if SMALLEST_CONTEXT_TOKENS <= counted < fewest_tokens(self.prompt_text) - SMALLEST_CONTEXT_TOKENS // 4:
            raise ModelFailure(
                "truncated",
                f"the server read only {counted} of about {self.prompt_tokens} prompt tokens. Enlarge "
                "its context (Ollama: OLLAMA_CONTEXT_LENGTH; llama.cpp: --ctx-size; vLLM: --max-model-len)",
                context=counted,
            )
        if self.model.family == "openai":
            self.raw.check_finish()
        else:
            check_finish(result.finish_reason)
        if isinstance(result.content, str) and not without_thinking(result.content).strip():
            raise ModelFailure("temporary", "the reply is empty")


def _with_suffix(messages: Sequence[LLMMessage], suffix: str) -> list[LLMMessage]:
    last = max(index for index, message in enumerate(messages) if isinstance(message, UserMessage))
    longer = messages[last].model_copy(update={"content": f"{messages[last].content}{suffix}"})
    return [*messages[:last], longer, *messages[last + 1 :]]


def _with_examples(messages: Sequence[LLMMessage], examples: Sequence[tuple[str, str]]) -> list[LLMMessage]:
    turns: list[LLMMessage] = []
    for asked, replied in examples:
        turns += [UserMessage(content=asked, source="example"), AssistantMessage(content=replied, source="example")]
    return [*messages[:-1], *turns, *messages[-1:]]
