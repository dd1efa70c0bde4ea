"""Where a debate stands, and who still has something to do. A pure function of the transcript."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..formats._scenario import Phase, Scenario
from ..record._events import Turn
from ..record._transcript import Transcript


@dataclass(frozen=True)
class Slot:
    """One phase of one round, and the seats that it still allows. Outside the argument the round is 0."""

    phase: Phase
    round: int
    seats: tuple[str, ...]


def upcoming(scenario: Scenario, transcript: Transcript) -> Iterator[Slot]:
    """The slots ahead in which someone can speak, nearest first."""
    slots = (Slot(*place, _waiting(scenario, transcript, *place)) for place in _ahead(scenario, transcript))
    ahead = [slot for slot in slots if slot.seats]
    if owed := _owed(scenario, transcript):
        # An answer or a ruling waits for the rest of the round in which a challenger has just been made up.
        earlier = scenario.phases[: scenario.phases.index(owed.phase)] if owed.phase.kind in ("answer", "rule") else []
        first = takewhile(lambda slot: slot.phase in earlier and slot.round <= transcript.round, ahead)
        ahead.insert(len(list(first)), owed)
    return iter(ahead)


def _owed(scenario: Scenario, transcript: Transcript) -> Slot | None:
    """The earliest phase with a turn to make up."""
    for phase in scenario.phases:
        missed = (phase.name, None) if phase.kind == "challenge" else (phase.name,)
        if seats := tuple(seat for seat in scenario.speakers(phase) if transcript.owed.get(seat, "") in missed):
            return Slot(phase, max(transcript.round, 1) if phase.stage == "argument" else 0, seats)
    return None


def _ahead(scenario: Scenario, transcript: Transcript) -> Iterator[tuple[Phase, int]]:
    current = scenario.phase(transcript.steps[-1].phase) if transcript.steps else scenario.phases[0]
    rest = scenario.phases[scenario.phases.index(current) :]
    yield from ((phase, 0) for phase in rest if phase.stage == "opening")
    # After the closing, the argument is only entered to make up a missed turn; its round is then played out.
    if transcript.closing is None or len(transcript.steps) > transcript.steps_at_closing:
        yield from ((phase, transcript.round) for phase in rest if phase.stage == "argument" and transcript.round)
    if transcript.closing is None and current.stage != "closing" and scenario.rounds:
        yield from ((phase, transcript.round + 1) for phase in scenario.stage("argument"))
    yield from ((phase, 0) for phase in rest if phase.stage == "closing")


def _waiting(scenario: Scenario, transcript: Transcript, phase: Phase, round_: int) -> tuple[str, ...]:
    recent = takewhile(lambda turn: not 0 < turn.round < round_, reversed(transcript.turns))
    taken = [turn for turn in recent if (turn.phase, turn.round) == (phase.name, round_)]
    failed = {seat for seat, gap in transcript.absent.items() if (gap.phase, gap.round) == (phase.name, round_)}
    seats = [seat for seat in scenario.speakers(phase) if seat not in failed]
    if phase.turns:
        seats.sort(key=lambda seat: sum(turn.speaker == seat for turn in taken))
        return tuple(seats) if len(taken) < phase.turns else ()
    return tuple(seat for seat in seats if _has_work(scenario, transcript, phase, seat, taken))


def _has_work(scenario: Scenario, transcript: Transcript, phase: Phase, seat: str, taken: list[Turn]) -> bool:
    ledger = transcript.ledger
    done = any(turn.speaker == seat and not turn.partial for turn in taken)
    match phase.kind:
        case "propose":
            return not done and not (phase.stage == "opening" and ledger.submitted is not None)
        case "challenge":
            may_raise = seat not in ledger.satisfied and len(ledger.raised_by(seat)) < scenario.max_objections
            due = ledger.draft.unread(seat) or ledger.to_follow_up(seat)
            return not done and bool(may_raise or due or phase.stage == "closing")
        case "answer":
            return bool(ledger.to_answer())
        case "rule":
            heard_more = bool(transcript.turns) and transcript.turns[-1].kind != "rule"
            return heard_more or ledger.decision is None
    return not done
