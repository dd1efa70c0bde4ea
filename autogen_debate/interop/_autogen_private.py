"""Every use of AutoGen's private API. An upgrade of AutoGen should need changes here and nowhere else."""

import asyncio
import copy
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, Protocol, cast

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import ChatAgent, TerminationCondition
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, StopMessage
from autogen_agentchat.teams import BaseGroupChat
from autogen_agentchat.teams._group_chat._base_group_chat_manager import BaseGroupChatManager
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient


class Pause(BaseAgentEvent):
    """Travels through the output queue, so the chat knows when its reader has caught up."""

    def to_text(self) -> str:
        return ""


class Conductor(Protocol):
    async def next_speakers(self, send: Callable[[Pause], None]) -> list[str]:
        """Who speaks next, at once; nobody ends the chat. It must not raise: the runtime would hang."""


class _Manager(BaseGroupChatManager):
    conductor: Callable[[], Conductor]
    _chosen: list[str]

    async def _transition_to_next_speakers(self, cancellation_token: CancellationToken) -> None:
        self._message_thread.clear()
        self._chosen = await self.conductor().next_speakers(self._output_message_queue.put_nowait)
        if self._chosen:
            await super()._transition_to_next_speakers(cancellation_token)
        else:
            await self._signal_termination(StopMessage(content="", source=self._name))

    async def select_speaker(self, thread: Sequence[BaseAgentEvent | BaseChatMessage]) -> list[str]:
        return self._chosen

    async def validate_group_state(self, messages: list[BaseChatMessage] | None) -> None:
        """Any start is valid: the state is in the transcript."""

    async def reset(self) -> None:
        self._message_thread.clear()


class ConductedGroupChat(BaseGroupChat):
    """A group chat that leaves speakers and stopping to a conductor.

    AutoGen's manager shows a condition only the last of several parallel replies, so it is given none.
    """

    def __init__(
        self, name: str, description: str, participants: Sequence[ChatAgent], conductor: Callable[[], Conductor]
    ) -> None:
        super().__init__(name, description, list(participants), "DebateManager", _Manager)
        self._conductor = conductor

    def _create_group_chat_manager_factory(self, *args: Any, **settings: Any) -> Callable[[], _Manager]:
        def build() -> _Manager:
            manager = _Manager(*args, **settings)
            manager.conductor = self._conductor
            return manager

        return build

    def _follow_event_loop(self) -> None:
        """The queues bind to the loop that first waits on them; a script may call asyncio.run twice."""
        loop = asyncio.get_running_loop()
        if getattr(self, "_loop", loop) is not loop:
            agents: Any = self._participants
            ConductedGroupChat.__init__(self, self.name, self.description, agents, self._conductor)
        self._loop = loop


def leaves(condition: TerminationCondition) -> Iterator[TerminationCondition]:
    """The conditions that `|` and `&` combined."""
    parts = getattr(condition, "_conditions", None)
    if parts is None:
        yield condition
    for part in parts or ():
        yield from leaves(part)


def with_prompt(proxy: UserProxyAgent, prompt: str) -> UserProxyAgent:
    """A stand-in whose input function gets this prompt. AutoGen's would say only "Enter your response"."""
    stand_in = copy.copy(proxy)
    cast(Any, stand_in)._get_input = lambda _, token: proxy._get_input(prompt, token)
    return stand_in


class SdkFacts(NamedTuple):
    family: Literal["openai", "anthropic"]
    model: str
    address: str
    settings: dict[str, Any]


def _is_a(client: object, module: str, name: str) -> bool:
    """Whoever holds such a client has imported its module; everyone else is spared the time, and the extra."""
    return isinstance(client, getattr(sys.modules.get(f"autogen_ext.models.{module}"), name, ()))


def sdk_facts(client: Any) -> SdkFacts | None:
    family: Literal["openai", "anthropic"] = "openai"
    if _is_a(client, "anthropic", "BaseAnthropicChatCompletionClient"):
        family = "anthropic"
    elif not _is_a(client, "openai", "BaseOpenAIChatCompletionClient"):
        return None
    settings = dict(client._create_args)
    return SdkFacts(family, settings["model"], str(client._client.base_url).rstrip("/"), settings)


def is_cache(client: object) -> bool:
    return _is_a(client, "cache", "ChatCompletionCache")


def info_of(holder: ChatCompletionClient | ChatAgent) -> Mapping[str, Any]:
    """The `model_info` of a client, or of an agent's client. Empty for an agent that has none."""
    return getattr(getattr(holder, "_model_client", holder), "model_info", {})


def key_of(holder: ChatCompletionClient | ChatAgent) -> str:
    """The API key of a client, or of an agent's client, so that it can be masked."""
    client: Any = getattr(holder, "_model_client", holder)
    sdk = getattr(client.client if is_cache(client) else client, "_client", None)
    return str(getattr(sdk, "api_key", None) or "")


def tapped(client: ChatCompletionClient, tap: Callable[..., Any]) -> ChatCompletionClient:
    """A stand-in whose SDK requests go through `tap(create, request)`. The client itself is not changed."""
    if (facts := sdk_facts(client)) is None:
        return client
    # The SDK's own retries would go uncounted, and would repeat a call that failed for lack of credit.
    sdk = cast(Any, client)._client.with_options(max_retries=0)
    resource = sdk.messages if facts.family == "anthropic" else sdk.chat.completions
    create = resource.create
    resource.create = lambda **request: tap(create, request)
    stand_in = object.__new__(_with_own_sdk(cast(Any, type(client))))
    stand_in.__dict__ = client.__dict__  # Shared, so that the client's own count of usage goes on.
    stand_in._client = sdk
    return cast(ChatCompletionClient, stand_in)


@cache
def _with_own_sdk(kind: type) -> Any:
    return type(kind.__name__, (kind,), {"__slots__": ("_client",)})
