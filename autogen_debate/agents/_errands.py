"""A small model's review, cut into calls of one passage or one objection, each with a reply of a line or two.

Shown a whole text, it dwells on one flaw and copies the rest. Its replies are flat, because on a CPU each bracket
costs as much as a word; code puts them into the usual form.
"""

import json
from dataclasses import dataclass
from typing import Any

from ..evidence import diff_lines, statements, title
from ..formats import examples
from ..models import OPENINGS, Schema, one_of, record, text
from ..record import SEVERITIES, Objection, find_passage
from ..selectors import cap
from ._chunks import Chunk
from ._material import cited, plain, plain_thread
from ._tasks import Task, TurnContext

STEADY = 0.1

_WARNS = "The risk is that"
_MENDS, _DISPUTES = "We will", "I disagree, because"
_UPHOLDS, _DISMISSES = "It is risky, because", "It is safe, because"

Reply = dict[str, Any]


@dataclass(frozen=True)
class FewShotPrompt:
    task: Task
    shown: str
    """All that it sees of the proposal and the ledger."""
    examples: tuple[tuple[str, str], ...] = ()
    temperature: float | None = None


def errand_for(place: TurnContext, part: Chunk) -> FewShotPrompt | None:
    """None where the usual turn is needed: in another language, for a diff, or under the scenario's own prompt."""
    kind = place.step.kind
    if not (place.small and place.forms.english) or kind in place.scenario.prompts or diff_lines(place.text):
        return None
    if kind == "challenge":
        return None if part.span or part.items else _challenge(place)
    if kind not in ("answer", "rule") or not part.items or not find_passage(part.text, part.items[0].quote):
        return None
    if kind == "rule":
        return _ruling(place, part.items[0])
    return _answer(place, part.items[0]) if place.phase.edits else None


def objection_form(quotes: list[str]) -> Schema:
    choice = {"quote": text(choices=quotes)} if len(quotes) > 1 else {}
    return record(**choice, problem=text(1) | {OPENINGS: [_WARNS]}, fix=text(1), severity=one_of(SEVERITIES))


def _passages(place: TurnContext) -> list[list[str]]:
    """This seat's share of the text, in as many passages as it may raise objections."""
    seats, sentences = place.scenario.speakers(place.phase), statements(place.text)
    caps = [cap(place.scenario, place.transcript.ledger, seat) for seat in seats]
    count = min(min(caps) * len(seats), len(sentences))
    passages = [sentences[len(sentences) * at // count : len(sentences) * (at + 1) // count] for at in range(count)]
    return passages[seats.index(place.seat) :: len(seats)]


def _challenge(place: TurnContext) -> FewShotPrompt | None:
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
    worked = flawed_examples(quoting=len(passage) > 1)
    turns = tuple((cited(item["subject"], item["quote"]), json.dumps(reply)) for item, reply in worked)
    return FewShotPrompt(task, shown, turns, STEADY)


def flawed_examples(*, quoting: bool) -> list[tuple[dict[str, str], dict[str, str]]]:
    """Each with the objection to it."""
    keys = ["quote"] * quoting + ["problem", "fix", "severity"]
    return [(item, {key: item[key] for key in keys}) for item in examples() if "fix" in item]


def _one_line(*openings: str) -> Schema:
    """A small model picks a value at random, even against its own reason. So the reason's first words pick it."""
    return record(reason=text(1) | {OPENINGS: list(openings)})


def _answer(place: TurnContext, objection: Objection) -> FewShotPrompt:
    def expand(reply: Reply) -> Reply:
        edit = {"find": objection.quote, "replace": reply["reason"]}
        move = {"stance": "fixed", "edit": edit} if reply["reason"].startswith(_MENDS) else {"stance": "disputed"}
        return {"answers": {objection.id: reply | move}}

    shown = plain_thread(objection, place.transcript, with_fix=True)
    return FewShotPrompt(Task("small_mend", _one_line(_MENDS, _DISPUTES), expand=expand), shown)


def _ruling(place: TurnContext, objection: Objection) -> FewShotPrompt:
    """Asked whether an objection is real, it only looks for it in the text. So it is asked about the decision."""

    def expand(reply: Reply) -> Reply:
        ruling = "dismissed" if reply["reason"].startswith(_DISMISSES) else "upheld"
        return {"rulings": {objection.id: reply | {"ruling": ruling}}}

    def shown(quote: str, *problems: str) -> str:
        return "\n".join([*(plain(f"Objection: {problem}") for problem in problems), cited("Decision", quote)])

    problems = (item.problem for item in (objection, *place.transcript.ledger.repeats_of(objection)))
    worked = ((shown(item["quote"], item["problem"]), json.dumps({"reason": item["reason"]})) for item in examples())
    task = Task("small_weigh", _one_line(_UPHOLDS, _DISMISSES), partial=True, expand=expand)
    return FewShotPrompt(task, shown(objection.quote, *problems), tuple(worked), STEADY)
