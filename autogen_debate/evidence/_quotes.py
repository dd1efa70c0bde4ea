"""Checking a quote against its source."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ..record import Document, Location
from ._diffs import diff_lines

FILE_HEADING = re.compile(r"^==> (.+) <==$", re.MULTILINE)
# With no bound, words picked from all over a long text would pass for a quote.
LONGEST_OMISSION = 500

_ELLIPSIS = re.compile(r"\[(?:\.{3}|…)\]|\.{3,}|…+")
_LINE_MARKS = re.compile(r"^[ \t]*(?:[-+>#]+|//+)", re.MULTILINE)
# Models rewrap lines, straighten quotes and drop markup when they quote; none of that changes the words.
_FOLDED = str.maketrans("‐‑–—，。：；！？（）", "----,.:;!?()", "*_`\"'“”‘’「」")


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFC", text).translate(_FOLDED).casefold().split())


@lru_cache(maxsize=8)
def _readings(text: str) -> list[list[str]]:
    """The folded lines as they are, and without the marks that start each line of a diff, comment or quotation."""
    readings = [list(map(_fold, version.split("\n"))) for version in (text, _LINE_MARKS.sub("", text))]
    removed = {number for number, line in diff_lines(text).items() if line.mark == "-"}
    if diff_lines(text):  # A changed line is in a diff twice, and a finding is about the new one.
        readings.insert(0, ["" if number in removed else line for number, line in enumerate(readings[1], 1)])
    return readings


def locate(quote: str, sources: Iterable[Document]) -> Location | None:
    """The first source that holds the quote. An ellipsis may stand for words left out."""
    parts = [part for part in (_fold(part).strip(".,;") for part in _ELLIPSIS.split(quote)) if part]
    if not parts:
        return None
    for source in sources:
        for lines in _readings(source.text):
            line = _first_line(parts, lines)
            if line is not None:
                return _location(source, line)
    return None


def _first_line(parts: list[str], lines: list[str]) -> int | None:
    text = "".join(lines)
    remaining = text.find(parts[0])
    while remaining >= 0 and not _follow(parts, text, remaining):
        remaining = text.find(parts[0], remaining + 1)
    if remaining < 0:
        return None
    for number, line in enumerate(lines, 1):
        remaining -= len(line)
        if remaining < 0:
            return number
    return None


def _follow(parts: list[str], text: str, position: int) -> bool:
    for part in parts:
        found = text.find(part, position, position + LONGEST_OMISSION + len(part))
        if found < 0:
            return False
        position = found + len(part)
    return True


def _location(source: Document, line: int) -> Location:
    if changed := diff_lines(source.text).get(line):
        return Location(source=changed.path, line=changed.number)
    if source.joined:
        for above, text in enumerate(reversed(source.text.split("\n")[:line])):
            if heading := FILE_HEADING.match(text):
                return Location(source=heading[1], line=max(above, 1))
    return Location(source=source.name, line=line)
