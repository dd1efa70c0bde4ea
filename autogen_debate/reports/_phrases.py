"""Plain sentences about a report, for any kind of page."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from ..record import SEVERITIES, CheckedGroup, Intervention, Objection, Report, Severity, label, say
from ._layout import flattened

_CODE_OR_EMPHASIS = re.compile(
    r"`+[^`]*`+|(?<![^\s(])(?P<mark>\*\*?|_)(?P<words>[^\W_](?:[^*_`]*[^\s*_`])?)(?P=mark)(?![^\s.,:;!?)])"
)


def headline(report: Report) -> str:
    if verdict := report.verdict:
        options = report.choice.options if report.choice else []
        winner = next((option.title for option in options if option.name == verdict.winner), verdict.winner)
        return say(report.language, "decision", decision=winner or label(report.language, verdict.decision))
    return say(report.language, "waiting" if report.status == "waiting" else "no_verdict")


def deeds(answer: Intervention, language: str) -> str:
    """What a person did at a gate."""
    done = [say(language, f"did_{answer.action}")] if answer.action != "steer" else []
    done += [say(language, "did_check", text=item) for item in answer.checklist]
    done += [say(language, "did_overrule", id=key, ruling=label(language, to)) for key, to in answer.overrules.items()]
    if answer.decision:
        done.append(say(language, "did_decide", decision=label(language, answer.decision)))
    if answer.until_round:
        done.append(say(language, "did_grant", round=answer.until_round))
    if answer.guidance:
        done.append(say(language, "did_guide", text=answer.guidance))
    return "; ".join(done) + (f" ({answer.reason})" if answer.reason else "")


def moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%d %H:%M UTC")


def signatures(report: Report) -> str:
    """Who set, signed or rejected the decision, and when. Empty if no person did."""
    if not (report.verdict and report.interventions):
        return ""
    last, acts = report.interventions[-1], {}
    if last.action == "reject":
        acts["rejected_at"] = last
    elif report.verdict.decided_by:
        acts["overruled_at"] = [answer for answer in report.interventions if answer.decision][-1]
    if (last.trigger, last.action) == ("sign_off", "approve"):
        acts["signed_at"] = last
    return " ".join(say(report.language, key, name=act.by, time=moment(act.at)) for key, act in acts.items())


def is_review(report: Report) -> bool:
    """A judge decided, and not a vote."""
    return report.verdict is not None and not report.tallies


def as_if_signed(report: Report) -> Report:
    """So that a person reads the memo before signing it off."""
    return report.model_copy(update={"verdict": report.verdict or report.pending_verdict})


def change_label(report: Report) -> str:
    """No small change saves a rejected proposal."""
    rejected = report.verdict and report.verdict.decision == "reject"
    return say(report.language, "what_to_do" if rejected else "smallest_change")


def tally(report: Report) -> str:
    counts = Counter(item.status for item in report.objections if item.repeats is None)
    ruled = say(report.language, "tally", upheld=counts["upheld"], dismissed=counts["dismissed"])
    rest = {"resolved": counts["resolved"], "open": counts["open"] + counts["frozen"]}
    return ruled + "".join(say(report.language, f"tally_{key}", **rest) for key, count in rest.items() if count)


def place(cited: Objection | CheckedGroup, report: Report) -> str:
    """Where its quote stands. The submitted text needs no naming."""
    where = cited.location
    if where is None:
        earlier = any(item.origin and item.quote == cited.quote for item in report.objections)
        return say(report.language, "quote_of_earlier" if earlier else "quote_not_found")
    is_submitted = report.proposal is not None and where.source == report.proposal.source
    return say(report.language, "line" if is_submitted else "at_line", source=where.source, line=where.line)


def _changed(report: Report) -> Iterator[tuple[Objection, Severity]]:
    """Each objection whose severity the judge changed, and the gravest that it or a repeat was raised with."""
    lightest_first = sorted(report.objections, key=lambda item: -SEVERITIES.index(item.raised_severity))
    gravest = {item.repeats or item.id: item.raised_severity for item in lightest_first}
    for item in report.objections:
        if item.ruling and item.status == "upheld" and gravest.get(item.id, item.severity) != item.severity:
            yield item, gravest[item.id]


def severity_changes(report: Report) -> dict[str, str]:
    named = partial(label, report.language)
    return {
        item.id: say(report.language, "severity_changed", id=item.id, raised=named(raised), ruled=named(item.severity))
        for item, raised in _changed(report)
    }


def lowered(report: Report) -> str:
    """The high objections that the judge made light of. One that is medium and still required needs no warning."""
    groups = report.verdict.groups if report.verdict else []
    required = {key for group in groups if group.required for key in group.objections}
    ids = ", ".join(
        item.id
        for item, raised in _changed(report)
        if raised == "high" and not (item.severity == "medium" and item.id in required)
    )
    return ids and say(report.language, "lowered", ids=ids)


def as_read(group: CheckedGroup) -> str:
    """A quote from marked-up prose, without the marks of emphasis that its readers never see."""
    is_prose = group.location is not None and group.location.source.lower().endswith((".md", ".markdown", ".rst"))
    return _CODE_OR_EMPHASIS.sub(lambda found: found["words"] or found[0], group.quote) if is_prose else group.quote


def minor_point(group: CheckedGroup, language: str) -> tuple[str, str]:
    """A lead to stress, and the rest. A group that code made has only an objection's problem and fix."""
    title, change = group.title.rstrip(".。"), flattened(group.change)
    if group.reason:
        return title, flattened(group.reason)
    if not change or change == group.title:
        return "", group.title
    return "", title + (" " if title[-1:] in "?!？！" else say(language, "full_stop")) + change


def by_score(report: Report, group: CheckedGroup) -> list[str]:
    """For a point that is shown away from the report's warnings: the first of its rulings that came from a score."""
    rulings = (item.ruling for item in report.objections if item.id in group.objections)
    return [ruling.reason for ruling in rulings if ruling and ruling.score is not None][:1]
