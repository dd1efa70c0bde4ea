"""Who decided, for a list of debates."""

from contextlib import suppress

from ..errors import DebateError
from ..record import build_report
from ..reports import signatures
from ..store import Entry, Repository


def decided_by(repository: Repository, entry: Entry, language: str = "en") -> str:
    """Who set, signed or rejected its decision, and when. Empty if no person did."""
    with suppress(DebateError):  # A damaged debate stays in the list, and opening it says what is wrong.
        if entry.decision and repository.has_event(entry.id, "intervention"):
            report = build_report(repository.transcript(entry.id))
            return signatures(report.model_copy(update={"language": language}))
    return ""
