"""The pieces of a Markdown report. Whatever a user or a model wrote is escaped, so it stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..record import Report, label, one_line, printable, say

_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=-]|#$")
# Some viewers make a link of a bare address, but none does inside a code span. A backtick before one would join it.
_ADDRESS = re.compile(r"(?<!`)((?:https?://|www\.)[\w./?&=%#:@+~-]*[\w/])(?!`)", re.IGNORECASE | re.ASCII)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


@lru_cache(maxsize=256)  # Names and labels come back with every objection.
def escape(text: str) -> str:
    parts = enumerate(_ADDRESS.split(printable(one_line(text))))
    escaped = "".join(f"`{part}`" if place % 2 else _MARKUP.sub(r"\\\g<0>", part) for place, part in parts)
    return _NUMBERED.sub(r"\1\\\2", escaped)


def fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{printable(text).strip()}\n{fence}"


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(columns: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, " | ".join("---" for _ in columns.split("|")), *(" | ".join(map(str, row)) for row in rows)]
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
