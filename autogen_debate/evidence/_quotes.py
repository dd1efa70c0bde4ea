"""Where a quote stands in its source, and which place is meant when there are several."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..record import Document, Location, Span
from ._matching import Match, TextIndex, index_of, parts_of

FILE_HEADING = re.compile(r"^==> (.+) <==$", re.MULTILINE)
# Models see no line numbers. They count, and not well.
MISCOUNTED_LINES = 3

_LINE_NUMBER = re.compile(r"(?:\blines? |\bL|\w:|第 ?|^)(\d{1,9})(?=$|[\s,;)–-]|\.(?!\d)|行)", re.IGNORECASE)


@dataclass(frozen=True)
class _Place:
    match: Match
    file: str
    line: int


def is_quoted(quote: str, sources: Iterable[Document]) -> bool:
    parts = parts_of(quote)
    return any(index_of(source.text).holds(parts) for source in sources)


def locate(
    quote: str, sources: Sequence[Document], where: str = "", *, about: str = "", within: Span | None = None
) -> Location | None:
    """In the first source that holds the quote. An ellipsis may stand for words left out.

    `where` is the writer's hint: a file, a line, or words that come before. `about` is its other text, in which only
    a file's name counts. `within` is the part of the first source that it was reading.
    """
    parts = parts_of(quote)
    named = [source for source in sources if _names(where, source.name)] if where else []
    for source in [*named, *sources]:
        index = index_of(source.text)
        places = [_place(source, index, match) for match in index.matches(parts)]
        if len(places) == 1:
            return Location(source=places[0].file, line=places[0].line)
        if places:
            if within and source is sources[0]:
                places = _inside(places, index, within)
            places = _likeliest(places, index, quote, where, about)
            first = places[0].match.first - 1
            offset = index.starts[first] + max(index.lines[first].find(quote.strip().split("\n")[0][:20]), 0)
            return Location(source=places[0].file, line=places[0].line, matches=len(places), offset=offset)
    return None


def span_of(quote: str, source: Document, location: Location) -> Span | None:
    """The characters that `locate` found. None if it found them in another source."""
    index = index_of(source.text)
    places = (_place(source, index, match) for match in index.matches(parts_of(quote)))
    cited = [place.match for place in places if (place.file, place.line) == (location.source, location.line)]
    if not cited:
        return None
    # Removed lines of a diff share a number.
    match = next((match for match in cited if index.starts[match.first] > (location.offset or 0)), cited[0])
    copied = source.text.find(quote.strip(), index.starts[match.first - 1], index.starts[match.last])
    return (copied, copied + len(quote.strip())) if copied >= 0 else index.span(match)


def cited_lines(source: Document) -> Iterator[tuple[str, int]]:
    """The file and number that a location would give for each line."""
    index = index_of(source.text)
    places = (_place(source, index, Match(line, line)) for line in range(1, len(index.lines) + 1))
    return ((place.file, place.line) for place in places)


def _place(source: Document, index: TextIndex, match: Match) -> _Place:
    changed = index.diff.get(match.first)
    if changed:
        return _Place(match, changed.path, changed.number)
    lines, names = _headings(index) if source.joined else ([], [])
    above = bisect_right(lines, match.first) - 1
    if above >= 0:
        return _Place(match, names[above], max(match.first - lines[above], 1))
    return _Place(match, source.name, match.first)


@lru_cache(maxsize=4)
def _headings(index: TextIndex) -> tuple[list[int], list[str]]:
    found = {number: FILE_HEADING.match(line) for number, line in enumerate(index.lines, 1)}
    names = {number: heading[1] for number, heading in found.items() if heading}
    return list(names), list(names.values())


def _prefer(places: list[_Place], test: Callable[[_Place], object]) -> list[_Place]:
    return [place for place in places if test(place)] or places


def _inside(places: list[_Place], index: TextIndex, span: Span) -> list[_Place]:
    start, end = span
    return _prefer(
        places, lambda place: index.starts[place.match.last] > start and index.starts[place.match.first - 1] < end
    )


def _likeliest(places: list[_Place], index: TextIndex, quote: str, where: str, about: str) -> list[_Place]:
    places = _in_named_file(_in_named_file(places, where), about)
    # Folding lets `retries = 3` match `max_retries = 30`.
    exact = re.compile(rf"(?<!\w){re.escape(quote.strip())}(?!\w)", re.ASCII)
    places = _prefer(places, lambda place: exact.search(index.lines[place.match.first - 1]))
    places = _after_words(_at_line(places, where), index, where)
    for mark in "+- ":
        marked = [place for place in places if mark in _marks(place.match, index)]
        if marked:
            return marked
    return places


def _marks(match: Match, index: TextIndex) -> set[str]:
    return {index.diff[line].mark for line in range(match.first, match.last + 1) if line in index.diff}


def _names(hint: str, file: str) -> int:
    """How many characters from the end of the file's path the hint gives."""
    steps = file.split("/")
    for ending in ("/".join(steps[start:]) for start in range(len(steps))):
        looks_like_file = "." in ending or "/" in ending or hint.startswith(ending)
        if (
            looks_like_file
            and ending in hint
            and re.search(rf"(?<![\w.-]){re.escape(ending)}(?![\w/-])", hint, re.ASCII)
        ):
            return len(ending)
    return 0


def _in_named_file(places: list[_Place], hint: str) -> list[_Place]:
    given = {file: _names(hint, file) for file in {place.file for place in places}}
    # `api/pay.py` outdoes the `pay.py` in it, but two files that are both named stay two.
    named = {file: file[-length:] for file, length in given.items() if length}
    outdone = {file for file, ending in named.items() if any(other.endswith(f"/{ending}") for other in named.values())}
    places = _prefer(places, lambda place: place.file in named and place.file not in outdone)
    in_full = {file for file, ending in named.items() if file == ending and file not in outdone}
    return _prefer(places, lambda place: place.file in in_full or named.get(place.file) not in in_full)


def _at_line(places: list[_Place], where: str) -> list[_Place]:
    number = _LINE_NUMBER.search(where)
    if number is None:
        return places
    distances = [abs(place.line - int(number[1])) for place in places]
    allowed = MISCOUNTED_LINES if min(distances) else 0
    return [place for place, distance in zip(places, distances, strict=True) if distance <= allowed] or places


def _after_words(places: list[_Place], index: TextIndex, where: str) -> list[_Place]:
    """The first place after each occurrence of a heading, a function's name or other words that the hint gives."""
    files = {place.file for place in places}
    for phrase in [where, *re.split(r"[,;:，；：]|[\"“”`「」]", where)]:
        if (
            len(phrase.strip()) < 2
            or _LINE_NUMBER.fullmatch(phrase.strip())
            or any(_names(phrase, file) for file in files)
        ):
            continue
        firsts = [place.match.first for place in places]
        following = {bisect_right(firsts, anchor.first - 1) for anchor in index.matches(parts_of(phrase))}
        chosen = [place for number, place in enumerate(places) if number in following]
        if chosen:
            return chosen
    return places
