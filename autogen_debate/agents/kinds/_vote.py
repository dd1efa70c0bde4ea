"""Taking a position, and voting on the positions."""

import re
from collections.abc import Iterator
from itertools import permutations

from ...models import RANKED_ABOVE, ModelFailure, Schema, listed, one_of, record, text, whole_number
from ...record import Ballot, Option, Poll, Position, one_line
from ...selectors import latest_turns
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._person import filled, split_line
from ._base import Handler

MOST_RANKINGS_LISTED = 4


class PositionHandler(Handler[Position], kind="position"):
    def task(self, chunk: Chunk) -> Task:
        return Task("position", record(**self.position(), **self.fields(), **self.gaps()), keys=self.field_keys())

    def alone(self, most: int, *, by_line: bool) -> Task:
        return Task(self.prompt_key("position"), record(**self.position(), **self.gaps()))

    def position(self) -> dict[str, Schema]:
        return {"text": self.sentence("reasons", 2), "answer": self.sentence("answer")}

    def describe(self, move: Position) -> list[str]:
        return [move.text, f"{self.transcript.say('answer')}: {one_line(move.answer)}"]

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        said = filled(lines)
        return {"answer": "".join(said[:1]), "text": " ".join(said[1:] or said)}


class VoteHandler(Handler[Ballot], kind="vote"):
    temperature = 0.3

    @property
    def poll(self) -> Poll:
        assert self.step.poll is not None
        return self.step.poll

    def task(self, chunk: Chunk) -> Task:
        order, method = self.reading_order(), self.poll.method
        choice = {"choice": one_of(order)}
        if method == "ranked" and len(order) <= MOST_RANKINGS_LISTED:  # So that no schema allows a label twice.
            choice = {"ranking": one_of(map(RANKED_ABOVE.join, permutations(order)))}
        elif method == "ranked":
            choice = {"ranking": listed(one_of(order), len(order), len(order))}
        elif method == "scored":
            choice = {"scores": record(**dict.fromkeys(order, whole_number(1, 10)))} | choice
        prompt, more = {"share": "vote", "ranked": "rank", "scored": "score"}[method], not self.is_last_reading
        return Task(prompt, record(reason=text(2), **choice, **self.fields()), {"ids": order}, self.field_keys(), more)

    def calls(self, chunk: Chunk) -> int:
        return self.poll.orders

    def _ballots_cast(self) -> int:
        ballots = self.transcript.moves(Ballot, latest_turns(self.transcript, self.phase))
        return sum(turn.speaker == self.seat for turn, ballot in ballots if ballot.ranking)

    @property
    def is_last_reading(self) -> bool:
        return self._ballots_cast() + 1 >= self.poll.orders

    def reading_order(self) -> list[str]:
        """Each voter starts elsewhere, and a second reading turns round."""
        options = list(self.poll.options)
        start = self.poll.voters.index(self.seat) % max(len(options), 1)
        order = options[start:] + options[:start]
        return order[::-1] if self._ballots_cast() % 2 else order

    def options(self) -> dict[str, Option]:
        return {label: self.poll.options[label] for label in self.reading_order()}

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Ballot:
        order, given = self.reading_order(), reply.get("ranking", reply.get("choice"))
        ranking = given.split(RANKED_ABOVE) if isinstance(given, str) else given
        if "ranking" in reply and sorted(ranking or ()) != sorted(order):
            raise ModelFailure("unreadable", f"ranking must name each of {', '.join(order)} once")
        return Ballot.model_validate(reply | {"ranking": ranking, "order": order})

    def describe(self, move: Ballot) -> list[str]:
        choice = " > ".join(map(self.transcript.name, move.ranking))
        scores = ", ".join(f"{self.transcript.name(label)} {score}" for label, score in move.scores.items())
        return [f"{choice}{f' ({scores})' if scores else ''}: {one_line(move.reason)}"]

    def faults(self, move: Ballot, task: Task) -> Iterator[Fault]:
        if move.scores and move.scores[move.ranking[0]] < max(move.scores.values()):
            yield Fault("ballot", "your choice has the lower score")

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        if not (said := filled(lines)):
            return {}
        head, tail = split_line(said[0])
        choice = (
            {"ranking": re.split(r"\s*[>,，]\s*", head)} if "ranking" in task.schema["properties"] else {"choice": head}
        )
        return choice | {"reason": " ".join([tail, *said[1:]])}
