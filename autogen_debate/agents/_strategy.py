"""How a model is asked. This is the one place that tells a small model from a capable one."""

from collections.abc import Callable, Mapping
from typing import Any

from ..models import Model, Schema, text
from .kinds._base import HANDLERS, Handler
from .small._base import SmallHandler
from .small._others import SmallPlan, SmallPosition, SmallPropose, SmallSpeak, SmallWrite
from .small._review import SmallAnswer, SmallChallenge, SmallRule


class Strategy:
    handlers: Mapping[str, type[Handler[Any]]] = HANDLERS
    compares_meaning = True

    def quote(self, candidates: Callable[[], list[str]]) -> Schema:
        return text()


class SmallStrategy(Strategy):
    handlers = {kind: type(f"Small{usual.__name__}", (SmallHandler, usual), {}) for kind, usual in HANDLERS.items()} | {
        "speak": SmallSpeak, "propose": SmallPropose, "challenge": SmallChallenge, "answer": SmallAnswer,
        "rule": SmallRule, "position": SmallPosition, "plan": SmallPlan, "write": SmallWrite,
    }  # fmt: skip
    compares_meaning = False  # A wrong merge would pass for agreement.

    def quote(self, candidates: Callable[[], list[str]]) -> Schema:
        """It cannot copy a sentence, but it can pick one."""
        return text(choices=candidates())


def strategy_for(model: Model | None) -> Strategy:
    """A person has no model."""
    return SmallStrategy() if model and model.small else Strategy()
