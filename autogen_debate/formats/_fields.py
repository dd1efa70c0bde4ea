"""The fields of a scenario, and what can be looked up in them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt

from ..models import BaseUrl, ModelSpec, Price, Strict
from ..record import Carried, Checkout, Document, Kind, Parent
from ._options import Options
from ._parts import Guards, Models, Phase, Role, SeatName, Stage, Template, Texts, listed, translated


class Lighter(Strict):
    rounds: int | None = Field(default=None, ge=0)
    max_objections: PositiveInt | None = None


class ScenarioFields(Strict):
    name: str = "custom"
    description: str = ""

    question: str = ""
    background: str = ""
    goal: str = ""
    constraints: Texts = []
    focus: Texts = []
    pinned: Texts = []
    language: str | None = Field(default=None, pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$")
    proposal: str | Path | Document | None = None
    files: Annotated[list[Path | Document], BeforeValidator(listed)] = []
    options: Options = []
    parent: Parent | None = None
    git: Checkout | None = None
    carried: Carried | None = None

    roles: dict[SeatName, Role] = Field(min_length=1)
    phases: list[Phase] = Field(min_length=1)
    decisions: dict[str, str] = {}
    on_empty: str | None = None
    html_as_source: bool = False
    prompts: dict[str, Template] = {}
    selector: Literal["phase", "round_robin", "model"] = "phase"
    close_when: Annotated[list[Literal["consensus", "repetition"]], BeforeValidator(listed)] = []
    guards: Guards = Guards()
    gates: Texts = []
    checklist: Texts = []
    rounds: int = Field(default=2, ge=0)
    max_objections: PositiveInt = 5
    max_steps: PositiveInt = 200
    on_embedded: Lighter = Lighter()

    model: ModelSpec | None = None
    clerk: ModelSpec | None = None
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

    def seats_of(self, names: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(seat for name in names for seat in self.members(name)))

    def speakers(self, phase: Phase) -> list[str]:
        return self.seats_of(phase.speakers)

    def phases_that(self, *kinds: Kind) -> list[Phase]:
        return [phase for phase in self.phases if phase.kind in kinds]

    def seats_that(self, *kinds: Kind) -> list[str]:
        return self.seats_of(name for phase in self.phases_that(*kinds) for name in phase.speakers)

    def phase(self, name: str) -> Phase:
        return next(phase for phase in self.phases if phase.name == name)

    def stage(self, stage: Stage) -> list[Phase]:
        return [phase for phase in self.phases if phase.stage == stage]

    def can_see(self, seat: str, phase: Phase, author: str) -> bool:
        topics = self.roles[seat].subscribes
        subscribed = topics is None or phase.name in topics or phase.kind in topics
        invited = any(name == "all" or seat in self.members(name) for name in phase.visible_to)
        return seat == author or (subscribed and invited)

    def is_public(self, phase: Phase) -> bool:
        return all(self.can_see(seat, phase, "") for seat in self.roles)

    def display_name(self, seat: str, language: str) -> str:
        return translated(self.roles[seat].display_name, language, seat)

    def known_names(self) -> str:
        groups = (role.group for role in self.roles.values() if role.group)
        return ", ".join(dict.fromkeys([*self.roles, *groups]))

    def settings(self) -> dict[str, Any]:
        """Everything but the documents, which a transcript holds once, in its header."""
        return self.model_dump(mode="json", exclude={"proposal", "files", "carried", "options"}, exclude_defaults=True)
