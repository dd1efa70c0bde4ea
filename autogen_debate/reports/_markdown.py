"""The report as Markdown."""

from collections.abc import Iterator

from ..record import SEVERITIES, Objection, Report, Usage, Verdict
from ._decision import readings, title_of
from ._markup import bullets, escape, fenced, table
from ._phrases import headline, severity_changes, signatures, tally
from ._proceedings import Proceedings
from ._progress import count_line, history_of, version_lines, waived_points

_SECTIONS = {
    "upheld": ("upheld",), "open": ("open", "frozen"), "waived": ("waived",), "mended": ("mended",),
    "resolved": ("resolved",), "dismissed": ("dismissed",),
}  # fmt: skip


def _section_of(objection: Objection) -> str:
    return objection.progress if objection.progress in ("waived", "mended") else objection.status


def to_markdown(report: Report) -> str:
    """The whole report, decision first."""
    return "\n\n".join(Writer(report).whole()) + "\n"


def to_full(report: Report) -> str:
    """The whole report, and then every turn."""
    writer = Writer(report)
    return "\n\n".join([*writer.whole(), *writer.transcript()]) + "\n"


def to_summary(report: Report) -> str:
    """What another agent needs in order to act."""
    return "\n\n".join(Writer(report).summary())


class Writer(Proceedings):
    prints_submitted = True

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.severity_changes = severity_changes(report)
        originals = (item for item in report.objections if item.repeats is None)
        self.objections = sorted(originals, key=lambda item: SEVERITIES.index(item.severity))
        self.repeats = [item for item in report.objections if item.repeats]

    def whole(self) -> Iterator[str]:
        report, verdict = self.report, self.report.verdict
        yield from self.opening()
        if report.gate and report.gate.seat:  # The rest may hold what that seat is not to see.
            return
        if report.choice:
            yield from self.comparison()
            yield from self.section("ruling", map(escape, readings(report)))
        else:
            yield from self.tallies()
        groups = (
            verdict.groups if verdict and len(verdict.groups) < sum(item.stands for item in self.objections) else []
        )
        yield from self.section("standing", (f"{escape(item.title)} ({', '.join(item.objections)})" for item in groups))
        for section, statuses in _SECTIONS.items():
            if listed := [item for item in self.objections if _section_of(item) in statuses]:
                yield f"## {self.say(f'heading_{section}')}"
                for objection in listed:
                    yield from self.objection(objection)
        yield from self.proposal()
        yield from self.statements()
        if verdict:
            yield from self.findings(verdict)
        else:
            yield from self.section("missing_information", map(escape, report.missing_information))
        yield from self.files()
        yield from self.section("interventions", map(self.intervention, report.interventions))
        yield from self.section("guards", (escape(item.text) for item in report.guards if item.action != "flagged"))
        yield from self.section("alerts", (escape(alert.text) for alert in report.alerts))
        yield from self.section("versions", map(escape, version_lines(report)))
        yield f"## {self.say('tokens_used')}"
        rows = [
            (self.name(seat), escape(", ".join(summary.models)), *self.usage(summary.usage))
            for seat, summary in report.seats.items()
            if summary.usage.calls
        ]
        yield table(self.say("usage_columns"), [*rows, (self.say("total"), "", *self.usage(report.usage))])
        reason = escape(report.stop_reason) if verdict else ""
        yield self.say("footer", id=report.id, seconds=round(report.seconds), reason=reason).strip()

    def summary(self) -> Iterator[str]:
        yield from self.opening()
        changes = (
            {action.objection: action.what for action in self.report.verdict.actions} if self.report.verdict else {}
        )
        if self.report.choice and self.report.verdict:
            yield from self.comparison()
        elif standing := [item for item in self.objections if item.stands]:
            yield bullets(
                f"{self.title(item)} {self.field(self.say('fix'), escape(changes.get(item.id, item.fix)))}"
                for item in standing
            )
        yield from self.section("heading_waived", map(escape, waived_points(self.report)))
        yield self.say("full_report", id=self.report.id)

    def opening(self, *, counted: bool = True) -> Iterator[str]:
        report, verdict = self.report, self.report.verdict
        yield f"# {escape(headline(report))}"
        if report.counts and verdict:
            yield f"**{count_line(report)}**"
        if report.gate:
            yield from self.gate(report.gate)
        elif verdict:
            yield from self.case(verdict)
        else:
            yield escape(report.stop_reason)
        yield self.field(self.say("question"), escape(report.question))
        yield from self.origin()
        if self.objections and counted:
            yield tally(report)
        yield from self.warnings(report.warnings)

    def case(self, verdict: Verdict) -> Iterator[str]:
        yield escape(verdict.reason)
        if verdict.judge_reason not in ("", verdict.reason):
            held = self.say("judge_held", decision=self.label(verdict.judge_decision))
            yield self.field(held, escape(verdict.judge_reason))
        yield from self.fields(verdict.fields)
        if verdict.decided_by:
            yield self.say("decided_by", name=escape(verdict.decided_by))
        if signed := signatures(self.report):
            yield escape(signed)

    def origin(self) -> Iterator[str]:
        if self.report.authors:
            yield self.say("reviewed_text", names=escape(", ".join(self.report.authors)))
        if parent := self.report.parent:
            yield self.say(f"parent_{parent.relation}", id=escape(parent.id), version=parent.version)

    def warnings(self, warnings: list[str]) -> Iterator[str]:
        if warnings:
            yield f"**{self.say('warnings')}**"
            yield bullets(map(escape, warnings))

    def transcript(self) -> Iterator[str]:
        if self.report.gate and self.report.gate.seat:
            return
        yield f"## {self.say('transcript')}"
        for turn in self.report.turns:
            phase = self.say("in_round", phase=turn.phase, round=turn.round) if turn.round else turn.phase
            yield f"### {self.name(turn.speaker)} ({escape(phase)})"
            yield fenced(turn.text)

    def title(self, objection: Objection) -> str:
        problem = escape(objection.problem)
        if objection.against:
            problem = self.field(self.say("against", option=escape(title_of(self.report, objection.against))), problem)
        return f"{objection.id} ({self.label(objection.severity)}) {problem}"

    def objection(self, objection: Objection) -> Iterator[str]:
        yield f"### {self.title(objection)}"
        if objection.quote:
            yield f"> {self.quote(objection)}"
        yield bullets(self.thread(objection))

    def quote(self, objection: Objection) -> str:
        where = objection.location
        found = where and self.say(where.wording, source=escape(where.source), line=where.line, matches=where.matches)
        missing = self.say("quote_of_earlier" if objection.origin else "quote_not_found")
        return f"{escape(objection.quote)} ({found or missing})"

    def thread(self, objection: Objection) -> Iterator[str]:
        yield self.field(self.say("raised_by"), self.name(objection.raised_by))
        for key in ("scenario", "impact", "fix"):
            if text := getattr(objection, key):
                yield self.field(self.say(key), escape(text))
        for repeat in self.repeats:
            if repeat.repeats == objection.id:
                title = self.say("also_raised", name=self.name(repeat.raised_by), id=repeat.id)
                fix = f" {self.field(self.say('fix'), escape(repeat.fix))}" if repeat.fix else ""
                yield self.field(title, escape(repeat.problem) + fix)
        for answer in objection.answers:
            if earlier := answer.after_ruling:
                yield self.field(f"{self.say('ruling')} ({self.label(earlier.ruling)})", escape(earlier.reason))
            if answer.defence:
                yield self.field(self.say("defence"), escape(answer.defence))
            line = self.field(f"{self.name(answer.by)} ({self.label(answer.position)})", escape(answer.reason))
            yield line + (f" ({self.say('edit_failed')})" if answer.stance == "fixed" and not answer.applied else "")
            if answer.applied and answer.edit:
                yield self.field(self.say("edit"), escape(answer.edit.replace))
            if follow_up := answer.follow_up:
                title = f"{self.name(objection.raised_by)} ({self.label(follow_up.status)})"
                yield self.field(title, escape(follow_up.reason))
        for title, text in history_of(objection, self.report.language):
            yield self.field(escape(title), escape(text))
        if (ruling := objection.ruling) and not objection.mend:
            yield self.field(f"**{self.say('ruling')} ({self.label(ruling.ruling)})**", escape(ruling.reason))
        if changed := self.severity_changes.get(objection.id):
            yield changed
        if person := objection.overruled:
            title = f"**{escape(person.by)} ({self.label(person.ruling)})**"
            yield self.field(title, escape(person.reason)) if person.reason else title

    def proposal(self) -> Iterator[str]:
        proposal, verdict = self.report.proposal, self.report.verdict
        if proposal is None:
            return
        yield f"## {self.say('final_proposal')}"
        notes = [self.say("as_submitted", source=escape(proposal.source))] if proposal.source and verdict else []
        if proposal.edited_for and (self.prints_submitted or not proposal.source):
            notes.append(self.say("with_edits", ids=", ".join(proposal.edited_for)))
        if proposal.unapplied:
            notes.append(self.say("unapplied", ids=", ".join(proposal.unapplied)))
        if notes:
            yield " ".join(notes)
        if (proposal.edited_for and self.prints_submitted) or not proposal.source:
            yield fenced(proposal.text)
        elif not verdict:
            yield escape(proposal.source)
        actions = verdict.actions if verdict else []
        if changes := [self.field(action.objection, escape(action.what)) for action in actions if action.objection]:
            yield f"**{self.say('changes_required')}**"
            yield bullets(changes)

    def findings(self, verdict: Verdict) -> Iterator[str]:
        accepted = [item for item in self.objections if item.answers and item.answers[-1].position == "accepted"]
        risks = [f"{self.title(item)} ({self.label('accepted')})" for item in accepted if item.status != "upheld"]
        yield from self.section("key_decisions", map(escape, verdict.key_decisions))
        yield from self.section("assumptions", map(escape, verdict.assumptions))
        yield from self.section("missing_information", map(escape, self.report.missing_information))
        yield from self.section("risks", [*map(escape, verdict.risks), *risks])
        dissent = (
            self.field(f"{self.name(item.by)} ({item.objection or escape(item.choice or '')})", escape(item.reason))
            for item in verdict.dissent
        )
        yield from self.section("dissent", dissent)
        if verdict.actions:
            yield f"## {self.say('actions')}"
            cells = (
                (item.objection or "–", item.what, item.owner, item.due, item.acceptance_test)
                for item in verdict.actions
            )
            rows = ([escape(cell or self.say("unknown")) for cell in row] for row in cells)
            yield table(self.say("action_columns"), rows)

    def usage(self, usage: Usage) -> tuple[str, ...]:
        cost = self.say("unknown") if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
        return str(usage.calls), f"{usage.prompt_tokens:,}", f"{usage.completion_tokens:,}", cost
