"""A review as one page: the decision and its case, the changes required, and the minor points."""

from collections.abc import Iterator
from itertools import chain

from ..record import CheckedGroup, Choice, Report, Verdict
from ._decision import readings
from ._layout import blocks
from ._markdown import Writer
from ._markup import escape, fenced
from ._phrases import (
    as_if_signed,
    as_read,
    by_score,
    change_label,
    headline,
    is_review,
    lowered,
    minor_point,
    place,
    tally,
)
from ._progress import count_line, group_state, mended_points, version_lines, waived_points


def to_memo(report: Report, *, stored: bool = True) -> str:
    """A vote, or a debate with no verdict, has no shorter form than its report."""
    writer = _MemoWriter(report, stored=stored)
    parts: Iterator[str]
    if report.pending_verdict:
        signed = _MemoWriter(as_if_signed(report), stored=stored)
        parts = chain(writer.opening(counted=False), signed.points(report.pending_verdict))
    elif report.verdict and report.choice:
        parts = writer.decision_record(report.verdict, report.choice)
    else:
        parts = writer.memo(report.verdict) if report.verdict and is_review(report) else writer.whole()
    return "\n\n".join(parts) + "\n"


def to_point(report: Report, group: CheckedGroup) -> str:
    """One point of the memo, to stand beside the line that it is about."""
    writer = _MemoWriter(report)
    notes = [writer.label(group.severity), *writer.notes(group)]
    return "\n\n".join(
        [
            f"### {escape(group.title)} ({', '.join(notes)})",
            *writer.argument(group),
            *map(escape, by_score(report, group)),
        ]
    )


class _MemoWriter(Writer):
    prints_submitted = False

    def __init__(self, report: Report, *, stored: bool = True) -> None:
        """`stored`: the command can show this debate. One inside a program is usually in no store."""
        super().__init__(report)
        self.stored = stored

    def memo(self, verdict: Verdict) -> Iterator[str]:
        report = self.report
        yield f"# {escape(headline(report))}"
        if report.counts:
            yield f"**{count_line(report)}**"
        if report.title:
            yield self.field(self.say("proposal_title"), escape(report.title))
        if report.question != self.say("default_question"):
            yield self.field(self.say("question"), escape(report.question))
        yield from self.case(verdict)
        yield from self.origin()
        yield from self.warnings([warning for warning in report.warnings if warning not in verdict.reason])
        yield from self.points(verdict)

    def points(self, verdict: Verdict) -> Iterator[str]:
        report = self.report
        required = [group for group in verdict.groups if group.required]
        if required:
            yield f"## {self.say('reasons_against' if verdict.decision == 'reject' else 'required_changes')}"
        for number, group in enumerate(required, 1):
            yield from self.change(number, group)
        yield from self.section(
            "minor_points", (self.minor(group) for group in verdict.groups if group.weight == "minor")
        )
        yield from self.section("heading_mended", map(escape, mended_points(report)))
        yield from self.section("heading_waived", map(escape, waived_points(report)))
        further = (action for action in verdict.actions if action.objection is None)
        steps = (" · ".join(filter(None, (action.what, action.owner, action.due))) for action in further)
        yield from self.section("next_actions", map(escape, steps))
        if report.proposal and not report.proposal.source:
            yield f"## {self.say('final_proposal')}"
            yield fenced(report.proposal.text)
        yield from self.statements()
        yield from self.files()
        yield from self.section("interventions", map(self.intervention, report.interventions))
        yield from self.section("versions", map(escape, version_lines(report)))
        yield from self.closing(verdict.groups)

    def decision_record(self, verdict: Verdict, choice: Choice) -> Iterator[str]:
        report = self.report
        yield f"# {escape(headline(report))}"
        yield self.field(self.say("question"), escape(report.question))
        yield self.field(self.say("date"), choice.date.isoformat())
        yield from self.case(verdict)
        yield from self.origin()
        yield from self.warnings(report.warnings)
        yield from self.comparison()
        yield from self.statements()
        yield from self.section("interventions", map(self.intervention, report.interventions))
        yield "---"
        behind = [
            self.say("behind_cost", number=number, ids=", ".join(cost.objections))
            for number, cost in enumerate(choice.costs, 1)
            if cost.objections
        ]
        trail = [*map(escape, readings(report)), tally(report), *behind]
        yield self.say("full_stop").join([*trail, self.say("see_full", id=report.id) if self.stored else ""]).rstrip()

    def change(self, number: int, group: CheckedGroup) -> Iterator[str]:
        notes = "; ".join(self.notes(group))
        yield f"### {number}. {escape(group.title)}" + (f" ({notes})" if notes else "")
        if group.quote:
            yield f"> {escape(as_read(group))} ({escape(place(group, self.report))})"
        yield from self.argument(group)

    def argument(self, group: CheckedGroup) -> Iterator[str]:
        yield from self.paragraphs(group.reason)
        if change := list(self.paragraphs(group.change)):
            opening = change.pop(0) if blocks(group.change)[0].shape == "paragraph" else ""
            yield self.field(f"**{change_label(self.report)}**", opening).rstrip()
            yield from change

    def minor(self, group: CheckedGroup) -> str:
        notes = [place(group, self.report)] if group.location and group.quote else []
        notes += self.notes(group)
        lead, rest = minor_point(group, self.report.language)
        text = f"**{escape(lead)}**{self.say('full_stop')}{escape(rest)}" if lead else escape(rest)
        return text + (f" ({escape('; '.join(notes))})" if notes else "")

    def notes(self, group: CheckedGroup) -> list[str]:
        return list(filter(None, [group_state(group, self.report), "" if group.ruled else self.say("not_ruled")]))

    def closing(self, groups: list[CheckedGroup]) -> Iterator[str]:
        """The audit trail stands apart, so that the review reads without it."""
        report, stop = self.report, self.say("full_stop")
        yield "---"
        behind = [
            self.say("behind_change", number=number, ids=", ".join(group.objections))
            for number, group in enumerate((group for group in groups if group.required), 1)
        ]
        if remote := [key for group in groups if group.weight == "remote" for key in group.objections]:
            behind.append(self.say("behind_remote", ids=", ".join(remote)))
        full = self.say("see_full", id=report.id) if self.stored else ""
        yield stop.join(filter(None, [tally(report), *behind, lowered(report), full]))
        if report.proposal and report.proposal.unapplied:
            yield escape(self.say("unapplied", ids=", ".join(report.proposal.unapplied)))
