"""The stored form of a debate: one header, then events. Changing these changes the format that users keep."""

import secrets
import time
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from ._moves import Kind, Move

FORMAT_VERSION = 1

Status = Literal["decided", "no_verdict", "waiting", "interrupted", "running"]


class Document(BaseModel):
    """A named text: the proposal, or a piece of background."""

    name: str
    text: str
    joined: bool = False
    """Several files, each under a `==> name <==` line."""


class Brief(BaseModel):
    question: str
    background: str = ""
    goal: str = ""
    constraints: list[str] = []
    focus: list[str] = []
    proposal: Document | None = None
    documents: list[Document] = []


class Header(BaseModel):
    version: int = FORMAT_VERSION
    id: str = Field(default_factory=lambda: secrets.token_hex(6), pattern=r"^[\w-]{1,64}$")
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    format: str
    language: str
    brief: Brief
    names: dict[str, str]
    """Each seat's display name."""
    challengers: list[str]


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


class StepStarted(BaseEvent):
    type: Literal["step_started"] = "step_started"
    step: int
    phase: str
    round: int
    kind: Kind
    speakers: list[str]
    instruction: str = ""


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


class Absence(SeatEvent):
    """A seat gave no usable reply. This is never an opinion."""

    type: Literal["absence"] = "absence"
    cause: str
    message: str


class Closing(BaseEvent):
    type: Literal["closing"] = "closing"
    reason: str


class Note(BaseEvent):
    """A warning for the report."""

    type: Literal["note"] = "note"
    text: str


Event = Annotated[
    RunStarted | RunEnded | StepStarted | StepEnded | Call | Turn | Absence | Closing | Note,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
