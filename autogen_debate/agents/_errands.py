"""A small model's review, cut into calls of one passage or one objection, each with a reply of a line or two.

Shown a whole text, it dwells on one flaw and copies the rest. Its replies are flat, because on a CPU each bracket
costs as much as a word; code puts them into the usual form.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..evidence._diffs import diff_lines
from ..evidence._passages import section, statements, title
from ..formats._prompts import examples
from ..models._schemas import OPENINGS, Schema, one_of, record, text
from ..record._draft import find_passage
from ..record._ledger import Objection
from ..record._moves import SEVERITIES
from ..selectors._work import cap
from ._material import cited, plain_thread
from ._portion import Portion
from ._tasks import Place, Task

PARAGRAPH_CHARACTERS = 1000

_MENDS, _DISPUTES = "We will", "I disagree, because"
_UPHOLDS, _DISMISSES = "It is real, because", "It is made up, because"

Reply = dict[str, Any]


@dataclass(frozen=True)
class Errand:
    task: Task
    shown: str
    """All that it sees of the proposal and the ledger."""
    examples: tuple[tuple[str, str], ...] = ()
    temperature: float | None = None


def errand_for(place: Place, part: Portion) -> Errand | None:
    """None where the usual turn is needed: in another language, for a diff, or under the scenario's own prompt."""
    kind = place.step.kind
    if not (place.small and place.forms.english) or kind in place.scenario.prompts or diff_lines(place.text):
        return None
    if kind == "challenge":
        return None if part.span or part.items else _challenge(place)
    if kind not in ("answer", "rule") or not part.items or not find_passage(part.text, part.items[0].quote):
        return None
    if kind == "rule":
        return _ruling(place, part)
    return _answer(place, part.items[0]) if place.phase.edits else None


def objection_form(quotes: list[str]) -> Schema:
    choice = {"quote": text(choices=quotes)} if len(quotes) > 1 else {}
    return record(**choice, problem=text(1), fix=text(1), severity=one_of(SEVERITIES))


def _passages(place: Place) -> list[list[str]]:
    """This seat's share of the text, in as many passages as it may raise objections."""
    seats, sentences = place.scenario.speakers(place.phase), statements(place.text)
    caps = [cap(place.scenario, place.transcript.ledger, seat) for seat in seats]
    count = min(min(caps) * len(seats), len(sentences))
    passages = [sentences[len(sentences) * at // count : len(sentences) * (at + 1) // count] for at in range(count)]
    return passages[seats.index(place.seat) :: len(seats)]


def _challenge(place: Place) -> Errand | None:
    ledger, passages = place.transcript.ledger, _passages(place)
    done = len(ledger.raised_by(place.seat))
    first_reading = place.step.round and not ledger.draft.was_read_by(place.seat)
    if not first_reading or len(passages) < max(place.role.min_objections, done + 1):
        return None
    passage, more = passages[done], done + 1 < len(passages)

    def expand(reply: Reply) -> Reply:
        # Until its last passage, the seat does not count as having been heard on the text.
        return {"objections": [{"quote": passage[0]} | reply], "span": (0, 0) if more else None}

    values = {"allowance": 1, "least": 1}
    task = Task("small_flaw", objection_form(passage), values, partial=more, expand=expand)
    shown = cited(title(place.text) or place.transcript.header.brief.question, " ".join(passage))
    return Errand(task, shown, _worked(quoting=len(passage) > 1), temperature=0.1)


def _worked(*, quoting: bool) -> tuple[tuple[str, str], ...]:
    keys = ["quote"] * quoting + ["problem", "fix", "severity"]
    return tuple(
        (cited(item["subject"], item["quote"]), json.dumps({key: item[key] for key in keys}))
        for item in examples()
    )


def _one_line(job: str, openings: list[str], expand: Callable[[Reply], Reply], **values: object) -> Task:
    """A small model picks a value at random, even against its own reason. So the reason's first words pick it."""
    return Task(job, record(reason=text(1) | {OPENINGS: openings}), values, partial=job == "rule", expand=expand)


def _answer(place: Place, objection: Objection) -> Errand:
    def expand(reply: Reply) -> Reply:
        edit = {"find": objection.quote, "replace": reply["reason"]}
        move = {"stance": "fixed", "edit": edit} if reply["reason"].startswith(_MENDS) else {"stance": "disputed"}
        return {"answers": {objection.id: reply | move}}

    shown = plain_thread(objection, place.transcript, with_fix=True)
    return Errand(_one_line("small_mend", [_MENDS, _DISPUTES], expand), shown)


def _ruling(place: Place, part: Portion) -> Errand:
    objection = part.items[0]

    def expand(reply: Reply) -> Reply:
        ruling = "dismissed" if reply["reason"].startswith(_DISMISSES) else "upheld"
        return {"rulings": {objection.id: reply | {"ruling": ruling}}}

    at = objection.position(part.text)
    start, end = section(part.text, at, PARAGRAPH_CHARACTERS)
    paragraph = part.text[start:at] + part.text[at:end].partition("\n\n")[0]
    thread = plain_thread(objection, place.transcript, with_fix=False)
    shown = f"{cited('Context', paragraph)}\n\n{thread}"
    return Errand(_one_line("rule", [_UPHOLDS, _DISMISSES], expand, ids=[objection.id]), shown)
