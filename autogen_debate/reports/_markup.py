"""The pieces of a Markdown report. Whatever a user or a model wrote is escaped, so it stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..record import Report, label, printable, say
from ._escaping import escape


def fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{printable(text).strip()}\n{fence}"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(columns: str, rows: Iterable[Sequence[object]]) -> str:
    return grid([columns.split(" | "), *rows])


def grid(rows: Sequence[Sequence[object]]) -> str:
    """A pipe ends a cell even inside a code span, and only in a table does a backslash there escape it."""
    lines = [" | ".join(str(cell).replace("|", r"\|") for cell in row) for row in rows]
    lines.insert(1, " | ".join("---" for _ in rows[0]))
    return "\n".join(f"| {line} |" for line in lines)


class Page:
    def __init__(self, report: Report) -> None:
        self.report = report

    def say(self, key: str, **values: object) -> str:
        return say(self.report.language, key, **values)

    def label(self, value: str) -> str:
        return escape(label(self.report.language, value))

    def name(self, seat: str) -> str:
        return escape(self.report.seats[seat].name if seat in self.report.seats else seat)

    def field(self, title: str, text: str) -> str:
        return f"{title}{self.say('colon')}{text}"

    def section(self, key: str, lines: Iterable[str]) -> Iterator[str]:
        if body := bullets(lines):
            yield f"## {self.say(key)}"
            yield body
