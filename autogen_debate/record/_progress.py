"""How far a version has come, counted from its objections."""

from collections import Counter
from collections.abc import Iterable

from ._carried import Counts
from ._ledger import Objection


def counts_of(objections: Iterable[Objection]) -> Counts:
    found = Counter(_counted_as(item) for item in objections if item.repeats is None)
    return Counts(**{key: found[key] for key in Counts.model_fields})


def _counted_as(objection: Objection) -> str | None:
    if objection.waiver:
        return "waived"
    if objection.stands:
        return "new" if objection.origin is None else "partly" if objection.progress == "partly" else "standing"
    return "mended" if objection.progress == "mended" else None  # One that was dismissed is not counted.
