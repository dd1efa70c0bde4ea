"""From a selector's choice to a step of the record, and whether a finished step leaves enough to go on with."""

import json
from collections.abc import Sequence
from typing import Any

from ..errors import SelectorError
from ..formats import Phase, Scenario
from ..record import (
    TRAITS,
    Absence,
    Option,
    Poll,
    StepStarted,
    Transcript,
    describe_absences,
    majority,
    no_result,
    positions,
)
from ..selectors import PhaseSelector, Slot, Step, waiting


def checked(chosen: Step, slots: Sequence[Slot], scenario: Scenario, transcript: Transcript) -> StepStarted:
    if not isinstance(chosen, Step) or isinstance(chosen.speakers, str) or not chosen.speakers:
        raise SelectorError(f"The selector returned {chosen!r}. Return Step(phase, [speakers]), or None to end.")
    slot = next((slot for slot in slots if slot.phase.name == chosen.phase), None)
    if slot is None:
        ahead = ", ".join(dict.fromkeys(slot.phase.name for slot in slots))
        raise SelectorError(f"The selector chose the phase {chosen.phase!r}, which cannot come now. Use: {ahead}.")
    if strangers := [seat for seat in chosen.speakers if seat not in slot.seats]:
        raise SelectorError(
            f"The selector chose {strangers[0]!r}, who may not speak now in the phase {chosen.phase!r}. "
            f"Choose from: {', '.join(slot.seats)}. A selector function can return None to follow the phases."
        )
    step = step_of(slot.phase, slot.round, chosen.speakers, scenario, transcript)
    if step.poll and not step.poll.options:
        raise SelectorError(
            f"The selector chose the vote {chosen.phase!r} before anyone took a position. Hear one first."
        )
    return step.model_copy(update={"instruction": chosen.instruction})


def step_of(phase: Phase, round_: int, seats: Sequence[str], scenario: Scenario, transcript: Transcript) -> StepStarted:
    return StepStarted(
        step=len(transcript.steps) + 1,
        phase=phase.name,
        round=round_,
        kind=phase.kind,
        speakers=list(dict.fromkeys(seats)),
        poll=_poll(phase, scenario, transcript) if phase.kind in ("vote", "weigh") else None,
    )


def _poll(phase: Phase, scenario: Scenario, transcript: Transcript) -> Poll:
    voters = scenario.speakers(phase)
    sides = {seat: Option(text=transcript.name(seat), authors=[seat]) for seat in scenario.seats_of(phase.between)}
    sides |= {seat: Option(text=item.name, authors=[seat]) for seat, item in transcript.header.options.items()}
    by_models = not all(scenario.roles[seat].person for seat in voters)
    return Poll(
        method="scored" if sides else phase.method,
        share=phase.share,
        quorum=phase.quorum or majority(len(voters)),
        orders=2 if sides and by_models else 1,
        voters=voters,
        options=sides or positions(transcript.header, transcript.turns, transcript.guards),
    )


def is_needed_for_verdict(slot: Slot) -> bool:
    return slot.phase.stage == "closing" and slot.phase.kind in ("rule", "vote", "weigh", "write")


def can_be_left_out(phase: Phase) -> bool:
    """A closing speech gives way to the verdict, when the budget does not cover both."""
    return phase.stage == "closing" and TRAITS[phase.kind].shown and not TRAITS[phase.kind].indispensable


def reason_to_halt(step: StepStarted, scenario: Scenario, transcript: Transcript) -> str | None:
    """Why no verdict can come of going on. A resume starts with the turns that are missing."""
    phase = scenario.phase(step.phase)
    absent = [entry.speaker for entry in transcript.latest_entries() if isinstance(entry, Absence)]
    # A side that goes unheard would lose by default.
    if needed := [seat for seat in absent if TRAITS[step.kind].indispensable or scenario.roles[seat].side]:
        return describe_absences(transcript, needed)
    if step.kind not in ("position", "vote") or waiting(scenario, transcript, phase, step.round) or transcript.owed:
        return None
    if step.kind == "vote":
        tally = transcript.tallies()[-1]
        return no_result(transcript, tally) if tally.result == "no_quorum" else None
    seats, heard = scenario.speakers(phase), {turn.speaker for turn in transcript.turns if turn.kind == "position"}
    missing = [seat for seat in seats if seat not in heard or (step.phase, step.round, seat) in transcript.gaps]
    if len(missing) <= len(seats) - majority(len(seats)):
        return None
    causes = describe_absences(transcript, missing)
    return transcript.say("no_quorum", cast=len(seats) - len(missing), quorum=majority(len(seats)), causes=causes)


async def state_of(selector: PhaseSelector) -> dict[str, Any]:
    """A copy, since the selector goes on changing its own."""
    try:
        return dict(json.loads(json.dumps(dict(await selector.save_state()))))
    except (TypeError, ValueError) as error:
        raise SelectorError(f"The selector's state cannot be saved ({error}). Return a dict of JSON data.") from error
