"""Where a debate stands, and who still has something to do. A pure function of the transcript."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..formats import Phase, Scenario
from ..record import TRAITS, Transcript
from ._work import waiting


@dataclass(frozen=True)
class Slot:
    """One phase of one round, and the seats that it still allows. Outside the argument the round is 0."""

    phase: Phase
    round: int
    seats: tuple[str, ...]


def upcoming(scenario: Scenario, transcript: Transcript) -> Iterator[Slot]:
    """The slots ahead in which someone can speak, nearest first."""
    slots = (Slot(*place, waiting(scenario, transcript, *place)) for place in _ahead(scenario, transcript))
    with_work = (slot for slot in slots if slot.seats)
    owed = _owed(scenario, transcript)
    if owed is None:
        return with_work
    # An answer or a ruling waits for the rest of the round in which a challenger has just been made up.
    ahead = list(with_work)
    earlier = scenario.phases[: scenario.phases.index(owed.phase)] if TRAITS[owed.phase.kind].responds else []
    first = takewhile(lambda slot: slot.phase in earlier and slot.round <= transcript.round, ahead)
    ahead.insert(len(list(first)), owed)
    return iter(ahead)


def _owed(scenario: Scenario, transcript: Transcript) -> Slot | None:
    """The earliest phase with a turn to make up."""
    for phase in scenario.phases:
        missed = (phase.name, None) if TRAITS[phase.kind].raises else (phase.name,)
        if seats := tuple(seat for seat in scenario.speakers(phase) if transcript.owed.get(seat, "") in missed):
            return Slot(phase, max(transcript.round, 1) if phase.stage == "argument" else 0, seats)
    return None


def _ahead(scenario: Scenario, transcript: Transcript) -> Iterator[tuple[Phase, int]]:
    current = scenario.phase(transcript.steps[-1].phase) if transcript.steps else scenario.phases[0]
    rest = scenario.phases[scenario.phases.index(current) :]
    reopened = transcript.reopened_at == len(transcript.steps)
    if reopened:
        rest = scenario.stage("closing")
    yield from ((phase, 0) for phase in rest if phase.stage == "opening")
    # After the closing, the argument is only entered to make up a missed turn; its round is then played out.
    if transcript.closing is None or len(transcript.steps) > transcript.steps_at_closing:
        yield from ((phase, transcript.round) for phase in rest if phase.stage == "argument" and transcript.round)
    more_rounds = scenario.rounds or transcript.round < transcript.granted_until
    if transcript.closing is None and (reopened or current.stage != "closing") and more_rounds:
        yield from ((phase, transcript.round + 1) for phase in scenario.stage("argument"))
    yield from ((phase, 0) for phase in rest if phase.stage == "closing")
