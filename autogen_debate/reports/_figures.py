"""The numbers and fragments behind the HTML report's charts, diff and quotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from ..record import Call, Objection, Report, RunStarted, Span, Speech, StepEnded, Transcript, find_passage, positions

CONTEXT_CHARACTERS = 140
CONTEXT_LINES = 2
LONGEST_WORD_DIFF = 4000

_WORD = re.compile(r"[\u3000-\u9fff\uff00-\uffef]|[^\s\u3000-\u9fff\uff00-\uffef]+|\s+")


class Point(NamedTuple):
    label: str
    open: int
    consensus: float | None


@dataclass(frozen=True)
class Bar:
    start: float
    seconds: float
    failed: bool
    phase: str


class Piece(NamedTuple):
    kind: str
    """same, del, ins or skip; a skip's text is its number of lines."""
    text: str


def by_round(transcript: Transcript) -> list[Point]:
    """Where things stood after each round, and at the end."""
    past, points = Transcript(transcript.header), dict[str, Point]()
    for event in transcript.events:
        past.append(event)
        if isinstance(event, StepEnded):
            round_ = past.steps[-1].round
            label = (
                past.say("round_number", round=round_) if round_ else past.say("at_end" if past.round else "at_start")
            )
            unsettled = sum(item.status in ("open", "frozen") for item in past.ledger.originals)
            points.pop(label, None)
            points[label] = Point(label, unsettled, _consensus(past))
    return [point for point in points.values() if point.consensus is not None]


def _consensus(transcript: Transcript) -> float | None:
    """The share of objections that no longer stand; else how close the sides are; else the largest camp's share."""
    if objections := transcript.ledger.originals:
        return sum(not item.stands for item in objections) / len(objections)
    support = {turn.speaker: move.support for turn, move in transcript.moves(Speech) if move.support is not None}
    if len(support) > 1:
        return 1 - (max(support.values()) - min(support.values())) / 100
    camps = [
        len(option.authors) for option in positions(transcript.header, transcript.turns, transcript.guards).values()
    ]
    return max(camps) / sum(camps) if camps else None


def timeline(transcript: Transcript) -> dict[str, list[Bar]]:
    """Each seat's calls, on a clock that stands still between runs."""
    bars: dict[str, list[Bar]] = {}
    origin = elapsed = 0.0
    for event in transcript.events:
        if isinstance(event, RunStarted):
            origin = event.at - elapsed
        elif isinstance(event, Call):
            end, steps = event.at - origin, transcript.steps[max(event.step - 1, 0) :][:1]
            bar = Bar(
                max(end - event.seconds, 0), event.seconds, event.error is not None, steps[0].phase if steps else ""
            )
            bars.setdefault(event.speaker, []).append(bar)
            elapsed = max(elapsed, end)
    return {seat: bars[seat] for seat in dict.fromkeys([*transcript.header.names, *bars]) if seat in bars}


def in_context(objection: Objection, transcript: Transcript, report: Report) -> tuple[str, str, str]:
    """The quote, between what comes before and after it in its source."""
    proposal, documents = report.proposal, transcript.header.brief.documents
    texts = [proposal.first or "", proposal.text] if proposal else []
    for text in [*texts, *(document.text for document in documents)] if objection.location else ():
        if span := find_passage(text, objection.quote, objection.offset):
            return around(text, span)
    return "", objection.quote, ""


def around(text: str, span: Span) -> tuple[str, str, str]:
    before = text[max(span[0] - CONTEXT_CHARACTERS, 0) : span[0]]
    after = text[span[1] : span[1] + CONTEXT_CHARACTERS]
    before = before.rpartition("\n\n")[2] if "\n\n" in before else "…" * (len(before) < span[0]) + before
    after = after.partition("\n\n")[0] if "\n\n" in after else after + "…" * (span[1] + len(after) < len(text))
    return before, text[span[0] : span[1]], after


def diff(first: str, final: str) -> Iterator[Piece]:
    old, new = (f"{text}\n".splitlines(keepends=True) for text in (first, final))
    for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield from _word_diff(_WORD.findall("".join(old[a:b])), _WORD.findall("".join(new[c:d])))
        elif (hidden := b - a - 2 * CONTEXT_LINES) > 20:
            yield Piece("same", "".join(old[a : a + CONTEXT_LINES]))
            yield Piece("skip", str(hidden))
            yield Piece("same", "".join(old[b - CONTEXT_LINES : b]))
        else:
            yield Piece("same", "".join(old[a:b]))


def _word_diff(old: Sequence[str], new: Sequence[str]) -> Iterator[Piece]:
    """Only what both start and end with is kept: words matched in between make a rewrite unreadable."""
    limit = min(len(old), len(new), LONGEST_WORD_DIFF)

    def same(one: str, other: str) -> bool:
        return one == other or (one.isspace() and other.isspace())

    head = next((n for n in range(limit) if not same(old[n], new[n])), limit)
    tail = next((n for n in range(limit - head) if not same(old[-1 - n], new[-1 - n])), limit - head)
    parts = (new[:head], old[head : len(old) - tail], new[head : len(new) - tail], new[len(new) - tail :])
    for kind, words in zip(("same", "del", "ins", "same"), parts, strict=True):
        if words:
            yield Piece(kind, "".join(words))
