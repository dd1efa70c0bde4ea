"""Limits on tokens, money and time, with enough kept back for the verdict."""

import asyncio
import time
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from ..record import Call
from ._failures import ModelFailure
from ._model import Model
from ._tokens import estimate_tokens

TYPICAL_REPLY_TOKENS = 350
SHORTEST_REPLY_TOKENS = 100
TIME_KEPT_BACK = 0.25


@dataclass(frozen=True)
class Cost:
    tokens: float = 0
    usd: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.tokens + other.tokens, self.usd + other.usd)

    def __mul__(self, times: float) -> "Cost":
        return Cost(self.tokens * times, self.usd * times)

    @classmethod
    def of(cls, model: Model, prompt_tokens: int, completion_tokens: int, *, may_write: bool = False) -> "Cost":
        writes = prompt_tokens if model.writes_cache or may_write else 0
        return cls(prompt_tokens + completion_tokens, model.cost(prompt_tokens, completion_tokens, 0, writes) or 0)


def no_aftermath(reply_tokens: int) -> Cost:
    return Cost()


@dataclass
class Budget:
    tokens: int | None = None
    usd: float | None = None
    seconds: float | None = None
    kept_back: Cost = Cost()
    """What the closing phases are expected to need; nothing once they have begun."""
    aftermath: Callable[[int], Cost] = no_aftermath
    """What a reply of so many tokens adds to that, since the judge must read it and rule on it."""
    keeps_time: bool = False
    _released: asyncio.Event = field(default_factory=asyncio.Event)
    _spent: Cost = Cost()
    _held: list[Cost] = field(default_factory=list)
    _started: float = 0
    _slowest: float = 0
    _longest_reply: int = 0
    _prompt_error: int = 0

    @property
    def limited(self) -> bool:
        return any(limit is not None for limit in (self.tokens, self.usd, self.seconds))

    def start(self, calls: list[Call], seconds_used: float) -> None:
        self._spent, self._started = Cost(), time.monotonic() - seconds_used
        for call in calls:
            self.charge(call)

    def charge(self, call: Call) -> None:
        self._spent += Cost(call.prompt_tokens + call.completion_tokens, call.cost_usd or 0)
        if call.error is None:
            self.kept_back += self.aftermath(estimate_tokens(call.reply))
            self._slowest = max(self._slowest, call.seconds)
            self._longest_reply = max(self._longest_reply, call.completion_tokens)

    def calibrate(self, estimated_prompt: int, counted_prompt: int) -> None:
        """Servers add templates and schemas that an estimate cannot see."""
        self._prompt_error = max(self._prompt_error, counted_prompt - estimated_prompt)

    @property
    def typical_reply(self) -> int:
        return self._longest_reply or TYPICAL_REPLY_TOKENS

    def expected(self, model: Model, prompt_tokens: int, reply_tokens: int) -> Cost:
        """At the price of a cache write, since the reserve is set before any reply shows whether there are some."""
        return Cost.of(model, prompt_tokens + self._prompt_error, reply_tokens, may_write=True)

    def seconds_left(self) -> float | None:
        if self.seconds is None:
            return None
        kept = max(self.seconds * TIME_KEPT_BACK, 1.5 * self._slowest) if self.keeps_time else 0
        return self.seconds - (time.monotonic() - self._started) - kept

    def affords(self, cost: Cost) -> bool:
        seconds = self.seconds_left()
        return self._covers(cost) and (seconds is None or seconds > self._slowest)

    def _covers(self, cost: Cost) -> bool:
        total = sum(self._held, self._spent + self.kept_back + cost)
        return (self.tokens is None or total.tokens <= self.tokens) and (self.usd is None or total.usd <= self.usd)

    @asynccontextmanager
    async def grant(self, model: Model, prompt_tokens: int, wanted: int, timeout: float | None) -> AsyncIterator[int]:
        """The reply tokens that a call may use, under its deadline.

        The most that it can cost is held while it runs, so that parallel calls cannot overspend together.
        """

        def most(reply_tokens: int) -> Cost:
            return Cost.of(model, prompt_tokens + self._prompt_error, reply_tokens) + self.aftermath(reply_tokens)

        # Calls use far less than they hold, so taking turns gives each more room than sharing would.
        while self.limited and self._held and not self._covers(most(wanted)):
            self._released.clear()
            await self._released.wait()
        seconds = self.seconds_left()
        if seconds is not None and seconds <= 0:
            raise ModelFailure("budget", "the time budget is spent. Raise it, then resume")
        room, hold = wanted, Cost()
        if self.limited:
            room = bisect_left(range(1, wanted + 1), True, key=lambda tokens: not self._covers(most(tokens)))
            hold = most(room)
        if room < min(wanted, SHORTEST_REPLY_TOKENS):
            raise ModelFailure("budget", "the budget does not cover this call and the verdict. Raise it, then resume")
        budget_ends_first = seconds is not None and (timeout is None or seconds < timeout)
        self._held.append(hold)
        try:
            async with asyncio.timeout(seconds if budget_ends_first else timeout) as deadline:
                yield room
        except Exception:
            if not deadline.expired():
                raise
            if budget_ends_first:
                raise ModelFailure("budget", "the time budget ran out. Raise it, then resume") from None
            raise ModelFailure("temporary", f"timed out: no whole reply within {timeout:g} seconds") from None
        finally:
            self._held.remove(hold)
            self._released.set()
