"""The parts of a scenario: roles, phases and guards."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from ..models import ModelSpec, Strict
from ..record import TRAITS, Document, Kind, base_language
from ._prompts import check_template

CLERK = "clerk"
"""The seat behind the scenes, whose model picks speakers, scores, summarises and checks."""
RESERVED_NAMES = ("user", "all", "author", "debate", CLERK)
RESERVED_FIELDS = (
    "text", "answer", "about", "support", "wants_floor", "reason", "choice", "ranking", "scores", "rulings", "decision",
    "key_decisions", "assumptions", "risks", "actions", "missing_information", "kind", "fields", "order",
)  # fmt: skip

Stage = Literal["opening", "argument", "closing"]
STAGES: tuple[Stage, ...] = ("opening", "argument", "closing")

Title = str | dict[str, str]


def listed(value: object) -> object:
    return [] if value is None else [value] if isinstance(value, str | Path | Document) else value


def translated(title: Title | None, language: str, default: str) -> str:
    if isinstance(title, dict):
        return title.get(base_language(language)) or title.get("en") or default
    return title or default


def _seat_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()) or name in RESERVED_NAMES:
        raise ValueError(
            f"{name!r} cannot be an id: use ASCII letters, digits and _, and none of {', '.join(RESERVED_NAMES)}. "
            "Put the name that people see in display_name"
        )
    return name


def _field_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier()) or name in RESERVED_FIELDS:
        raise ValueError(f"{name!r} is taken or is no ASCII word. Rename it, and put the heading in title")
    return name


Texts = Annotated[list[str], BeforeValidator(listed)]
Models = Annotated[list[ModelSpec], BeforeValidator(listed)]
SeatName = Annotated[str, AfterValidator(_seat_name)]
Template = Annotated[str, AfterValidator(check_template)]


class Sampling(Strict):
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: PositiveInt | None = None
    max_words: PositiveInt | None = None


class Role(Sampling):
    """One seat on the panel."""

    display_name: Title | None = None
    group: SeatName | None = None
    profile: str = ""
    goal: str = ""
    focus: str = ""
    procedure: Texts = []
    sweep: Texts = []
    do_not: Texts = []
    output: str = ""
    side: Literal["for", "against"] | None = None
    subscribes: Texts | None = None
    min_objections: int = Field(default=0, ge=0)
    person: bool = False
    model: ModelSpec | None = None
    fallback: Models = []


class Asked(Strict):
    """A key that a phase adds to its replies."""

    ask: str
    title: Title | None = None
    many: bool = False
    starts: str = Field(default="", pattern=r"^[A-Za-z ,']*$")
    """The English words that a small model must begin with."""


class Phase(Sampling):
    """Who speaks, and what kind of turn they take. The phases of the `argument` stage repeat each round."""

    name: str
    kind: Kind
    speakers: Texts = Field(min_length=1)
    stage: Stage = "argument"
    parallel: bool = True
    blind: bool = False
    visible_to: Texts = ["all"]
    instruction: Template = ""
    skip_on: Texts = []
    fields: dict[Annotated[str, AfterValidator(_field_name)], Asked] = {}

    turns: PositiveInt | None = None
    floor: bool = False
    about_others: bool = False
    report: Title | None = None
    edits: bool = True
    actions: bool = False
    method: Literal["share", "ranked"] = "share"
    share: float = Field(default=0.5, gt=0, le=1)
    quorum: PositiveInt | None = None
    between: Texts = []
    files: Texts = []
    run: Texts = []

    @model_validator(mode="after")
    def _keys_fit_the_kind(self) -> Self:
        for key, declared in Phase.model_fields.items():
            kinds = [kind for kind, traits in TRAITS.items() if key in traits.phase_keys]
            if kinds and key not in TRAITS[self.kind].phase_keys and getattr(self, key) != declared.default:
                raise ValueError(f"{key} is only for a phase of kind {' or '.join(kinds)}. Remove it")
        if self.floor and not self.turns:
            raise ValueError("an open floor needs a limit. Add turns")
        return self


class Guards(Strict):
    """What keeps a debate honest."""

    stance: bool = True
    stance_gap: float = Field(default=0.15, ge=0, le=1)
    agreement: bool = True
    impersonation: bool = True
    novelty: bool = False
    similarity: Literal["lexical", "embeddings", "model"] = "lexical"
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    evaluator: bool = False
    deadlock: bool = False
    oscillation: bool = True
    relevance: bool = False
    merge: bool = False
    forbid: Texts = []
    rule: str = ""
    recent_rounds: int = Field(default=2, ge=0)
