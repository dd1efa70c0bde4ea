"""The agents that speak for a seat: an AssistantAgent of ours on some model, or the user's own."""

import asyncio
import time
import weakref
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, Protocol

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.base import ChatAgent, Response
from autogen_agentchat.messages import StructuredMessage, TextMessage, ToolCallSummaryMessage
from autogen_core import CancellationToken

from ..interop import key_of
from ..models import CallContext, Model, Request, SeatClient, estimate_tokens, is_provider_error, schema_in_words
from ..record import Call

MAX_TOOL_ROUNDS = 5

_IN_USE: weakref.WeakKeyDictionary[ChatAgent, asyncio.Lock] = weakref.WeakKeyDictionary()


class AgentBackend(Protocol):
    model: Model

    async def say(self, view: str, request: Request, line: CallContext, correction: str) -> str:
        """The raw reply to a view. `correction` says what was wrong with the previous one."""


@asynccontextmanager
async def _turn_token() -> AsyncIterator[CancellationToken]:
    """Tools run in tasks of their own, which only the token reaches."""
    token = CancellationToken()
    try:
        yield token
    finally:
        token.cancel()


class ModelBackend:
    def __init__(self, seat: str, system_message: str, model: Model, tools: Sequence[Callable[..., Any]] = ()) -> None:
        self.model = model
        self._client = SeatClient(model)
        self._agent = AssistantAgent(
            seat,
            self._client,
            system_message=system_message,
            tools=list(tools) or None,
            reflect_on_tool_use=True,
            max_tool_iterations=MAX_TOOL_ROUNDS,
        )

    async def say(self, view: str, request: Request, line: CallContext, correction: str) -> str:
        if correction and request.schema:
            view += f"\n\n{correction}"
            request = replace(request, spell_out_schema=True)
        self._client.line, self._client.request = line, request
        async with _turn_token() as token:
            await self._agent.on_reset(token)
            response = await self._agent.on_messages([TextMessage(content=view, source="user")], token)
        return response.chat_message.to_text()


class UserAgentBackend:
    """It keeps its own system message, tools and client, so the role and the schema travel in the view."""

    def __init__(self, agent: ChatAgent, system_message: str, model: Model) -> None:
        self.model = model
        model.key = key_of(agent)
        self._agent, self._role = agent, system_message

    async def say(self, view: str, request: Request, line: CallContext, correction: str) -> str:
        text = f"{self._role}\n\n{view}{schema_in_words(request.schema or {})}\n\n{correction}".strip()
        # Parallel debates behind one DebateAgent share the agent, and it has a single context.
        async with _IN_USE.setdefault(self._agent, asyncio.Lock()):
            return await line.retrying(lambda: self._attempt(text, request, line), line.policy.retries)

    async def _attempt(self, text: str, request: Request, line: CallContext) -> str:
        async with _turn_token() as token:
            await self._agent.on_reset(token)
            message = (await self._respond(text, request, line, token)).chat_message
            if isinstance(message, ToolCallSummaryMessage):  # It ran its tools and stopped.
                message = (await self._respond("Now give your reply, in JSON.", request, line, token)).chat_message
        reply = message.content.model_dump_json() if isinstance(message, StructuredMessage) else message.to_text()
        return self.model.redact(reply)

    async def _respond(self, text: str, request: Request, line: CallContext, token: CancellationToken) -> Response:
        call = Call(step=line.step, speaker=line.speaker, model=self.model.label)
        call.prompt, started = [{"role": "user", "content": self.model.redact(text)}], time.monotonic()
        async with line.budget.grant(self.model, estimate_tokens(text), request.max_tokens) as grant:
            deadline = asyncio.timeout(grant.deadline(line.policy.timeout))
            try:
                async with deadline:
                    response = await self._agent.on_messages([TextMessage(content=text, source="user")], token)
            except Exception as error:
                if not is_provider_error(error):
                    raise
                failure = grant.expiry(line.policy.timeout) if deadline.expired() else self.model.failure(error)
                line.add(call.model_copy(update={"error": failure.message, "seconds": time.monotonic() - started}))
                raise failure from None
        call.seconds = time.monotonic() - started
        for message in [*(response.inner_messages or []), response.chat_message]:
            if usage := message.models_usage:
                tokens = usage.prompt_tokens, usage.completion_tokens
                counts = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "at": time.time()}
                extra = {"reply": self.model.redact(message.to_text()), "cost_usd": self.model.cost(*tokens)}
                line.add(call.model_copy(update=counts | extra))
        return response
