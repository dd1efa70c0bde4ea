"""Conditions on how an argument is going. They read metadata that only a debate sets."""

from statistics import mean

from autogen_agentchat.messages import BaseChatMessage
from autogen_core import Component
from pydantic import BaseModel

from ..errors import ScenarioError
from ..record import say
from ._conditions import _Condition

CONVERGED_SCORE = 7
CLOSE_ROUNDS = 3


class DeadlockConfig(BaseModel):
    rounds: int


class DeadlockTermination(_Condition, Component[DeadlockConfig]):
    """Stops after `rounds` rounds in which the evaluator's score, or without one the open count, got no better."""

    component_config_schema = DeadlockConfig
    component_provider_override = "autogen_debate.termination.DeadlockTermination"

    def __init__(self, rounds: int = 1) -> None:
        if rounds < 1:
            raise ScenarioError(f"A deadlock takes at least one round, not {rounds}.")
        self._rounds, self._stalled, self._best = rounds, 0, dict[str, int]()
        self._config = DeadlockConfig(rounds=rounds)

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        facts = messages[-1].metadata
        if facts.get("round_over") != "true" or not ("score" in facts or int(facts["open"])):
            return None
        measure, value = ("score", int(facts["score"])) if "score" in facts else ("open", -int(facts["open"]))
        improved = measure not in self._best or value > self._best[measure]
        self._best[measure], self._stalled = (value, 0) if improved else (self._best[measure], self._stalled + 1)
        return say(language, "deadlock") if self._stalled >= self._rounds else None

    async def reset(self) -> None:
        await super().reset()
        self._stalled, self._best = 0, {}


class ConvergenceTermination(_Condition):
    """Stops when the evaluator finds the objections well answered."""

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        score = int(messages[-1].metadata.get("score", 0))
        return say(language, "converged", score=score) if score >= CONVERGED_SCORE else None


class StanceTermination(_Condition):
    """Stops when the sides' support for the motion has been less than `gap` apart for three rounds."""

    def __init__(self, gap: float) -> None:
        self._gap, self._close_rounds, self._support = gap, 0, dict[str, list[int]]()

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        for message in messages:
            if "support" in message.metadata:
                self._support.setdefault(message.source, []).append(int(message.metadata["support"]))
        if messages[-1].metadata.get("round_over") != "true":
            return None
        stances, self._support = [mean(values) for values in self._support.values()], {}
        close = len(stances) > 1 and (max(stances) - min(stances)) / 100 < self._gap
        self._close_rounds = self._close_rounds + 1 if close else 0
        return say(language, "stances_met", rounds=CLOSE_ROUNDS) if self._close_rounds >= CLOSE_ROUNDS else None

    async def reset(self) -> None:
        await super().reset()
        self._close_rounds, self._support = 0, {}
