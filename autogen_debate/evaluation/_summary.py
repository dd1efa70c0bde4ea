"""Figures over all cases, with intervals from resampling the cases."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from statistics import harmonic_mean

from pydantic import BaseModel

from ..reports import bullets, escape, table
from ._arms import Arm, CaseResult

RESAMPLES = 2000
TAIL = 0.025

TITLES = {
    "single": "One call", "pooled": "Pooled calls", "debate": "Debate", "raised": "Debate, before rulings",
    "guess": "Blind guess", "gain": "Debate less pooled",
}  # fmt: skip

Measure = Callable[[Sequence[CaseResult], Arm], float | None]


class Figure(BaseModel):
    value: float
    interval: tuple[float, float] | None
    """95%. One case gives none."""


class Evaluation(BaseModel):
    arms: dict[Arm, dict[str, Figure]]
    gain: dict[str, Figure]
    """The debate less the pooled arm, case by case."""
    cases: list[CaseResult]


def _ratio(parts: Sequence[tuple[float, float]]) -> float | None:
    whole = sum(whole for _, whole in parts)
    return sum(part for part, _ in parts) / whole if whole else None


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None


def _right(kind: str, cases: Sequence[CaseResult], arm: Arm) -> float | None:
    return _mean([case.arms[arm].right for case in cases if case.kind == kind])


def _harmonic_mean(cases: Sequence[CaseResult], arm: Arm) -> float | None:
    located, passed = _right("flawed", cases, arm), _right("sound", cases, arm)
    return None if located is None or passed is None else harmonic_mean([located, passed])


def _scoring(case: CaseResult) -> str:
    return "lines" if case.by_line else case.kind


# Each with the kind of case that it is taken on.
_MEASURES: dict[str, tuple[str | None, Measure]] = {
    "recall": ("flawed", lambda cases, arm: _ratio([(case.arms[arm].found, case.flaws) for case in cases])),
    "precision": (
        "flawed",
        lambda cases, arm: _ratio([(case.arms[arm].on_target, len(case.arms[arm].findings)) for case in cases]),
    ),
    "false_alarms": ("sound", lambda cases, arm: _mean([len(case.arms[arm].findings) for case in cases])),
    "located": ("lines", partial(_right, "flawed")),
    "passed": ("lines", partial(_right, "sound")),
    "harmonic_mean": ("lines", _harmonic_mean),
    "accuracy": ("question", lambda cases, arm: _mean([case.arms[arm].right for case in cases])),
    "tokens": (None, lambda cases, arm: _mean([case.arms[arm].tokens for case in cases])),
    "seconds": (None, lambda cases, arm: _mean([case.arms[arm].seconds for case in cases])),
}
_NOTES = {
    "false_alarms": "False alarms are findings for each sound proposal.",
    "located": "A flaw is located if the first finding quotes its line; with two flaws the first two count, and so on.",
    "passed": "A sound case is passed if no objection stands.",
}
_SHARES = ("recall", "precision", "located", "passed", "harmonic_mean", "accuracy")


def _figure(cases: Sequence[CaseResult], measure: Measure, arm: Arm) -> Figure | None:
    value = measure(cases, arm)
    if value is None:
        return None
    lot = random.Random(0)
    draws = (measure(lot.choices(cases, k=len(cases)), arm) for _ in range(RESAMPLES if len(cases) > 1 else 0))
    values = sorted(draw for draw in draws if draw is not None)
    cut = int(len(values) * TAIL)
    return Figure(value=value, interval=(values[cut], values[-1 - cut]) if values else None)


def _gain(measure: Measure, cases: Sequence[CaseResult], arm: Arm) -> float | None:
    value, pooled = measure(cases, arm), measure(cases, "pooled")
    return None if value is None or pooled is None else value - pooled


def summarise(results: Sequence[CaseResult]) -> Evaluation:
    summary = Evaluation(arms={}, gain={}, cases=list(results))
    for name, (kind, measure) in _MEASURES.items():
        cases = [case for case in results if not case.failure and kind in (None, _scoring(case))]
        for arm in dict.fromkeys(arm for case in cases for arm in case.arms):
            figure = _figure(cases, measure, arm) if kind or arm not in ("raised", "guess") else None
            if figure:
                summary.arms.setdefault(arm, {})[name] = figure
        compared = kind and all("pooled" in case.arms for case in cases)
        gain = _figure(cases, partial(_gain, measure), "debate") if compared else None
        if gain:
            summary.gain[name] = gain
    return summary


def _shown(name: str, figure: Figure | None, sign: str) -> str:
    if figure is None:
        return ""
    style = sign + (".0%" if name in _SHARES else ".1f" if name == "false_alarms" else ",.0f")
    low, high = (format(end, style) for end in figure.interval or (0, 0))
    return format(figure.value, style) + (f" ({low} to {high})" if figure.interval else "")


def _cell(case: CaseResult, arm: Arm) -> str:
    score = case.arms[arm]
    if case.by_line:
        lines = ", ".join(str(finding.line or "?") for finding in score.findings)
        return f"{f'Objects to line {lines}' if lines else 'Passes it'} ({score.right:.0%} right)"
    if case.kind == "question":
        return f"{escape(' / '.join(score.answers)[:80])} ({score.right:.0%} right)"
    found = f"{score.found} of {case.flaws} flaws; " if case.flaws else ""
    return f"{found}{len(score.findings) - score.on_target} off target"


def evaluation_markdown(summary: Evaluation) -> str:
    scored = [case for case in summary.cases if not case.failure]
    models = ", ".join(dict.fromkeys(model for case in summary.cases for model in case.models))
    parts = [f"# Evaluation of {escape(models)}", f"Cases scored: {len(scored)} of {len(summary.cases)}."]
    if scored:
        names = [name for name in _MEASURES if any(name in figures for figures in summary.arms.values())]
        lines: list[tuple[str, dict[str, Figure]]] = list(summary.arms.items())
        if summary.gain:
            lines.append(("gain", summary.gain))
        rows = (
            [TITLES[arm], *(_shown(name, figures.get(name), "+" if arm == "gain" else "") for name in names)]
            for arm, figures in lines
        )
        arms: list[Arm] = [arm for arm in summary.arms if arm not in ("raised", "guess")]
        by_case = ([escape(str(case.id)), case.debate_id, *(_cell(case, arm) for arm in arms)] for case in scored)
        parts += [
            table(" | ".join(["Arm", *(name.replace("_", " ").capitalize() for name in names)]), rows),
            "Brackets hold 95% bootstrap intervals. Tokens and seconds are for each case."
            + "".join(f" {note}" for name, note in _NOTES.items() if name in names),
            table(" | ".join(["Case", "Debate id", *(TITLES[arm] for arm in arms)]), by_case),
        ]
    if failed := [f"{escape(str(case.id))}: {escape(case.failure)}" for case in summary.cases if case.failure]:
        parts += ["## Not scored, in any arm", bullets(failed)]
    return "\n\n".join(parts) + "\n"
