"""The scenario model. A built-in format is a scenario with no question."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveFloat, PositiveInt, model_validator

from ..models._providers import BaseUrl, ModelSpec, Price, Strict
from ..record._events import Document
from ..record._moves import Kind
from ..record._wording import base_language
from ._prompts import check_template, default_prompts

CLERK = "clerk"
"""The seat behind the scenes, whose model picks speakers."""
RESERVED_NAMES = ("user", "all", "author", "debate", CLERK)

Stage = Literal["opening", "argument", "closing"]
STAGES: tuple[Stage, ...] = ("opening", "argument", "closing")


def _listed(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str | Path | Document) else value


def _seat_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()) or name in RESERVED_NAMES:
        raise ValueError(
            f"{name!r} cannot be an id: use ASCII letters, digits and _, and none of {', '.join(RESERVED_NAMES)}. "
            "Put the name that people see in display_name"
        )
    return name


Texts = Annotated[list[str], BeforeValidator(_listed)]
Models = Annotated[list[ModelSpec], BeforeValidator(_listed)]
SeatName = Annotated[str, AfterValidator(_seat_name)]
Template = Annotated[str, AfterValidator(check_template)]


class Sampling(Strict):
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: PositiveInt | None = None
    max_words: PositiveInt | None = None


class Role(Sampling):
    """One seat on the panel."""

    display_name: str | dict[str, str] | None = None
    group: SeatName | None = None
    profile: str = ""
    goal: str = ""
    focus: str = ""
    do_not: Texts = []
    output: str = ""
    model: ModelSpec | None = None
    fallback: Models = []


class Phase(Sampling):
    """Who speaks, and what kind of turn they take. The phases of the `argument` stage repeat each round."""

    name: str
    kind: Kind
    speakers: Texts = Field(min_length=1)
    stage: Stage = "argument"
    parallel: bool = True
    turns: PositiveInt | None = None
    visible_to: Texts = ["all"]
    instruction: Template = ""


class Lighter(Strict):
    rounds: int | None = Field(default=None, ge=0)
    max_objections: PositiveInt | None = None


class Scenario(Strict):
    """Roles, phases and limits, and optionally the question."""

    name: str = "custom"
    description: str = ""

    question: str = ""
    background: str = ""
    goal: str = ""
    constraints: Texts = []
    focus: Texts = []
    language: str | None = Field(default=None, pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$")
    proposal: str | Path | Document | None = None
    files: Annotated[list[Path | Document], BeforeValidator(_listed)] = []

    roles: dict[SeatName, Role] = Field(min_length=1)
    phases: list[Phase] = Field(min_length=1)
    decisions: dict[str, str] = Field(min_length=1)
    prompts: dict[str, Template] = {}
    selector: Literal["phase", "round_robin", "model"] = "phase"
    close_when: Annotated[list[Literal["consensus", "repetition"]], BeforeValidator(_listed)] = []
    rounds: int = Field(default=2, ge=0)
    max_objections: PositiveInt = 5
    max_steps: PositiveInt = 200
    on_embedded: Lighter = Lighter()

    model: ModelSpec | None = None
    fallback: Models = []
    base_url: BaseUrl | None = None
    keyless_urls: list[str] = []
    context_tokens: int | None = Field(default=None, ge=1024)
    timeout: PositiveFloat | None = None
    retries: int = Field(default=3, ge=0, le=10)
    backoff: float = Field(default=1, ge=0)
    concurrency: PositiveInt = 8
    budget_tokens: PositiveInt | None = None
    budget_usd: PositiveFloat | None = None
    budget_seconds: PositiveFloat | None = None
    prices: dict[str, Price] = {}

    def members(self, name: str) -> list[str]:
        """The seats that a role's or a group's name stands for."""
        return [seat for seat, role in self.roles.items() if name in (seat, role.group)]

    def speakers(self, phase: Phase) -> list[str]:
        return list(dict.fromkeys(seat for name in phase.speakers for seat in self.members(name)))

    def seats_that(self, *kinds: Kind) -> list[str]:
        phases = (phase for phase in self.phases if phase.kind in kinds)
        return list(dict.fromkeys(seat for phase in phases for seat in self.speakers(phase)))

    def phase(self, name: str) -> Phase:
        return next(phase for phase in self.phases if phase.name == name)

    def stage(self, stage: Stage) -> list[Phase]:
        return [phase for phase in self.phases if phase.stage == stage]

    def can_see(self, seat: str, phase: Phase, author: str) -> bool:
        return seat == author or any(name == "all" or seat in self.members(name) for name in phase.visible_to)

    def display_name(self, seat: str, language: str) -> str:
        names = self.roles[seat].display_name
        if isinstance(names, dict):
            return names.get(base_language(language)) or names.get("en") or seat
        return names or seat

    def known_names(self) -> str:
        groups = (role.group for role in self.roles.values() if role.group)
        return ", ".join(dict.fromkeys([*self.roles, *groups]))

    def settings(self) -> dict[str, Any]:
        """Everything but the documents, which a transcript holds once, in its header."""
        return self.model_dump(mode="json", exclude={"proposal", "files"}, exclude_defaults=True)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        for index, phase in enumerate(self.phases):
            self._check_phase(phase, self.phases[:index])
        for seat, role in self.roles.items():
            if role.group in self.roles:
                raise ValueError(f"roles.{seat}.group: {role.group!r} is a role's id too. Rename one of them")
            if not any(seat in self.speakers(phase) for phase in self.phases):
                raise ValueError(
                    f"roles.{seat}: it never speaks. Add it to a phase's speakers, or give it the group of one, "
                    f"from: {self.known_names()}"
                )
        if not self.seats_that("rule"):
            raise ValueError("phases: nobody decides. Add a phase of kind rule")
        if self.rounds == 0 and any(phase.kind == "challenge" for phase in self.stage("argument")):
            raise ValueError("rounds: with 0, no challenger would be heard. Use 1 or more")
        if unknown := self.prompts.keys() - default_prompts().keys():
            raise ValueError(f"prompts.{min(unknown)}: unknown prompt. Use one of: {', '.join(default_prompts())}")
        return self

    def _check_phase(self, phase: Phase, earlier: list[Phase]) -> None:
        where = f"phases.{phase.name}"
        audience = [name for name in phase.visible_to if name not in ("all", "author")]
        for key, names in (("speakers", phase.speakers), ("visible_to", audience)):
            if unknown := [name for name in names if not self.members(name)]:
                raise ValueError(f"{where}.{key}: {unknown[0]!r} is no role or group. Use: {self.known_names()}")
        if any(other.name == phase.name for other in earlier):
            raise ValueError(f"{where}: two phases have this name. Rename one")
        if earlier and STAGES.index(phase.stage) < STAGES.index(earlier[-1].stage):
            raise ValueError(f"{where}.stage: {phase.stage} cannot follow {earlier[-1].stage}. Reorder the phases")
        if phase.kind in ("propose", "answer", "rule") and len(self.speakers(phase)) > 1:
            raise ValueError(f"{where}.speakers: a phase of kind {phase.kind} has one speaker. Name a single role")
        if phase.turns and phase.kind != "speak":
            raise ValueError(f"{where}.turns: only a phase of kind speak has a number of turns. Remove it")
        # Hiding these from the seats that must act on them would lose an objection or its answer.
        readers: dict[Kind, tuple[Kind, ...]] = {
            "propose": ("challenge", "answer", "rule"),
            "challenge": ("answer", "rule"),
            "answer": ("challenge", "rule"),
        }
        for seat in self.seats_that(*readers.get(phase.kind, ())):
            if not all(self.can_see(seat, phase, author) for author in self.speakers(phase)):
                raise ValueError(f"{where}.visible_to: {seat} must see these turns to do its job. Add it")
