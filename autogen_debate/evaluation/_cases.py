"""A case is a batch's row, with what should be found."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictInt, ValidationError

from ..batch import KEYS, Job
from ..errors import InputError
from ..evidence import diff_lines
from ..formats import listed
from ..models import Strict
from ..record import Document, Kind
from ._scores import Flaw, Keyword

CASE_KEYS = (*KEYS, "flaws", "flaw_lines", "answer", "area")
ANSWER_FORMAT = "council"


class _Key(Strict):
    flaws: list[Flaw] | None = None
    flaw_lines: list[StrictInt] | None = None
    answer: Annotated[list[Keyword], BeforeValidator(listed), Field(min_length=1)] | None = None


@dataclass(frozen=True)
class Case:
    job: Job
    flaws: list[Flaw]
    answers: list[str]
    flaw_lines: list[int] | None = None
    """None unless the case is scored by where quotes land."""

    @property
    def kind(self) -> Literal["flawed", "sound", "question"]:
        return "question" if self.answers else "flawed" if self.flaws or self.flaw_lines else "sound"

    @property
    def proposal(self) -> list[Document]:
        return [item for item in [self.job.scenario.proposal] if isinstance(item, Document)]

    @property
    def lines(self) -> list[int]:
        """Those that hold text. In a diff they are the added ones, numbered as in the new file."""
        text = "".join(item.text for item in self.proposal)
        if changed := diff_lines(text).values():
            return [line.number for line in changed if line.mark == "+" and line.text.strip()]
        return [number for number, line in enumerate(text.split("\n"), 1) if line.strip()]

    @property
    def given(self) -> str:
        return "\n".join(self.job.texts)


def case_of(job: Job) -> Case:
    values, scenario = job.row.values, job.scenario
    answer = str(values["answer"]) if isinstance(values.get("answer"), int | float) else values.get("answer")
    try:
        key = _Key.model_validate(
            {"flaws": values.get("flaws"), "flaw_lines": values.get("flaw_lines"), "answer": answer}
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{'.'.join(map(str, first['loc']))}: {first['msg']}. Write a flaw as "
            '{"flaw": "TEXT", "keywords": [["code", "token"], ["guess", "predict"]]}, flaw_lines as [3], and an '
            "answer as text."
        ) from None
    if [key.flaws, key.flaw_lines, key.answer].count(None) != 2:
        raise InputError("it needs either flaws, flaw_lines ([] for a sound proposal) or an answer.")
    case = Case(job, key.flaws or [], key.answer or [], key.flaw_lines and sorted(set(key.flaw_lines)))
    if not case.answers and scenario.proposal is None:
        raise InputError("it has flaws but no proposal. Add one.")
    if stray := [line for line in case.flaw_lines or [] if line not in case.lines]:
        raise InputError(f"the proposal has no text on line {stray[0]}. Count flaw_lines from 1.")
    needed: tuple[Kind, ...] = ("position", "vote") if case.answers else ("challenge", "rule")
    if not all(map(scenario.phases_that, needed)):
        wanted = f"votes on answers, as {ANSWER_FORMAT}" if case.answers else "rules on objections, as review"
        raise InputError(f"the format {scenario.name} cannot be scored on it. Use one that {wanted} does.")
    if scenario.gates or scenario.checklist or any(role.person for role in scenario.roles.values()):
        raise InputError("its scenario waits for a person. Remove the gates and the people.")
    if echoed := [flaw.flaw for flaw in case.flaws if not flaw.own_keywords(case.given)]:
        raise InputError(f"every keyword of {echoed[0]!r} is in the proposal. Add words for the harm that it does.")
    return case
