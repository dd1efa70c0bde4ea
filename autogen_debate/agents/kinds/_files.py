"""Planning files, and writing them."""

import ast
import json
import re
import warnings
from collections.abc import Iterator

from ...models import PATTERN, ModelFailure, Schema, listed, record, text
from ...record import Plan, Work, one_line, path_problem
from ...selectors import unwritten
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import material
from .._person import filled, split_line
from ._base import Handler, M

_FENCED = re.compile(r"```[\w+-]*\n(.*)\n```", re.DOTALL)


class _BuildHandler(Handler[M]):
    def essentials(self) -> list[str]:
        parts, standing = super().essentials(), [item for item in self.ledger.originals if item.stands]
        if standing and self.visible_rulings:
            changes = (one_line((item.ruling and item.ruling.change) or item.fix or item.problem) for item in standing)
            parts.append(material("changes required", "\n".join(changes)))
        return parts


class PlanHandler(_BuildHandler[Plan], kind="plan"):
    temperature = 0.4
    most_files = 12

    def task(self, chunk: Chunk) -> Task:
        file = record(path=text() | {PATTERN: r"^[a-z][a-z_]{2,20}\.[a-z]{1,4}$"}, purpose=text(1))
        return Task("plan", record(files=listed(file, self.most_files, 1), **self.gaps()))

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Plan:
        """A file that is named twice, or that a phase writes anyway, is written once."""
        plan, files, taken = Plan(**reply), [], [path for phase in self.scenario.phases for path in phase.files]
        for file in plan.files:
            file.path = file.path.removeprefix("./")
            if file.path in taken:
                continue
            if problem := path_problem(file.path, taken):
                raise ModelFailure("unreadable", problem)
            taken.append(file.path)
            files.append(file)
        if not files:
            raise ModelFailure("unreadable", "files names no new file")
        return plan.model_copy(update={"files": files})

    def describe(self, move: Plan) -> list[str]:
        return [f"{file.path}: {one_line(file.purpose)}" for file in move.files]

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        return {"files": [{"path": head, "purpose": tail or head} for head, tail in map(split_line, filled(lines))]}


class WriteHandler(_BuildHandler[Work], kind="write"):
    temperature = 0.3

    def task(self, chunk: Chunk) -> Task:
        path, *rest = unwritten(self.scenario, self.transcript, self.phase, self.seat, self.step.round) or [""]
        return Task("write", record(content=self.content(path), **self.gaps()), {"path": path}, partial=bool(rest))

    def content(self, path: str) -> Schema:
        return text()

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Work:
        wrapped = _FENCED.fullmatch(reply["content"])
        content = wrapped[1] if wrapped and "\n```" not in wrapped[1] else reply["content"]
        return Work.model_validate(reply | {"content": f"{content}\n", "path": task.values["path"]})

    def describe(self, move: Work) -> list[str]:
        return [f"{move.path}:\n{move.content.rstrip()}"]

    def faults(self, move: Work, task: Task) -> Iterator[Fault]:
        if not move.path.endswith(".py"):
            return
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(move.content)  # Parsing runs nothing.
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            problem = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else type(error).__name__
            yield Fault("syntax", f"it is not valid Python ({problem})", f"{move.path}, {problem}")

    def typed(self, words: str, task: Task) -> str:
        return json.dumps({"content": words})
