"""Objections in a reply that could not be used. They are kept, whatever the next reply says."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..models import CUT, choice_among, fragments
from ..record import SEVERITIES, Raise, encodable, graver, texts

SHORTEST_STUB = 8

_LIST_KEYS = ("objections", "objection", "issues", "findings", "problems", "concerns", "异议", "问题")
_KEYS = {"问题": "problem", "引用": "quote", "严重程度": "severity", "严重性": "severity"}
_DETAILS = [name for name, field in Raise.model_fields.items() if field.annotation is str]
_NOTHING = ("", "none", "null", "n/a", "无", "没有", "没有异议", "no objections")


def lost_objections(reply: str, kept: Sequence[Raise]) -> Iterator[dict[str, Any]]:
    """Those that are not among `kept`, or are there with a lower severity."""
    for found in _objections_in(reply):
        stated = choice_among(SEVERITIES, found.get("severity"))
        same = next((item for item in kept if _is_same(found, item)), None)
        if same is None:
            # A word that we do not know may be a grave one.
            yield found | {"severity": stated or ("high" if found.get("severity") else "medium")}
        elif stated and graver(stated, same.severity) != same.severity:
            yield same.model_dump() | {"severity": stated}


def _objections_in(reply: str) -> Iterator[dict[str, str]]:
    for key, value in fragments(reply):
        if isinstance(value, dict) and (found := _known_keys(value)).get("problem"):
            candidates = [found]
        elif isinstance(value, list) and key in _LIST_KEYS:
            candidates = [_in_other_words(item) for item in value if not _known_keys(item).get("problem")]
        else:
            continue
        for found in candidates:
            problem = found["problem"]
            stub = problem.endswith(CUT) and len(problem) <= SHORTEST_STUB
            if not stub and problem.casefold().strip(".。") not in _NOTHING:
                yield found


def _known_keys(item: object) -> dict[str, str]:
    found = {}
    for key, value in item.items() if isinstance(item, dict) else ():
        name = _KEYS.get(key, str(key).strip().casefold())
        if name in (*_DETAILS, "severity") and isinstance(value, str):
            found[name] = encodable(value).strip()
    if found.get("severity", "").endswith(CUT):
        del found["severity"]
    return found


def _in_other_words(item: object) -> dict[str, str]:
    """A bare sentence, or an object with keys of its own."""
    known = _known_keys(item)
    words = [encodable(text).strip() for _, text in texts(item)]
    rest = [text for text in words if text not in known.values()]
    return known | {"problem": " ".join(rest) or known.get("impact") or known.get("scenario") or ""}


def _is_same(found: dict[str, str], kept: Raise) -> bool:
    """The same words about another passage are another flaw."""
    problem = found["problem"].casefold()
    for given, known in ((found.get(key), getattr(kept, key)) for key in ("quote", "where", "against")):
        if given and known and not known.startswith(given.removesuffix(CUT)):
            return False
    if problem.endswith(CUT):
        return kept.problem.casefold().startswith(problem.removesuffix(CUT))
    return f" {problem}".endswith(f" {kept.problem.casefold()}")  # It may still have its lead-in.
