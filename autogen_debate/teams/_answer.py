"""A debate's result as a message that other agents read, and that a team routes on."""

import re
from collections.abc import Mapping, Sequence

from autogen_agentchat.base import Handoff
from autogen_agentchat.messages import BaseChatMessage, HandoffMessage, TextMessage
from autogen_core.models import RequestUsage

from ..errors import ScenarioError
from ..formats import Scenario
from ..record import NO_CHOICE, Report, label

NO_VERDICT = "no_verdict"
VOTE_RESULTS = ("winner", "tie", "no_majority", "too_close")

Handoffs = Sequence[str | Handoff] | Mapping[str, str | Handoff]


def result_message(
    report: Report, scenario: Scenario, source: str, content: str, usage: RequestUsage | None
) -> TextMessage:
    decision = report.verdict.decision if report.verdict else ""
    metadata = {"debate_id": report.id, "language": report.language, "status": report.status, "decision": decision}
    return TextMessage(
        content=routable(content, report, scenario), source=source, metadata=metadata, models_usage=usage
    )


def routable(text: str, report: Report, scenario: Scenario) -> str:
    """AutoGen routes on substrings. With no verdict, a dot breaks each decision's word and leaves it readable."""
    if report.verdict:
        return text
    words = [re.escape(word) for key in scenario.decisions for word in (key, label(report.language, key))]
    words += [rf"\b{re.escape(word)}\b" for word in _results_of_votes(scenario)]
    for word in words:
        text = re.sub(word, lambda found: f"{found[0][0]}·{found[0][1:]}", text, flags=re.IGNORECASE)
    return text


def _results_of_votes(scenario: Scenario) -> list[str]:
    if scenario.phases_that("weigh"):
        return ["winner", *NO_CHOICE]
    votes = scenario.phases_that("vote")
    return [*VOTE_RESULTS, *scenario.seats_of(name for phase in votes for name in phase.between)] if votes else []


def handoff_targets(handoffs: Handoffs, scenario: Scenario) -> dict[str, str]:
    """The agent to hand to, by outcome."""
    outcomes = [*scenario.decisions, *_results_of_votes(scenario), NO_VERDICT]
    if not isinstance(handoffs, Mapping):
        listed = [handoffs] if isinstance(handoffs, str | Handoff) else handoffs
        if len(listed) > 1:
            raise ScenarioError(
                "handoffs: the verdict chooses among several agents, so say which gets what, as in "
                f"{{{outcomes[0]!r}: 'publisher', {NO_VERDICT!r}: 'user'}}."
            )
        handoffs = {outcome: target for target in listed for outcome in outcomes}
    if unknown := [key for key in handoffs if key not in outcomes]:
        raise ScenarioError(f"handoffs: {unknown[0]!r} is no outcome. Use: {', '.join(outcomes)}.")
    if wrong := [target for target in handoffs.values() if not isinstance(target, str | Handoff)]:
        raise ScenarioError(f"handoffs: {wrong[0]!r} is no target. Give an agent's name, or a Handoff.")
    return {key: target if isinstance(target, str) else target.target for key, target in handoffs.items()}


def handed_on(answer: TextMessage, targets: Mapping[str, str], heard: Sequence[BaseChatMessage]) -> BaseChatMessage:
    """A Swarm asks the same agent until it hands off, so an outcome with no target goes back to the sender."""
    sender = next(
        (item.source for item in heard[-1:] if isinstance(item, HandoffMessage) and item.target == answer.source), None
    )
    target = targets.get(answer.metadata["decision"] or NO_VERDICT) or sender or ("user" if targets else None)
    if target is None:
        return answer
    kept = {name: getattr(answer, name) for name in ("content", "source", "metadata", "models_usage")}
    return HandoffMessage(target=target, **kept)
