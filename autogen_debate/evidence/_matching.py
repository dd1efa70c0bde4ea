"""Finding a quote in a text, however a model has copied it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from ..record import Span
from ._diffs import diff_lines

# With no bound, words picked from all over a long text would pass for a quote.
LONGEST_OMISSION = 500
CACHED_TEXTS = 2000
CACHED_CHARACTERS = 6_000_000

_ELLIPSIS = re.compile(r"\[(?:\.{3}|…)\]|\.{3,}|…+")
_LINE_MARKS = re.compile(r"^[ \t]*(?:[-+>#]+|//+)")
# Models rewrap lines, straighten quotes and drop markup when they quote; none of that changes the words.
_FOLDED = str.maketrans("‐‑–—，。：；！？（）", "----,.:;!?()", "*_`\"'“”‘’「」")
_FORMATTING = re.compile("</?(?:u|mark|red|orange|yellow|green|blue|purple)>")
_CHARACTER = re.compile(f"{_FORMATTING.pattern}|.[\u0300-\u036f\u1160-\u11ff\u3099\u309a]*")


class Match(NamedTuple):
    first: int
    last: int
    """The lines that the quote runs over, from 1."""
    head: int = 0
    tail: int = 0
    """The folded characters from its start, and from its end, to the end of that line. No line mark changes these."""


def fold(text: str) -> str:
    plain = _FORMATTING.sub("", unicodedata.normalize("NFC", text))
    return "".join(plain.translate(_FOLDED).casefold().split())


def parts_of(quote: str) -> list[str]:
    """The folded pieces between its ellipses."""
    parts = (fold(part).strip(".,;") for part in _ELLIPSIS.split(quote))
    return [part for part in parts if part]


class _Reading:
    def __init__(self, lines: Iterable[str]) -> None:
        kept = list(lines)
        self.text, self._ends = "".join(kept), list(accumulate(map(len, kept)))

    def matches(self, parts: list[str]) -> Iterator[Match]:
        """At most one for each line."""
        if not all(part in self.text for part in parts[1:]):
            return
        start = self.text.find(parts[0])
        while start >= 0:
            end = self._end(parts, start)
            if end is not None:
                line, last = bisect_right(self._ends, start), bisect_right(self._ends, end - 1)
                yield Match(line + 1, last + 1, self._ends[line] - start, self._ends[last] - end)
                start = self._ends[line] - 1
            start = self.text.find(parts[0], start + 1)

    def _end(self, parts: list[str], position: int) -> int | None:
        for part in parts:
            found = self.text.find(part, position, position + LONGEST_OMISSION + len(part))
            if found < 0:
                return None
            position = found + len(part)
        return position


class TextIndex:
    def __init__(self, text: str) -> None:
        self.lines, self.diff = text.split("\n"), diff_lines(text)

    @cached_property
    def starts(self) -> list[int]:
        """Each line's offset."""
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @cached_property
    def _readings(self) -> list[_Reading]:
        """The lines as they are, and without the marks that start a line of a diff, comment or quotation."""
        versions = [self.lines, [_LINE_MARKS.sub("", line) for line in self.lines]]
        if self.diff:
            new = self._side(without="-")
            versions += [new, [_LINE_MARKS.sub("", line) for line in new], self._side(without="+")]
        folded = {line: fold(line) for line in set().union(*versions)}
        readings = (_Reading(folded[line] for line in version) for version in versions)
        return list({reading.text: reading for reading in readings}.values())

    def _side(self, without: str) -> list[str]:
        lines = list(self.lines)
        for place, line in self.diff.items():
            lines[place - 1] = "" if line.mark == without else line.text
        return lines

    def holds(self, parts: list[str]) -> bool:
        return bool(parts) and any(any(reading.matches(parts)) for reading in self._readings)

    def matches(self, parts: list[str]) -> list[Match]:
        found = {match.first: match for reading in self._readings for match in reading.matches(parts)} if parts else {}
        if len(parts) > 1:  # Of the starts from which an ellipsis reaches one end, the nearest is meant.
            found = {match.last: match for match in sorted(found.values())}
        return sorted(found.values())

    def span(self, match: Match) -> Span:
        first, last = _unfolded(self.lines[match.first - 1]), _unfolded(self.lines[match.last - 1])
        start, end = first[max(len(first) - match.head, 0)][0], last[max(len(last) - match.tail - 1, 0)][1]
        return self.starts[match.first - 1] + start, self.starts[match.last - 1] + end


@lru_cache(maxsize=4)
def _unfolded(line: str) -> list[Span]:
    """Where in the line each of its folded characters comes from."""
    length = cache(lambda character: len(fold(character)))
    return [found.span() for found in _CHARACTER.finditer(line) for _ in range(length(found[0]))]


# A quote is looked for in each file in turn, so a cache that held fewer would never hit.
_indexes: dict[str, TextIndex] = {}


def index_of(text: str) -> TextIndex:
    index = _indexes.get(text)
    if index is None:
        if len(_indexes) > CACHED_TEXTS or sum(map(len, list(_indexes))) > CACHED_CHARACTERS:
            _indexes.clear()
        index = _indexes[text] = TextIndex(text)
    return index
