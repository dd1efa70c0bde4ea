"""The conditions. In a debate they read message metadata, which only code sets; elsewhere, the messages themselves."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from autogen_agentchat.base import TerminatedException, TerminationCondition
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, StopMessage, StructuredMessage
from autogen_core import Component
from pydantic import BaseModel

from ..errors import ScenarioError
from ..evidence import NEAR_COPY, Similarity, lexical_similarity
from ..interop import import_path, imported
from ..models import ModelFailure, Schema, one_of, read_reply, record
from ..record import TRAITS, say
from ._edges import decision_of

USUAL_DECISIONS = ("approve", "revise", "reject")


class _Condition(TerminationCondition):
    _terminated = False
    _config: BaseModel

    @property
    def terminated(self) -> bool:
        return self._terminated

    async def __call__(self, messages: Sequence[BaseAgentEvent | BaseChatMessage]) -> StopMessage | None:
        if self._terminated:
            raise TerminatedException("Termination condition has already been reached")
        spoken = [message for message in messages if isinstance(message, BaseChatMessage) and message.source != "user"]
        if not spoken or (reason := self._check(spoken, spoken[-1].metadata.get("language", "en"))) is None:
            return None
        self._terminated = True
        return StopMessage(content=reason, source=type(self).__name__)

    @abstractmethod
    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        """The reason to stop, if there is one."""

    async def reset(self) -> None:
        self._terminated = False

    def _to_config(self) -> Any:
        return self._config

    @classmethod
    def _from_config(cls, config: Any) -> Self:
        return cls(**dict(config))


def _is_debate_turn(message: BaseChatMessage) -> bool:
    return "debate_id" in message.metadata and "phase" in message.metadata


def _field(message: BaseChatMessage, key: str, schema: Schema) -> Any:
    """One top-level key of a structured or JSON message. Prose is never searched."""
    structured = isinstance(message, StructuredMessage)
    text = message.content.model_dump_json() if structured else message.to_text()  # type: ignore[attr-defined]
    try:
        return read_reply(text, record(**{key: schema}))[key]
    except ModelFailure:
        return None


class RoundLimitConfig(BaseModel):
    rounds: int
    speakers: list[str] | None = None


class RoundLimitTermination(_Condition, Component[RoundLimitConfig]):
    """Stops after a number of rounds.

    In a stock team a round is over when each of `speakers` has spoken. Without `speakers` they are learned from the
    first round, whose end shows only when someone speaks again.
    """

    component_config_schema = RoundLimitConfig
    component_provider_override = "autogen_debate.termination.RoundLimitTermination"

    def __init__(self, rounds: int, speakers: Sequence[str] | None = None) -> None:
        if rounds < 1:
            raise ScenarioError(f"A round limit of {rounds} allows no debate. Use 1 or more.")
        self._rounds, self._speakers = rounds, list(speakers) if speakers else None
        self._config = RoundLimitConfig(rounds=rounds, speakers=self._speakers)
        self._turns: Counter[str] = Counter()

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        if _is_debate_turn(messages[-1]):
            reached = int(messages[-1].metadata.get("rounds_done", 0)) >= self._rounds
        else:
            self._turns.update(message.source for message in messages)
            fewest, most = min(self._turns[name] for name in self._speakers or self._turns), max(self._turns.values())
            if self._speakers:
                reached = fewest >= self._rounds
            else:
                reached = most > self._rounds or (most > 1 and fewest >= self._rounds)
        return say(language, "round_limit", rounds=self._rounds) if reached else None

    async def reset(self) -> None:
        await super().reset()
        self._turns.clear()


class VerdictConfig(BaseModel):
    judge: str | None = None
    decisions: list[str]
    only: bool = False
    """A panel's other decisions do not stop the chat. Dumps of the first release lack it."""


class VerdictTermination(_Condition, Component[VerdictConfig]):
    """Stops at a verdict that code has issued, or at JSON with a valid `decision` from the agent named `judge`.

    With `decisions`, it stops only at one of those.
    """

    component_config_schema = VerdictConfig
    component_provider_override = "autogen_debate.termination.VerdictTermination"

    def __init__(self, judge: str | None = None, decisions: Sequence[str] = USUAL_DECISIONS) -> None:
        self._judge, self._decisions = judge, [decisions] if isinstance(decisions, str) else list(decisions)
        self._only = decisions is not USUAL_DECISIONS
        self._config = VerdictConfig(judge=judge, decisions=self._decisions, only=self._only)

    @classmethod
    def _from_config(cls, config: VerdictConfig) -> Self:
        condition = cls(config.judge, config.decisions)
        condition._only, condition._config = config.only, config
        return condition

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        for message in messages:
            decision = None
            if "debate_id" not in message.metadata:
                if message.source == (self._judge or "judge"):
                    decision = _field(message, "decision", one_of(self._decisions))
            elif self._judge in (None, message.source):
                decision = decision_of(message)
            if decision and (decision in self._decisions or not self._only):
                return say(language, "decision", decision=decision)
        return None


class RepetitionConfig(BaseModel):
    threshold: float
    similarity: str | None = None


class RepetitionTermination(_Condition, Component[RepetitionConfig]):
    """Stops when the latest speakers only repeat what has been said. `similarity` maps two texts to 0..1."""

    component_config_schema = RepetitionConfig
    component_provider_override = "autogen_debate.termination.RepetitionTermination"

    def __init__(self, threshold: float = NEAR_COPY, similarity: Similarity | None = None) -> None:
        if not 0 < threshold <= 1:
            raise ScenarioError(f"A repetition threshold is above 0 and at most 1, not {threshold}.")
        self._threshold, self._similarity = threshold, similarity
        self._said: list[str] = []

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        repeated = [found for message in messages for found in self._repeats(message)]
        return say(language, "repetition") if repeated and all(repeated) else None

    def _repeats(self, message: BaseChatMessage) -> list[bool]:
        """For each point in the message, whether it was made before."""
        if not _is_debate_turn(message):
            return [self._was_said(message.to_text())]
        if "absent" in message.metadata:
            return []
        if TRAITS[message.metadata["kind"]].prose:
            return [self._was_said(message.to_text()) or "stale" in message.metadata]
        if "stale" in message.metadata:
            return [True]
        fresh = message.metadata.get("new_points", "").splitlines()
        # The ledger has already applied the default check, knowing which passage each objection is about.
        custom = self._similarity is not None or self._threshold != NEAR_COPY
        declared = [True] * int(message.metadata.get("repeated_points", 0))
        return declared + [custom and self._was_said(point) for point in fresh]

    def _was_said(self, text: str) -> bool:
        similarity = self._similarity or lexical_similarity
        found = any(similarity(text, earlier) >= self._threshold for earlier in self._said)
        self._said.append(text)
        return found

    async def reset(self) -> None:
        await super().reset()
        self._said.clear()

    def _to_config(self) -> RepetitionConfig:
        similarity = import_path(self._similarity) if self._similarity else None
        return RepetitionConfig(threshold=self._threshold, similarity=similarity)

    @classmethod
    def _from_config(cls, config: RepetitionConfig) -> Self:
        return cls(config.threshold, imported(config.similarity) if config.similarity else None)


class ConsensusConfig(BaseModel):
    speakers: list[str] | None = None


class ConsensusTermination(_Condition, Component[ConsensusConfig]):
    """Stops when the challengers have been heard and nothing is left open.

    A stock team has no ledger. There it stops when the latest message of each of `speakers` is JSON with
    `"satisfied": true`. Without `speakers`, it waits for a full round and counts everyone who has sent that key.
    """

    component_config_schema = ConsensusConfig
    component_provider_override = "autogen_debate.termination.ConsensusTermination"

    def __init__(self, speakers: Sequence[str] | None = None) -> None:
        self._speakers = list(speakers) if speakers else None
        self._config = ConsensusConfig(speakers=self._speakers)
        self._satisfied: dict[str, bool] = {}
        self._turns: Counter[str] = Counter()

    def _check(self, messages: list[BaseChatMessage], language: str) -> str | None:
        if _is_debate_turn(messages[-1]):
            agreed = messages[-1].metadata.get("consensus") == "true"
        else:
            for message in messages:
                self._turns[message.source] += 1
                satisfied = _field(message, "satisfied", {"type": "boolean"})
                if satisfied is not None or message.source in self._satisfied:
                    self._satisfied[message.source] = satisfied is True
            voters = self._speakers or (list(self._satisfied) if max(self._turns.values()) > 1 else [])
            agreed = bool(voters) and all(self._satisfied.get(name) for name in voters)
        return say(language, "consensus") if agreed else None

    async def reset(self) -> None:
        await super().reset()
        self._satisfied.clear()
        self._turns.clear()
