"""The commands that run many debates."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from . import _flags as flags
from . import _worker

app = typer.Typer()

Label = Annotated[str, Option(metavar="TEXT", help="Under a new label, nothing counts as done.")]


@app.command()
def batch(
    context: typer.Context,
    rows: Annotated[Path, Argument(metavar="FILE", help="JSON Lines or CSV: id, question, proposal, files, format.")],
    format: flags.Format = None,
    scenario: flags.ScenarioFile = None,
    trust_scenario: flags.Trust = False,
    proposal: flags.Proposal = None,
    file: flags.Files = None,
    background: flags.Background = None,
    goal: flags.Goal = None,
    constraints: flags.Constraints = None,
    focus: flags.Focus = None,
    pinned: flags.Pinned = None,
    gates: flags.Gates = None,
    checklist: flags.Checklist = None,
    language: flags.Language = None,
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    rounds: flags.Rounds = None,
    timeout: flags.Timeout = None,
    budget_tokens: Annotated[int | None, Option(metavar="N", help="The most tokens for the whole batch.")] = None,
    budget_usd: Annotated[float | None, Option(metavar="X", help="The most US dollars for the whole batch.")] = None,
    budget_seconds: Annotated[float | None, Option(metavar="N", help="The most time for this run.")] = None,
    concurrency: flags.Concurrency = None,
    label: Label = "",
    temporal: flags.Temporal = None,
    fail_on: flags.FailOn = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write summary.csv and each row's reports here.")] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """Debate every row of a file. The same command again skips what is done and resumes the rest."""
    from ..batch import BatchBudget
    from ..formats import changed
    from . import _batch, _output, _scenarios

    inputs = _scenarios.inputs("", proposal, file or [], format)
    scenarios = _scenarios.Scenarios(context.params, model, **inputs, **dict.fromkeys(_scenarios.BUDGETS))
    limits = {"budget_tokens": budget_tokens, "budget_usd": budget_usd, "budget_seconds": budget_seconds}
    changed(scenarios.of(None), **limits)  # For its checks.
    output = _output.Output(json, out, fail_on)
    budget = BatchBudget(budget_tokens, budget_usd, budget_seconds)
    raise typer.Exit(_batch.run_batch(rows, scenarios, output, budget, label, temporal))


@app.command("eval")
def evaluate(
    context: typer.Context,
    cases: Annotated[
        Path, Argument(metavar="CASES", help="JSON Lines: a batch's rows, with flaws, flaw_lines or an answer.")
    ],
    format: flags.Format = None,
    scenario: flags.ScenarioFile = None,
    trust_scenario: flags.Trust = False,
    model: flags.OneModel = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    rounds: flags.Rounds = None,
    timeout: flags.Timeout = None,
    debate_only: Annotated[bool, Option("--debate-only", help="Leave out the baselines, as when tuning.")] = False,
    label: Label = "",
    out: Annotated[Path | None, Option(metavar="DIR", help="Write eval.md and eval.json here.")] = None,
    json: flags.Json = False,
) -> None:
    """Measure a debate against one call, and against as many calls as the same tokens buy."""
    from . import _eval, _output, _scenarios

    scenarios = _scenarios.Scenarios(context.params, [model] if model else [])
    output = _output.Output(json, out, stem="eval")
    raise typer.Exit(_eval.evaluate(cases, scenarios, output, label, baselines=not debate_only))


app.command()(_worker.worker)
