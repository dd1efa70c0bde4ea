"""A small model's review, cut into calls of one passage or one objection, each with a reply of a line or two.

Shown a whole text, it dwells on one flaw and copies the rest. Its replies are flat, because on a CPU each bracket
costs as much as a word; code puts them into the usual form.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ...evidence import diff_lines, passages, sentences, statements
from ...formats import examples
from ...models import ITEMS, OPENINGS, SHAPES, Schema, listed, nullable, one_of, optional, record, text
from ...record import Answer, Challenge, Judgement, Objection, checked_groups, find_passage
from ...selectors import cap
from .._chunks import Chunk
from .._context import Fault, Reply, Task
from .._material import brief_text, cited, documents_text, plain, plain_thread
from .._scorer import SYSTEM_MESSAGE, Scorer
from ..kinds._answer import AnswerHandler
from ..kinds._challenge import ChallengeHandler
from ..kinds._rule import RuleHandler
from ._base import STEADY, SmallHandler
from ._scores import FLAGGED, GRAVE, Survey, Suspect, proposal_view, score_of

QUOTED_WORDS = 5
MOST_OBJECTIONS_ALONE = 8
"""More would not fit its reply."""

_MENDS, _DISPUTES = "We will", "I disagree, because"


def _whole(chosen: str, choices: list[str]) -> str:
    """The embedded model's grammar drops the end of a long choice that holds a quotation mark."""
    return next((choice for choice in choices if choice.startswith(chosen)), chosen) if '"' in chosen else chosen


def _first_words(parts: Collection[str]) -> dict[str, str]:
    """Each passage by as few of its words as tell it from the others. Writing it out would take long."""

    def start(part: str) -> str:
        words, others = part.split(), [other for other in parts if other != part]
        starts = (" ".join(words[:count]) for count in range(QUOTED_WORDS, len(words)))
        return next((start for start in starts if not any(other.startswith(start) for other in others)), part)

    return {start(part): part for part in parts}


class SmallChallenge(SmallHandler, ChallengeHandler):
    asks_where = False
    _suspects: list[Suspect] | None = None
    """This seat's share of the flagged passages. None if the text is not scored in this turn."""

    async def survey(self, chunk: Chunk, brief: str, scorer: Scorer) -> None:
        first_reading = self.step.round and not self.ledger.draft.was_read_by(self.seat)
        if chunk.span or chunk.items or not first_reading or self.scenario.prompts.get("challenge"):
            return
        seats = self._scored_alike()
        least = 0 if self.ledger.rereads(self.seat) else self.role.min_objections * len(seats)
        if len(passages(self.proposal)) < max(least, 1):
            return
        scorer.warn("reviewed_by_score")
        ranked = await Survey(self, scorer, brief).suspects(self.proposal, least, self._is_known)
        shares = {
            seat: ranked[place :: len(seats)][: cap(self.scenario, self.ledger, seat)]
            for place, seat in enumerate(seats)
        }
        self._suspects = shares[self.seat]
        if left := [suspect for suspect in ranked if not any(suspect in share for share in shares.values())]:
            scorer.warn("flagged_over_cap", passages=" ".join(f"“{suspect.passage}”" for suspect in left))

    def _scored_alike(self) -> list[str]:
        """The seats that share the flagged passages. A share would be lost on a seat with another model."""
        models = self.transcript.runs[-1].models
        return [seat for seat in self.scenario.speakers(self.phase) if models.get(seat) == models.get(self.seat)]

    def _is_known(self, passage: str) -> bool:
        """An earlier version drew an objection to it, which is judged apart."""
        if not (carried := self.ledger.carried):
            return False
        stayed = carried.settled if find_passage(carried.text, passage) else []  # A flaw that comes back is new.
        quotes = [item.quote for item in carried.objections] + [item.quote for item in stayed]
        return any(find_passage(passage, quote) or find_passage(quote, passage) for quote in filter(None, quotes))

    def task(self, chunk: Chunk) -> Task:
        if self._suspects is None:
            return super().task(chunk)
        left = self._suspects[sum(turn.speaker == self.seat for turn, _ in self.transcript.moves(Challenge)) :]
        values = {"allowance": 1, "least": 0}
        if not left:
            return replace(super().task(chunk), values=values, known_reply={"objections": [], "satisfied": True})
        suspect, more = left[0], len(left) > 1
        severity = "high" if suspect.score >= GRAVE else "medium"
        scored = {"quote": suspect.passage, "where": suspect.where, "score": suspect.score, "severity": severity}
        worked = [] if suspect.in_context or not self.english else [item for item in examples() if "fix" in item]
        keys = {"problem": text(1), "scenario": text(1), "fix": text(1)}
        if suspect.in_context:
            keys = {"problem": self.starting(text(1), "The mistake is that"), "fix": text(1)}
        return Task(
            "small_mistake" if suspect.in_context else "small_flaw",
            record(**keys),
            values,
            partial=more,
            # Until its last passage, the seat does not count as having been heard on the text.
            expand=lambda reply: {"objections": [reply | scored], "span": (0, 0) if more else None},
            excerpt=suspect.shown,
            examples=tuple(
                (cited(item["subject"], item["quote"]), json.dumps({key: item[key] for key in keys})) for item in worked
            ),
            temperature=STEADY,
            system=SYSTEM_MESSAGE,
        )

    def alone(self, most: int, *, by_line: bool) -> Task:
        """Left to choose, it passes nearly any text. So it may do so only where passing a sound one is scored."""
        places = passages(self.proposal)
        if not (quotes := _first_words(places)):
            return super().alone(most, by_line=by_line)

        def expand(reply: Reply) -> Reply:
            whole = (quotes.get(_whole(item["quote"], list(quotes)), item["quote"]) for item in reply["objections"])
            placed = ({"quote": quote, "where": places.get(quote, ""), "severity": "medium"} for quote in whole)
            return {"objections": [item | place for item, place in zip(reply["objections"], placed, strict=True)]}

        brief = self.header.brief
        objection = record(quote=text(choices=list(quotes)), problem=text(1))
        found = listed(objection, min(most, MOST_OBJECTIONS_ALONE), 1)
        # A word decides, since the grammar forbids the line break with which it would open a list that is not empty.
        shapes = [
            record(verdict=one_of(["flawed"]), objections=found),
            record(verdict=one_of(["sound"]), objections=listed(objection, 0)),
        ]
        either = record(verdict=one_of(["flawed", "sound"]), objections=found) | {SHAPES: shapes}
        return Task(
            "small_alone_by_line" if by_line else "small_alone",
            either if by_line else record(objections=found),
            expand=expand,
            excerpt=proposal_view(f"{brief_text(brief)}\n\n{documents_text(brief.documents)}".strip(), self.proposal),
            system=SYSTEM_MESSAGE,
        )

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
        plain_english = self.english and not self.scenario.prompts.get("answer") and not diff_lines(self.proposal)
        if not (self.phase.edits and plain_english and chunk.items and find_passage(chunk.text, chunk.items[0].quote)):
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

    _score: int | None = None

    async def survey(self, chunk: Chunk, brief: str, scorer: Scorer) -> None:
        """An objection that a score raised is ruled on by that score: its words only put a name to it."""
        if not chunk.items or chunk.items[0].origin or self.scenario.prompts.get("rule"):
            return
        scorer.warn("rulings_by_score")
        self._score = chunk.items[0].score
        if self._score is None:
            shown = f"{proposal_view(brief, chunk.text)}\n\n{self.thread(chunk.items[0])}"
            self._score = score_of(await Survey(self, scorer, brief).ask(shown, "small_is_right"))

    def task(self, chunk: Chunk) -> Task:
        task, say = super().task(chunk), self.transcript.say
        if chunk.items and chunk.items[0].origin:
            return replace(task, prompt="small_mended")
        if self._score is not None:
            ruling = {
                "reason": say("ruled_by_score", score=self._score, least=FLAGGED),
                "ruling": "upheld" if self._score >= FLAGGED else "dismissed",
                "score": self._score,
            }
            return replace(task, known_reply={"rulings": {chunk.items[0].id: ruling}})
        if self.decides(chunk) and self._counts_rulings():
            required = sum(group.required for group in checked_groups(self.ledger, "revise"))
            decision = "revise" if required else "approve"
            return replace(
                task, known_reply={"reason": say(f"counted_{decision}", count=required), "decision": decision}
            )
        return task

    def _counts_rulings(self) -> bool:
        """Asked to decide, it goes against its own rulings. So code decides, where nothing else is asked for."""
        usual = {"approve", "revise"} <= self.scenario.decisions.keys() and not self.scenario.prompts.get("rule")
        return usual and bool(self.header.challengers) and not (self.phase.fields or self.phase.actions)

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
