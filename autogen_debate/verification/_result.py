"""What a verification finds."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from ..record import Execution, Location, Severity, Usage, graver, label, say
from ..reports import bullets, escape, fenced


class Check(BaseModel):
    objection: str
    severity: Severity
    problem: str
    check: str
    status: Literal["met", "unmet", "unchecked"] = "unchecked"
    reason: str = ""
    quote: str = ""
    location: Location | None = None
    test: str | None = None
    execution: Execution | None = None

    @property
    def test_file(self) -> str:
        return f"test_objection_{''.join(filter(str.isdecimal, self.objection))}.py"


class Verification(BaseModel):
    debate: str
    language: str
    checks: list[Check]
    usage: Usage
    warnings: list[str]

    def outstanding(self, severity: Severity = "high") -> list[Check]:
        """The checks of this severity or higher that are not known to be met."""
        grave = (check for check in self.checks if graver(check.severity, severity) == check.severity)
        return [check for check in grave if check.status != "met"]


def verification_markdown(result: Verification) -> str:
    met = sum(check.status == "met" for check in result.checks)
    parts = [f"# {say(result.language, 'verified', met=met, count=len(result.checks))}"]
    parts += [bullets(map(escape, result.warnings))] if result.warnings else []
    return "\n\n".join(parts + [part for check in result.checks for part in _check(check, result.language)]) + "\n"


def _check(check: Check, language: str) -> Iterator[str]:
    colon, marks = say(language, "colon"), f"{label(language, check.severity)}, {label(language, check.status)}"
    yield f"## {escape(check.objection)} ({marks}) {escape(check.problem)}"
    yield f"{say(language, 'acceptance_test')}{colon}{escape(check.check)}"
    where, run = check.location, check.execution
    if where:
        yield f"> {escape(check.quote)} ({say(language, 'at_line', source=escape(where.source), line=where.line)})"
    yield escape(check.reason)
    if check.test:
        yield fenced(check.test)
    if run:
        yield say(language, "executed", command=escape(" ".join(run.command)), code=run.exit_code)
        yield fenced(run.output)
