"""Checking a quote against its source."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..record._events import Document
from ..record._moves import Location

_ELLIPSIS = re.compile(r"\.{3,}|…+")
_FILE_HEADING = re.compile(r"^==> (.+) <==$", re.MULTILINE)
# Models rewrap lines, straighten quotes and drop markup when they quote; none of that changes the words.
_FOLDED = str.maketrans("‐‑–—，。：；！？（）", "----,.:;!?()", "*_`\"'“”‘’「」")


def _fold(text: str) -> str:
    return "".join(text.translate(_FOLDED).casefold().split())


@lru_cache(maxsize=8)
def _folded_lines(text: str) -> tuple[str, ...]:
    return tuple(map(_fold, text.split("\n")))


def locate(quote: str, sources: Iterable[Document]) -> Location | None:
    """The first source that holds the quote. An ellipsis may stand for words left out."""
    parts = [part for part in (_fold(part).strip(".,;") for part in _ELLIPSIS.split(quote)) if part]
    if not parts:
        return None
    for source in sources:
        if (line := _first_line(parts, _folded_lines(source.text))) is not None:
            return _location(source, line)
    return None


def _first_line(parts: list[str], lines: tuple[str, ...]) -> int | None:
    text, starts, position = "".join(lines), [], 0
    for part in parts:
        if (found := text.find(part, position)) < 0:
            return None
        starts.append(found)
        position = found + len(part)
    remaining = starts[0]
    for number, line in enumerate(lines, 1):
        if (remaining := remaining - len(line)) < 0:
            return number
    return None


def _location(source: Document, line: int) -> Location:
    if source.joined:
        for above, text in enumerate(reversed(source.text.split("\n")[:line])):
            if heading := _FILE_HEADING.match(text):
                return Location(source=heading[1], line=max(above, 1))
    return Location(source=source.name, line=line)
