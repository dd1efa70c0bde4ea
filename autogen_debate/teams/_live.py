"""The words of the seats that are speaking, as AutoGen's streaming events."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from typing import Any

from autogen_agentchat.messages import ModelClientStreamingChunkEvent

from ..record import printable, readable


class LiveText:
    def __init__(self) -> None:
        self._replies: dict[str, str] = {}
        self._changed: defaultdict[str, asyncio.Event] = defaultdict(asyncio.Event)

    def update(self, seat: str, reply: str) -> None:
        self._replies[seat] = reply
        self._changed[seat].set()

    async def follow(self, seat: str, turn: asyncio.Future[Any]) -> AsyncIterator[ModelClientStreamingChunkEvent]:
        """What it has said so far, and then each addition, until its turn is over."""
        changed, reply, sent = self._changed[seat], "", 0
        turn.add_done_callback(lambda _: changed.set())
        while True:
            await changed.wait()
            changed.clear()
            over, latest = turn.done(), self._replies.get(seat, "")
            asked_again = bool(sent) and not latest.startswith(reply)
            reply, sent = latest, 0 if asked_again else sent
            addition = printable(readable(reply))[sent:]
            sent += len(addition)
            if addition or asked_again:
                yield ModelClientStreamingChunkEvent(content=f"\n{addition}" if asked_again else addition, source=seat)
            if over:
                self._replies.pop(seat, None)
                changed.clear()
                return
