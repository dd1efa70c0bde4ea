"""A small model's review, cut into calls of one passage or one objection, each with a reply of a line or two.

Shown a whole text, it dwells on one flaw and copies the rest. Its replies are flat, because on a CPU each bracket
costs as much as a word; code puts them into the usual form.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...evidence import diff_lines, sentences, statements, title
from ...formats import default_prompts, examples
from ...models import ITEMS, OPENINGS, SHAPES, Schema, listed, nullable, one_of, optional, record, text
from ...record import SEVERITIES, Answer, Challenge, Judgement, Objection, find_passage
from ...selectors import cap
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import cited, material, plain, plain_thread
from ..kinds._answer import AnswerHandler
from ..kinds._challenge import ChallengeHandler
from ..kinds._rule import RuleHandler
from ._base import SmallHandler

STEADY = 0.1
MOST_OBJECTIONS_ALONE = 8
"""More would not fit its reply."""

_MENDS, _DISPUTES = "We will", "I disagree, because"
_UPHOLDS, _DISMISSES = "It is risky, because", "It is safe, because"


def _has_examples(handler: SmallHandler) -> bool:
    """There are none in another language, for a diff, or under the scenario's own prompt."""
    return handler.english and not handler.scenario.prompts.get(handler.step.kind) and not diff_lines(handler.proposal)


def _whole(chosen: str, choices: list[str]) -> str:
    """The embedded model's grammar drops the end of a long choice that holds a quotation mark."""
    return next((choice for choice in choices if choice.startswith(chosen)), chosen) if '"' in chosen else chosen


def _flat_objection(quotes: list[str]) -> Schema:
    choice = {"quote": text(choices=quotes)} if len(quotes) > 1 else {}
    return record(
        **choice, problem=text(1) | {OPENINGS: ["The risk is that"]}, fix=text(1), severity=one_of(SEVERITIES)
    )


def _flawed_examples(*keys: str) -> list[tuple[dict[str, str], Reply]]:
    """Each with the objection to it."""
    flawed = (item for item in examples() if "fix" in item)
    return [(item, {key: item[key] for key in (*keys, "problem", "fix", "severity")}) for item in flawed]


class SmallChallenge(SmallHandler, ChallengeHandler):
    asks_where = False

    def task(self, chunk: Chunk) -> Task:
        first_reading = self.step.round and not self.ledger.draft.was_read_by(self.seat)
        if chunk.span or chunk.items or not (first_reading and _has_examples(self)):
            return super().task(chunk)
        passages = self._passages()
        done = sum(turn.speaker == self.seat for turn, _ in self.transcript.moves(Challenge))
        if len(passages) < max(self.role.min_objections, done + 1):
            return super().task(chunk)
        passage, more = passages[done], done + 1 < len(passages)
        worked = _flawed_examples("quote") if len(passage) > 1 else _flawed_examples()
        return Task(
            "small_flaw",
            _flat_objection(passage),
            {"allowance": 1, "least": 1},
            partial=more,
            # Until its last passage, the seat does not count as having been heard on the text.
            expand=lambda reply: {"objections": [{"quote": passage[0]} | reply], "span": (0, 0) if more else None},
            excerpt=cited(title(self.proposal) or self.header.brief.question, " ".join(passage)),
            examples=tuple((cited(item["subject"], item["quote"]), json.dumps(reply)) for item, reply in worked),
            temperature=STEADY,
        )

    def _passages(self) -> list[list[str]]:
        """This seat's share of the text, in as many passages as it may raise objections."""
        seats, parts = self.scenario.speakers(self.phase), statements(self.proposal)
        if self.ledger.carried and self.ledger.rereads(self.seat):
            parts = [part for part in parts if not find_passage(self.ledger.carried.text, part)]
        count = min(min(cap(self.scenario, self.ledger, seat) for seat in seats) * len(seats), len(parts))
        passages = [parts[len(parts) * at // count : len(parts) * (at + 1) // count] for at in range(count)]
        return passages[seats.index(self.seat) :: len(seats)]

    def alone(self, most: int) -> Task:
        if not (self.english and self.proposal):
            return super().alone(most)
        objections = listed(_flat_objection(statements(self.proposal)), min(most, MOST_OBJECTIONS_ALONE))
        plan = material("proposal", " ".join(item["quote"] for item in examples()))
        reply = json.dumps({"objections": [objection for _, objection in _flawed_examples("quote")]})
        asked = f"{plan}\n\n{default_prompts()['small_alone'].strip()}"
        return Task("small_alone", record(objections=objections), examples=((asked, reply),))

    def objections(self, chunk: Chunk, least: int, most: int) -> Schema:
        """Small models all quote the same sentence, so the text is dealt out: by seat, then by place in the list."""
        seats, quoted = self.scenario.speakers(self.phase), {item.quote for item in self.visible_objections}
        ruled = self.ledger.fields if self.phase.stage == "closing" else {}
        source = "\n\n".join(value for value in ruled.values() if isinstance(value, str)) or chunk.text
        fresh = [sentence for sentence in sentences(source) if sentence not in quoted]
        share = fresh[(seats.index(self.seat) + self.step.round) % len(seats) :: len(seats)]
        if len(share) < max(self.role.min_objections, 1):
            share = fresh
        if not (count := min(most, len(share))):
            return super().objections(chunk, least, most)
        choices = (share[len(share) * at // count : len(share) * (at + 1) // count] for at in range(count))
        items = [self.objection(text(choices=quotes)) for quotes in choices]
        return super().objections(chunk, min(least, count), most) | {ITEMS: items}

    def objection(self, quote: Schema, details: Sequence[str] = ("scenario", "fix")) -> Schema:
        return super().objection(quote, details)  # Its scenario holds the impact.

    def repeatable(self) -> list[str]:
        return []

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Challenge:
        for raised in reply["objections"]:
            raised["quote"] = _whole(raised.get("quote", ""), sentences(chunk.text) + statements(chunk.text))
        return super().read(reply, task, chunk)


class _OneObjection(SmallHandler):
    """Given a list, it settles every item the way it settled the first.

    It also picks a value at random, even against its own reason. So the reason's first words pick it.
    """

    def most_items(self, reply_tokens: int) -> int:
        return 1

    def history(self, chunk: Chunk, task: Task, cuts: list[str]) -> list[str]:
        return [] if chunk.items else super().history(chunk, task, cuts)  # It would only stray into the rest.

    def is_quoted(self, chunk: Chunk) -> bool:
        return bool(_has_examples(self) and chunk.items and find_passage(chunk.text, chunk.items[0].quote))

    def by_opening(self, schema: Schema, key: str, openings: dict[str, str], detail: str) -> Schema:
        """`detail` goes with the first value only."""
        if not self.english:
            return schema
        first, *rest = (
            {"reason": self.starting(text(1), start), key: one_of([value])} for value, start in openings.items()
        )
        if detail in schema["properties"]:
            first[detail] = schema["properties"][detail]["anyOf"][0]
        return schema | {SHAPES: [record(**keys) for keys in (first, *rest)]}


class SmallAnswer(_OneObjection, AnswerHandler):
    concessions = ("accepted",)

    def defence(self) -> dict[str, Schema]:
        return {}

    def task(self, chunk: Chunk) -> Task:
        if not (self.phase.edits and self.is_quoted(chunk)):
            return super().task(chunk)
        objection = chunk.items[0]

        def expand(reply: Reply) -> Reply:
            edit = {"find": objection.quote, "replace": reply["reason"]}
            move = {"stance": "fixed", "edit": edit} if reply["reason"].startswith(_MENDS) else {"stance": "disputed"}
            return {"answers": {objection.id: reply | move}}

        schema = record(reason=text(1) | {OPENINGS: [_MENDS, _DISPUTES]})
        return Task("small_mend", schema, expand=expand, excerpt=self.thread(objection))

    def answer(self, passage: str) -> Schema:
        openings = {"fixed" if self.phase.edits else "accepted": "I agree, because", "disputed": _DISPUTES}
        return self.by_opening(super().answer(passage), "stance", openings, "edit")

    def version(self) -> str:
        """It would have to read the text anew after each edit."""
        return self.ledger.submitted if self.step.round == 1 and self.ledger.submitted else super().version()

    def thread(self, objection: Objection) -> str:
        suggestion = plain(f"The reviewer suggests: {objection.fix}")
        return f"{plain_thread(objection, self.transcript)}\n{suggestion}"

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Answer:
        for key, entry in reply["answers"].items():
            if edit := entry.get("edit"):
                edit["find"] = _whole(edit["find"], [self.ledger.objections[key].quote])
        return AnswerHandler.read(self, reply, task, chunk)

    def faults(self, move: Answer, task: Task) -> Iterator[Fault]:
        yield from ()  # Asked again, it would make the same edit.


class SmallRule(_OneObjection, RuleHandler):
    assignment = {}  # It invents names and dates.

    def task(self, chunk: Chunk) -> Task:
        """Asked whether an objection is real, it only looks for it in the text. So it is asked about the decision."""
        if chunk.items and chunk.items[0].origin:
            return replace(super().task(chunk), prompt="small_mended")
        if not self.is_quoted(chunk):
            return super().task(chunk)
        objection = chunk.items[0]

        def expand(reply: Reply) -> Reply:
            ruling = "dismissed" if reply["reason"].startswith(_DISMISSES) else "upheld"
            return {"rulings": {objection.id: reply | {"ruling": ruling}}}

        def shown(quote: str, *problems: str) -> str:
            return "\n".join([*(plain(f"Objection: {problem}") for problem in problems), cited("Decision", quote)])

        problems = (item.problem for item in (objection, *self.ledger.repeats_of(objection)))
        worked = [
            (shown(item["quote"], item["problem"]), json.dumps({"reason": item["reason"]})) for item in examples()
        ]
        return Task(
            "small_weigh",
            record(reason=text(1) | {OPENINGS: [_UPHOLDS, _DISMISSES]}),
            partial=True,
            expand=expand,
            excerpt=shown(objection.quote, *problems),
            examples=tuple(worked),
            temperature=STEADY,
        )

    def groups(self, ids: list[str]) -> dict[str, Schema]:
        return {}

    def mend(self, objection: Objection) -> Schema:
        quotes = self.changes.related(f"{objection.problem} {objection.fix} {objection.quote}")
        return record(
            quote=optional(text(choices=["", *quotes])), reason=text(1), result=one_of(("standing", "mended"))
        )

    def faults(self, move: Judgement, task: Task) -> Iterator[Fault]:
        yield from ()  # Asked again, it would give the same reply.

    def decides(self, chunk: Chunk) -> bool:
        return not (chunk.partial or chunk.items)

    def ruling(self) -> Schema:
        """For a change it would only copy the fix, which stands in for a missing one."""
        schema = record(reason=text(1), ruling=one_of(("upheld", "dismissed")), check=nullable(self.sentence("check")))
        openings = {"upheld": "It is real, because", "dismissed": "It is made up, because"}
        return self.by_opening(schema, "ruling", openings, "check")

    def thread(self, objection: Objection) -> str:
        return plain_thread(objection, self.transcript)
