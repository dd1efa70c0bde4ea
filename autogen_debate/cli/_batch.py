"""`debate batch`: the display, the results and the exit status."""

import asyncio
import csv
import re
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..batch import KEYS, BadRow, Batch, BatchBudget, Job, Jobs
from ..errors import InputError
from ..evidence import Row, Rows
from ..formats import default_format
from ..models import debates_for, sharing_clients
from ..record import Report, Transcript, one_line, printable
from ..service import Service, warn_if_no_worker
from ._bar import Bar
from ._exit import Exit, gravest
from ._limits import allow_open_files
from ._output import Output, as_json, print_rows, tell
from ._progress import seating_text
from ._scenarios import Scenarios

DEBATES_ON_WORKERS = 500
SUMMARY_FILE = "summary.csv"
COLUMNS = ("input_id", "id", "status", "decision", "standing", "high", "tokens", "stop_reason", "folder", "winner")


@dataclass
class _Results:
    path: Path
    output: Output
    bar: Bar
    table: Any = None
    outcomes: Counter[str] = field(default_factory=Counter)
    statuses: set[Exit] = field(default_factory=set)
    earlier: int = 0
    tokens: int = 0
    usd: float | None = 0

    def bad_row(self, row: BadRow) -> None:
        self.bar.tell(f"{self.path}, line {row.line}: {row.problem}")
        self._count("bad row", Exit.BAD_INPUT)

    def result(self, job: Job, report: Report, transcript: Transcript, *, earlier: bool) -> None:
        usage, decision = report.usage, report.verdict.decision if report.verdict else ""
        self.earlier, self.tokens = self.earlier + earlier, self.tokens + usage.tokens
        self.usd = None if self.usd is None or usage.cost_usd is None else self.usd + usage.cost_usd
        standing = [item for item in report.objections if item.stands and not item.repeats]
        if self.output.json:
            self.bar.print(as_json({"input_id": job.input_id} | report.model_dump(mode="json"), indent=None))
        else:
            detail = _detail(report, len(standing))
            line = "  ".join(map(one_line, [str(job.input_id), report.id, decision or report.status, detail]))
            self.bar.print(printable(line.rstrip()) + "\n")
        if self.output.folder:
            name = re.sub(r"\W+", "-", str(job.input_id))[:40].strip("-") + f"-{report.id[:8]}"
            replace(self.output, folder=self.output.folder / name.lstrip("-")).save(report, transcript)
            counts = (len(standing), sum(item.severity == "high" for item in standing), usage.tokens)
            row = (job.input_id, report.id, report.status, decision, *counts, report.stop_reason, name.lstrip("-"))
            self.table.writerow(map(_cell, (*row, (report.verdict and report.verdict.winner) or "")))
        self._count(decision or report.status, self.output.status(report))

    def _count(self, outcome: str, status: Exit) -> None:
        self.outcomes[outcome] += 1
        self.statuses.add(status)
        self.bar.advance()

    def summary(self, total: int) -> dict[str, str]:
        counts = {**dict(self.outcomes.most_common()), "not finished": total - self.outcomes.total()}
        rows = {one_line(outcome): f"{count:,}" for outcome, count in counts.items() if count}
        rows["rows"] = f"{total:,}" + (f", {self.earlier:,} of them from an earlier run" if self.earlier else "")
        return rows | {"tokens": f"{self.tokens:,}" + (f" (${self.usd:.2f})" if self.usd else "")}


def _detail(report: Report, standing: int) -> str:
    if report.verdict is None:
        return report.stop_reason
    unheard = f"; unheard: {', '.join(report.unheard)}" if report.unheard else ""
    return (report.verdict.winner or f"objections standing: {standing}") + unheard


def _format_of(row: Row, scenarios: Scenarios) -> str | None:
    has_none = not (scenarios.format or scenarios.path)
    return row.values.get("format") or (default_format(row.values.get("options")) if has_none else None)


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return re.sub(r"^(?=[=+@-])", "'", printable(one_line(value))) if isinstance(value, str) else value


def run_batch(
    path: Path, scenarios: Scenarios, output: Output, budget: BatchBudget, label: str, temporal: str | None
) -> Exit:
    rows, service = Rows(path, KEYS), Service(temporal, sharing_clients())
    total = sum(1 for _ in rows)
    if not total:
        raise InputError(f"{path} has no rows below its header. Add some.")
    if rows.ignored:
        tell(f"Not read: {', '.join(rows.ignored)}. A row's keys are: {', '.join(KEYS)}.")
    if output.folder and path.resolve() == (output.folder / SUMMARY_FILE).resolve():
        raise InputError(f"--out would overwrite {path}. Name another folder.")
    output.prepare()
    usual = scenarios.of(None)
    # What would fail every row, such as a missing key or price, fails here.
    panel = service.panel(usual.model_copy(update={"budget_usd": budget.usd or usual.budget_usd}))
    tell(seating_text(panel))
    asyncio.run(warn_if_no_worker(temporal, tell))
    at_once = DEBATES_ON_WORKERS if temporal else 1 if panel.uses_embedded_model else debates_for(usual.concurrency)
    allow_open_files()
    with ExitStack() as held:
        results = _Results(path, output, held.enter_context(Bar(total, "rows")))
        if output.folder:
            # With the mark, Excel reads it as UTF-8.
            file = held.enter_context((output.folder / SUMMARY_FILE).open("w", 1, "utf-8-sig", newline=""))
            results.table = csv.writer(file)
            results.table.writerow(COLUMNS)
        jobs = Jobs(rows, lambda row: scenarios.of(_format_of(row, scenarios)), scenarios.trust)
        batch = Batch(jobs, service, results, budget, at_once, label)
        try:
            asyncio.run(batch.run())
        except KeyboardInterrupt:
            results.statuses.add(Exit.CTRL_C)
    stream = sys.stderr if output.json else sys.stdout
    print(file=stream)
    print_rows(results.summary(total), stream)
    _advise(results, batch.stopped, temporal)
    return gravest([*results.statuses, Exit.NO_VERDICT if batch.stopped else Exit.DECIDED])


def _advise(results: _Results, stopped: str | None, temporal: str | None) -> None:
    if stopped:
        tell(f"Stopped early. {stopped}.")
    if Exit.CTRL_C in results.statuses and temporal:
        tell("The debates that were handed in go on, on the workers.")
    if Exit.WAITING in results.statuses:
        tell("Answer a debate that waits with: debate resume ID")
    if stopped or results.statuses & {Exit.CTRL_C, Exit.NO_VERDICT}:
        tell("Nothing is lost. The same command carries on.")
    elif results.earlier:
        tell("Earlier results stand, whichever models gave them. To debate all rows afresh, pass a new --label.")
