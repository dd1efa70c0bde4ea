"""The agents that speak for a seat: an AssistantAgent of ours on some model, or the user's own."""

import asyncio
import time
import weakref
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.base import ChatAgent, Response
from autogen_agentchat.messages import MultiModalMessage, StructuredMessage, TextMessage, ToolCallSummaryMessage
from autogen_core import CancellationToken, Image
from autogen_core.tools import BaseTool, FunctionTool, StaticStreamWorkbench, Workbench

from ..evidence import Snapshot
from ..interop import key_of
from ..models import (
    MAX_TOOL_ROUNDS,
    CallContext,
    Model,
    ModelFailure,
    Question,
    Request,
    SeatClient,
    estimate_tokens,
    is_provider_error,
    schema_in_words,
)
from ..record import Call
from ._code_tools import CodeTools

_IN_USE: weakref.WeakKeyDictionary[ChatAgent, asyncio.Lock] = weakref.WeakKeyDictionary()


async def _run_agent(agent: ChatAgent, text: str | list[str | Image] | None, *, reset: bool) -> Response:
    token = CancellationToken()
    try:
        if reset:
            await agent.on_reset(token)
        if isinstance(text, list):
            return await agent.on_messages([MultiModalMessage(content=text, source="user")], token)
        return await agent.on_messages([TextMessage(content=text, source="user")] if text else [], token)
    finally:
        token.cancel()  # Tools run in tasks of their own, which only the token reaches.


def as_tool(tool: BaseTool[Any, Any] | Callable[..., Any]) -> BaseTool[Any, Any]:
    return tool if isinstance(tool, BaseTool) else FunctionTool(tool, tool.__doc__ or "")


class ModelBackend:
    def __init__(
        self,
        seat: str,
        system_message: str,
        model: Model,
        tools: Sequence[Any] = (),
        workbenches: Sequence[Workbench] = (),
        code: Snapshot | None = None,
    ) -> None:
        self.model = model
        self._client = SeatClient(model)
        self._unanswered: tuple[int, str, int] | None = None
        self._code_tools = None
        if code and code.sizes and model.client.model_info["function_calling"] and not model.small:
            self._code_tools = CodeTools(code)
            tools = [*tools, *self._code_tools.tools()]
        self._agent = AssistantAgent(
            seat,
            self._client,
            system_message=system_message,
            workbench=[StaticStreamWorkbench(list(map(as_tool, tools))), *workbenches],
            reflect_on_tool_use=True,
            max_tool_iterations=MAX_TOOL_ROUNDS,
        )

    async def send(self, question: Question, context: CallContext) -> str:
        view, request = question.view, question.request
        if question.correction and request.schema:
            view, request = f"{view}\n\n{question.correction}", replace(request, spell_out_schema=True)
        self._client.context, self._client.request = context, request  # A seat takes one turn at a time.
        # After a failed call the agent goes on from where it was, so that no tool runs twice.
        # But what it read of the code may be what overflowed the context, and is safe to read again.
        asked = context.step, view, self.model.context_tokens if self._code_tools else 0
        fresh, self._unanswered = self._unanswered != asked, asked
        if fresh and self._code_tools:
            self._code_tools.start_turn(self.model.context_tokens)
        response = await _run_agent(self._agent, view if fresh else None, reset=fresh)
        self._unanswered = None
        return response.chat_message.to_text()


class UserAgentBackend:
    """It keeps its own system message, tools and client, so the role and the schema travel in the view."""

    def __init__(self, agent: ChatAgent, system_message: str, model: Model) -> None:
        self.model = model
        model.key = key_of(agent)
        self._agent, self._role = agent, system_message

    async def send(self, question: Question, context: CallContext) -> str:
        request = question.request
        text = (
            f"{self._role}\n\n{question.view}{schema_in_words(request.schema or {})}\n\n{question.correction}".strip()
        )
        # Parallel debates behind one DebateAgent share the agent, and it has a single context.
        async with _IN_USE.setdefault(self._agent, asyncio.Lock()):
            message = await self._respond(text, request, context, reset=True)
            if isinstance(message, ToolCallSummaryMessage):  # It ran its tools and stopped.
                message = await self._respond("Now give your reply, in JSON.", request, context, reset=False)
        reply = message.content.model_dump_json() if isinstance(message, StructuredMessage) else message.to_text()
        return self.model.redact(reply)

    async def _respond(self, text: str, request: Request, context: CallContext, *, reset: bool) -> Any:
        model, started, call = self.model, time.monotonic(), None
        try:
            async with context.budget.grant(model, estimate_tokens(text), request.max_tokens, context.policy.timeout):
                prompt = [{"role": "user", "content": model.redact(text)}]
                call = Call(step=context.step, speaker=context.seat, model=model.label, prompt=prompt)
                shown = request.with_pictures(text) if reset and request.pictures else text
                response = await _run_agent(self._agent, shown, reset=reset)
        except Exception as error:
            if call is None or not (isinstance(error, ModelFailure) or is_provider_error(error)):
                raise
            failure = model.failure(error)
            context.add(call.model_copy(update={"error": failure.message, "seconds": time.monotonic() - started}))
            raise failure from None
        call.seconds = time.monotonic() - started
        for message in [*(response.inner_messages or []), response.chat_message]:
            if (usage := message.models_usage) or (
                message is response.chat_message and isinstance(message, TextMessage)
            ):
                tokens = (usage.prompt_tokens, usage.completion_tokens) if usage else (0, 0)
                counts = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "at": time.time()}
                extra = {"reply": model.redact(message.to_text()), "cost_usd": model.cost(*tokens)}
                context.add(call.model_copy(update=counts | extra))
        return response.chat_message
