"""A choice among named options, as its decision record gives it."""

from datetime import date

from pydantic import BaseModel

from ._ledger import Ledger, Objection
from ._moves import SEVERITIES, Ballot, Cell, Cost, Criterion, Frame, Weighing
from ._transcript import Transcript


class WeighedOption(BaseModel):
    id: str
    """Its advocate's seat, which is what an objection's `against` holds."""
    name: str
    """As it was given."""
    title: str
    cells: list[Cell] = []
    """One for each criterion. A judge who is a person gives none."""
    why_not: str = ""


class Reading(BaseModel):
    order: list[str]
    choice: str
    """An option's id, `too_close` or `none_of_these`."""
    reason: str


class Choice(BaseModel):
    date: date
    options: list[WeighedOption]
    context: str = ""
    criteria: list[Criterion] = []
    readings: list[Reading] = []
    summary: str = ""
    costs: list[Cost] = []
    """Each objection that stands against the winner is in one."""
    reversed_by: list[str] = []
    settled_by: str = ""
    """With no winner: the fact that would settle it."""


def choice_of(transcript: Transcript, ledger: Ledger, *, counted: bool) -> Choice | None:
    """Unless the judge's readings `counted`, it holds only the options and the criteria."""
    header = transcript.header
    if not header.options:
        return None
    options = [WeighedOption(id=seat, name=item.name, title=item.title) for seat, item in header.options.items()]
    choice = Choice(date=header.created.date(), options=options)
    for _, frame in transcript.moves(Frame)[-1:]:
        choice.context, choice.criteria = frame.context, frame.criteria
    if not counted:
        return choice
    tally = transcript.tallies()[-1]
    last = tally.ballots[-1].weighing or Weighing()
    choice.readings = list(map(_reading, tally.ballots))
    for option in options:
        option.cells = last.table.get(option.id, [])
    if tally.result != "winner":
        choice.settled_by = last.settled_by
        return choice
    winner = tally.standings[0].label
    choice.summary, choice.reversed_by = last.summary, last.reversed_by
    choice.costs = _checked_costs(last.costs, standing_against(ledger.originals, winner))
    for option in options:
        option.why_not = last.why_not.get(option.id, "") if option.id != winner else ""
    return choice


def standing_against(objections: list[Objection], option: str) -> list[Objection]:
    """Gravest first. One that names no option may be about any."""
    standing = (item for item in objections if item.stands and item.against in (option, ""))
    return sorted(standing, key=lambda item: SEVERITIES.index(item.severity))


def _reading(ballot: Ballot) -> Reading:
    return Reading(order=ballot.order, choice=ballot.ranking[0], reason=ballot.reason)


def _checked_costs(costs: list[Cost], standing: list[Objection]) -> list[Cost]:
    """An objection that the judge left out becomes a cost of its own."""
    left = {item.id: item for item in standing}
    kept = [
        Cost(text=cost.text, objections=[key for key in cost.objections if left.pop(key, None)])
        for cost in costs
        if cost.text.strip()
    ]
    return kept + [Cost(text=item.problem, objections=[key]) for key, item in left.items()]
