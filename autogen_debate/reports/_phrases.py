"""Plain sentences about a report, for any kind of page."""

from ..record import Intervention, Report, label, say


def headline(report: Report) -> str:
    if verdict := report.verdict:
        return say(report.language, "decision", decision=verdict.winner or label(report.language, verdict.decision))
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
