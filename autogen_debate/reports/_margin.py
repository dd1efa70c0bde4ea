"""The proposal in rows, each with its quoted passages marked and their objections beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from ..evidence import locate, span_of
from ..record import SEVERITIES, Document, Objection, Report, Transcript, say
from ._figures import around
from ._listing import Line, lines_of

CONTEXT_LINES = 6
FOLDED_FROM_LINES = 30

_BREAK = re.compile(r"\n\s*")


class Passage(NamedTuple):
    start: int
    end: int
    objection: Objection
    thread: Objection
    """The objection itself, or the one that it repeats."""


class Piece(NamedTuple):
    text: str
    passages: Sequence[Passage] = ()
    """Those that it is part of. The shortest is first and gets the click, or a longer one could hide it."""
    ending: Sequence[Passage] = ()

    @property
    def gravest(self) -> Objection:
        threads = (passage.thread for passage in self.passages)
        return min(threads, key=lambda item: (not item.stands, SEVERITIES.index(item.severity)))

    @property
    def shared(self) -> bool:
        return len({passage.thread.id for passage in self.passages}) > 1


Shown = tuple[Line, list[Piece]]


class Stretch(NamedTuple):
    lines: list[Shown]
    folded: bool = False

    @property
    def height(self) -> int:
        return sum(line.height for line, _ in self.lines)


@dataclass
class Note:
    objection: Objection
    thread: Objection
    repeats: list[str] = field(default_factory=list)
    """Those that have no note of their own."""


class Row(NamedTuple):
    quoted: list[Stretch]
    notes: list[Note]
    rest: list[Stretch]
    """Up to the next row. On a narrow page the notes stand before it."""


class Margin(NamedTuple):
    rows: list[Row]
    unplaced: list[Note]
    marked: set[str]
    """The objections with a note in some row."""
    points: dict[str, int]
    """The number in the memo of each objection's required change."""
    contexts: dict[str, tuple[str, str, str]]
    """For the threads: each marked passage, between what comes before and after it."""


def margin_of(transcript: Transcript, report: Report) -> Margin | None:
    """None while the debate runs, since a live page fetches itself again after every turn."""
    if not (report.proposal and report.objections) or report.status == "running":
        return None
    submitted, by_id = transcript.header.brief.proposal, {item.id: item for item in report.objections}
    drafted = report.proposal.first or report.proposal.text
    document = submitted or Document(name=say(report.language, "revised_draft"), text=drafted)
    lines = lines_of(document)
    if not any(line.text for line in lines):
        return None
    passages = []
    for item in report.objections:
        location = item.location
        if location and not submitted and location.source == document.name:  # Edits since then have moved its lines.
            location = locate(item.quote, [document], item.where)
        if span := location and span_of(item.quote, document, location):
            passages.append(Passage(*span, item, by_id[item.repeats or item.id]))
    rows = list(_rows(lines, sorted(passages, key=lambda passage: passage[:2])))

    notes = {note.objection.id: note for row in rows for note in row.notes}
    unplaced = {key: Note(item, item) for key, item in by_id.items() if not item.repeats and key not in notes}
    marked, notes = set(notes), notes | unplaced
    for item in report.objections:
        if item.repeats and item.id not in notes:
            notes[item.repeats].repeats.append(item.id)
    required = [group for group in report.verdict.groups if group.required] if report.verdict else []
    points = {key: number for number, group in enumerate(required, 1) for key in group.objections}
    contexts = {passage.objection.id: around(document.text, passage[:2]) for passage in passages}
    return Margin(rows, sorted(unplaced.values(), key=lambda note: not note.thread.stands), marked, points, contexts)


def _rows(lines: list[Line], passages: list[Passage]) -> Iterator[Row]:
    starts = [line.start for line in lines]
    on_line: dict[int, list[Passage]] = {}
    opening: dict[int, list[Passage]] = {0: []}
    for passage in passages:
        first = bisect_right(starts, passage.start) - 1
        opening.setdefault(first, []).append(passage)
        for place in range(first, bisect_right(starts, passage.end - 1)):
            on_line.setdefault(place, []).append(passage)

    shown = [(line, list(_pieces(line, on_line.get(place, [])))) for place, line in enumerate(lines)]
    for first, following in pairwise([*opening, len(lines)]):
        ends = (bisect_right(starts, passage.end - 1) for passage in opening[first])
        middle = min(max(ends, default=first), following)
        rest = _folded(shown[middle:following], before_mark=following < len(lines))
        yield Row([Stretch(shown[first:middle])], _notes(opening[first]), list(rest))


def _pieces(line: Line, passages: list[Passage]) -> Iterator[Piece]:
    ends = (edge for passage in passages for edge in passage[:2] if line.start < edge < line.end)
    shortest_first = sorted(passages, key=lambda passage: (passage.end - passage.start, not passage.thread.stands))
    for start, end in pairwise(sorted({line.start, *ends, line.end})):
        covering = [passage for passage in shortest_first if passage.start <= start < passage.end]
        ending = [passage for passage in passages if passage.end == end]
        yield Piece(_BREAK.sub(" ", line.text[start - line.start : end - line.start]), covering, ending)


def _notes(passages: list[Passage]) -> list[Note]:
    """A repeat gets none beside its original."""
    here = {passage.objection.id for passage in passages}
    notes = (Note(passage.objection, passage.thread) for passage in passages if passage.objection.repeats not in here)
    return sorted(notes, key=lambda note: not note.thread.stands)


def _folded(shown: list[Shown], *, before_mark: bool) -> Iterator[Stretch]:
    """Each long run without a mark, but for the lines next to one. A file's name always shows."""

    def stays(entry: Shown) -> bool:
        return entry[0].style == "file" or any(piece.passages for piece in entry[1])

    end = 0
    for kept, group in groupby(shown, stays):
        run = list(group)
        start, end = end, end + len(run)
        opens_file = start > 0 and shown[start - 1][0].style == "file"
        ends_file = shown[end][0].style == "file" if end < len(shown) else not before_mark
        first, last = 0 if opens_file else CONTEXT_LINES, len(run) - (0 if ends_file else CONTEXT_LINES)
        if kept or (last - first < FOLDED_FROM_LINES and not (opens_file and ends_file)):
            yield Stretch(run)
        else:
            yield from (Stretch(run[:first]), Stretch(run[first:last], folded=True), Stretch(run[last:]))
