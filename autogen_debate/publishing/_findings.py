"""The points of a report, each with what identifies it from one review to the next."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from ..evidence import diff_lines
from ..record import CheckedGroup, Edit, Objection, Report, lone_group


@dataclass(frozen=True)
class Finding:
    group: CheckedGroup
    fingerprint: str
    """From its file and the text of its line, and so the same when the line moves or a model words it anew."""
    reviewed_line: str | None
    """The text of its line, if that is part of the proposal."""
    edit: Edit | None


def findings_of(report: Report) -> list[Finding]:
    """With no verdict, every objection that stands is one."""
    standing = (item for item in report.objections if item.stands and item.repeats is None)
    groups = report.verdict.groups if report.verdict and report.verdict.groups else list(map(lone_group, standing))
    lines, objections = _reviewed_lines(report), {item.id: item for item in report.objections}
    found, seen = {}, Counter[str]()
    # Equal lines are told apart by their order in the file, which the judge's ranking must not change.
    for place, group in sorted(enumerate(groups), key=lambda pair: pair[1].location.line if pair[1].location else 0):
        where = group.location
        line = lines.get((where.source, where.line)) if where else None
        words = "".join((line or "").split()) or "".join((group.quote or group.title).split())
        digest = hashlib.sha256(f"{where.source if where else ''}\n{words}".encode()).hexdigest()[:16]
        seen[digest] += 1
        edit = group.edit or _agreed_edit([objections[key] for key in group.objections if key in objections])
        found[place] = Finding(group, f"{digest}:{seen[digest]}", line, edit)
    return [found[place] for place in range(len(groups))]


def submitted_text(report: Report) -> str:
    return (report.proposal.first or report.proposal.text) if report.proposal and report.proposal.source else ""


def _reviewed_lines(report: Report) -> dict[tuple[str, int], str]:
    text = submitted_text(report)
    if diff := diff_lines(text):
        return {(line.path, line.number): line.text for line in diff.values() if line.mark != "-"}
    source = (report.proposal and report.proposal.source) or ""
    return {(source, number): line for number, line in enumerate(text.split("\n"), 1)}


def _agreed_edit(members: list[Objection]) -> Edit | None:
    """The proposer's edit, if it is the only one and its challenger did not find it wanting."""
    answers = [answer for item in members for answer in item.answers if answer.applied]
    if len(answers) != 1 or (answers[0].follow_up and answers[0].follow_up.status == "open"):
        return None
    return answers[0].edit
