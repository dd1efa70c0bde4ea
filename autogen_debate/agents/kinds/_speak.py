"""Talk, and drafting a proposal."""

from typing import Any

from ...models import Schema, optional, record, text, whole_number
from ...record import Proposal, Speech, one_line, positions
from .._chunks import Chunk
from .._context import Task
from ._base import BOOLEAN, Handler

USUAL_WORDS = 80
WORDS_PER_SENTENCE = 25

_SIDE_OPENINGS = {"for": "I support the motion because", "against": "I oppose the motion because"}


def _speech(handler: Handler[Any], opening: str, **more: Schema) -> Schema:
    sentences = max((handler.words or USUAL_WORDS) // WORDS_PER_SENTENCE, 2)
    return record(text=handler.starting(text(sentences), opening), **more, **handler.gaps())


class SpeakHandler(Handler[Speech], kind="speak"):
    hears_ruling = True

    @property
    def has_fields(self) -> bool:
        return bool(self.phase.fields or self.phase.about_others)

    def task(self, chunk: Chunk) -> Task:
        if self.has_fields:
            return self._form()
        side, opening, keys, more = self.role.side, "", [], {}
        if side:
            keys.append("support: how far your text backs the motion, from 0 (fully against) to 100 (fully for)")
            more["support"] = optional(whole_number(0, 100))
        if self.phase.floor:
            keys.append("wants_floor: true if you have another argument to make")
            more["wants_floor"] = optional(BOOLEAN)
        if side and self.scenario.guards.stance:
            opening = "My opponent is wrong, because" if self.step.round else _SIDE_OPENINGS[side]
        return Task("speak", _speech(self, opening, **more), keys=keys)

    def _form(self) -> Task:
        keys, about = self.field_keys(), {}
        if self.phase.about_others and (options := positions(self.header, self.visible_turns, self.transcript.guards)):
            others = [label for label, option in options.items() if self.seat not in option.authors] or list(options)
            keys.append(f"about: your finding on each of {', '.join(others)}")
            about["about"] = record(**dict.fromkeys(others, self.sentence("about")))
        return Task("fill", record(**about, **self.fields(), **self.gaps()), keys=keys)

    def describe(self, move: Speech) -> list[str]:
        about = [f"{self.transcript.say('on_option', label=key)}: {one_line(said)}" for key, said in move.about.items()]
        return [move.text, *about] if move.text else about


class ProposeHandler(Handler[Proposal], kind="propose"):
    temperature = 0.4
    hears_ruling = True

    def task(self, chunk: Chunk) -> Task:
        return Task("propose", _speech(self, "We will"))

    def describe(self, move: Proposal) -> list[str]:
        return [move.text]
