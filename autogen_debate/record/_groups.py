"""The standing objections, grouped and ranked. The judge proposes the groups, and code sees that none is lost."""

from pydantic import computed_field

from ._ledger import Ledger, Objection
from ._moves import SEVERITIES, Group, Location, Mend, Severity, Weight
from ._text import split_heading


class CheckedGroup(Group):
    severity: Severity
    quote: str
    location: Location | None
    ruled: bool
    """False if one of its objections came after the last ruling."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def required(self) -> bool:
        return self.weight == "required"


def checked_groups(ledger: Ledger, decision: str) -> list[CheckedGroup]:
    """Required ones first. Each objection that stands is in exactly one: the first that names it, or else its own."""
    left = {item.id: item for item in sorted(ledger.originals, key=_gravity) if item.stands}
    repeats: dict[str, list[str]] = {}
    for item in ledger.objections.values():
        repeats.setdefault(item.repeats or "", []).append(item.id)
    groups = []
    earlier = ledger.carried.groups if ledger.carried else []
    written = [*ledger.groups, *earlier]
    for place, group in enumerate([*written, *map(_alone, left.values())]):
        named = (ledger.objections[key].repeats or key for key in group.objections if key in ledger.objections)
        members = [left.pop(key) for key in named if key in left]
        if not members:
            continue
        severity = min(members, key=_gravity).severity
        weight = _weight(group.weight, severity, decision != "approve" and any(map(_can_be_required, members)))
        chosen = min(members, key=lambda item: (item.id != group.quote_from, item.location is None))
        # An earlier objection's own words may be gone. What the judge found in their place is then the place to look.
        places: list[Objection | Mend] = [chosen, *members, *(item.mend for item in members if item.mend)]
        cited = next((item for item in places if item.location), chosen)
        title, reason = (group.title, group.reason) if place < len(written) else _worded(group, weight)
        groups.append(
            CheckedGroup(
                objections=[key for item in members for key in (item.id, *repeats.get(item.id, ()))],
                title=title,
                weight=weight,
                reason=reason,
                change=group.change or _alone(members[0]).change,
                edit=group.edit,
                severity=severity,
                quote_from=chosen.id,
                quote="" if group.quote_from == "" else cited.quote,
                location=cited.location,
                ruled=all(item.status == "upheld" for item in members),
            )
        )
    return sorted(groups, key=lambda group: not group.required)


def lone_group(objection: Objection) -> CheckedGroup:
    """For a debate with no verdict, and so with no groups."""
    cited = objection.model_dump(include={"severity", "quote", "location"})
    group, ruled = _alone(objection), objection.status == "upheld"
    return CheckedGroup(**group.model_dump(), **cited, ruled=ruled)


def _worded(alone: Group, weight: Weight) -> tuple[str, str]:
    """The title and reason of an objection that the judge left out of its groups."""
    if weight != "required":
        return alone.title, ""
    title, rest = split_heading(alone.title)
    return title, "\n\n".join(filter(None, [rest, alone.reason]))


def _can_be_required(objection: Objection) -> bool:
    """So that revisions come to an end, what the last review let pass is required now only if it is high."""
    if objection.origin:
        return objection.origin.required
    return not (objection.ruling and objection.ruling.already_there)


def _weight(given: Weight, severity: Severity, can_be_required: bool) -> Weight:
    if severity == "high":
        return "required"
    if (given == "required" and not can_be_required) or (given == "remote" and severity != "low"):
        return "minor"
    return given


def _gravity(objection: Objection) -> int:
    return SEVERITIES.index(objection.severity)


def _alone(objection: Objection) -> Group:
    ruling = objection.ruling if objection.ruling and objection.ruling.ruling == "upheld" else None
    return Group(
        objections=[objection.id],
        title=objection.problem,
        weight="minor" if objection.severity == "low" else "required",
        reason=f"{objection.scenario} {objection.impact}".strip(),
        change=(ruling and ruling.change) or objection.fix,
    )
