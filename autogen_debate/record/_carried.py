"""What the review of a later version takes over from the review before it."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from ._moves import Group, Raise, Ruling, Severity


class Origin(BaseModel):
    """Where a carried objection was first raised, and how the last review left it."""

    debate: str
    version: int
    severity: Severity
    required: bool
    point: str
    """The title of its group."""


class Waiver(BaseModel):
    """A person accepts the risk."""

    by: str
    reason: str
    version: int
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class CarriedObjection(Raise):
    id: str
    raised_by: str
    phase: str
    round: int
    origin: Origin
    ruling: Ruling | None = None
    waiver: Waiver | None = None
    offset: int = 0


class Settled(BaseModel):
    """An objection that no longer stands. Seats see it, so that it does not come back in new words."""

    id: str
    outcome: str
    problem: str
    reason: str
    quote: str = ""


class Counts(BaseModel):
    """Of objections, without repeats. `new` counts those that stand."""

    mended: int
    partly: int
    standing: int
    waived: int
    new: int


class Version(BaseModel):
    """One review in a proposal's line."""

    id: str
    version: int
    decision: str | None
    counts: Counts


class Carried(BaseModel):
    text: str
    """The text that the last verdict was about."""
    objections: list[CarriedObjection]
    groups: list[Group]
    settled: list[Settled]
    last_number: int
    """New ids go on from it, so that an id means one objection in every version."""
    readers: list[str]
    """The challengers who read all of `text`, in the same format and under the same brief."""
    versions: list[Version]
