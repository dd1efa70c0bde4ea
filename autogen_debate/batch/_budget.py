"""One budget for many debates. Each gets a share as its own budget, and hands back what it has not spent.

Shares need no talk between debates, so they hold on workers too, and a small budget ends in some whole verdicts
instead of many halves.
"""

import math
import time
from dataclasses import dataclass, field

from ..record import Usage

# A call holds its longest possible reply, and the verdict's cost is kept back, so a debate needs more than it spends.
MARGIN = 3
PROMPT_TOKENS_BESIDE_DOCUMENTS = 500

Amounts = dict[str, float]
"""By scenario field."""


def amounts(usage: Usage) -> Amounts:
    return {"budget_tokens": usage.tokens, "budget_usd": usage.cost_usd or 0}


@dataclass
class BatchBudget:
    tokens: int | None = None
    usd: float | None = None
    seconds: float | None = None
    _started: float = field(default_factory=time.monotonic)
    _rates: Amounts = field(default_factory=dict)
    """The most that a debate has cost, for each token of its documents."""
    _out: int = 0

    def __post_init__(self) -> None:
        limits = {"budget_tokens": self.tokens, "budget_usd": self.usd}
        self._left: Amounts = {key: limit for key, limit in limits.items() if limit is not None}

    @property
    def counts_spending(self) -> bool:
        return bool(self._left)

    def seconds_left(self) -> float:
        return math.inf if self.seconds is None else self.seconds - (time.monotonic() - self._started)

    def charge(self, spent: Amounts) -> None:
        for key in self._left:
            self._left[key] -= spent[key]

    def learn(self, cost: Amounts, size: int) -> None:
        for key in self._left if cost["budget_tokens"] else ():
            self._rates[key] = max(self._rates.get(key, 0), cost[key] / (size + PROMPT_TOKENS_BESIDE_DOCUMENTS))

    def take(self, size: int, debates_at_once: int) -> Amounts | None:
        """A share, or None if there is too little now. Until a debate's cost is known, one runs alone with it all."""
        share = {}
        for key, left in self._left.items():
            expected = self._rates.get(key, math.inf) * (size + PROMPT_TOKENS_BESIDE_DOCUMENTS)
            wanted = max(MARGIN * expected, left / max(debates_at_once - self._out, 1))
            if left <= 0 or (left < wanted and self._out):
                return None
            share[key] = min(wanted, left) if self._out or debates_at_once > 1 else left
        for key, amount in share.items():
            self._left[key] -= amount
        self._out += 1
        return share

    def settle(self, share: Amounts, spent: Amounts) -> None:
        self._out -= 1
        for key, amount in share.items():
            self._left[key] += amount - spent[key]
