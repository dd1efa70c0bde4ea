"""What a seat is shown of the last version's review: what has changed since, and what is settled."""

from ..evidence import changed_lines
from ..models import estimate_tokens
from ..record import Carried, Ledger, Span, one_line
from ._chunks import leading
from ._material import material, shortened


def last_review(ledger: Ledger, carried: Carried, span: Span | None, room: int, cuts: list[str]) -> list[str]:
    """As much as fits."""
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
    changes, whole = changes_material(carried.text, ledger.submitted or "", room, span)
    if not whole or len(settled) < len(lines):
        cuts.append("changes_cut")
    return [changes, material("settled", "\n".join(map(one_line, settled)))] if settled else [changes]


def changes_material(before: str, after: str, room: int, span: Span | None = None) -> tuple[str, bool]:
    """As many as fit, the nearest to `span` first; and whether that is all of them."""
    changes, (start, end) = changed_lines(before, after), span or (0, len(after))
    fitting = []
    for change in sorted(changes, key=lambda change: max(start - change.span[1], change.span[0] - end, 0)):
        if (tokens := estimate_tokens(change.text) + 1) <= room:
            fitting.append(change)
            room -= tokens
    shown = [change.text for change in sorted(fitting)]
    if left_out := len(changes) - len(fitting):
        shown.append(f"There is no room to show {left_out} of the {len(changes)} changes.")
    return material("changes since the last version", "\n\n".join(shown) or "None: the text is the same."), not left_out
