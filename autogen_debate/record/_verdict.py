"""Code, not the judge, issues the verdict: the judge's decision is checked against the ledger."""

from dataclasses import dataclass, field

from ._transcript import Transcript


@dataclass(frozen=True)
class Outcome:
    decision: str | None
    reason: str
    warnings: list[str] = field(default_factory=list)


def describe_absences(transcript: Transcript, seats: list[str]) -> str:
    def describe(seat: str) -> str:
        absence = transcript.absent.get(seat)
        cause = absence.message if absence else transcript.say("not_called")
        return transcript.say("absent", name=transcript.name(seat), cause=cause)

    return " ".join(map(describe, seats))


def nobody_challenged(transcript: Transcript) -> bool:
    return bool(transcript.header.challengers) and not any(turn.kind == "challenge" for turn in transcript.turns)


def outcome_of(transcript: Transcript) -> Outcome:
    """The outcome of a debate that has no phase left."""
    ledger, say = transcript.ledger, transcript.say
    unheard = transcript.unheard()
    if nobody_challenged(transcript):
        return Outcome(None, say("no_challenger", causes=describe_absences(transcript, unheard)))
    if ledger.decision is None:
        return Outcome(None, say("no_ruling"))
    decision, warnings = ledger.decision.decision, []
    if decision == "approve":
        if unheard:
            return Outcome(None, say("approval_withheld", causes=describe_absences(transcript, unheard)))
        if grave := [item.id for item in ledger.originals if item.stands and item.severity == "high"]:
            warnings.append(say("revise_for_high", ids=", ".join(grave)))
        if unseen := [change.objection for change in ledger.final_draft().changes if not change.seen_by]:
            warnings.append(say("revise_for_unseen", ids=", ".join(dict.fromkeys(unseen))))
        if warnings:
            decision = "revise"
    return Outcome(decision, transcript.closing.reason if transcript.closing else say("ruled"), warnings)
