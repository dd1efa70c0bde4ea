"""The part of AutoGen's client interface that our two clients have in common."""

from collections.abc import Sequence
from typing import Any

from autogen_core.models import ChatCompletionClient, CreateResult, LLMMessage, RequestUsage
from autogen_core.tools import Tool, ToolSchema

from ._tokens import estimate_tokens


class BaseClient(ChatCompletionClient):
    _usage = RequestUsage(0, 0)

    async def create(self, messages: Sequence[LLMMessage], **options: Any) -> CreateResult:
        [result] = [item async for item in self.create_stream(messages, **options) if isinstance(item, CreateResult)]
        return result

    def actual_usage(self) -> RequestUsage:
        return self._usage

    def total_usage(self) -> RequestUsage:
        return self._usage

    def count_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return sum(estimate_tokens(str(message.content)) for message in messages)

    @property
    def capabilities(self) -> Any:
        return self.model_info

    async def close(self) -> None:
        """Neither client owns anything: the loaded model and the connections are shared."""
