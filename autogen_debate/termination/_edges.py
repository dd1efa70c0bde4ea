"""Conditions for the edges of a GraphFlow. They read what code issued, since a model's prose can hold any word."""

from collections.abc import Callable

from autogen_agentchat.messages import BaseChatMessage

from ..errors import ScenarioError


def decision_of(message: BaseChatMessage) -> str | None:
    issued = "debate_id" in message.metadata and message.metadata.get("status") == "decided"
    return message.metadata["decision"] if issued else None


def decision_is(*decisions: str) -> Callable[[BaseChatMessage], bool]:
    """Holds for a panel's message with one of these decisions."""
    if not decisions or not all(isinstance(decision, str) and decision for decision in decisions):
        raise ScenarioError("decision_is takes one decision or more, as in decision_is('revise', 'reject').")
    return lambda message: decision_of(message) in decisions


def no_verdict(message: BaseChatMessage) -> bool:
    """Holds when the debate failed, was stopped or waits for a person."""
    return decision_of(message) is None
