"""`debate eval`."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from ..batch import BadRow, Jobs
from ..errors import InputError
from ..evaluation import ANSWER_FORMAT, CASE_KEYS, Case, CaseResult, Trial, case_of, evaluation_markdown, summarise
from ..evidence import Row, Rows
from ..formats import Scenario
from ..service import Service
from ._bar import Bar
from ._exit import Exit
from ._output import Output, tell
from ._progress import seating_text
from ._scenarios import Scenarios

CARRY_ON = "Nothing is lost. The same command carries on."


def evaluate(path: Path, scenarios: Scenarios, output: Output, label: str, *, baselines: bool) -> Exit:
    cases = _cases(path, scenarios)
    output.prepare([path])
    tell(seating_text(Service().panel(cases[0].job.scenario)))
    try:
        with Bar(len(cases), "cases") as bar:
            results = asyncio.run(_run(cases, label, bar, baselines=baselines))
    except KeyboardInterrupt:
        tell(CARRY_ON)
        return Exit.CTRL_C
    summary = summarise(results)
    output.publish(evaluation_markdown(summary), summary.model_dump(mode="json"))
    if any(result.failure for result in results):
        tell(CARRY_ON)
        return Exit.NO_VERDICT
    return Exit.DECIDED


def _cases(path: Path, scenarios: Scenarios) -> list[Case]:
    """All or none: figures on some of the cases would pass for figures on the file."""

    def scenario_for(row: Row) -> Scenario:
        chosen = scenarios.of(row.values.get("format"))
        unchosen = "answer" in row.values and "format" not in row.values and not (scenarios.format or scenarios.path)
        return scenarios.of(ANSWER_FORMAT) if unchosen else chosen

    scenarios.of(None)
    cases, problems = [], []
    for job in Jobs(Rows(path, CASE_KEYS), scenario_for, scenarios.trust):
        if isinstance(job, BadRow):
            problems.append(f"{path}, line {job.line}: {job.problem}")
            continue
        try:
            cases.append(case_of(job))
        except InputError as error:
            problems.append(f"{path}, line {job.row.line}: {error}")
    if problems or not cases:
        raise InputError("\n".join(problems) or f"{path} has no cases. Add some.")
    return cases


async def _run(cases: Sequence[Case], label: str, bar: Bar, *, baselines: bool) -> list[CaseResult]:
    """One at a time, so that no case's time holds another's."""
    service, results = Service(), []
    for case in cases:
        result = await Trial(case, service, label, bar.doing).run(baselines=baselines)
        results.append(result)
        if result.failure:
            bar.tell(f"{result.id}: not scored. {result.failure}")
        bar.advance()
    return results
