"""What AutoGen's OpenAI client drops from a response: errors inside a 200, the true finish reason, usage."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from ._failures import ModelFailure, from_response


@dataclass
class Wire:
    finish_reason: str | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    text: str = ""
    chunks: int = 0
    stream: Any = None

    def inspect(self, response: Any, *, streamed: bool) -> Any:
        if streamed:
            self.stream = response
            return self._chunks(response)
        if not hasattr(response, "choices"):
            message = "the server's answer is not a chat completion. Check that the base URL ends in /v1"
            raise ModelFailure("temporary", message)
        self._read(response.to_dict(warnings=False), "message")
        choice = response.choices[0] if response.choices else None
        if choice is None or choice.message is None:
            self.check_finish()
            raise ModelFailure("temporary", "the server's answer holds no message")
        if not isinstance(choice.message.content, str | None):
            raise ModelFailure("temporary", "the server's message is not text")
        return self._mended(response)

    async def _chunks(self, stream: Any) -> AsyncIterator[Any]:
        async for chunk in stream:
            self.chunks += 1
            self._read(chunk.to_dict(warnings=False), "delta")
            if chunk.choices and chunk.choices[0].delta is not None:
                yield self._mended(chunk)

    def _mended(self, response: Any) -> Any:
        """Null counts or a null finish reason would make AutoGen raise, and the reply would be lost."""
        if response.usage is not None:
            response.usage.prompt_tokens, response.usage.completion_tokens = self.prompt_tokens, self.completion_tokens
        return response

    def _read(self, body: dict[str, Any], part: str) -> None:
        choice = (body.get("choices") or [{}])[0]
        if usage := body.get("usage") or choice.get("usage"):
            self.prompt_tokens = usage.get("prompt_tokens") or 0
            # Some providers count reasoning in the total alone.
            beyond_prompt = (usage.get("total_tokens") or 0) - self.prompt_tokens
            self.completion_tokens = max(usage.get("completion_tokens") or 0, beyond_prompt)
        message = choice.get(part) or {}
        self.text += str(message.get("content") or "")
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        if error := body.get("error") or choice.get("error") or (body.get("object") == "error" and body):
            raise from_response(200, error)
        if refusal := message.get("refusal"):
            raise ModelFailure("filtered", f"the model refused: {refusal}")

    def check_finish(self) -> None:
        check_finish(self.finish_reason or ("stop" if self.stream is None else "a stream that broke off"))


def check_finish(reason: str) -> None:
    reason = reason.lower()
    if reason in ("stop", "end_turn", "eos", "stop_sequence", "tool_calls", "function_calls"):
        return
    if reason in ("length", "max_tokens"):
        raise ModelFailure("cut_off", "the reply was cut off at its length limit")
    if reason.startswith(("content_filter", "sensitive", "refusal", "safety")):
        raise ModelFailure("filtered", f"the reply ended with {reason}")
    if "context_window" in reason:
        raise ModelFailure("overflow", f"the reply ended with {reason}")
    raise ModelFailure("temporary", f"the reply ended with {reason}")
