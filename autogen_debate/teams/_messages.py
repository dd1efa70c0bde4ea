"""The transcript as AutoGen messages. All are TextMessages, so any outer team can carry them."""

from collections.abc import Sequence
from itertools import takewhile

from autogen_agentchat.messages import TextMessage
from autogen_core.models import RequestUsage

from ..formats import Scenario
from ..record import (
    Absence,
    Call,
    Challenge,
    Speech,
    Transcript,
    Turn,
    describe_absences,
    one_line,
    positions,
    printable,
)
from ..selectors import upcoming


def usage_of(calls: Sequence[Call]) -> RequestUsage:
    return RequestUsage(sum(call.prompt_tokens for call in calls), sum(call.completion_tokens for call in calls))


def task_message(transcript: Transcript) -> TextMessage:
    return TextMessage(content=transcript.header.brief.question, source="user")


def turn_message(transcript: Transcript, entry: Turn | Absence) -> TextMessage:
    metadata = {
        "debate_id": transcript.header.id,
        "language": transcript.header.language,
        "name": transcript.name(entry.speaker),
        "phase": entry.phase,
        "round": str(entry.round),
        "kind": entry.kind,
    }
    if isinstance(entry, Absence):
        metadata["absent"] = entry.cause
    elif isinstance(entry.move, Speech) and entry.move.support is not None:
        metadata["support"] = str(entry.move.support)
    text = entry.text if isinstance(entry, Turn) else describe_absences(transcript, [entry.speaker])
    usage = usage_of(transcript.calls_by_turn.get((entry.step, entry.speaker), []))
    return TextMessage(content=printable(text), source=entry.speaker, metadata=metadata, models_usage=usage)


def step_messages(scenario: Scenario, transcript: Transcript) -> tuple[list[TextMessage], bool]:
    """The step that has just ended, as conditions see it, and whether it ended its phase."""
    step, ledger, entries = transcript.steps[-1], transcript.ledger, transcript.latest_entries()
    slot = next(upcoming(scenario, transcript), None)
    phase_over = slot is None or (slot.phase.name, slot.round) != (step.phase, step.round)
    round_over = slot is None or slot.round != step.round
    messages = [turn_message(transcript, entry) for entry in entries]
    for entry, message in zip(entries, messages, strict=True):
        if isinstance(entry, Turn) and isinstance(entry.move, Challenge) and entry.move.objections:
            raised = ledger.raised_by(entry.speaker)[-len(entry.move.objections) :]
            message.metadata["new_points"] = "\n".join(one_line(item.problem) for item in raised if not item.repeats)
            message.metadata["repeated_points"] = str(sum(bool(item.repeats) for item in raised))
    events = list(
        takewhile(lambda event: transcript.steps[event.step - 1].round == step.round, reversed(transcript.guards))
    )
    for message in messages:
        marks = {(event.guard, event.action, event.speaker) for event in events if event.step == step.step}
        if ("novelty", "flagged", message.source) in marks:
            message.metadata["stale"] = "true"
    standing = sum(item.stands for item in ledger.originals)
    settled = step.kind in ("challenge", "rule") and not standing
    settled |= step.kind == "position" and len(positions(transcript.header, transcript.turns, transcript.guards)) == 1
    messages[-1].metadata |= {
        "rounds_done": str(transcript.round if round_over else max(step.round - 1, 0)),
        "round_over": str(round_over and step.round > 0).lower(),
        "open": str(standing),
        "consensus": str(settled and phase_over and not transcript.absent).lower(),
    }
    if score := next((event.score for event in events if event.score), None):
        messages[-1].metadata["score"] = str(score)
    return messages, phase_over
