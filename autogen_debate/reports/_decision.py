"""The parts of a decision record, for any kind of page."""

from collections.abc import Iterator
from typing import NamedTuple

from ..record import Choice, Report, label, say


class Section(NamedTuple):
    heading: str
    text: str = ""
    """A model's paragraphs."""
    points: tuple[tuple[str, str], ...] = ()
    """A list, with the words that lead each line, if any."""
    rows: tuple[tuple[str, ...], ...] = ()
    """A table, with its headings first."""


def title_of(report: Report, key: str) -> str:
    """Of an option, by its id, or of an outcome with no winner."""
    options = report.choice.options if report.choice else []
    return next((option.title for option in options if option.id == key), label(report.language, key))


def sections(report: Report) -> list[Section]:
    found = _sections(report, report.choice) if report.choice else ()
    return [section for section in found if section.text or section.points or section.rows]


def _sections(report: Report, choice: Choice) -> Iterator[Section]:
    def word(key: str, **values: object) -> str:
        return say(report.language, key, **values)

    def plain(lines: list[str]) -> tuple[tuple[str, str], ...]:
        return tuple(("", line) for line in lines if line.strip())

    names = [word("a_must", name=item.name) if item.must else item.name for item in choice.criteria]
    tests = (item.test if item.test != item.name else "" for item in choice.criteria)
    yield Section(word("context"), choice.context)
    yield Section(word("criteria"), points=tuple(zip(names, tests, strict=True)))
    if not (report.verdict and choice.readings):
        return
    if all(option.cells for option in choice.options):
        cells = (
            [f"{word(f'fit_{cell.fit}')}{word('colon')}{cell.finding}" for cell in option.cells]
            for option in choice.options
        )
        headings = (word("criterion"), *(option.title for option in choice.options))
        yield Section(word("options_compared"), rows=(headings, *zip(names, *cells, strict=True)))
    readings = {reading.choice: reading.reason for reading in choice.readings}
    for key, reason in readings.items():
        if key not in (option.id for option in choice.options):
            yield Section(word(f"why_{key}"), reason)
        else:
            yield Section(word("why" if report.verdict.winner else "case_for", option=title_of(report, key)), reason)
    yield Section(word("why_not"), points=tuple((item.title, item.why_not) for item in choice.options if item.why_not))
    yield Section(word("costs"), points=plain([cost.text for cost in choice.costs]))
    yield Section(word("reversed_by"), points=plain(choice.reversed_by))
    yield Section(word("settled_by"), choice.settled_by)
    yield Section(word("assumed"), points=plain(report.verdict.assumptions))


def readings(report: Report) -> list[str]:
    """What the judge chose in each order."""
    return [
        say(report.language, "reading", first=title_of(report, item.order[0]), choice=title_of(report, item.choice))
        for item in (report.choice.readings if report.choice else [])
    ]
