"""A small model's own working of a problem, done before it reads the proposal. It solves far better than it checks."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from ...formats import workings
from ...models import PATTERN, Request, listed, record, text
from .._scorer import Scorer
from ._base import STEADY
from ._numbers import Number, figures, numbers

MOST_STEPS = 10

_SCHEMA = record(steps=listed(text(1), MOST_STEPS, 1), answer=text() | {PATTERN: r"^[^\x00-\x1f\x7f]{1,40}$"})


@dataclass(frozen=True)
class Working:
    brief: str
    steps: str
    answer: str

    def agrees_with(self, solution: str) -> bool | None:
        """Whether the last line with a number ends in its answer. None where that cannot be told."""
        answer, lines = _results(self.answer), [line for line in solution.splitlines() if numbers(line)]
        if len(answer) != 1 or not lines:
            return None

        def is_among(found: list[Number]) -> bool:
            return any(map(answer[0].equals, found))

        if is_among(_results(lines[-1])):
            return True
        # The solution may have reached it and gone on, with a remark or with a step too many.
        return None if is_among(numbers(solution)) and not is_among(numbers(self.brief)) else False

    def first_to_differ(self, passages: Sequence[str]) -> str:
        """The first passage with a number that is neither given nor in this working, if there is one."""
        known = figures(f"{self.brief} {self.steps} {self.answer}")
        return next((passage for passage in passages if figures(passage) - known), "")


def _results(line: str) -> list[Number]:
    return numbers(line[max(line.rfind("="), 0) :]) or numbers(line)


async def work_out(brief: str, instruction: str, scorer: Scorer) -> Working:
    worked = tuple(
        (f"Question: {item['question']}\n\n{instruction}", json.dumps({key: item[key] for key in ("steps", "answer")}))
        for item in workings()
    )
    request = Request(_SCHEMA, temperature=STEADY, examples=worked)
    reply = await scorer.reply(f"{brief}\n\n{instruction}", request)
    return Working(brief, " ".join(reply["steps"]), reply["answer"])
