"""Checking a judge's ruling on a later version against what really changed."""

from collections.abc import Iterator

from ...evidence import Changes, locate
from ...models import nullable, one_of, optional, record, text
from ...record import SEVERITIES, Document, Judgement, Ledger, checked_groups
from .._context import Fault

MEND = record(
    quote=optional(text()),
    removed=optional(text()),
    reason=text(),
    result=one_of(("standing", "partly", "mended", "cannot_tell")),
    severity=nullable(one_of(SEVERITIES)),
    change=nullable(text()),
)


def check_against_changes(
    judgement: Judgement, ledger: Ledger, changes: Changes, proposal: list[Document], *, by_person: bool
) -> None:
    for mend in judgement.earlier.values():
        mend.location = locate(mend.quote, proposal)
        claimed = mend.result in ("mended", "partly") and not by_person  # A person types no quote.
        if claimed and not (changes.shows(mend.quote) or changes.took_out(mend.removed)):
            mend.result, mend.unproven = "standing" if changes.none else "cannot_tell", True
    for key, ruling in judgement.rulings.items():
        read_before = ledger.rereads(ledger.objections[key].raised_by)
        ruling.already_there = read_before and (ruling.already_there or changes.none)


def faults_of_later_ruling(move: Judgement, ledger: Ledger) -> Iterator[Fault]:
    if ids := ", ".join(key for key, mend in move.earlier.items() if mend.unproven):
        correction = (
            f"for {ids}, quote is no new or moved passage of the proposal, and removed is none that is gone. "
            "Copy one passage from the changes, word for word; if no change mends the flaw, it is standing"
        )
        yield Fault("mend", correction, ids)
    elif _requires_only_what_passed(move, ledger):
        correction = (
            "it asks for a revision only over points that were minor or already there, and are not high. "
            "Those are not required: decide again"
        )
        yield Fault("late", correction)


def _requires_only_what_passed(move: Judgement, ledger: Ledger) -> bool:
    if not (ledger.carried and move.decision and move.decision.decision == "revise"):
        return False
    after = ledger.copy()
    after.rule(move, in_argument=False)
    still_required = any(group.required for group in checked_groups(after, "revise"))
    return any(group.weight == "required" for group in move.groups) and not still_required
