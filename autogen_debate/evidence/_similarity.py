"""A strict lexical check. It finds near copies; a speaker has to name the point that it repeats in other words."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import pairwise

from ..record import Objection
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
    """The new objections that repeat another without saying so."""
    known, links = list(earlier), {}
    for objection in raised:
        for other in known:
            # The same words about two different passages are two objections.
            elsewhere = objection.location and other.location and objection.offset != other.offset
            elsewhere = elsewhere and objection.quote != other.quote
            if not elsewhere and lexical_similarity(objection.problem, other.problem) >= NEAR_COPY:
                links[objection.id] = other.id
                break
        known.append(objection)
    return links


def same_point(first: Objection, second: Objection) -> bool:
    """Across debates, where wording differs more than in a near copy."""
    one_place = first.location is not None and lexical_similarity(first.quote, second.quote) >= SIMILAR
    return lexical_similarity(first.problem, second.problem) >= (SIMILAR_AT_ONE_PLACE if one_place else SIMILAR)
