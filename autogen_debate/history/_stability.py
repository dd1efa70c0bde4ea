"""How far several debates on one question agree."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from pydantic import BaseModel

from ..evidence import same_point
from ..record import Report, label, say
from ..reports import bullets, escape, table

T = TypeVar("T")


class Recurrence(BaseModel):
    problem: str
    raised_in: int
    standing_in: int
    members: list[str]
    """Each as DEBATE/OBJECTION."""


class Stability(BaseModel):
    runs: int
    no_verdict: int
    """These count towards no decision."""
    decisions: dict[str, int]
    agreement: float | None
    """The share of the verdicts that gave the commonest decision."""
    objections: list[Recurrence]


def grouped(items: Iterable[T], same: Callable[[T, T], bool]) -> list[list[T]]:
    """Each item joins the first group whose first member is the same."""
    groups: list[list[T]] = []
    for item in items:
        group = next((group for group in groups if same(group[0], item)), None)
        if group is None:
            groups.append([item])
        else:
            group.append(item)
    return groups


def stability_of(reports: Sequence[Report]) -> Stability:
    decisions = Counter(report.verdict.winner or report.verdict.decision for report in reports if report.verdict)
    raised = [(report, item) for report in reports for item in report.objections if item.repeats is None]
    groups = grouped(raised, lambda one, other: same_point(one[1], other[1]))
    recurrences = [
        Recurrence(
            problem=group[0][1].problem,
            raised_in=len({report.id for report, _ in group}),
            standing_in=len({report.id for report, item in group if report.verdict and item.stands}),
            members=[f"{report.id}/{item.id}" for report, item in group],
        )
        for group in groups
    ]
    return Stability(
        runs=len(reports),
        no_verdict=len(reports) - decisions.total(),
        decisions=dict(decisions.most_common()),
        agreement=max(decisions.values()) / decisions.total() if decisions else None,
        objections=sorted(recurrences, key=lambda item: (-item.raised_in, -item.standing_in)),
    )


def stability_markdown(stability: Stability, reports: Sequence[Report]) -> str:
    language, runs = reports[0].language, stability.runs
    counts = {label(language, key): count for key, count in stability.decisions.items()}
    counts |= {say(language, "no_verdict"): stability.no_verdict} if stability.no_verdict else {}
    lines = (say(language, "stable_decision", decision=escape(key), count=n, runs=runs) for key, n in counts.items())
    parts = [f"# {say(language, 'stability', runs=runs)}", bullets(lines)]
    if rows := [(escape(item.problem), item.raised_in, item.standing_in) for item in stability.objections]:
        parts.append(table(say(language, "stability_columns"), rows))
    parts.append(bullets(f"`debate show {report.id}`" for report in reports))
    return "\n\n".join(parts) + "\n"
