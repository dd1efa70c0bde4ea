"""Scoring by code, so that no model grades its own work."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field, StringConstraints

from ..models import Strict

Keyword = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?", re.ASCII)
_HEDGE = re.compile(r"\b(?:or|not)\b|或|不是")


class Flaw(Strict):
    flaw: str
    keywords: list[Annotated[list[Keyword], Field(min_length=1)]] = Field(min_length=1)
    """A finding must hold a keyword of each list."""

    def own_keywords(self, given: str) -> list[str]:
        """Those that cannot be had by echoing the text that the model was given."""
        return [word for group in self.keywords for word in group if not _holds(given, word)]

    def is_named_in(self, words: str, given: str) -> bool:
        complete = all(any(_holds(words, word) for word in group) for group in self.keywords)
        return complete and any(_holds(words, word) for word in self.own_keywords(given))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def _holds(text: str, keyword: str) -> bool:
    """A keyword is the start of a word, where the script has words."""
    start = r"(?<![a-z0-9])" if keyword[0].isascii() and keyword[0].isalnum() else ""
    return re.search(start + re.escape(_plain(keyword)), _plain(text)) is not None


def gist(answer: str) -> str:
    """What two wordings of one answer share: their numbers, if they have any."""
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", _plain(answer))
    numbers = [number.rstrip("0").rstrip(".") if "." in number else number for number in _NUMBER.findall(plain)]
    return " ".join(numbers or re.findall(r"\w+", plain))


def is_right(answer: str, accepted: Iterable[str]) -> bool:
    def matches(right: str) -> bool:
        if _plain(answer).rstrip(".。") == _plain(right):
            return True
        if _HEDGE.search(_plain(answer)):
            return False
        if _NUMBER.search(right):
            return gist(answer) == gist(right)
        return re.search(rf"(?<![a-z0-9]){re.escape(_plain(right))}(?![a-z0-9])", _plain(answer)) is not None

    return any(map(matches, accepted))


def most_given(answers: Sequence[str]) -> list[str]:
    """The winner of a plain vote, or all that tie."""
    votes, wording = Counter(map(gist, answers)), {gist(answer): answer for answer in answers}
    return [wording[key] for key, count in votes.items() if count == max(votes.values())]
