"""A person accepts the risk of an objection."""

import re
import unicodedata
from collections.abc import Sequence

from ..errors import InputError
from ..record import Report, Waiver, encodable


def checked_waivers(report: Report, objections: Sequence[str], reason: str, by: str) -> dict[str, Waiver]:
    """By the ids of originals: to waive a repeat is to waive what it repeats."""
    if report.verdict is None:
        raise InputError(f"Debate {report.id} has no verdict, so there is nothing to waive. Resume it first.")
    if not reason.strip() or not by.strip():
        raise InputError("A waiver says who accepts the risk, and why. Give a name and a reason.")
    known = {item.id: item for item in report.objections}
    standing = ", ".join(key for key, item in known.items() if item.stands and not item.repeats) or "none"
    waiver = Waiver(by=encodable(by.strip()), reason=encodable(reason.strip()), version=report.version)
    waivers = {}
    typed = re.findall(r"[^\s,、]+", unicodedata.normalize("NFKC", encodable(" ".join(objections))).upper())
    for key in typed or [""]:
        item = known.get(key)
        if item is None:
            raise InputError(f"Debate {report.id} has no objection {key!r}. Those that stand: {standing}.")
        if not item.stands:
            state = f"waived by {item.waiver.by}" if item.waiver else item.status
            raise InputError(f"{key} is already {state}. Those that stand: {standing}.")
        waivers[item.repeats or key] = waiver
    return waivers


def left_in_same_points(report: Report) -> list[str]:
    """The objections that still stand in a point of which others are waived."""
    known = {item.id: item for item in report.objections}
    points = ([known[key] for key in group.objections] for group in (report.verdict.groups if report.verdict else []))
    touched = (members for members in points if any(item.waiver for item in members))
    return [item.id for members in touched for item in members if item.stands and not item.repeats]
