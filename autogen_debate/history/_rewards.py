"""Training data: what each seat was sent and replied, with a reward from -1 to 1 that follows from the rulings."""

from collections.abc import Iterator
from statistics import mean
from typing import Any

from ..record import Judgement, Objection, Report, Transcript, build_report

WEIGHTS = {"high": 1.0, "medium": 0.6, "low": 0.3}


def examples(transcript: Transcript) -> Iterator[dict[str, Any]]:
    """One for each seat that a model spoke for. A debate with no verdict teaches nothing."""
    report, judges = build_report(transcript), {turn.speaker for turn, _ in transcript.moves(Judgement)}
    for seat in transcript.header.names if report.verdict else ():
        turns = [turn for turn in transcript.turns if turn.speaker == seat]
        calls = [(turn, call) for turn in turns for call in transcript.calls_by_turn.get((turn.step, seat), [])]
        exchanges = [
            {
                "phase": turn.phase,
                "round": turn.round,
                "model": call.model,
                "messages": [*call.prompt, {"role": "assistant", "content": call.reply}],
            }
            for turn, call in calls
            if call.error is None
        ]
        if exchanges:
            scores = dict(_scores(report, seat, seat in judges))
            reward = round(mean(scores.values()), 3) if scores else None
            yield {"debate": report.id, "format": report.format, "role": seat, "reward": reward} | {
                "scores": scores,
                "turns": exchanges,
            }


def _scores(report: Report, seat: str, is_judge: bool) -> Iterator[tuple[str, float]]:
    for item in report.objections:
        if item.status in ("open", "frozen") or item.origin:
            continue
        if item.raised_by == seat:
            yield item.id, 0 if item.repeats else WEIGHTS[item.severity] if _was_real(item) else -1
        elif item.answers and item.answers[-1].by == seat:
            yield item.id, 1 if (item.answers[-1].stance != "disputed") == _was_real(item) else -1
        elif is_judge and item.ruling and item.overruled:
            yield item.id, 1 if item.ruling.ruling == item.overruled.ruling else -1
    if report.verdict and report.verdict.winner:
        for place, standing in enumerate(report.tallies[-1].standings):
            if seat in standing.authors:
                yield "vote", -1 if place else 1


def _was_real(item: Objection) -> bool:
    """Upheld, or resolved by a change. One that its challenger withdrew after a dispute was not."""
    conceded = bool(item.answers) and item.answers[-1].stance != "disputed"
    return item.status == "upheld" or (item.status == "resolved" and conceded)
