"""Answering objections, and editing the proposal."""

from collections.abc import Iterator

from ...models import MAY_BE_EMPTY, Schema, nullable, one_of, optional, record, text
from ...record import Answer, Objection, find_passage
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from ._base import Handler


class AnswerHandler(Handler[Answer], kind="answer"):
    temperature = 0.4
    cut_warning = "sections"
    hears_ruling = True
    concessions: tuple[str, ...] = ("conceded", "accepted")

    def task(self, chunk: Chunk) -> Task:
        answers = {
            item.id: self.answer(item.quote if find_passage(chunk.text, item.quote) else "") for item in chunk.items
        }
        values = {"ids": list(answers), "edits": self.phase.edits}
        return Task("answer", record(answers=record(**answers), **self.gaps()), values)

    def answer(self, passage: str) -> Schema:
        """`passage` is what the objection quotes, if that is still in the proposal."""
        keys = self.defence() | {"reason": text(1)}
        if not self.phase.edits:
            return record(**keys, stance=one_of(("disputed", *self.concessions)))
        find, new = text(choices=[passage]) | {MAY_BE_EMPTY: True}, self.sentence("replace") | {MAY_BE_EMPTY: True}
        stance = one_of(("fixed", "disputed", *self.concessions))
        return record(**keys, stance=stance, edit=nullable(record(find=find, replace=new)))

    def defence(self) -> dict[str, Schema]:
        return {"defence": optional(text(2))}

    def version(self) -> str:
        return self.ledger.draft.text

    def due(self) -> list[Objection]:
        return self.ledger.to_answer()

    def other_objections(self, chunk: Chunk, task: Task) -> list[Objection]:
        return []

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Answer:
        for entry in reply["answers"].values():
            # Whoever cannot edit has no risk to take either.
            if entry["stance"] == "conceded" or (entry["stance"] == "accepted" and not self.phase.edits):
                entry |= {"stance": "accepted", "conceded": True}
        return Answer(**reply)

    def describe(self, move: Answer) -> list[str]:
        return [self.entry(key, item.position, item.reason) for key, item in move.answers.items()]

    def faults(self, move: Answer, task: Task) -> Iterator[Fault]:
        draft = self.ledger.draft.copy()
        for key, reply in move.answers.items():
            objection, edit = self.ledger.objections[key], reply.edit
            if reply.stance != "fixed":
                continue
            if edit and (other := objection.undoing(draft, edit)):
                if self.scenario.guards.oscillation:
                    yield Fault("oscillation", f"the edit for {key} undoes the one for {other}; keep both", key)
            elif not (edit and draft.apply(key, edit, objection.position(draft.text))):
                correction = (
                    f"answers.{key} is fixed, but its edit changes nothing: find must be a passage of the "
                    "proposal, word for word, that no earlier edit replaces"
                )
                yield Fault("edit", correction, key)
