"""What a seat can say in one turn."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

Kind = Literal[
    "speak", "propose", "challenge", "answer", "rule", "position", "vote", "plan", "write",
    "frame", "plead", "defend", "weigh",
]  # fmt: skip
Fit = Literal["strong", "adequate", "weak", "fails", "unknown"]
Severity = Literal["high", "medium", "low"]
Progress = Literal["mended", "partly", "standing", "waived"]
Span = tuple[int, int]
Fields = dict[str, str | list[str]]

SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")
NO_CHOICE = ("too_close", "none_of_these")
"""What a judge may choose in place of a named option."""
LEAST_NOVELTY = 0.7
"""A turn with less repeats too much."""


@dataclass(frozen=True)
class Traits:
    """What the engine needs to know of a kind of turn, so that it need not ask which kind it is."""

    phase_keys: tuple[str, ...] = ()
    """The keys of a phase that have a meaning for it."""
    one_speaker: bool = False
    indispensable: bool = False
    """No verdict can come of going on without it."""
    raises: bool = False
    responds: bool = False
    """It raises objections; it acts on those that were raised."""
    decides: bool = False
    argues: bool = False
    """It is expected to bring something new each round."""
    prose: bool = False
    """Its whole text is one point."""
    shown: bool = False
    """Later turns read it whole, and not through the ledger or a ballot."""
    secret: bool = False
    """Other seats never learn who said what."""


TRAITS: dict[str, Traits] = {
    "speak": Traits(("turns", "floor", "about_others", "report", "fields"), argues=True, prose=True, shown=True),
    "propose": Traits(("files",), one_speaker=True, indispensable=True),
    "challenge": Traits(raises=True, argues=True),
    "answer": Traits(("edits",), one_speaker=True, indispensable=True, responds=True),
    "position": Traits(("fields",), prose=True, secret=True),
    "vote": Traits(("fields", "method", "share", "quorum", "between"), decides=True, secret=True),
    "rule": Traits(("fields", "actions"), one_speaker=True, indispensable=True, responds=True, decides=True),
    "plan": Traits(one_speaker=True, indispensable=True, shown=True),
    "write": Traits(("files", "run"), indispensable=True, shown=True),
    "frame": Traits(one_speaker=True, indispensable=True),
    "plead": Traits(indispensable=True, raises=True, argues=True),
    "defend": Traits(indispensable=True, responds=True),
    "weigh": Traits(one_speaker=True, indispensable=True, responds=True, decides=True),
}


def graver(first: Severity, second: Severity) -> Severity:
    return min(first, second, key=SEVERITIES.index)


class Location(BaseModel):
    source: str
    line: int
    matches: int = Field(default=1, exclude_if=lambda count: count == 1)
    """How many places fit equally well. The first of them is given."""
    offset: int | None = Field(default=None, exclude_if=lambda offset: offset is None)
    """For a quote that occurs more than once: in characters, from the start of the whole diff, folder or document."""

    @property
    def wording(self) -> str:
        """The key of the phrase that cites it."""
        return "at_line" if self.matches == 1 else "at_first_match"


class Raise(BaseModel):
    quote: str = ""
    where: str = ""
    """Which place the challenger means, if the quote occurs more than once."""
    problem: str
    scenario: str = ""
    impact: str = ""
    fix: str = ""
    severity: Severity
    repeats: str | None = None
    location: Location | None = None
    """Where code found the quote."""
    against: str = Field(default="", exclude_if=lambda seat: not seat)
    """In a choice, the id of the option that it is about."""
    score: int | None = Field(default=None, exclude_if=lambda score: score is None)
    """From 0 to 100, if a small model's token probabilities singled out the passage."""


class FollowUp(BaseModel):
    reason: str
    status: Literal["resolved", "open"]


class Edit(BaseModel):
    find: str
    replace: str


class Reply(BaseModel):
    defence: str = ""
    reason: str
    stance: Literal["fixed", "disputed", "accepted"]
    conceded: bool = False
    """With `accepted`: the proposer agrees that it must change, and does not take it as a risk."""
    edit: Edit | None = None

    @property
    def position(self) -> str:
        return "conceded" if self.conceded else self.stance

    @property
    def refuses(self) -> bool:
        return self.position in ("disputed", "accepted")


class Ruling(BaseModel):
    reason: str
    ruling: Literal["upheld", "dismissed"]
    severity: Severity | None = None
    change: str | None = None
    check: str | None = None
    owner: str | None = None
    due: str | None = None
    already_there: bool = Field(default=False, exclude_if=lambda there: not there)
    """The flaw was in the last version too, where its challenger let it pass."""
    score: int | None = Field(default=None, exclude_if=lambda score: score is None)
    """From 0 to 100, if the ruling came from token probabilities. Code then wrote the reason."""


class Mend(BaseModel):
    """What a new version does about an earlier objection."""

    quote: str = ""
    removed: str = ""
    """Words of the last version whose removal ends the flaw."""
    reason: str
    result: Literal["mended", "partly", "standing", "cannot_tell"]
    severity: Severity | None = None
    change: str | None = None
    location: Location | None = None
    unproven: bool = False
    """The judge saw a mend, but code found no such change, and so set that result aside."""


Weight = Literal["required", "minor", "remote"]


class Group(BaseModel):
    """Objections with one cause, as the judge sums them up."""

    objections: list[str]
    quote_from: str | None = None
    """The one whose quote shows the flaw. Empty if none does; None leaves the choice to code."""
    title: str
    weight: Weight = "minor"
    reason: str = ""
    change: str = ""
    edit: Edit | None = None
    """The change as an exact edit of the code, in the review of a branch."""


class Task(BaseModel):
    what: str
    owner: str | None = None
    due: str | None = None
    check: str | None = None


class Decision(BaseModel):
    key_decisions: list[str] = []
    assumptions: list[str] = []
    risks: list[str] = []
    reason: str
    decision: str


class Criterion(BaseModel):
    name: str
    test: str
    must: bool = False


class Cell(BaseModel):
    """How one option fares on one criterion."""

    finding: str
    fit: Fit


class Cost(BaseModel):
    text: str
    objections: list[str] = []


class Weighing(BaseModel):
    """What a judge of named options finds, beside its choice. Options go by their ids."""

    rulings: dict[str, Ruling] = {}
    table: dict[str, list[Cell]] = {}
    summary: str = ""
    why_not: dict[str, str] = {}
    costs: list[Cost] = []
    reversed_by: list[str] = []
    settled_by: str = ""
    assumptions: list[str] = []


class BaseMove(BaseModel):
    missing_information: list[str] = []
    fields: Fields = {}
    """What the phase asks for beyond its kind."""


class Speech(BaseMove):
    kind: Literal["speak"] = "speak"
    text: str = ""
    about: dict[str, str] = {}
    """A word on each of the others' positions, by its label."""
    support: int | None = None
    """How far a debater's own words back the motion, from 0 to 100."""
    wants_floor: bool = True


class Proposal(BaseMove):
    kind: Literal["propose"] = "propose"
    text: str


class Challenge(BaseMove):
    kind: Literal["challenge"] = "challenge"
    follow_ups: dict[str, FollowUp] = {}
    objections: list[Raise] = []
    satisfied: bool = False
    span: Span | None = None
    """The section that was read; None for the whole proposal."""
    case: str = Field(default="", exclude_if=lambda case: not case)
    """An advocate's, for its own option."""


class Answer(BaseMove):
    kind: Literal["answer"] = "answer"
    answers: dict[str, Reply] = {}


class Judgement(BaseMove):
    kind: Literal["rule"] = "rule"
    earlier: dict[str, Mend] = {}
    rulings: dict[str, Ruling] = {}
    groups: list[Group] = []
    """Weightiest first."""
    decision: Decision | None = None
    """Only the last batch of rulings carries one."""
    actions: list[Task] = []


class Position(BaseMove):
    kind: Literal["position"] = "position"
    text: str
    answer: str


class Ballot(BaseMove):
    kind: Literal["vote"] = "vote"
    reason: str
    ranking: list[str]
    """The choice, or in a ranked vote every option, best first. It counts, whatever the scores say.

    It is empty in a turn that only gives a batch of rulings.
    """
    scores: dict[str, int] = {}
    order: list[str] = []
    """The order in which the voter read the options."""
    weighing: Weighing | None = Field(default=None, exclude_if=lambda weighing: weighing is None)


class Frame(BaseMove):
    kind: Literal["frame"] = "frame"
    context: str
    criteria: list[Criterion] = Field(min_length=1)


class PlannedFile(BaseModel):
    path: str
    purpose: str


class Plan(BaseMove):
    kind: Literal["plan"] = "plan"
    files: list[PlannedFile]


class Work(BaseMove):
    kind: Literal["write"] = "write"
    path: str
    content: str


Move = Annotated[
    Speech | Proposal | Challenge | Answer | Judgement | Position | Ballot | Plan | Work | Frame,
    Field(discriminator="kind"),
]
MOVE: TypeAdapter[Move] = TypeAdapter(Move)
