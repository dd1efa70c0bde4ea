"""Where the page words a report otherwise than the command does."""

from typing import Any

from ..record import Report, Transcript, base_language, say
from ..reports import report_values
from ._language import Words, values_in


def page_values(transcript: Transcript, report: Report) -> dict[str, Any]:
    """A built-in format and its phases go by the names that the panel editor gives them."""
    words = Words(base_language(report.language))
    warnings = [_without_flags(warning, words) for warning in report.warnings]
    shown = report.model_copy(update={"warnings": warnings, "format": words.built_in(report.format)})
    values = report_values(transcript, shown)
    turns = [turn.model_copy(update={"phase": words.phase(turn.phase)}) for turn in values["turns"]]
    return values | {"turns": turns, "linked": True}


def _without_flags(warning: str, _: Words) -> str:
    """The warning about the embedded model is stored with advice for the command."""
    values = values_in(warning, say(_.language, "small_model", model="{}").split("{}"))
    if not values:
        return warning
    return _(
        "{model} is a small model, meant for trying things out: it misses flaws and makes some up. For a real "
        "decision pick a stronger one, or ask whoever runs this server to offer one.",
        model=values[0],
    )
