"""Limits on tokens, money and time, with enough kept back for the verdict."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..record._events import Call
from ._failures import ModelFailure
from ._model import Model

TYPICAL_REPLY_TOKENS = 350
SHORTEST_REPLY_TOKENS = 100
TIME_KEPT_BACK = 0.25


@dataclass(frozen=True)
class Cost:
    tokens: float = 0
    usd: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.tokens + other.tokens, self.usd + other.usd)

    @classmethod
    def of(cls, model: Model, prompt_tokens: int, completion_tokens: int) -> "Cost":
        return cls(prompt_tokens + completion_tokens, model.cost(prompt_tokens, completion_tokens) or 0)


@dataclass(frozen=True)
class Grant:
    max_tokens: int
    seconds: float | None = None


@dataclass
class Budget:
    tokens: int | None = None
    usd: float | None = None
    seconds: float | None = None
    kept_back: Cost = Cost()
    """What the closing phases are expected to need; nothing once they have begun."""
    keeps_time: bool = False
    sharers: int = 1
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
            self._slowest = max(self._slowest, call.seconds)
            self._longest_reply = max(self._longest_reply, call.completion_tokens)

    def calibrate(self, estimated_prompt: int, counted_prompt: int) -> None:
        """Servers add templates and schemas that an estimate cannot see."""
        self._prompt_error = max(self._prompt_error, counted_prompt - estimated_prompt)

    @property
    def typical_reply(self) -> int:
        return self._longest_reply or TYPICAL_REPLY_TOKENS

    def expected(self, model: Model, prompt_tokens: int, replies: int = 1) -> Cost:
        return Cost.of(model, prompt_tokens + self._prompt_error, self.typical_reply * replies)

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

    @contextmanager
    def grant(self, model: Model, prompt_tokens: int, max_tokens: int) -> Iterator[Grant]:
        """Hold the most that a call can cost while it runs, so that parallel calls cannot overspend together."""
        if not self.limited:
            yield Grant(max_tokens)
            return
        prompt_tokens += self._prompt_error
        seconds = self.seconds_left()
        if seconds is not None and seconds <= 0:
            raise ModelFailure("budget", "the time budget is spent. Raise it, then resume")
        # The verdict is worth trying with whatever is left; any other reply needs its usual room.
        least = min(max_tokens, self.typical_reply if self.keeps_time else SHORTEST_REPLY_TOKENS)
        if not self._covers(Cost.of(model, prompt_tokens, least)):
            raise ModelFailure("budget", "the budget does not cover this call and the verdict. Raise it, then resume")
        waiting = max(self.sharers - len(self._held), 1)
        while max_tokens > least and not self._covers(Cost.of(model, prompt_tokens * waiting, max_tokens * waiting)):
            max_tokens = max(int(max_tokens * 0.85), least)
        hold = Cost.of(model, prompt_tokens, max_tokens)
        self._held.append(hold)
        try:
            yield Grant(max_tokens, seconds)
        finally:
            self._held.remove(hold)
