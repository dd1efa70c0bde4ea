"""One progress bar on stderr, with results printed above it. Off a terminal, a plain line at each tenth."""

import sys
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.text import Text

from ..record import one_line, printable
from ._output import tell


class Bar:
    def __init__(self, total: int, unit: str) -> None:
        self._total, self._unit, self._done = total, unit, 0
        self._live = sys.stderr.isatty()
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
        self._progress = Progress(
            *columns,
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._progress.add_task(unit, total=total)

    def __enter__(self) -> Self:
        if self._live:
            self._progress.start()
        return self

    def __exit__(self, *error: object) -> None:
        if self._live:
            self._progress.stop()

    def advance(self) -> None:
        self._done += 1
        self._progress.advance(self._task)
        if not self._live and self._done * 10 // self._total > (self._done - 1) * 10 // self._total:
            tell(f"{self._done:,} of {self._total:,} {self._unit}")

    def doing(self, what: str) -> None:
        self._progress.update(self._task, description=printable(one_line(what)))
        if not self._live:
            tell(what)

    def tell(self, message: str) -> None:
        if self._live:
            self._progress.console.print(Text(printable(message)), soft_wrap=True)
        else:
            tell(message)

    def print(self, text: str) -> None:
        if self._live and sys.stdout.isatty():
            self._progress.console.print(Text(text), end="", soft_wrap=True)
        else:
            print(text, end="", flush=True)
