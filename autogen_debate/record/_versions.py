"""From a finished review to the next: waivers, and what is carried over."""

from collections.abc import Mapping

from ._carried import Carried, CarriedObjection, Origin, Settled, Waiver
from ._ledger import Objection
from ._moves import Group, Raise
from ._progress import counts_of
from ._report import Report


def with_waivers(report: Report, waivers: Mapping[str, Waiver]) -> Report:
    """`waivers` go by the ids of originals. The verdict stays as it was issued."""
    if not waivers:
        return report
    waived = report.model_copy(deep=True)
    for item in waived.objections:
        waiver = waivers.get(item.repeats or item.id)
        if waiver and item.stands:
            item.waiver, item.progress = waiver, "waived"
    waived.counts = report.counts and counts_of(waived.objections)
    waived.versions = [waived.as_version() if entry.id == report.id else entry for entry in report.versions]
    return waived


def reviewed_text(report: Report) -> str:
    """The text that the verdict was about."""
    proposal = report.proposal
    if proposal is None:
        return ""
    return (proposal.first or proposal.text) if proposal.source else proposal.text


def carried_from(report: Report, *, same_panel: bool) -> Carried:
    groups = report.verdict.groups if report.verdict else []
    group_of: dict[str, Group] = {key: group for group in groups for key in group.objections}
    objections = list(filter(report.concerns, report.objections))
    settled = [_settled(item) for item in objections if not (item.stands or item.waiver)]
    heard = dict.fromkeys(turn.speaker for turn in report.turns if turn.kind == "challenge")
    earlier = [entry for entry in report.versions if entry.version < report.version]
    used = [item.id for item in report.objections] + [item.id for item in report.settled]
    return Carried(
        text=reviewed_text(report),
        objections=[_carried(item, group_of.get(item.id), report) for item in objections if item.stands or item.waiver],
        groups=[Group(**group.model_dump(include=set(Group.model_fields))) for group in groups],
        settled=[*report.settled, *settled],
        last_number=max((int(key[1:]) for key in used), default=0),
        readers=[seat for seat in heard if same_panel and seat not in report.unheard],
        versions=[*earlier, report.as_version()],
    )


def _carried(objection: Objection, group: Group | None, report: Report) -> CarriedObjection:
    before = objection.origin
    origin = Origin(
        debate=before.debate if before else report.id,
        version=before.version if before else report.version,
        severity=objection.severity,
        required=group.weight == "required" if group else objection.severity != "low",
        point=group.title if group else before.point if before else objection.problem,
    )
    kept = objection.model_dump(
        include={*Raise.model_fields, "id", "raised_by", "phase", "round", "waiver"} - {"against"}
    )
    upheld = objection.ruling if objection.ruling and objection.ruling.ruling == "upheld" else None
    return CarriedObjection(**kept, origin=origin, ruling=upheld)


def _settled(objection: Objection) -> Settled:
    outcome, grounds = "mended" if objection.progress == "mended" else objection.status, None
    if outcome == "dismissed":
        grounds = objection.overruled or objection.ruling
    return Settled(
        id=objection.id,
        outcome=outcome,
        problem=objection.problem,
        reason=grounds.reason if grounds else "",
        quote=objection.quote,
    )
