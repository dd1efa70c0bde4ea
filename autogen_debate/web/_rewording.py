"""Where the page words a report otherwise than the command does."""

from dataclasses import replace
from typing import Any

from ..history import Comparison
from ..record import Absence, Report, SeatEvent, Transcript, base_language, say
from ..reports import environment, report_values
from ..store import Repository
from ._language import Words, values_in


def page_values(transcript: Transcript, report: Report) -> dict[str, Any]:
    """A built-in format and its phases go by the names that the panel editor gives them."""
    words = Words(base_language(report.language))
    reworded = {
        "warnings": [words.failure(_without_flags(warning, words)) for warning in report.warnings],
        "format": words.built_in(report.format),
        "stop_reason": _stop_reason(report, words),
    }
    values = report_values(transcript, report.model_copy(update=reworded))
    bars = {seat: [replace(bar, phase=words.phase(bar.phase)) for bar in own] for seat, own in values["bars"].items()}
    return values | {"turns": [_turn(turn, words) for turn in values["turns"]], "bars": bars, "linked": True}


def saved_page(transcript: Transcript, report: Report) -> str:
    """The report as one file, in the words of the page that it was saved from."""
    return environment().get_template("standalone.html").render(page_values(transcript, report), linked=False)


def compared(repository: Repository, comparison: Comparison, _: Words) -> dict[str, list[tuple[str, ...]]]:
    """The rows of a comparison, under their headings."""
    transcripts = [repository.transcript(key) for key in comparison.ids]
    seats = {seat: one.name(seat) for one in transcripts for run in one.runs for seat in run.scenario.get("roles", {})}

    def title(key: str) -> str:
        kind, dot, rest = key.partition(".")
        if _.language == "en" or not dot:
            return _.known(key)
        name, *inner = [rest] if kind == "files" else rest.split(".")
        names = {"roles": seats.get(name, name), "phases": _.phase(name), "files": name}
        return " · ".join([_.known(kind), names.get(kind, _.known(name)), *(_.known(part) for part in inner)])

    def cell(text: str) -> str:
        if size := values_in(text, ["", " characters, sha256 ", ""]):
            return _("{count} characters, sha256 {digest}", count=size[0], digest=size[1])
        return _.known(text) if text == "unknown" else _.failure(_.built_in(text))

    sections = comparison.sections(_.value).items()
    return {_.known(heading): [(title(row[0]), *map(cell, row[1:])) for row in rows] for heading, rows in sections}


def _stop_reason(report: Report, words: Words) -> str:
    if report.gate and report.gate.trigger.startswith("after:"):
        return say(report.language, "gate_after", phase=words.phase(report.gate.trigger.removeprefix("after:")))
    return words.failure(report.stop_reason)


def _turn(turn: SeatEvent, words: Words) -> SeatEvent:
    failure = {"message": words.failure(turn.message)} if isinstance(turn, Absence) else {}
    return turn.model_copy(update={"phase": words.phase(turn.phase), **failure})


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
