"""What a seat is shown of the last version's review: what has changed since, and what is settled."""

from ..evidence import changed_lines
from ..models import estimate_tokens
from ..record import Carried, Ledger, Span, one_line
from ._chunks import leading
from ._material import material, shortened


def last_review(ledger: Ledger, carried: Carried, span: Span | None, room: int, cuts: list[str]) -> list[str]:
    """As much as fits. Of the changes, those to the section that is being read come first."""
    lines = [
        f"{item.id} [waived: the author accepts this risk] {shortened(item.problem)} ({shortened(item.waiver.reason)})"
        for item in ledger.originals
        if item.waiver
    ]
    lines += [
        f"[{item.outcome}] {shortened(item.problem)}" + (f" ({shortened(item.reason)})" if item.reason else "")
        for item in reversed(carried.settled)
    ]
    settled = leading(lines, estimate_tokens, room // 3)
    room -= sum(map(estimate_tokens, settled))
    changes = changed_lines(carried.text, ledger.submitted or "")
    start, end = span or (0, len(ledger.submitted or ""))
    nearest = sorted(changes, key=lambda change: max(start - change.span[1], change.span[0] - end, 0))
    shown = [change.text for change in sorted(leading(nearest, lambda change: estimate_tokens(change.text), room))]
    if len(shown) < len(changes) or len(settled) < len(lines):
        cuts.append("changes_cut")
    if len(shown) < len(changes):
        shown.append(f"There is no room to show {len(changes) - len(shown)} of the {len(changes)} changes.")
    parts = [material("changes since the last version", "\n\n".join(shown) or "None: the text is the same.")]
    return [*parts, material("settled", "\n".join(map(one_line, settled)))] if settled else parts
