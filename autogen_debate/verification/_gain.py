"""How much better a model finds the final proposal than the first."""

from statistics import mean

from ..agents import material
from ..models import record, text, whole_number
from ..record import Report
from ._standalone import StandaloneModel

SCHEMA = record(reason=text(2), scores=record(A=whole_number(1, 10), B=whole_number(1, 10)))


async def score_gain(report: Report, scorer: StandaloneModel) -> float | None:
    """Unlabelled and in both orders, since judges favour a position. None if the text never changed."""
    if report.proposal is None or report.proposal.first is None:
        return None
    versions, gains = [report.proposal.first, report.proposal.text], []
    for sign in (1, -1):
        parts = [material(f"version {name}", version) for name, version in zip("AB", versions[::sign], strict=True)]
        reply = await scorer.ask("gain", [f"Question: {report.question}", *parts], SCHEMA, ids=["A", "B"])
        gains.append(sign * (reply["scores"]["B"] - reply["scores"]["A"]))
    return float(mean(gains))
