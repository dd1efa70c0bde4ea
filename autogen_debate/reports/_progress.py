"""Plain sentences about a proposal's versions: what is mended, what is waived, and what is left."""

from collections.abc import Iterable

from ..record import CheckedGroup, Objection, Report, label, say, split_heading


def count_line(report: Report) -> str:
    if report.counts is None:
        return ""
    return say(report.language, "version_counts", version=report.version, **report.counts.model_dump())


def group_state(group: CheckedGroup, report: Report) -> str:
    """What a point of the memo is to a reader of the last one. Empty if there is nothing to say."""
    members = [item for item in report.objections if item.id in group.objections and not item.repeats]
    if all(item.waiver for item in members):
        return label(report.language, "waived")
    if report.counts is None:
        return ""
    points = {item.origin.point for item in members if item.origin}
    if not points:
        late = all(item.ruling and item.ruling.already_there for item in members)
        return say(report.language, "new_in_old_text" if late else "new_point")
    # The mended objections of a point have left its group.
    related = (item for item in report.objections if item.origin and item.origin.point in points)
    partly = any(item.progress in ("mended", "partly") for item in related)
    return label(report.language, "partly" if partly else "standing")


def mended_points(report: Report) -> list[str]:
    """The points of the last memo of which nothing stands, the required ones first."""
    earlier = [item for item in report.objections if item.origin and not item.repeats]
    left = {item.origin.point for item in earlier if item.origin and item.stands}
    points: dict[str, list[Objection]] = {}
    for item in sorted(earlier, key=lambda item: not (item.origin and item.origin.required)):
        if item.origin and item.progress == "mended" and item.origin.point not in left:
            points.setdefault(item.origin.point, []).append(item)
    return [f"{point.rstrip('.。')} ({_ids(members)})" for point, members in points.items()]


def waived_points(report: Report) -> list[str]:
    together: dict[tuple[str, str, int], list[Objection]] = {}
    for item in report.objections:
        if item.waiver and not item.repeats:
            together.setdefault((item.waiver.by, item.waiver.reason, item.waiver.version), []).append(item)
    lines = []
    for (by, reason, version), members in together.items():
        flaws = " ".join(
            f"{item.id} ({label(report.language, item.severity)}) {split_heading(item.problem)[0]}" for item in members
        )
        lines.append(f"{flaws} {say(report.language, 'waived_by', name=by, version=version, reason=reason)}")
    return lines


def version_lines(report: Report) -> list[str]:
    language, lines = report.language, []
    for entry in report.versions:
        decision = label(language, entry.decision) if entry.decision else say(language, "no_verdict")
        counts = say(language, "counts" if entry.version > 1 else "counts_first", **entry.counts.model_dump())
        line = say(language, "version_line", version=entry.version, id=entry.id, decision=decision, counts=counts)
        lines.append(line + (say(language, "this_version") if entry.id == report.id else ""))
    return lines


def history_of(objection: Objection, language: str) -> list[tuple[str, str]]:
    """The entries that its thread has beyond one debate's, each a title and a text."""
    entries = []
    if origin := objection.origin:
        entries.append((say(language, "origin"), say(language, "origin_in", version=origin.version, id=origin.debate)))
    if mend := objection.mend:
        reason = say(language, "no_change_found", reason=mend.reason) if mend.unproven else mend.reason
        entries.append((say(language, "in_this_version", result=label(language, mend.result)), reason))
        if mend.result in ("mended", "partly"):
            quoted = (("mended_by", mend.quote if mend.location else ""), ("taken_out", mend.removed))
            entries += [(say(language, key), words) for key, words in quoted if words]
    if waiver := objection.waiver:
        entries.append((f"{waiver.by} ({label(language, 'waived')})", waiver.reason))
    return entries


def _ids(objections: Iterable[Objection]) -> str:
    return ", ".join(item.id for item in objections)
