"""Plain sentences about a report, for any kind of page."""

from collections import Counter
from datetime import UTC, datetime

from ..record import SEVERITIES, CheckedGroup, Intervention, Objection, Report, label, say
from ._layout import flattened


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


def tally(report: Report) -> str:
    counts = Counter(item.status for item in report.objections if item.repeats is None)
    ruled = say(report.language, "tally", **{key: counts[key] for key in ("upheld", "resolved", "dismissed")})
    unruled = counts["open"] + counts["frozen"]
    return ruled + (say(report.language, "tally_open", open=unruled) if unruled else "")


def place(cited: Objection | CheckedGroup, report: Report) -> str:
    """Where its quote stands. The submitted text needs no naming."""
    where = cited.location
    if where is None:
        earlier = any(item.origin and item.quote == cited.quote for item in report.objections)
        return say(report.language, "quote_of_earlier" if earlier else "quote_not_found")
    is_submitted = report.proposal is not None and where.source == report.proposal.source
    return say(report.language, "line" if is_submitted else "at_line", source=where.source, line=where.line)


def severity_changes(report: Report) -> dict[str, str]:
    """What the judge did to the severity of each objection that it changed. A repeat may have raised it first."""
    language, gravest = report.language, _gravest_raised(report)
    return {
        item.id: say(
            language,
            "severity_changed",
            id=item.id,
            raised=label(language, gravest[item.id]),
            ruled=label(language, item.severity),
        )
        for item in report.objections
        if item.ruling and item.status == "upheld" and gravest.get(item.id, item.severity) != item.severity
    }


def _gravest_raised(report: Report) -> dict[str, str]:
    lightest_first = sorted(report.objections, key=lambda item: -SEVERITIES.index(item.raised_severity))
    return {item.repeats or item.id: item.raised_severity for item in lightest_first}


def lowered(report: Report) -> list[str]:
    """The high objections that the judge lowered: these change what `--fail-on` does.

    Each has its reason, unless it went down one step and is still required.
    """
    changes, gravest, language = severity_changes(report), _gravest_raised(report), report.language
    group_of = {key: group for group in (report.verdict.groups if report.verdict else []) for key in group.objections}
    notes, still_required = [], []
    for item in report.objections:
        if item.id in changes and item.ruling and gravest[item.id] == "high" and (group := group_of.get(item.id)):
            if group.required and item.severity == "medium":
                still_required.append(item.id)
            else:
                notes.append(f"{changes[item.id]}{say(language, 'colon')}{item.ruling.reason}")
    return notes + ([say(language, "lowered_to_medium", ids=", ".join(still_required))] if still_required else [])


def minor_point(group: CheckedGroup, language: str) -> tuple[str, str]:
    """A lead to stress, and the rest. A group that code made has only an objection's problem and fix."""
    title, change = group.title.rstrip(".。"), flattened(group.change)
    if group.reason:
        return title, flattened(group.reason)
    if not change or change == group.title:
        return "", group.title
    return "", title + (" " if title[-1:] in "?!？！" else say(language, "full_stop")) + change
