"""The questions behind a small model's scores. Each is asked once, whichever seats need the reply."""

import asyncio
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..models import Backend, CallContext, Question, Request, odds, read_reply
from ..record import Transcript

SYSTEM_MESSAGE = "You are a careful reviewer."
"""The same for every seat: the thresholds were set with it, and the seats share one cached prefix."""

_ONE_AT_A_TIME: weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = weakref.WeakKeyDictionary()


@dataclass
class Scorer:
    backend: Backend
    transcript: Transcript
    context: CallContext

    def warn(self, key: str, **values: object) -> None:
        self.context.warn(key, model=self.backend.model.name, **values)

    async def log_odds(self, view: str, examples: Sequence[tuple[str, str]] = ()) -> float:
        """Of "Yes"."""
        value: float = (await self.reply(view, Request(odds(), max_tokens=16, examples=tuple(examples))))["log_odds"]
        return value

    async def reply(self, view: str, request: Request) -> dict[str, Any]:
        """A question that any seat has asked is answered from the record. Raises ModelFailure."""
        model, context = self.backend.model, self.context
        async with _ONE_AT_A_TIME.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            asked = [{"role": "user", "content": model.redact(view)}]
            calls = (call for call in self.transcript.calls if call.model == model.label and not call.error)
            reply = next((call.reply for call in calls if call.prompt[-1:] == asked), None)
            if reply is None:
                question = Question(context.seat, view, replace(request, system=SYSTEM_MESSAGE))
                reply = await self.backend.send(question, context)
            read = read_reply(reply, request.schema or {})
            context.flush()
        return read
