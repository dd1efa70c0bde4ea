"""The options of a choice, and a seat for the advocate of each."""

from collections import Counter

from ..errors import InputError, ScenarioError
from ..evidence import Reader, proposal_title
from ..formats import Scenario
from ..record import Alternative, Document, Header, one_line, say

MOST_OPTIONS = 8


def seat_advocates(scenario: Scenario, reader: Reader) -> None:
    """Reads the options. A single role that pleads becomes a group, with a seat for each of them."""
    seats, count = scenario.seats_that("plead"), len(scenario.options)
    if not count:
        return
    if not seats:
        raise InputError(f"The format {scenario.name} takes no options. Use the format choice, or leave them out.")
    if not 2 <= count <= MOST_OPTIONS:
        raise InputError(f"A choice takes 2 to {MOST_OPTIONS} options, not {count}. To judge one, use a review.")
    scenario.options = [option.read(reader) for option in scenario.options]
    for option in scenario.options:
        if isinstance(option.text, Document) and option.text.unread:
            raise InputError(
                f"The option {option.name} would be judged on a part of its text. Not read: "
                f"{' '.join(option.text.unread)} Give that part as text, or remove it."
            )
    if len(seats) == 1:
        role = scenario.roles[seats[0]].model_copy(update={"group": seats[0]})
        own = {f"option_{number}": role.model_copy(deep=True) for number in range(1, count + 1)}
        scenario.roles = {
            seat: made
            for key, other in scenario.roles.items()
            for seat, made in (own if key == seats[0] else {key: other}).items()
        }
    elif len(seats) != count:
        raise ScenarioError(f"roles: {len(seats)} plead for {count} options. Keep one such role, or one for each.")


def add_options(header: Header, scenario: Scenario) -> Header:
    if not (seats := scenario.seats_that("plead")):
        return header
    if not scenario.options:
        raise InputError(
            f"The format {scenario.name} chooses among options. Give two or more with --option (elsewhere, options)."
        )
    documents = [option.text if isinstance(option.text, Document) else None for option in scenario.options]
    titles = [proposal_title(document) if document else "" for document in documents]
    uses = Counter([*titles, *(option.name for option in scenario.options)])
    for seat, option, document, title in zip(seats, scenario.options, documents, titles, strict=True):
        name = one_line(option.name)
        header.options[seat] = Alternative(
            name=option.name,
            text=document.text if document else str(option.text),
            title=title if document and document.name == option.name and uses[title] == 1 else name,
        )
        header.names[seat] = say(header.language, "advocate_for", name=header.names[seat], option=name)
    if proposal := header.brief.proposal:  # No one text is under review.
        header.brief.documents.insert(0, proposal)
        header.brief.proposal = None
    return header
