"""A strict lexical check. It finds near copies; a speaker has to name the point that it repeats in other words."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from ..record import Objection, Raise
from ._matching import fold
from ._passages import terms

NEAR_COPY = 0.8
SIMILAR = 0.5
SIMILAR_AT_ONE_PLACE = 0.15

Similarity = Callable[[str, str], float]


@lru_cache(maxsize=1024)
def _features(text: str) -> frozenset[object]:
    words = terms(text)
    return frozenset([*words, *pairwise(words)])


def lexical_similarity(first: str, second: str) -> float:
    """The Dice overlap of terms and pairs of terms, from 0 to 1."""
    ours, theirs = _features(first), _features(second)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours and theirs else 0


def near_copies(earlier: Iterable[Objection], raised: Iterable[Objection]) -> dict[str, str]:
    """The new objections that repeat another without saying so. Like wording is not enough: the place is the same."""
    known: dict[object, list[Objection]] = defaultdict(list)
    for objection in earlier:
        known[_place(objection)].append(objection)
    links = {}
    for objection in raised:
        neighbours = known[_place(objection)]
        original = next((other for other in neighbours if _repeats(objection, other)), None)
        if original:
            links[objection.id] = original.id
        else:
            neighbours.append(objection)
    return links


def _place(objection: Objection) -> object:
    """With no line to go by, only the very same words can be a repeat."""
    if objection.location:
        return objection.location.source, objection.location.line
    return fold(objection.problem), fold(objection.quote), objection.where


def _repeats(objection: Objection, other: Objection) -> bool:
    if objection.location is None or other.location is None:
        # Nobody repeats themselves within one turn: they mean two places.
        return (objection.raised_by, objection.phase, objection.round) != (other.raised_by, other.phase, other.round)
    if objection.location.matches > 1 or other.location.matches > 1:
        return False
    if lexical_similarity(objection.problem, other.problem) < NEAR_COPY:
        return False
    # "user_id is not checked" and "order_id is not checked" can be about one line.
    ours, theirs = set(terms(objection.problem)), set(terms(other.problem))
    quoted = set(terms(f"{objection.quote} {other.quote}"))
    return not ((ours - theirs) & quoted and (theirs - ours) & quoted)


def same_words_elsewhere(first: Raise, second: Raise) -> bool:
    """Whether they quote two copies of one passage. Each needs its own mending."""
    here, there = first.location, second.location
    if here is None or there is None or here.offset is None or there.offset is None:
        return False
    return (here.source, here.line) != (there.source, there.line) and fold(first.quote) == fold(second.quote)


def same_point(first: Objection, second: Objection) -> bool:
    """Across debates, where wording differs more than in a near copy."""
    one_place = first.location is not None and lexical_similarity(first.quote, second.quote) >= SIMILAR
    return lexical_similarity(first.problem, second.problem) >= (SIMILAR_AT_ONE_PLACE if one_place else SIMILAR)
