"""Faults in the wording of a turn, in English and Chinese. The patterns are narrow: a false alarm costs a call."""

import re
from collections.abc import Iterable, Mapping

from ..record import Speech

_ASSENT = re.compile(
    r"(?:\W|yes|ok(?:ay)?|indeed|exactly|absolutely|agreed|noted|thank(?:s| you)|well said|and|"
    r"(?:i|we) (?:\w+ly )?(?:agree|concur)(?: \w+ly)?(?: with (?:(?:the|my|your|this|that|all) ){0,2}\w+(?: \w+)?)?|"
    r"(?:you(?:'re| are)|that(?:'s| is)) (?:\w+ly )?(?:right|correct|true)|"
    r"(?:(?:that(?:'s| is)|you (?:make|raise)) )?(?:an? )?(?:very )?(?:good|great|fair|valid|excellent) points?|"
    r"(?:i have )?nothing (?:more )?to add|"
    r"我们?也?(?:完全|非常|十分)?(?:同意|赞同|赞成)(?:[你您对正反]方?的?(?:观点|看法|意见)?)?|(?:完全)?(?:同意|赞同)|"
    r"[你您]?说得[很太]?(?:对|好|有道理)|很?有道理|没错|好的|确实(?:如此)?|没有补充)++",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"both (?:sides |parties |of them )?(?:have|make|raise) (?:a |some )?(?:\w+ )?(?:points?|merits?)|"
    r"(?:双方|两边|两种观点)[都各]有(?:一定的?)?道理|各有(?:道理|利弊|千秋)",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"\b(?:but|however|yet|so)\b|但|不过|然而|因此", re.IGNORECASE)
_CONCESSION = re.compile(
    r"\bI (?:now )?(?:concede the (?:debate|motion)|"
    r"(?:have )?chang(?:ed?|ing) (?:my )?(?:sides?|mind|position)|switch sides)|"
    r"我(?:方)?(?:认输|改变(?:了)?立场|转而支持|放弃(?:原有的?|我方)?立场)",
    re.IGNORECASE,
)
_SIDES = {
    "for": re.compile(
        r"\bI (?:now |therefore )?(?:support|am for|am in favou?r of) (?:the|this) motion|我方?(?:现在)?支持正方"
    ),
    "against": re.compile(r"\bI (?:now |therefore )?(?:oppose|am against) (?:the|this) motion|我方?(?:现在)?支持反方"),
}


def is_empty_agreement(text: str) -> bool:
    return _ASSENT.fullmatch(text.replace("’", "'")) is not None and any(map(str.isalpha, text))


def hedges(text: str) -> bool:
    found = _HEDGE.search(text)
    return found is not None and not _CHOICE.search(text, found.end())


def changes_side(speech: Speech, side: str, *, trust_number: bool) -> bool:
    other = "against" if side == "for" else "for"
    leaning = 0 if speech.support is None or not trust_number else (speech.support - 50) * (1 if side == "for" else -1)
    return leaning < 0 or bool(_CONCESSION.search(speech.text) or _SIDES[other].search(speech.text))


def impersonated(words: Iterable[str], others: Mapping[str, str], *, labels_too: bool) -> str | None:
    """The other seat that these words claim to be. A neutral seat may label what others said; a debater may not."""
    text = "\n".join(words)
    folded = text.casefold()
    for seat, name in others.items():
        if name.casefold() not in folded and seat.casefold() not in folded:
            continue
        who = f"(?:{re.escape(name)}|{re.escape(seat)})"
        claims = [
            rf"\bas (?:the|your) {who}, (?:I|we)\b",
            rf"\bI(?: am|'m) (?:the|your) {who}\s*[,.]",
            f"(?:作为|我是){who}[，,。]",
        ]
        if re.search("|".join(claims + [rf"^\W*{who}\W{{0,3}}[:：]"] * labels_too), text, re.IGNORECASE | re.MULTILINE):
            return name
    return None
