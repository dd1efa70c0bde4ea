"""Answering objections, and editing the proposal."""

from collections.abc import Iterator

from ...models import MAY_BE_EMPTY, Schema, nullable, one_of, record, text
from ...record import Answer, Draft, Objection, find_passage
from .._chunks import Chunk
from .._context import Fault, Task
from ._base import Handler


class AnswerHandler(Handler[Answer], kind="answer"):
    temperature = 0.4
    cut_warning = "sections"
    hears_ruling = True

    def task(self, chunk: Chunk) -> Task:
        answers = {
            item.id: self.answer(item.quote if find_passage(chunk.text, item.quote) else "") for item in chunk.items
        }
        values = {"ids": list(answers), "edits": self.phase.edits}
        return Task("answer", record(answers=record(**answers), **self.gaps()), values)

    def answer(self, passage: str) -> Schema:
        """`passage` is what the objection quotes, if that is still in the proposal."""
        if not self.phase.edits:
            return record(reason=text(1), stance=one_of(("disputed", "accepted")))
        find, new = text(choices=[passage]) | {MAY_BE_EMPTY: True}, self.sentence("replace") | {MAY_BE_EMPTY: True}
        stance = one_of(("fixed", "disputed", "accepted"))
        return record(reason=text(1), stance=stance, edit=nullable(record(find=find, replace=new)))

    def version(self) -> str:
        return self.ledger.draft.text

    def due(self) -> list[Objection]:
        return self.ledger.to_answer()

    def other_objections(self, chunk: Chunk, task: Task) -> list[Objection]:
        return []

    def describe(self, move: Answer) -> list[str]:
        return [self.entry(key, item.stance, item.reason) for key, item in move.answers.items()]

    def faults(self, move: Answer, task: Task) -> Iterator[Fault]:
        draft = Draft(self.ledger.draft.text)
        for key, reply in move.answers.items():
            if reply.stance == "fixed" and not (reply.edit and draft.apply(key, reply.edit)):
                correction = (
                    f"answers.{key} is fixed, but its edit changes nothing: find must be a passage of the "
                    "proposal, word for word, that no earlier edit replaces"
                )
                yield Fault("edit", correction, key)
