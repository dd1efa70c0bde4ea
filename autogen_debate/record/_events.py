"""The stored form of a debate: one header, then events. Changing these changes the format that users keep."""

import secrets
import time
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ._carried import Carried
from ._moves import Kind, Move

FORMAT_VERSION = 2
RULES = 2
"""The newest rules by which a ledger and a verdict follow from the events. docs/store.md lists them."""

Status = Literal["decided", "no_verdict", "waiting", "interrupted", "running"]


class Document(BaseModel):
    """A named text: the proposal, or a piece of background."""

    name: str
    text: str
    joined: bool = False
    """Several files, each under a `==> name <==` line."""
    unread: list[str] = []
    """The files and pages of it that could not be read. A proposal that has any is not approved."""


class Alternative(Document):
    """An option that the user named. It has text if it is a file, or was described."""

    title: str


class Picture(BaseModel):
    name: str
    """What the text calls it."""
    source: str
    png: str
    """In base64."""


class Brief(BaseModel):
    question: str
    background: str = ""
    goal: str = ""
    constraints: list[str] = []
    focus: list[str] = []
    pinned: list[str] = []
    proposal: Document | None = None
    documents: list[Document] = []
    authors: list[str] = []
    """The agents of an outer chat whose messages are the proposal."""
    pictures: list[Picture] = []


class Parent(BaseModel):
    """The debate that this one carries on from."""

    id: str
    relation: Literal["revises", "follows"]
    version: int
    """The version of the proposal in this debate, from 1."""


class GitRange(BaseModel):
    """The commits under review."""

    branch: str
    """Empty if HEAD was detached."""
    against: str
    """The revision as the user named it."""
    base: str = Field(pattern="^[0-9a-f]{40,64}$")
    """The merge base."""
    head: str = Field(pattern="^[0-9a-f]{40,64}$")
    left_out: list[str] = []
    """Lock files and generated files."""
    uncommitted: bool = False
    """Tracked files had changes that were not committed."""


class Checkout(GitRange):
    root: str
    """The repository's folder. A report leaves it out, since reports are published."""


class Header(BaseModel):
    version: int = FORMAT_VERSION
    rules: int = RULES
    """A debate keeps the rules that it began under, so that no upgrade changes its verdict."""
    id: str = Field(default_factory=lambda: secrets.token_hex(6), pattern=r"^[\w-]{1,64}$")
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    format: str
    language: str
    brief: Brief
    names: dict[str, str]
    """Each seat's display name."""
    challengers: list[str]
    contenders: list[str] = []
    """The seats that take a position."""
    titles: dict[str, str] = {}
    """The heading of each field."""
    reported: dict[str, str] = {}
    """The phases whose turns the report shows, with their headings."""
    proposal_file: str | None = None
    foregone: str | None = None
    """The decision, when the proposal is empty and the format says what that means."""
    parent: Parent | None = None
    carried: Carried | None = None
    title: str = ""
    """What the submitted proposal is called."""
    git: Checkout | None = None
    options: dict[str, Alternative] = Field(default={}, exclude_if=lambda options: not options)
    """In a choice: by the seat of each one's advocate."""


class BaseEvent(BaseModel):
    at: float = Field(default_factory=time.time)


class RunStarted(BaseEvent):
    """The debate began or was resumed, with these settings."""

    type: Literal["run_started"] = "run_started"
    scenario: dict[str, Any]
    models: dict[str, str]


class RunEnded(BaseEvent):
    type: Literal["run_ended"] = "run_ended"
    status: Status
    reason: str
    by_condition: bool = False


class Option(BaseModel):
    text: str
    reasons: str = ""
    authors: list[str]
    also: list[str] = Field(default=[], exclude_if=lambda also: not also)
    """The answers in other words that were merged into it."""


class Poll(BaseModel):
    """The terms of a vote, fixed when it is called."""

    method: Literal["share", "ranked", "scored"]
    share: float
    quorum: int
    orders: int
    voters: list[str]
    options: dict[str, Option]


class StepStarted(BaseEvent):
    type: Literal["step_started"] = "step_started"
    step: int
    phase: str
    round: int
    kind: Kind
    speakers: list[str]
    instruction: str = ""
    poll: Poll | None = None
    selector_state: dict[str, Any] = {}
    """What the user's own selector had to remember once it had chosen this step."""


class StepEnded(BaseEvent):
    type: Literal["step_ended"] = "step_ended"
    step: int
    repeats: dict[str, str] = {}
    """Near copies that code found. Stored, so that a better similarity measure cannot rewrite an old ledger."""


class Call(BaseEvent):
    """One request to a model, whether or not it led to a turn."""

    type: Literal["call"] = "call"
    step: int
    speaker: str
    model: str
    prompt: list[dict[str, str]] = []
    parameters: dict[str, Any] = {}
    reply: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    estimated: bool = False
    cost_usd: float | None = None
    seconds: float = 0
    error: str | None = None
    unreadable: bool = False


class SeatEvent(BaseEvent):
    step: int
    phase: str
    round: int
    kind: Kind
    speaker: str


class Turn(SeatEvent):
    type: Literal["turn"] = "turn"
    move: Move
    text: str
    partial: bool = False
    """The seat has more sections or batches to go in this phase."""
    novelty: float | None = None
    """The share of the turn that repeats no earlier point."""
    saw_pictures: bool = False


class Absence(SeatEvent):
    """A seat gave no usable reply. This is never an opinion."""

    type: Literal["absence"] = "absence"
    cause: str
    message: str
    move: Move | None = None
    """The objections that its unusable replies held. They enter the ledger, though the seat was not heard."""


class Closing(BaseEvent):
    type: Literal["closing"] = "closing"
    reason: str
    agreed: bool = False


class Guard(BaseEvent):
    """A guard stepped in. What is `flagged` has stayed in the debate, and is a warning in the report."""

    type: Literal["guard"] = "guard"
    step: int
    guard: str
    action: Literal["sent_back", "flagged", "noted"]
    text: str
    speaker: str | None = None
    score: int | None = None
    same: list[str] = Field(default=[], exclude_if=lambda same: not same)
    """Answers that were found to mean the same. From here on they are one option."""


class Summary(BaseEvent):
    """Stands in for the public talk up to and including `round`."""

    type: Literal["summary"] = "summary"
    round: int
    agreed: list[str]
    disputed: list[str]


class Execution(BaseEvent):
    type: Literal["execution"] = "execution"
    step: int
    command: list[str]
    exit_code: int
    output: str


class Gate(BaseEvent):
    """The debate waits for a person: to steer it, or to take the turn of `seat`."""

    type: Literal["gate"] = "gate"
    trigger: str
    key: str
    """Names the occasion, so that it stops the debate only once."""
    text: str
    checklist: list[str] = []
    seat: str | None = None
    view: str = ""


class Intervention(BaseEvent):
    """A person's answer at a gate."""

    type: Literal["intervention"] = "intervention"
    by: str
    trigger: str
    action: Literal["approve", "reject", "steer", "speak"]
    reason: str = ""
    guidance: str = ""
    until_round: int = 0
    overrules: dict[str, Literal["upheld", "dismissed"]] = {}
    decision: str | None = None
    checklist: list[str] = []


class Note(BaseEvent):
    """A warning for the report."""

    type: Literal["note"] = "note"
    text: str


Event = Annotated[
    RunStarted | RunEnded | StepStarted | StepEnded | Call | Turn | Absence | Closing | Note
    | Guard | Summary | Execution | Gate | Intervention,
    Field(discriminator="type"),
]  # fmt: skip
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
