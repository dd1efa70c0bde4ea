"""What the statistics need of one debate. It is kept as a note, as replaying thousands of debates takes seconds."""

from dataclasses import dataclass

from ..record import Report, Transcript

FIGURES = "figures"


@dataclass(frozen=True)
class Figures:
    events: int
    """How many the debate had. With more, these figures are out of date."""
    outcome: str
    tokens: int
    alerts: list[str]
    judged: int
    """The objections of a decided debate, without repeats and those carried over."""
    standing: int
    dismissed: list[str]
    converged_in: int | None


def figures_of(transcript: Transcript, report: Report) -> Figures:
    judged = [item for item in report.objections if not (item.repeats or item.origin)] if report.verdict else []
    converged = report.verdict and transcript.closing and transcript.closing.agreed
    return Figures(
        events=len(transcript.events),
        outcome=report.verdict.decision if report.verdict else report.status,
        tokens=report.usage.prompt_tokens + report.usage.completion_tokens,
        alerts=[alert.kind for alert in report.alerts],
        judged=len(judged),
        standing=sum(item.stands for item in judged),
        dismissed=[item.id for item in report.objections if item.status == "dismissed"],
        converged_in=transcript.round if converged else None,
    )
