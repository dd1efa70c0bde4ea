"""What AutoGen's clients drop from a response: errors inside a 200, the true finish reason, usage."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from autogen_core.models import CreateResult

from ._failures import ModelFailure, from_response


@dataclass
class RawResponse:
    finish_reason: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cache_reads: int = 0
    cache_writes: int = 0
    text: str = ""
    reasoning: str = ""
    chunks: int = 0
    cached: bool = False
    """It came from the user's cache, and cost nothing."""
    stream: Any = None
    seen: bool = False
    """Only the responses of OpenAI's and Anthropic's SDKs can be seen."""
    echo: dict[str, Any] = field(default_factory=dict)
    """What the model wants back in its message, if that calls a tool: its reasoning."""
    signatures: list[Any] = field(default_factory=list)
    """The same for each tool call."""

    def restore(self, message: dict[str, Any]) -> None:
        """Put back what AutoGen left out of this reply, which a request now quotes."""
        message |= self.echo
        for call, signature in zip(message.get("tool_calls", ()), self.signatures, strict=False):
            if signature:
                call["extra_content"] = signature

    def inspect_anthropic(self, response: Any) -> Any:
        if not isinstance(getattr(response, "content", None), list):
            raise ModelFailure("temporary", "the server's answer holds no message")
        body = response.to_dict(warnings=False)
        usage = _mapping(body.get("usage"))
        self.seen, self.finish_reason, self.echo = True, body.get("stop_reason"), {"content": body["content"]}
        self.text = "".join(block.get("text", "") for block in body["content"])
        self.cache_reads = _count(usage.get("cache_read_input_tokens"))
        self.cache_writes = _count(usage.get("cache_creation_input_tokens"))
        self.prompt_tokens = _count(usage.get("input_tokens")) + self.cache_reads + self.cache_writes
        self.completion_tokens = _count(usage.get("output_tokens"))
        return response

    def inspect(self, response: Any, *, streamed: bool) -> Any:
        self.seen = True
        if streamed:
            self.stream = response
            return self._chunks(response)
        if not hasattr(response, "choices"):
            advice = "Check that the base URL ends in /v1"
            raise ModelFailure("temporary", f"the server's answer is not a chat completion. {advice}")
        self._read(response.to_dict(warnings=False), "message")
        message: Any = getattr(_first(response.choices), "message", None)
        if not hasattr(message, "content"):
            self.check_finish()
            raise ModelFailure("temporary", "the server's answer holds no message")
        if isinstance(message.content, list) and (self.text or self.reasoning):
            message.content = self.text
        if not isinstance(message.content, str | None):
            raise ModelFailure("temporary", "the server's message is not text")
        return self._mended(response)

    async def _chunks(self, stream: Any) -> AsyncIterator[Any]:
        async for chunk in stream:
            self.chunks += 1
            self._read(chunk.to_dict(warnings=False), "delta")
            if (delta := getattr(_first(chunk.choices), "delta", None)) is not None:
                if isinstance(getattr(delta, "content", None), list):
                    delta.content = _text_of(delta.content)
                # Gemini sends each call whole and without an index, and AutoGen would run them together.
                for back, call in enumerate(reversed(getattr(delta, "tool_calls", None) or []), 1):
                    if call.index is None:
                        call.index = len(self.signatures) - back
                yield self._mended(chunk)

    def _mended(self, response: Any) -> Any:
        """Null counts would make AutoGen raise, and the reply would be lost."""
        if hasattr(response.usage, "prompt_tokens"):
            response.usage.prompt_tokens, response.usage.completion_tokens = self.prompt_tokens, self.completion_tokens
        else:
            response.usage = None
        return response

    def _read(self, body: dict[str, Any], part: str) -> None:
        choice = _mapping(_first(body.get("choices")))
        if usage := _mapping(body.get("usage") or choice.get("usage")):
            self.prompt_tokens = _count(usage.get("prompt_tokens"))
            # Some providers count reasoning in the total alone.
            beyond_prompt = _count(usage.get("total_tokens")) - self.prompt_tokens
            self.completion_tokens = max(_count(usage.get("completion_tokens")), beyond_prompt)
            details = _mapping(usage.get("prompt_tokens_details"))
            self.cache_reads = _count(details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"))
            self.cache_writes = _count(details.get("cache_write_tokens") or details.get("cache_creation_input_tokens"))
        message = _mapping(choice.get(part))
        self._keep_for_echo(message)
        self.reasoning += str(message.get("reasoning_content") or message.get("reasoning") or "")
        self.reasoning += _text_of(message.get("content"), "thinking")
        self.text += _text_of(message.get("content"))
        self.finish_reason = str(choice.get("finish_reason") or "") or self.finish_reason
        if error := body.get("error") or choice.get("error") or (body.get("object") == "error" and body):
            raise from_response(200, error)
        if refusal := message.get("refusal"):
            raise ModelFailure("filtered", f"the model refused: {refusal}")

    def _keep_for_echo(self, message: dict[str, Any]) -> None:
        for key, kind in (("reasoning_content", str), ("reasoning_details", list)):
            if isinstance(message.get(key), kind):
                self.echo[key] = self.echo.get(key, kind()) + message[key]
        for call in map(_mapping, message.get("tool_calls") or ()):
            if _mapping(call.get("function")).get("name"):  # In a stream, only a call's first part has its name.
                self.signatures.append(call.get("extra_content"))

    def complete(self, result: CreateResult) -> None:
        if self.seen and not isinstance(result.content, str):
            result.thought = self.text or None  # AutoGen would send the reasoning back as if it had been said.
        self.text = str(result.content)
        if not self.seen:
            self.finish_reason = result.finish_reason
        if not (self.seen or self.cached):
            self.prompt_tokens, self.completion_tokens = result.usage.prompt_tokens, result.usage.completion_tokens

    def check_finish(self) -> None:
        reason = (self.finish_reason or ("stop" if self.stream is None else "a stream that broke off")).lower()
        if reason in ("stop", "end_turn", "eos", "stop_sequence", "tool_calls", "function_calls", "tool_use"):
            return
        if reason in ("length", "max_tokens"):
            raise ModelFailure("cut_off", "the reply was cut off at its length limit")
        if reason.startswith(("content_filter", "sensitive", "refusal", "safety")):
            raise ModelFailure("filtered", f"the reply ended with {reason}")
        raise ModelFailure("overflow" if "context_window" in reason else "temporary", f"the reply ended with {reason}")


def _text_of(content: object, kind: str = "text") -> str:
    """Some servers send a list of typed parts. Thinking is one type, and may itself be in parts."""
    if not isinstance(content, list):
        return str(content or "") if kind == "text" else ""
    parts = ({"text": part} if isinstance(part, str) else _mapping(part) for part in content)
    return "".join(_text_of(part.get(kind)) for part in parts if part.get("type", "text") in (kind, f"output_{kind}"))


def _first(values: object) -> object:
    return values[0] if isinstance(values, list) and values else None


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _count(value: object) -> int:
    """Nonsense counts as unreported, and is then estimated: a negative count would refill the budget."""
    return int(value) if isinstance(value, int | float) and 0 < value < 1e9 else 0
