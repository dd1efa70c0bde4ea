"""A small model's own working of a problem, done before it reads the proposal. It solves far better than it checks."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ...formats import workings
from ...models import PATTERN, Request, listed, record, text
from .._scorer import Scorer
from ._base import STEADY

MOST_STEPS = 10

_SCHEMA = record(steps=listed(text(1), MOST_STEPS, 1), answer=text() | {PATTERN: r"^[^\x00-\x1f\x7f]{1,40}$"})
_LABEL = re.compile(r"^(?:\w+ )?\d+[.):] |\b[Ss]tep \d+")
# The second is how LaTeX writes it.
_THOUSANDS = re.compile(r"(?<=\d)(?:,|\{,\})(?=\d{3}\b)")


@dataclass(frozen=True)
class Working:
    brief: str
    steps: str
    answer: str

    def agrees_with(self, passages: Sequence[str]) -> bool | None:
        """Whether the last passage with a number holds its answer. None if either has no number to compare."""
        theirs = next(filter(None, map(numbers, reversed(passages))), None)
        ours = numbers(self.answer)
        return ours <= theirs if ours and theirs else None

    def first_to_differ(self, passages: Sequence[str]) -> str:
        """The first passage with a number that is neither given nor in this working, if there is one."""
        known = numbers(f"{self.brief} {self.steps} {self.answer}")
        return next((passage for passage in passages if numbers(passage) - known), "")


def numbers(passage: str) -> set[Decimal]:
    """Without those that name steps."""
    return set(map(Decimal, re.findall(r"\d+(?:\.\d+)?", _THOUSANDS.sub("", _LABEL.sub("", passage)))))


async def work_out(brief: str, instruction: str, scorer: Scorer) -> Working:
    worked = tuple(
        (f"Question: {item['question']}\n\n{instruction}", json.dumps({key: item[key] for key in ("steps", "answer")}))
        for item in workings()
    )
    request = Request(_SCHEMA, temperature=STEADY, examples=worked)
    reply = await scorer.reply(f"{brief}\n\n{instruction}", request)
    return Working(brief, " ".join(reply["steps"]), reply["answer"])
