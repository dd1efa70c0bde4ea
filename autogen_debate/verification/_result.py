"""What a verification finds."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from ..record import Execution, Location, Severity, Usage, Waiver, graver, label, say, split_heading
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
    result: Literal["mended", "partly", "standing", "cannot_tell"] | None = None
    """Finer than `status`, which is `met` only for `mended`. None if the model could not be asked."""
    removed: str = ""
    """The words whose removal is the mend."""
    repeats: list[str] = []
    """The objections that repeat this one. It is met only if each of them is."""
    point: str = ""
    """The title of the memo's point that it belongs to."""

    @property
    def test_file(self) -> str:
        return f"test_objection_{''.join(filter(str.isdecimal, self.objection))}.py"


class Waived(Waiver):
    objection: str
    severity: Severity
    problem: str


class Verification(BaseModel):
    debate: str
    language: str
    checks: list[Check]
    usage: Usage
    warnings: list[str]
    waived: list[Waived] = []

    def outstanding(self, severity: Severity = "high") -> list[Check]:
        """The checks of this severity or higher that are not known to be met."""
        grave = (check for check in self.checks if graver(check.severity, severity) == check.severity)
        return [check for check in grave if check.status != "met"]


def verification_markdown(result: Verification) -> str:
    met = sum(check.status == "met" for check in result.checks)
    parts = [f"# {say(result.language, 'verified', met=met, count=len(result.checks))}"]
    parts += [bullets(map(escape, result.warnings))] if result.warnings else []
    parts += [part for check in result.checks for part in _check(check, result.language)]
    if result.waived:
        parts.append(f"## {say(result.language, 'heading_waived')}")
        parts.append(bullets(escape(_waived(item, result.language)) for item in result.waived))
    return "\n\n".join(parts) + "\n"


def _waived(item: Waived, language: str) -> str:
    waiver = say(language, "waived_by", name=item.by, version=item.version, reason=item.reason)
    return f"{item.objection} ({label(language, item.severity)}) {item.problem} {waiver}"


def _check(check: Check, language: str) -> Iterator[str]:
    colon = say(language, "colon")
    marks: list[str] = [check.severity, check.status]
    if check.result in ("partly", "cannot_tell"):
        marks.append(check.result)
    ids, shown = ", ".join([check.objection, *check.repeats]), ", ".join(label(language, mark) for mark in marks)
    heading, rest = split_heading(check.problem)
    yield f"## {escape(ids)} ({shown}) {escape(heading)}"
    if rest:
        yield escape(rest)
    yield f"{say(language, 'acceptance_test')}{colon}{escape(check.check)}"
    where, run = check.location, check.execution
    if where:
        yield f"> {escape(check.quote)} ({say(language, 'at_line', source=escape(where.source), line=where.line)})"
    if check.removed:
        yield f"{say(language, 'taken_out')}{colon}{escape(check.removed)}"
    yield escape(check.reason)
    if check.test:
        yield fenced(check.test)
    if run:
        yield say(language, "executed", command=escape(" ".join(run.command)), code=run.exit_code)
        yield fenced(run.output)
