"""What a handler decides, with the behaviour that most kinds of turn share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from ...formats import Asked, default_prompts
from ...models import Schema, estimate_tokens, listed, optional, text
from ...record import MOVE, BaseMove, Objection, Option, Turn, catalogue, label, one_line, positions
from .._chunks import Chunk
from .._context import Fault, Reply, Task, TurnContext
from .._history import fitted_history, unsummarised
from .._last_review import last_review
from .._material import material, thread
from .._person import expected_lines, keyed_lines
from .._scorer import Scorer

M = TypeVar("M", bound=BaseMove)

BOOLEAN: Schema = {"type": "boolean"}
TOKENS_PER_ITEM = 200

HANDLERS: dict[str, type["Handler[Any]"]] = {}


class Handler(TurnContext, ABC, Generic[M]):
    """Declare one as `class SpeakHandler(Handler[Speech], kind="speak")`."""

    temperature = 0.7
    reply_tokens = 0
    """About what a reply takes beyond its objections, for planning a budget."""
    list_length = 5
    cut_warning = "proposal_cut"
    hears_ruling = False
    """A judge that reread its own ruling would only defend it."""
    trusts_numbers = True

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        if kind:
            HANDLERS[kind] = cls

    # The schema. Reasons come before decisions in key order, because a model writes from left to right.

    @abstractmethod
    def task(self, chunk: Chunk) -> Task: ...

    async def survey(self, chunk: Chunk, brief: str, scorer: Scorer) -> None:
        """Take the scores that `task` needs. Only a small model is scored."""

    def alone(self, most: int, *, by_line: bool) -> Task:
        """The whole panel's work in one call, to measure a debate against."""
        raise NotImplementedError

    def sentence(self, name: str = "", count: int = 1) -> Schema:
        return text(count)

    def starting(self, schema: Schema, opening: str) -> Schema:
        """With first words, for a model that needs them."""
        return schema

    def notes(self, name: str) -> dict[str, Schema]:
        return {name: optional(listed(self.sentence(name), self.list_length))}

    def gaps(self) -> dict[str, Schema]:
        return self.notes("missing_information")

    def fields(self) -> dict[str, Schema]:
        return {key: self.field(asked) for key, asked in self.phase.fields.items()}

    def field(self, asked: Asked) -> Schema:
        return listed(text(), self.list_length) if asked.many else text()

    def field_keys(self) -> list[str]:
        return [f"{key}: {'a list of ' if asked.many else ''}{asked.ask}" for key, asked in self.phase.fields.items()]

    # The view.

    @property
    def words(self) -> int | None:
        return self.phase.max_words or self.role.max_words

    @cached_property
    def proposal(self) -> str:
        scenario, drafting = self.scenario, self.scenario.phases_that("propose")
        if drafting and not any(scenario.can_see(self.seat, phase, scenario.speakers(phase)[0]) for phase in drafting):
            return ""
        return self.version()

    def version(self) -> str:
        """The version of the proposal that this turn is about."""
        return self.ledger.final_draft().text

    def whole_proposal(self) -> str:
        """What is shown when all of it fits."""
        return self.proposal

    def due(self) -> list[Objection]:
        return []

    def unread(self) -> list[int]:
        return []

    def calls(self, chunk: Chunk) -> int:
        """About how many calls this turn takes, for planning a budget."""
        return 1

    def most_items(self, reply_tokens: int) -> int:
        return max(reply_tokens // TOKENS_PER_ITEM, 1)

    def tokens_to_come(self) -> int:
        """What its instruction will gain with the first objection, which a budget must allow for."""
        return 0

    def item_tokens(self) -> int:
        """What one objection that is due adds to the schema."""
        return 100

    def thread(self, objection: Objection) -> str:
        return thread(objection, self.transcript)

    def options(self) -> dict[str, Option]:
        """The answers to weigh, by their headings. They bear no names: models favour their own words."""
        options = positions(self.header, self.visible_turns, self.transcript.guards).items()
        return {f"{label}, which is yours" if self.seat in item.authors else label: item for label, item in options}

    def essentials(self) -> list[str]:
        """What is never left out, however little room there is."""
        parts = []
        if summary := self.transcript.summary:
            lists = {"Agreed": summary.agreed, "Disputed": summary.disputed}
            lines = [f"{title}: {one_line(point)}" for title, points in lists.items() for point in points]
            parts.append(material(f"summary, up to round {summary.round}", "\n".join(lines)))
        for heading, option in self.options().items():
            if option.reasons:
                lines = [one_line(option.text), *(f"Also given as: {one_line(words)}" for words in option.also)]
                parts.append(material(f"answer {heading}", "\n".join([*lines, f"Reasons: {option.reasons}"])))
        return parts

    def talk(self) -> list[Turn]:
        turns = unsummarised(self)
        if self.hears_ruling:
            turns += [turn for turn in self.visible_rulings if not turn.partial][-1:]
        return sorted(turns, key=lambda turn: turn.step)

    def other_objections(self, chunk: Chunk, task: Task) -> list[Objection]:
        due = {item.id for item in chunk.items}
        return [item for item in self.visible_objections if item.id not in due and not item.waiver]

    def reading_order(self) -> list[str]:
        """The options of a vote, as this call reads them."""
        return []

    def history(self, chunk: Chunk, task: Task, cuts: list[str]) -> list[str]:
        others = self.other_objections(chunk, task)
        room, parts = chunk.room_left, []
        if self.ledger.carried and self.preface:
            parts = last_review(self.ledger, self.ledger.carried, chunk.span, room * 2 // 3, cuts)
            room -= sum(map(estimate_tokens, parts))
        return parts + fitted_history(self, self.talk(), others, self.reading_order(), room, cuts)

    @property
    def preface(self) -> str:
        """The key of the prompt for a later version, if this is one and this kind of turn has one."""
        key = f"{self.step.kind}_later"
        return key if self.ledger.carried and key in default_prompts() else ""

    def code_rounds(self) -> int:
        """How many times it may look things up in a branch's repository before it replies."""
        return 1

    def procedure(self, task: Task) -> list[str]:
        """With the same steps again, a sweep would find the same flaws."""
        return self.role.sweep if self.role.sweep and task.values.get("sweep") else self.role.procedure

    def prompt_key(self, key: str) -> str:
        return key

    def language_line(self, language: str) -> str:
        return f"Write in {language}; keep keys, fixed values and quotes as they are."

    # The reply.

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> M:
        """The move of a reply that fits the schema. It may raise ModelFailure or ValidationError."""
        return cast(M, MOVE.validate_python(reply | {"kind": self.step.kind}))

    @abstractmethod
    def describe(self, move: M) -> list[str]:
        """The move as a person would read it."""

    def faults(self, move: M, task: Task) -> Iterator[Fault]:
        """What only code can find wrong with it. The turn is then sent back."""
        yield from ()

    def raised(self, move: M) -> int:
        """How many objections it raises."""
        return 0

    def merged(self, first: M, second: M) -> M:
        """What stands when a turn was sent back and given again."""
        return second

    def salvaged(self, reply: str, kept: M | None, task: Task, chunk: Chunk) -> Iterator[M]:
        """What must not be lost of a reply that was not used, in parts for `merged`."""
        yield from ()

    def entry(self, key: str, value: str, reason: str) -> str:
        return f"{key} {label(self.header.language, value)}: {one_line(reason)}"

    # A person in the seat.

    def typing_help(self, task: Task) -> str:
        example = (" > " if "ranking" in task.schema["properties"] else "|").join(self.reading_order())
        wording = f"how_{self.step.kind}" if f"how_{self.step.kind}" in catalogue() else "how_speak"
        how = self.transcript.say(wording, example=example, path=task.values.get("path"))
        lines = expected_lines(self, task.schema["properties"])
        return "\n".join([f"{how} {self.transcript.say('how_lines')}", *lines]) if lines else how

    def typed(self, words: str, task: Task) -> str:
        """The reply that a model would give, from a person's lines. JSON is taken as it is."""
        if words.lstrip().startswith("{"):
            return words
        keyed, rest = keyed_lines(words, self, task.schema["properties"])
        return json.dumps(keyed | self.from_lines(rest, keyed, task))

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        """The part of the reply that the lines without a key give."""
        return {"text": "\n".join(lines)}
