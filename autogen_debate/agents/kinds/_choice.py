"""Choosing among named options: fixing the criteria, arguing for and against, and weighing."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from ...models import Schema, estimate_tokens, listed, one_of, optional, record, text
from ...record import (
    NO_CHOICE,
    SEVERITIES,
    Ballot,
    Challenge,
    Criterion,
    Document,
    Fit,
    Frame,
    Objection,
    Weighing,
    one_line,
)
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import material
from .._person import filled, split_line
from ._answer import AnswerHandler
from ._base import BOOLEAN, Handler
from ._challenge import ChallengeHandler
from ._vote import VoteHandler

MOST_CRITERIA = 5
"""Beyond the user's constraints."""
RULING = record(reason=text(1), ruling=one_of(("upheld", "dismissed")), severity=optional(one_of(SEVERITIES)))


class _OnOptions(Handler[Any]):
    """It comes first among the bases. Its seat is shown the criteria, and each option with the case for it."""

    @property
    def criteria(self) -> dict[str, Criterion]:
        fixed = [item for _, frame in self.transcript.moves(Frame)[-1:] for item in frame.criteria]
        return {f"C{number}": item for number, item in enumerate(fixed, 1)}

    def essentials(self) -> list[str]:
        lines = [
            one_line(f"{key} {item.name}{' (a must)' if item.must else ''}: {item.test}")
            for key, item in self.criteria.items()
        ]
        parts = [material("criteria", "\n".join(lines))] if lines else []
        pleas = self.transcript.moves(Challenge, self.visible_turns)
        for seat in self.reading_order() or self.header.options:
            option = self.header.options[seat]
            heading = f"{seat}, which is yours" if seat == self.seat else seat
            parts.append(material(heading, f"{option.name}\n\n{option.text}"))
            if case := next((move.case for turn, move in pleas if turn.speaker == seat and move.case), ""):
                parts.append(material(f"the case for {seat}", case))
        return parts

    def sources(self) -> list[Document]:
        return [*(item for item in self.header.options.values() if item.text), *super().sources()]

    def named(self, key: str) -> str:
        option = self.header.options.get(key)
        return one_line(option.name) if option else self.transcript.say(f"value_{key}")


class FrameHandler(_OnOptions, Handler[Frame], kind="frame"):
    temperature = 0.3

    @property
    def constraints(self) -> dict[str, str]:
        return {f"K{number}": item for number, item in enumerate(self.header.brief.constraints, 1)}

    def essentials(self) -> list[str]:
        lines = "\n".join(f"{key}: {one_line(item)}" for key, item in self.constraints.items())
        return [*super().essentials(), *([material("constraints", lines)] if lines else [])]

    def task(self, chunk: Chunk) -> Task:
        ids = list(self.constraints)
        named = {"constraints": optional(record(**dict.fromkeys(ids, text(1))))} if ids else {}
        criterion = record(name=text(1), test=text(1), must=optional(BOOLEAN))
        criteria = listed(criterion, min(MOST_CRITERIA, self.list_length + 1), 1)
        return Task("frame", record(context=text(2), **named, criteria=criteria, **self.gaps()), {"ids": ids})

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Frame:
        """The model only names a constraint, so it can neither drop nor soften one."""
        names = reply.get("constraints") or {}
        given = [{"name": names.get(key) or item, "test": item, "must": True} for key, item in self.constraints.items()]
        return Frame.model_validate(reply | {"criteria": given + reply["criteria"]})

    def describe(self, move: Frame) -> list[str]:
        return [move.context, *(f"- {one_line(item.name)}: {one_line(item.test)}" for item in move.criteria)]

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        said = filled(lines)
        criteria = [{"name": name, "test": test or name} for name, test in map(split_line, said[1:])]
        return {"context": "".join(said[:1]), "criteria": criteria}


class PleadHandler(_OnOptions, ChallengeHandler, kind="plead"):
    asks_where = False

    @property
    def rivals(self) -> list[str]:
        return [seat for seat in self.header.options if seat != self.seat]

    @property
    def opens(self) -> bool:
        return not any(turn.speaker == self.seat for turn, _ in self.transcript.moves(Challenge))

    def task(self, chunk: Chunk) -> Task:
        usual = super().task(chunk)
        case = {"case": text(3)} if self.opens else {}
        return Task("plead", record(**case, **usual.schema["properties"]), usual.values | {"sweep": not self.opens})

    def allowance(self, chunk: Chunk) -> int:
        return max(super().allowance(chunk), len(self.rivals) if self.opens else 0)

    def objection(self, quote: Schema, details: Sequence[str] = ("scenario", "fix")) -> Schema:
        return record(against=one_of(self.rivals), **super().objection(quote, details)["properties"])

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Challenge:
        for raised in reply["objections"]:
            if raised.get("against") not in self.header.options:  # One that was salvaged may name anything.
                raised["against"] = self.rivals[0] if len(self.rivals) == 1 else ""
        return super().read(reply, task, chunk)

    def describe(self, move: Challenge) -> list[str]:
        return [*filter(None, [move.case]), *super().describe(move)]

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        case, objections = [], []
        for line in filled(lines):
            first, _, rest = line.partition(" ")
            if first in self.rivals:
                objections += [item | {"against": first} for item in super().from_lines([rest], {}, task)["objections"]]
            else:
                case.append(line)
        return {"case": " ".join(case), "objections": objections}


class DefendHandler(_OnOptions, AnswerHandler, kind="defend"):
    concessions = ("conceded",)

    def task(self, chunk: Chunk) -> Task:
        usual = super().task(chunk)
        return Task("defend", usual.schema, usual.values)

    def answer(self, passage: str) -> Schema:
        return record(reason=text(2), stance=one_of(("disputed", *self.concessions)))

    def due(self) -> list[Objection]:
        return [item for item in super().due() if item.against == self.seat]


class WeighHandler(_OnOptions, VoteHandler, kind="weigh"):
    """The first reading rules on the objections. The last also writes the record, and never sees the first's choice."""

    reply_tokens = 800

    def due(self) -> list[Objection]:
        return self._as_read(self.ledger.to_rule())

    def _as_read(self, objections: list[Objection]) -> list[Objection]:
        order = [*self.reading_order(), ""]
        return sorted(objections, key=lambda item: order.index(item.against))

    def history(self, chunk: Chunk, task: Task, cuts: list[str]) -> list[str]:
        ruled = [] if chunk.partial else self._as_read(self.other_objections(chunk, task))
        threads = "\n".join(map(self.thread, ruled))
        if estimate_tokens(threads) > chunk.room_left:
            return super().history(chunk, task, cuts)
        return [material("objections that have been ruled on", threads)] if threads else []

    def task(self, chunk: Chunk) -> Task:
        ids, order = [item.id for item in chunk.items], self.reading_order()
        keys = {"rulings": record(**dict.fromkeys(ids, RULING))} if ids else {}
        writes = not chunk.partial and self.is_last_reading
        if not chunk.partial:
            cell = record(finding=text(1), fit=one_of(get_args(Fit)))
            table = record(**dict.fromkeys(order, record(**dict.fromkeys(self.criteria, cell))))
            keys |= {"table": optional(table), "reason": text(3), "choice": one_of([*order, *NO_CHOICE])}
        if writes:
            cost = record(text=text(2), objections=optional(listed(text(), max(len(self.ledger.objections), 1))))
            keys |= {
                "summary": optional(text(1)),
                "why_not": optional(record(**dict.fromkeys(order, optional(text(1))))),
                "costs": optional(listed(cost, self.list_length)),
                **self.notes("reversed_by"),
                "settled_by": optional(text(2)),
                **self.notes("assumptions"),
            }
        return Task("weigh", record(**keys), {"ids": ids, "last": not chunk.partial, "groups": writes}, [], not writes)

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Ballot:
        if chunk.partial:
            return Ballot(reason="", ranking=[], weighing=Weighing(**reply))
        table = {seat: [row[key] for key in self.criteria] for seat, row in (reply.get("table") or {}).items()}
        weighing = Weighing.model_validate(reply | {"table": table})
        for cost in weighing.costs:
            cost.objections = re.findall(r"O\d+", " ".join(cost.objections).upper())
        return super().read(reply | {"weighing": weighing}, task, chunk)

    def describe(self, move: Ballot) -> list[str]:
        rulings = move.weighing.rulings if move.weighing else {}
        lines = [self.entry(key, item.ruling, item.reason) for key, item in rulings.items()]
        if move.ranking:
            lines.append(f"{self.named(move.ranking[0])}: {one_line(move.reason)}")
        return lines

    def faults(self, move: Ballot, task: Task) -> Iterator[Fault]:
        if not move.ranking or not (weighing := move.weighing):
            return
        if not weighing.table or (task.values["groups"] and not weighing.settled_by.strip()):
            yield Fault("incomplete", "it lacks the table or settled_by; give every key")
        for criterion, cell in zip(self.criteria.values(), weighing.table.get(move.ranking[0], []), strict=False):
            if criterion.must and cell.fit == "fails":
                yield Fault("must", f"your choice fails {one_line(criterion.name)}, which is a must", criterion.name)
