"""What changed between two versions of a text, and whether a quote shows a change."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from ..record import Carried, Document, Span, find_passage
from ._diffs import diff_lines
from ._matching import fold, index_of, parts_of
from ._passages import sentences, split_sentences, terms
from ._quotes import is_quoted, locate
from ._similarity import SIMILAR, lexical_similarity

LEAST_QUOTE_TERMS = 2
SHORTEST_ANCHOR = 6
NEARBY_LINES = 30
SAMPLED_LINES = 300
MOST_RELATED = 200

# These lines of a diff change whenever anything above them does.
_BOOKKEEPING = re.compile(r"^(@@+ [-+\d, ]+@@|index [0-9a-f,]+\.\.[0-9a-f]+).*")
_ADDED = re.compile(r"^\+", re.MULTILINE)
_NUMBERING = re.compile(r"^\s*(?:[-*+]|\d+[.)、])\s*")


class ChangedLines(NamedTuple):
    span: Span
    """In the new text."""
    text: str
    """In the manner of a diff."""


@lru_cache(maxsize=4)
def changed_lines(before: str, after: str) -> list[ChangedLines]:
    old, new = before.split("\n"), after.split("\n")
    starts = list(accumulate((len(line) + 1 for line in new), initial=0))
    keys = [[_BOOKKEEPING.sub("", line.rstrip()) for line in lines] for lines in (old, new)]
    found = []
    for tag, a, b, c, d in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        lines = [f"- {line}" for line in old[a:b] if line.strip()] + [f"+ {line}" for line in new[c:d] if line.strip()]
        if tag != "equal" and lines:
            above = next((line for line in reversed(new[max(c - 3, 0) : c]) if line.strip()), "")
            heading = f"At line {c + 1}" + (f', after "{above.strip()[-60:]}"' if above else "")
            found.append(ChangedLines((starts[c], starts[d]), "\n".join([f"{heading}:", *lines])))
    return found


def placed(carried: Carried, proposal: Document) -> Carried:
    """With each objection where its quote stands now. One whose quote is gone has no location."""
    moved = carried.model_copy(deep=True)
    before = Document(name=proposal.name, text=carried.text)
    for item in moved.objections:
        if not is_quoted(item.quote, [before]):  # It quotes the background, or a file of the repository.
            continue
        was_at = find_passage(carried.text, item.quote, (item.location and item.location.offset) or 0)
        near = was_at[0] * len(proposal.text) // len(carried.text) if was_at else 0
        item.offset = (find_passage(proposal.text, item.quote, near) or (near,))[0]
        item.location = locate(item.quote, [proposal], item.where, about=item.problem)
    return moved


def _kept(document: Document) -> Document:
    """Without the lines that a diff takes out."""
    lines = diff_lines(document.text).values()
    if not lines:
        return document
    return Document(name=document.name, text="\n".join(line.text for line in lines if line.mark != "-"))


def _telling_terms(words: str) -> set[str]:
    return {term for term in terms(words) if len(term) > 4 or not term.isascii()}


class Changes:
    """The evidence for a mend. Code can prove that words were added, moved or taken out, not that this is enough."""

    def __init__(self, before: str, after: Sequence[Document]) -> None:
        self._before, self._after = Document(name="", text=before), after
        self._old, self._new = _kept(self._before), [_kept(document) for document in after]
        self._was_diff, self._is_diff = bool(diff_lines(before)), any(diff_lines(item.text) for item in after)

    @property
    def comparable(self) -> bool:
        """Both versions are diffs, or neither is."""
        return self._was_diff == self._is_diff

    @property
    def none(self) -> bool:
        return len(self._after) == 1 and not changed_lines(self._before.text, self._after[0].text)

    def is_old(self, quote: str) -> bool:
        return is_quoted(quote, [self._old])

    def related(self, flaw: str) -> list[str]:
        """The new sentences that share words with a flaw. Offered any other, a small model would cite it."""
        wanted, found = _telling_terms(flaw), (line for item in self._after for line in sentences(item.text))
        related = (line for line in found if len(_telling_terms(line) & wanted) >= LEAST_QUOTE_TERMS)
        return [line for line in related if not self.is_old(line)][:MOST_RELATED]

    def shows(self, quote: str) -> bool:
        """The new version holds these words, and they are new, or stand in a new place."""
        quote = _ADDED.sub("", quote) if self._is_diff else quote
        if not terms(quote) or not is_quoted(quote, self._new):
            return False
        if not self.is_old(quote):
            return len(terms(quote)) >= LEAST_QUOTE_TERMS or self._is_a_line(quote)
        if self._is_diff and not self._was_diff:  # A diff on top of the reviewed text says itself what it moved.
            added = (line.text for item in self._after for line in diff_lines(item.text).values() if line.mark == "+")
            return is_quoted(quote, [Document(name="", text="\n".join(added))])
        return any(map(self._is_reordered, parts_of(quote))) or self._is_respelled(quote)

    def took_out(self, passage: str) -> bool:
        """These words are gone, and no rewording of them has come in."""
        if not is_quoted(passage, [self._before]):
            return False
        passage = _ADDED.sub("", passage) if self._was_diff else passage
        if self._was_diff and not self.is_old(passage):  # It is the removal of a line that has to be gone.
            return self._is_diff and not is_quoted(passage, self._after)
        if is_quoted(passage, self._new):
            return False
        # A diff on top of the reviewed text omits most of it, so there an absence proves nothing.
        if self._is_diff and not self._was_diff and not is_quoted(passage, self._after):
            return False
        alike = (line for line in self._new_statements if lexical_similarity(line, passage) >= SIMILAR)
        return all(map(self.is_old, alike))

    @cached_property
    def _new_statements(self) -> list[str]:
        return [part for item in self._new for part in (*split_sentences(item.text), *item.text.split("\n"))]

    def _is_a_line(self, quote: str) -> bool:
        return fold(quote) in map(fold, self._new_statements)

    @cached_property
    def _folded(self) -> tuple[str, str]:
        return fold(self._old.text), fold("\n".join(item.text for item in self._new))

    @cached_property
    def _old_lines(self) -> tuple[list[str], list[int]]:
        """With where each starts in the folded text."""
        lines = [line for line in self._old.text.split("\n") if line.strip()]
        return lines, list(accumulate((len(fold(line)) for line in lines), initial=0))

    def _anchors(self, words: str) -> Iterator[tuple[int, int]]:
        """Where sentences that both versions hold once stand in each: those near `words`, and a sample of the rest."""
        (old, new), (lines, starts) = self._folded, self._old_lines
        at = bisect_right(starts, old.find(words))
        for line in lines[max(at - NEARBY_LINES, 0) : at + NEARBY_LINES] + lines[:: len(lines) // SAMPLED_LINES + 1]:
            for part in map(fold, split_sentences(_NUMBERING.sub("", line))):
                if len(part) >= SHORTEST_ANCHOR and old.count(part) == new.count(part) == 1:
                    yield old.index(part), new.index(part)

    def _is_reordered(self, words: str) -> bool:
        """They have passed an anchor, or have gained a copy."""
        old, new = self._folded
        if old.count(words) != new.count(words):  # Whole files hold more than a diff of them did.
            return self.comparable and new.count(words) > old.count(words)
        return any(old.count(words, 0, was) != new.count(words, 0, now) for was, now in self._anchors(words))

    def _is_respelled(self, quote: str) -> bool:
        """Quotes match whatever their indentation, case and quotation marks, but in code these can be the mend."""
        before = {line.rstrip() for line in self._old.text.split("\n")}
        folded = set(map(fold, before))
        indexes = (index_of(item.text) for item in self._new)
        quoted = (index.lines[at.first - 1 : at.last] for index in indexes for at in index.matches(parts_of(quote)))
        return any(line.rstrip() not in before and fold(line) in folded for lines in quoted for line in lines)
