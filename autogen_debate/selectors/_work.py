"""Whether a seat has anything left to do in a phase."""

from itertools import takewhile

from ..formats import Phase, Scenario
from ..record import Ledger, Speech, Transcript, Turn, Work, is_groundless

MOST_IN_A_ROW = 2
SWEEP_ROUND = 2
"""Even a challenger that was satisfied reads again, knowing what the others found."""
MOST_ON_REREADING = 3
MUCH_NEW_TEXT = 20_000
"""In characters."""


def waiting(scenario: Scenario, transcript: Transcript, phase: Phase, round_: int) -> tuple[str, ...]:
    decision = transcript.decision_overruled or transcript.ledger.decision
    if decision and decision.decision in phase.skip_on:
        return ()
    taken = _taken(transcript, phase, round_)
    since = transcript.reopened_at or 0
    gaps = {seat: gap for seat, gap in transcript.absent.items() if gap.step > since}
    failed = {seat for seat, gap in gaps.items() if (gap.phase, gap.round) == (phase.name, round_)}
    seats = [seat for seat in scenario.speakers(phase) if seat not in failed]
    if phase.turns:
        return _queue(seats, taken, phase) if len(taken) < phase.turns else ()
    if phase.kind == "write":
        return tuple(seat for seat in seats if unwritten(scenario, transcript, phase, seat, round_))
    return tuple(seat for seat in seats if _has_work(scenario, transcript, phase, round_, seat, taken))


def cap(scenario: Scenario, ledger: Ledger, seat: str) -> int:
    most = max(scenario.max_objections, scenario.roles[seat].min_objections)
    return (min(most, MOST_ON_REREADING) if _reads_changes(ledger, seat) else most) + ledger.extra_objections


def _reads_changes(ledger: Ledger, seat: str) -> bool:
    """A text that has doubled is as much work as a new one, unless it is short: mends alone can double that."""
    known = ledger.carried.text if ledger.carried else ""
    return ledger.rereads(seat) and len(ledger.submitted or "") - len(known) < max(len(known), MUCH_NEW_TEXT)


def allowance(scenario: Scenario, ledger: Ledger, seat: str, sweeping: bool) -> int:
    """The cap holds for the first hearing, and afresh for all that comes after it."""
    raised = ledger.raised_by(seat)
    return max(cap(scenario, ledger, seat) - sum((item.round != 1) == sweeping for item in raised), 0)


def latest_turns(transcript: Transcript, phase: Phase) -> list[Turn]:
    """The turns of this phase since anyone last spoke in another."""
    return list(takewhile(lambda turn: turn.phase == phase.name, reversed(transcript.turns)))


def unwritten(scenario: Scenario, transcript: Transcript, phase: Phase, seat: str, round_: int) -> list[str]:
    """The phase's files are dealt out among its speakers."""
    seats, paths = scenario.speakers(phase), phase.files or [file.path for file in transcript.planned_files()]
    written = {turn.move.path for turn in _taken(transcript, phase, round_) if isinstance(turn.move, Work)}
    return [path for path in paths[seats.index(seat) :: len(seats)] if path not in written]


def _taken(transcript: Transcript, phase: Phase, round_: int) -> list[Turn]:
    """Latest first. Closing phases have to be done again if the argument has gone on since."""
    since = transcript.reopened_at or 0

    def counts(turn: Turn) -> bool:
        return not turn.round and turn.step > since if phase.stage == "closing" else not 0 < turn.round < round_

    recent = takewhile(counts, reversed(transcript.turns))
    return [turn for turn in recent if (turn.phase, turn.round) == (phase.name, round_)]


def _queue(seats: list[str], taken: list[Turn], phase: Phase) -> tuple[str, ...]:
    """Whoever has waited longest comes first. On an open floor, one who has spoken must ask for it again."""
    latest = {turn.speaker: turn for turn in reversed(taken)}
    seats = sorted(seats, key=lambda seat: latest[seat].step if seat in latest else 0)
    if not phase.floor:
        return tuple(seats)
    silent = [seat for seat in seats if seat not in latest]
    if len(silent) >= (phase.turns or 0) - len(taken):
        return tuple(silent)
    asking = [
        seat for seat in seats if seat in silent or (isinstance(move := latest[seat].move, Speech) and move.wants_floor)
    ]
    holders = {turn.speaker for turn in taken[:MOST_IN_A_ROW]}
    if asking and len(taken) >= MOST_IN_A_ROW and len(holders) == 1:  # The others get a word in, asking or not.
        others = [seat for seat in seats if seat not in holders]
        return tuple([seat for seat in asking if seat in others] or others)
    return tuple(asking)


def _has_reread(ledger: Ledger, seat: str) -> bool:
    """The changes get no sweep. Only a high objection that the proposer denies is worth another round."""
    denied = any(item.severity == "high" and item.answers[-1].refuses for item in ledger.to_follow_up(seat))
    return _reads_changes(ledger, seat) and ledger.draft.was_read_by(seat) and not denied


def _must_rule_again(transcript: Transcript) -> bool:
    """A rejection without grounds is no verdict, so each resume asks once more."""
    return len(transcript.steps) == transcript.steps_at_resume and is_groundless(transcript)


def _has_work(
    scenario: Scenario, transcript: Transcript, phase: Phase, round_: int, seat: str, taken: list[Turn]
) -> bool:
    ledger = transcript.ledger
    done = any(turn.speaker == seat and not turn.partial for turn in taken)
    match phase.kind:
        case "propose":
            return not done and not (phase.stage == "opening" and ledger.submitted is not None)
        case "challenge" | "plead":
            if done:
                return False
            if round_ > max(transcript.granted_until, 1) and _has_reread(ledger, seat):
                return False
            if phase.stage == "closing" or ledger.draft.unread(seat):
                return True
            has_more = seat not in ledger.satisfied or round_ == SWEEP_ROUND
            may_raise = has_more and allowance(scenario, ledger, seat, round_ != 1) > 0
            return may_raise or bool(ledger.to_follow_up(seat))
        case "answer":
            # Answers go in order, so the last objection is the likeliest to lack one.
            return any(objection.needs_answer for objection in reversed(ledger.objections.values()))
        case "defend":
            return any(objection.against == seat for objection in ledger.to_answer())
        case "rule":
            heard_more = bool(transcript.turns) and transcript.turns[-1].kind != "rule"
            return heard_more or ledger.decision is None or _must_rule_again(transcript)
        case "vote" | "weigh":
            # A vote straight after another would only repeat it.
            last = transcript.turns[-1] if transcript.turns else None
            repeat = last is not None and last.kind == "vote" and last.phase != phase.name
            if last and any(gap.step > last.step and gap.cause != "budget" for gap in transcript.gaps.values()):
                repeat = False  # Nothing was said in between only because the calls failed.
            return not repeat and not any(
                turn.speaker == seat and not turn.partial for turn in latest_turns(transcript, phase)
            )
    return not done
