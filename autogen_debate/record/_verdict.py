"""Code, not the judge, issues the verdict: a decision is checked against the ledger, and votes are counted."""

from dataclasses import dataclass, field

from ._ledger import Ledger
from ._moves import TRAITS, Decision, Fields, Judgement, Weighing
from ._polls import Tally
from ._transcript import Transcript


@dataclass(frozen=True)
class Outcome:
    decision: str | None
    reason: str
    """Why the debate stopped."""
    warnings: list[str] = field(default_factory=list)
    grounds: Decision | None = None
    """The decision as it was given, before code checked it."""
    fields: Fields = field(default_factory=dict)
    winner: str | None = None
    decided_by: str | None = None
    instead: str = ""
    """The reason, when code or a person has set the judge's decision aside."""


def describe_absences(transcript: Transcript, seats: list[str]) -> str:
    def describe(seat: str) -> str:
        absence = transcript.absent.get(seat)
        cause = absence.message if absence else transcript.say("not_called")
        return transcript.say("absent", name=transcript.name(seat), cause=cause)

    return " ".join(map(describe, seats))


def outcome_of(transcript: Transcript) -> Outcome:
    """The outcome of a debate that has no phase left."""
    say = transcript.say
    if veto := transcript.veto:
        reason = say("rejected_by", name=veto.by)
        return Outcome(
            "reject", reason, grounds=Decision(reason=veto.reason or reason, decision="reject"), decided_by=veto.by
        )
    if decision := transcript.header.foregone:
        return Outcome(
            decision, say("nothing_to_review"), grounds=Decision(reason=say("nothing_to_review"), decision=decision)
        )
    if transcript.nobody_challenged:
        return Outcome(None, say("no_challenger", causes=describe_absences(transcript, transcript.unheard())))
    if transcript.header.options:
        return _chosen(transcript)
    deciding = next((step for step in reversed(transcript.steps) if TRAITS[step.kind].decides), None)
    return _counted(transcript, transcript.tallies()[-1]) if deciding and deciding.poll else _ruled(transcript)


def _ruled(transcript: Transcript) -> Outcome:
    ledger, say = transcript.ledger, transcript.say
    if ledger.decision is None:
        return Outcome(None, say("no_ruling"))
    overruled = transcript.decision_overruled
    decision, warnings = overruled.decision if overruled else ledger.decision.decision, []
    if decision == "approve":
        if unheard := transcript.unheard():
            return Outcome(None, say("approval_withheld", causes=describe_absences(transcript, unheard)))
        if transcript.unread:
            return Outcome(None, say("approval_withheld_unread", causes=" ".join(transcript.unread)))
        if grave := [item.id for item in ledger.originals if item.stands and item.severity == "high"]:
            warnings.append(say("revise_for_high", ids=", ".join(grave)))
        unseen = [change.objection for change in ledger.final_draft().changes if not change.seen_by]
        # The approval of a submitted text is of that text, whatever edits are suggested beside it.
        if unseen and (ledger.submitted is None or ledger.rules < 2):
            warnings.append(say("revise_for_unseen", ids=", ".join(dict.fromkeys(unseen))))
        if transcript.execution and transcript.execution.exit_code:
            warnings.append(say("revise_for_tests"))
        if warnings:
            decision = "revise"
    if is_groundless(transcript):
        return Outcome(None, say("rejection_withheld"))
    reason = transcript.closing.reason if transcript.closing else say("ruled")
    person, instead = overruled.by if overruled else None, " ".join(warnings)
    if overruled and not warnings and decision != ledger.decision.decision:
        instead = overruled.reason or say("set_aside", name=person)
    return Outcome(
        decision,
        reason,
        warnings,
        ledger.decision,
        ledger.fields,
        decided_by=person,
        instead=instead if ledger.rules >= 2 else "",
    )


def can_reject(transcript: Transcript, ledger: Ledger) -> bool:
    """Where objections are raised, a model's rejection must rest on one that stands, or on failed tests."""
    failed_tests = transcript.execution and transcript.execution.exit_code
    if ledger.rules < 2 or not transcript.header.challengers or failed_tests:
        return True
    return any(item.stands for item in ledger.originals)


def is_groundless(transcript: Transcript) -> bool:
    """The decision is a model's rejection, and nothing supports it."""
    decision = transcript.ledger.decision
    if decision is None or decision.decision != "reject" or transcript.decision_overruled:
        return False
    return not (can_reject(transcript, transcript.ledger) or _judged_by_person(transcript))


def _judged_by_person(transcript: Transcript) -> bool:
    judge = next((turn.speaker for turn, _ in reversed(transcript.moves(Judgement))), "")
    return any(run.scenario.get("roles", {}).get(judge, {}).get("person") for run in transcript.runs[-1:])


def _chosen(transcript: Transcript) -> Outcome:
    """An option wins only if each was heard, and the judge chose it in both orders."""
    say, tallies = transcript.say, transcript.tallies()
    if unheard := transcript.unheard():
        return Outcome(None, say("option_unheard", causes=describe_absences(transcript, unheard)))
    if not tallies or tallies[-1].missing:
        return Outcome(None, say("no_ruling"))
    tally = tallies[-1]
    agreed, last = len({ballot.ranking[0] for ballot in tally.ballots}) == 1, tally.ballots[-1]
    weighing = last.weighing or Weighing()
    reason = (weighing.summary or last.reason) if agreed else say("readings_differ")
    return Outcome(
        tally.result,
        transcript.closing.reason if transcript.closing else say("ruled"),
        grounds=Decision(reason=reason, decision=tally.result, assumptions=weighing.assumptions),
        winner=tally.standings[0].text if tally.result == "winner" else None,
    )


def no_result(transcript: Transcript, tally: Tally) -> str | None:
    """Why a vote has no result. One that a missing ballot might have changed is none."""
    causes = describe_absences(transcript, tally.missing)
    if tally.result == "no_quorum":
        cast = tally.voters - len(tally.missing)
        return transcript.say("no_quorum", cast=cast, quorum=tally.quorum, causes=causes)
    return None if tally.certain else transcript.say("ballots_missing", causes=causes)


def _counted(transcript: Transcript, tally: Tally) -> Outcome:
    say, best = transcript.say, tally.standings[:1]
    if problem := no_result(transcript, tally):
        return Outcome(None, problem)
    won = tally.result == "winner"
    reason = say(f"result_{tally.result}", cast=tally.voters - len(tally.missing), votes=best[0].votes)
    if won and tally.method == "ranked":
        reason = say("result_ranked", cast=tally.voters - len(tally.missing), votes=best[0].votes)
    if won and tally.voters == 1:
        reason = tally.ballots[0].reason
    # A side goes by its seat's id; a free answer has none, and stands in `winner`.
    decision = best[0].label if won and best[0].label in transcript.header.names else tally.result
    backing = next((ballot for ballot in tally.ballots if ballot.ranking[0] == best[0].label), tally.ballots[0])
    return Outcome(
        decision,
        transcript.closing.reason if transcript.closing else say("counted"),
        grounds=Decision(reason=reason, decision=decision),
        fields=backing.fields,
        winner=best[0].text if won else None,
    )
