"""The proposal as it changes, and who has read which part of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ._moves import Edit, Span


@lru_cache(maxsize=4096)  # Each batch of a long debate asks again where every objection stands.
def find_passage(text: str, passage: str, near: int = 0) -> Span | None:
    """Where `passage` stands in `text`, however its lines are wrapped. Of several, the one nearest to `near`."""
    if not (squeezed := "".join(passage.split())):
        return None
    spans, start = [], text.find(passage)
    while start >= 0:
        spans.append((start, start + len(passage)))
        start = text.find(passage, start + len(passage))
    if not spans and squeezed in "".join(text.split()):  # Compiling the pattern costs far more than this test.
        spans = [match.span() for match in _however_wrapped(squeezed).finditer(text)]
    return min(spans, key=lambda span: abs(span[0] - near), default=None)


@lru_cache(maxsize=256)
def _however_wrapped(squeezed: str) -> re.Pattern[str]:
    """Chinese text wraps between any two characters, so white space may fall anywhere."""
    return re.compile(r"\s*".join(map(re.escape, squeezed)))


def _words(text: str) -> set[str]:
    """Where words are not spaced, each character counts as one."""
    return set(re.findall(r"[^\W\u3040-\u9fff]+|\w", text.casefold()))


def _mostly(words: set[str], among: set[str]) -> bool:
    return 2 * len(words & among) > len(words)


@dataclass
class Change:
    objection: str
    edit: Edit
    start: int
    end: int
    seen_by: set[str] = field(default_factory=set)
    read_to: dict[str, int] = field(default_factory=dict)
    """How far each seat has come, when the new text runs past the end of a section."""


@dataclass
class Draft:
    text: str = ""
    changes: list[Change] = field(default_factory=list)
    read_to: dict[str, int] = field(default_factory=dict)

    def copy(self) -> "Draft":
        changes = [replace(item, seen_by=set(item.seen_by), read_to=dict(item.read_to)) for item in self.changes]
        return Draft(self.text, changes, dict(self.read_to))

    def apply(self, objection: str, edit: Edit, near: int = 0) -> bool:
        """Make the edit, if its passage exists and it changes something. An empty `find` appends."""
        if edit.find.strip():
            span, replacement = find_passage(self.text, edit.find, near), edit.replace
        else:
            span, replacement = (len(self.text.rstrip()),) * 2, f"\n\n{edit.replace}"
        if span is None or self.text[span[0] : span[1]].split() == replacement.split():
            return False
        start, end = span
        self.text = self.text[:start] + replacement + self.text[end:]

        def moved(offset: int) -> int:
            return offset + len(replacement) - (end - start) if offset >= end else min(offset, start)

        self.read_to = {seat: moved(offset) for seat, offset in self.read_to.items()}
        for change in self.changes:
            change.start, change.end = moved(change.start), moved(change.end)
            change.read_to = {seat: moved(offset) for seat, offset in change.read_to.items()}
        self.changes.append(Change(objection, edit, start, start + len(replacement)))
        return True

    def undone_by(self, edit: Edit, quote: str, near: int) -> Iterator[Change]:
        """The changes that lose most of their new words to `edit`, or get most of their old ones back.

        An objection that quotes a change's new text may reword it, but not bring back what stood there before.
        """
        start, end = find_passage(self.text, edit.find, near) or (0, 0)
        found, put = _words(edit.find), _words(edit.replace)
        for change in self.changes:
            if start < change.end and change.start < end:
                old, new = _words(change.edit.find), _words(change.edit.replace)
                takes_back, restores = _mostly(new - old, found - put), _mostly(old - new, put - found)
                rewords = find_passage(change.edit.replace, quote) and not find_passage(change.edit.find, quote)
                if (takes_back and (restores or not rewords)) or (restores and new <= old):
                    yield change

    def mark_read(self, seat: str, span: Span | None) -> None:
        start, end = span or (0, len(self.text))
        if start <= self.read_to.get(seat, 0):
            self.read_to[seat] = max(end, self.read_to.get(seat, 0))
        for change in self.changes:
            reached = change.read_to.get(seat, change.start)
            if start <= reached and (reached < end or end == len(self.text)):
                change.read_to[seat] = end
                if end >= change.end:
                    change.seen_by.add(seat)

    def was_read_by(self, seat: str) -> bool:
        return self.read_to.get(seat, -1) >= len(self.text)

    def unread(self, seat: str) -> list[int]:
        """Offsets that `seat` has yet to see: both ends of each new edit, and of what it has never read."""
        offsets = []
        for change in self.changes:
            if seat not in change.seen_by:
                reached = change.read_to.get(seat, change.start)
                offsets += [reached, max(reached, change.end - 1)]
        return offsets if self.was_read_by(seat) else [*offsets, self.read_to.get(seat, 0), len(self.text)]
