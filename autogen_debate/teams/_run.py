"""Between AutoGen's runtime and a debate. No exception or cancellation may reach the runtime: it would hang."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import Any, TypeVar

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, ModelClientStreamingChunkEvent, TextMessage
from autogen_core import CancellationToken
from opentelemetry.trace import Span, use_span

from ..interop import Pause
from ..record import Turn
from ._debate import Debate
from ._messages import turn_message

T = TypeVar("T")

NOTHING_SAID = "nothing_said"


class Run:
    def __init__(self, debate: Debate, span: Span) -> None:
        self.debate, self._span = debate, span
        self.error: BaseException | None = None
        self.caught_up = asyncio.Event()
        self.finished = asyncio.Event()
        self._tasks: set[asyncio.Future[Any]] = set()
        self._spoken: dict[str, asyncio.Event] = {}

    def abort(self, error: BaseException) -> None:
        self.error = self.error or error
        self.caught_up.set()
        for task in self._tasks:
            task.cancel()

    async def guarded(self, work: Callable[[], Awaitable[T]]) -> T | None:
        if self.error:
            return None
        with use_span(self._span):  # The task takes it along, past the spans of AutoGen's runtime.
            task = asyncio.ensure_future(work())
        self._tasks.add(task)
        try:
            return await task
        except (Exception, asyncio.CancelledError) as error:
            # The other speakers' calls are already paid for, so only `abort` cancels them.
            self.error = self.error or error
            return None
        finally:
            self._tasks.discard(task)

    async def next_speakers(self, send: Callable[[Pause], None]) -> list[str]:
        # Spend nothing more until the reader asks for more. AutoGen reads its queue only after the first choice.
        if self._spoken and not self.error:
            self.caught_up.clear()
            send(Pause(source="debate"))
            await self.caught_up.wait()
        speakers = await self.guarded(self.debate.next_speakers) or []
        self._spoken = {seat: asyncio.Event() for seat in speakers}
        return speakers

    async def speak(self, seat: str) -> AsyncGenerator[BaseAgentEvent | Response, None]:
        """The turn is saved as it arrives, and published in the selector's order."""
        spoken, live, streamed = self._spoken, self.debate.live, False
        turn = asyncio.ensure_future(self.guarded(lambda: self.debate.take_turn(seat)))
        for earlier in list(spoken)[: list(spoken).index(seat)]:
            await spoken[earlier].wait()
        try:
            # Only now, because Console would mix the chunks of seats that speak at once.
            if live:
                async for chunk in live.follow(seat, turn):
                    streamed = True
                    yield chunk
            message = TextMessage(content="", source=seat, metadata={NOTHING_SAID: "true"})
            if entry := await turn:
                message = turn_message(self.debate.transcript, entry)
                if streamed and not isinstance(entry, Turn):  # Console skips the message that follows chunks.
                    yield ModelClientStreamingChunkEvent(content=f"\n{message.content}", source=seat)
            yield Response(chat_message=message)
        finally:
            spoken[seat].set()


class Seat(BaseChatAgent):
    """A participant of the group chat. It ignores the history that it is handed: its agent gets a view instead."""

    def __init__(self, name: str, description: str, run: Callable[[], Run]) -> None:
        super().__init__(name, description)
        self._run = run

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage,)

    def on_messages_stream(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | Response, None]:
        return self._run().speak(self.name)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        [response] = [item async for item in self._run().speak(self.name) if isinstance(item, Response)]
        return response

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """A seat keeps nothing between turns."""
