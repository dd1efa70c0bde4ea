"""Raising objections, and following up on the answers."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from ...evidence import locate, same_words_elsewhere
from ...models import Schema, listed, nullable, one_of, optional, record, text
from ...record import SEVERITIES, Challenge, Document, Judgement, Location, Objection, Raise, label, one_line
from ...selectors import allowance
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import thread
from .._person import filled, in_english, split_line
from .._salvage import lost_objections
from ._base import BOOLEAN, Handler

RESOLVED_SHOWN = 9


class ChallengeHandler(Handler[Challenge], kind="challenge"):
    temperature = 0.8
    cut_warning = "sections"
    hears_ruling = True
    asks_where = True

    def task(self, chunk: Chunk) -> Task:
        ids, most, known = [item.id for item in chunk.items], self.allowance(chunk), self.repeatable()
        least = min(max(self.role.min_objections - len(self.ledger.raised_by(self.seat)), 0), most)
        rereads = self.ledger.rereads(self.seat)
        least = 0 if rereads else least  # With a quota of objections, no revision could pass.
        values: dict[str, object] = {"follow_ups": ids, "allowance": most, "least": least, "can_repeat": bool(known)}
        values["sweep"] = bool(known) and self.ledger.draft.was_read_by(self.seat)
        values |= {"asks_where": self.asks_where, "rereads": rereads}
        return Task("challenge", self.schema(ids, self.objections(chunk, least, most)), values, preface=self.preface)

    def alone(self, most: int, *, by_line: bool) -> Task:
        return Task("challenge", self.schema([], listed(self.objection(text(1)), most)), {"allowance": most})

    def schema(self, ids: list[str], objections: Schema) -> Schema:
        follow_up = record(reason=text(1), status=one_of(("resolved", "open")))
        due = {"follow_ups": record(**dict.fromkeys(ids, follow_up))} if ids else {}
        return record(**due, objections=objections, **self.notes("missing_information"), satisfied=optional(BOOLEAN))

    def objections(self, chunk: Chunk, least: int, most: int) -> Schema:
        return listed(self.objection(text(1)), most, least)

    def objection(self, quote: Schema, details: Sequence[str] = ("scenario", "impact", "fix")) -> Schema:
        keys = {"quote": optional(quote)}
        if self.asks_where:
            keys["where"] = optional(text())
        keys["problem"] = self.sentence("problem")
        keys |= {name: optional(self.sentence(name)) for name in details} | {"severity": one_of(SEVERITIES)}
        if known := self.repeatable():
            keys["repeats"] = nullable(one_of(known))
        return record(**keys)

    def repeatable(self) -> list[str]:
        return [item.id for item in self.visible_objections]

    def allowance(self, chunk: Chunk) -> int:
        """What is left of the cap, shared among the sections that the seat has yet to read; at least one each."""
        left = allowance(self.scenario, self.ledger, self.seat, self.step.round != 1)
        if chunk.span is None or self.ledger.draft.was_read_by(self.seat):
            return max(left, 1) if self.phase.stage == "closing" else left
        sections_left = math.ceil((len(self.proposal) - chunk.span[0]) / len(chunk.text))
        return max(math.ceil(left / sections_left), 1)

    def version(self) -> str:
        return self.ledger.draft.text

    def whole_proposal(self) -> str:
        """The verdict is about a submitted text, so that is searched and quoted. An edit is seen in its thread."""
        submitted = self.ledger.submitted
        return submitted if submitted is not None and self.ledger.rules >= 2 else self.proposal

    def due(self) -> list[Objection]:
        return self.ledger.to_follow_up(self.seat)

    def code_rounds(self) -> int:
        return 1 if self.ledger.draft.was_read_by(self.seat) else 3

    def unread(self) -> list[int]:
        return self.ledger.draft.unread(self.seat)

    def thread(self, objection: Objection) -> str:
        return thread(objection, self.transcript, for_its_author=True)

    def other_objections(self, chunk: Chunk, task: Task) -> list[Objection]:
        """In a long argument, the oldest resolved ones drop out, or each turn would cost more than the last."""
        others = super().other_objections(chunk, task)
        forgotten = set([item.id for item in others if item.status == "resolved"][:-RESOLVED_SHOWN])
        return [item for item in others if item.id not in forgotten]

    def read(self, reply: Reply, task: Task, chunk: Chunk) -> Challenge:
        challenge, sources = Challenge.model_validate({"span": chunk.span} | reply), self.sources()
        draft = Document(name=self.transcript.say("revised_draft"), text=self.ledger.draft.text)
        sources.insert(1 if self.header.brief.proposal else 0, draft)
        for turn, _ in self.transcript.moves(Judgement)[-1:]:
            sources.append(Document(name=self.transcript.name(turn.speaker), text=turn.text))
        for raised in challenge.objections:
            raised.location = self._located(raised, sources, chunk)
            original = self.ledger.objections.get(raised.repeats or "")
            if original and same_words_elsewhere(raised, original):
                raised.repeats = None
        if challenge.objections or any(item.status == "open" for item in challenge.follow_ups.values()):
            challenge.satisfied = False
        return challenge

    def _located(self, raised: Raise, sources: list[Document], chunk: Chunk) -> Location | None:
        find = partial(locate, raised.quote, where=raised.where, about=raised.problem, within=chunk.span)
        found = find(sources)
        if self.background.code is None:
            return found
        # The diff tells better than the whole file which of a changed file's lines is meant.
        files = [file for file in self.background.code.shown() if not (found and file.name == found.source)]
        return find([*sources, *files])

    def describe(self, move: Challenge) -> list[str]:
        say = self.transcript.say
        lines = [self.entry(key, item.status, item.reason) for key, item in move.follow_ups.items()]
        for raised in move.objections:
            again = f" ({say('repeats', id=raised.repeats)})" if raised.repeats else ""
            if option := self.header.options.get(raised.against):
                again += f" ({say('against', option=option.title)})"
            lines.append(f"[{label(self.header.language, raised.severity)}] {one_line(raised.problem)}{again}")
            if raised.fix:
                lines.append(f"  {say('fix')}: {one_line(raised.fix)}")
        if not move.objections:
            lines.append(say("satisfied" if move.satisfied else "nothing_new"))
        return lines

    def faults(self, move: Challenge, task: Task) -> Iterator[Fault]:
        if len(move.objections) < (least := task.values["least"]):
            yield Fault("too_few", f"it needs at least {least} objections", str(least))

    def raised(self, move: Challenge) -> int:
        return len(move.objections)

    def merged(self, first: Challenge, second: Challenge) -> Challenge:
        """Sending a turn back must not cost it an objection."""
        known = [_identity(raised) for raised in first.objections]
        added = [raised for raised in second.objections if _identity(raised) not in known]
        objections = first.objections + added
        return second.model_copy(update={"objections": objections, "satisfied": second.satisfied and not objections})

    def salvaged(self, reply: str, kept: Challenge | None, task: Task, chunk: Chunk) -> Iterator[Challenge]:
        for found in lost_objections(reply, kept.objections if kept else []):
            yield self.read({"objections": [found]}, task, chunk)

    def from_lines(self, lines: list[str], keyed: Reply, task: Task) -> Reply:
        objections = []
        for line in filled(lines):
            head, tail = split_line(line)
            if tail and in_english(head) in SEVERITIES:
                objections.append({"problem": tail, "severity": in_english(head)})
            elif line.casefold().strip(".。") not in ("satisfied", "没有异议"):
                objections.append({"problem": line, "severity": "medium"})
        return {"objections": objections, "satisfied": not objections}


def _identity(raised: Raise) -> tuple[object, ...]:
    """The same words about another passage are another flaw."""
    return raised.problem, raised.location or raised.quote, raised.against
