"""Running one case through the three arms. The debate and each sample are stored, so a rerun repeats neither."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from ..evidence import NEAR_COPY, lexical_similarity, locate
from ..formats import default_prompts, examples, thresholds, workings
from ..history import grouped
from ..models import ModelFailure
from ..record import SEVERITIES, Event, Raise, Report, Turn
from ..service import Service
from ._baseline import Baseline, Sample
from ._cases import Case
from ._scores import is_right, most_given

SAMPLE = "sample"
MOST_SAMPLES = 200
GUESS_OBJECTS = 0.5
"""A blind guess tosses a coin, and then picks its lines by lot. It is scored by what that earns on average."""

Arm = Literal["single", "pooled", "debate", "raised", "guess"]
"""`raised` is the debate before the judge's rulings. `guess` reads nothing, and is only for cases with `flaw_lines`."""


class Finding(BaseModel):
    text: str
    flaws: list[str]
    """The known flaws that it names."""
    line: int | None = None
    """Where its quote starts, in a case with `flaw_lines`."""


class Score(BaseModel):
    findings: list[Finding] = []
    answers: list[str] = []
    """The answer, or those that tie."""
    right: float = 0
    """The share of the answer, or of the flawed lines, that it gets. A sound case counts as 1 if it passes."""
    calls: int
    tokens: int
    seconds: float

    @property
    def found(self) -> int:
        return len({flaw for finding in self.findings for flaw in finding.flaws})

    @property
    def on_target(self) -> int:
        return sum(bool(finding.flaws) for finding in self.findings)


class CaseResult(BaseModel):
    id: str | int
    kind: str
    debate_id: str
    models: list[str]
    flaws: int
    by_line: bool = False
    arms: dict[Arm, Score] = {}
    failure: str | None = None
    """Why the case counts in no arm."""


@dataclass
class Trial:
    case: Case
    service: Service
    label: str
    say: Callable[[str], None]

    async def run(self, *, baselines: bool) -> CaseResult:
        case, engine = self.case, self.service.start(self.case.job.scenario)
        panel = engine.panel
        # A result is of one model and one wording, so changing either starts afresh.
        seats = {seat: [model.label for model in models] for seat, models in panel.models.items()}
        wording = panel.scenario.model_dump(mode="json", include={"roles", "phases", "rounds", "max_objections"})
        shipped = default_prompts(), examples(), workings(), thresholds()
        key = case.job.debate_id("eval", self.label, seats, wording, *shipped)
        transcript = engine.transcript = self.service.repository.get(key) or engine.new_transcript(key)
        await engine.run(self._on_event)
        report, models = engine.report(), [model.label for model in panel.used_models]
        result = CaseResult(id=case.job.input_id, kind=case.kind, debate_id=key, models=models, flaws=len(case.flaws))
        if case.flaw_lines is not None:
            result.flaws, result.by_line = len(case.flaw_lines), True
        if not transcript.finished:
            result.failure = report.warnings[0] if report.verdict and report.warnings else report.stop_reason
            return result
        arms = self._debated(report)
        if baselines:
            lines = max(result.flaws, 1) if result.by_line else None
            baseline = Baseline(panel.scenario, transcript.header, wants_answer=bool(case.answers), lines=lines)
            try:
                samples = await self._samples(baseline, key, arms["debate"].tokens)
            except ModelFailure as failure:
                result.failure = f"The single prompt failed. {failure.message}"
                return result
            arms = {"single": self._pooled(samples[:1]), "pooled": self._pooled(samples), **arms}
        if result.by_line:
            right = GUESS_OBJECTS * result.flaws / len(case.lines) if result.flaws else 1 - GUESS_OBJECTS
            arms["guess"] = Score(right=right, calls=0, tokens=0, seconds=0)
        result.arms = arms
        return result

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Turn):
            self.say(f"{self.case.job.input_id}: debate, step {event.step}, {event.speaker}")

    async def _samples(self, baseline: Baseline, debate: str, tokens: int) -> list[Sample]:
        samples = list(map(Sample.model_validate, self.service.repository.notes(debate, SAMPLE)))
        while (spent := sum(sample.usage.tokens for sample in samples)) < tokens or not samples:
            if len(samples) >= MOST_SAMPLES:
                raise ModelFailure("budget", f"{MOST_SAMPLES} samples used only {spent:,} of {tokens:,} tokens.")
            self.say(f"{self.case.job.input_id}: sample {len(samples) + 1}, {spent:,} of {tokens:,} tokens")
            samples.append(await baseline.sample(len(samples) + 1))
            self.service.repository.add_note(debate, SAMPLE, samples[-1].model_dump(mode="json"))
        return samples

    def _debated(self, report: Report) -> dict[Arm, Score]:
        def score(**outcome: object) -> Score:
            cost = {"calls": report.usage.calls, "tokens": report.usage.tokens, "seconds": report.seconds}
            return Score.model_validate(cost | outcome)

        if self.case.answers:
            standings = report.tallies[-1].standings
            return {
                "debate": score(**self._voted([item.text for item in standings if item.votes == standings[0].votes]))
            }
        points: dict[str, list[Raise]] = {}
        for objection in report.objections:
            points.setdefault(objection.repeats or objection.id, []).append(objection)
        dismissed = {objection.id for objection in report.objections if objection.status == "dismissed"}
        if self.case.flaw_lines is not None:
            groups = report.verdict.groups if report.verdict else []
            shown = [points[group.quote_from or group.objections[0]][0] for group in groups]
            return {"debate": score(**self._placed(shown))}
        return {
            "debate": score(findings=[self._finding(point) for key, point in points.items() if key not in dismissed]),
            "raised": score(findings=list(map(self._finding, points.values()))),
        }

    def _pooled(self, samples: Sequence[Sample]) -> Score:
        raised = [item for sample in samples for item in sample.objections]
        points = grouped(raised, lambda one, other: lexical_similarity(one.problem, other.problem) >= NEAR_COPY)
        outcome = self._voted(most_given([sample.answer for sample in samples])) if self.case.answers else {}
        if self.case.flaw_lines is not None:
            outcome = self._placed(self._by_vote(samples))
        cost = {
            "calls": sum(sample.usage.calls for sample in samples),
            "tokens": sum(sample.usage.tokens for sample in samples),
            "seconds": round(sum(sample.seconds for sample in samples), 2),
        }
        return Score.model_validate({"findings": list(map(self._finding, points))} | outcome | cost)

    def _by_vote(self, samples: Sequence[Sample]) -> list[Raise]:
        """Nothing if most samples pass the text. Else an objection for each line, the line most often named first."""
        if 2 * sum(not sample.objections for sample in samples) > len(samples):
            return []
        votes = Counter[int | None]()
        first: dict[int | None, Raise] = {}
        for sample in samples:
            ranked = sorted(sample.objections, key=lambda item: SEVERITIES.index(item.severity))
            named = {self._line(item): item for item in ranked}
            votes.update(list(named))
            first = named | first
        return [first[line] for line, _ in votes.most_common()]

    def _line(self, raised: Raise) -> int | None:
        """None if the quote is not found, or may as well be in another place."""
        place = locate(raised.quote, self.case.proposal, raised.where)
        return place.line if place and place.matches == 1 else None

    def _placed(self, ranked: Sequence[Raise]) -> dict[str, object]:
        """Only as many findings count as there are flaws, or objecting to every line would locate them all."""
        wanted, findings = self.case.flaw_lines or [], []
        for raised in ranked:
            line = self._line(raised)
            findings.append(Finding(text=raised.problem, flaws=[f"line {line}"] if line in wanted else [], line=line))
        located = {finding.line for finding in findings[: len(wanted)] if finding.flaws}
        return {"findings": findings, "right": len(located) / len(wanted) if wanted else float(not findings)}

    def _voted(self, leaders: list[str]) -> dict[str, object]:
        """A tie earns what a draw by lot would, on average."""
        return {"answers": leaders, "right": sum(is_right(item, self.case.answers) for item in leaders) / len(leaders)}

    def _finding(self, point: Sequence[Raise]) -> Finding:
        wordings = [" ".join(filter(None, [raised.problem, raised.scenario, raised.impact])) for raised in point]
        named = (
            flaw for flaw in self.case.flaws if any(flaw.is_named_in(words, self.case.given) for words in wordings)
        )
        return Finding(text=" / ".join(dict.fromkeys(wordings)), flaws=[flaw.flaw for flaw in named])
