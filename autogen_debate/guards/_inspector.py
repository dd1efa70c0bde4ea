"""The guards on a single turn."""

import ast
import asyncio
import unicodedata
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..agents import Clerk, Fault, Findings, PreparedCall
from ..evidence import NEAR_COPY, Similarity, lexical_similarity
from ..formats import Guards
from ..record import (
    LEAST_NOVELTY,
    Answer,
    Ballot,
    Challenge,
    Draft,
    Event,
    Guard,
    Judgement,
    Move,
    Speech,
    Work,
    every_word,
)
from . import _embeddings, _patterns

POINTS_REMEMBERED = 150

ContentRule = Callable[[str], str | None]


@dataclass
class TurnInspector:
    guards: Guards
    clerk: Clerk
    record: Callable[[Event], None]
    similarity: Similarity | None = None
    content_rule: ContentRule | None = None

    async def inspect(self, move: Move, duty: PreparedCall) -> Findings:
        if breach := await self._breach(move):
            return Findings([Fault("content", f"it breaks the content rule: {breach}", breach, fatal=True)])
        findings = Findings([*_faults_of_form(move, duty), *self._faults_of_manner(move, duty)])
        argues = duty.place.step.round > 0 and isinstance(move, Speech | Challenge)
        findings.novelty = await self._novelty(move, duty, thorough=argues)
        if self.guards.novelty and argues and findings.novelty is not None and findings.novelty < LEAST_NOVELTY:
            share = f"{1 - findings.novelty:.0%}"
            findings.faults.append(Fault("novelty", f"{share} of it has been said before; make a new argument", share))
        return findings

    def announce(self, faults: Sequence[Fault], duty: PreparedCall, *, sent_back: bool) -> None:
        place, transcript = duty.place, duty.place.transcript
        for fault in faults:
            action = "sent_back" if sent_back else "flagged"
            what = transcript.say(f"guard_{fault.guard}", detail=fault.detail)
            text = transcript.say(action, name=transcript.name(place.seat), fault=what)
            event = {"step": place.step.step, "speaker": place.seat, "guard": fault.guard, "action": action}
            self.record(Guard.model_validate(event | {"text": text}))

    async def _breach(self, move: Move) -> str | None:
        if not (self.guards.forbid or self.guards.rule or self.content_rule):
            return None
        words = "\n".join(every_word(move.model_dump()))
        for phrase in self.guards.forbid:
            if phrase.strip() and _folded(phrase) in _folded(words):
                return f"do not write {phrase!r}"
        if self.content_rule and (breach := self.content_rule(words)):
            return str(breach)
        return await self.clerk.breach(self.guards.rule, words) if self.guards.rule else None

    def _faults_of_manner(self, move: Move, duty: PreparedCall) -> Iterator[Fault]:
        place, words = duty.place, _patterns.own_words(move)
        side = place.role.side
        # A small model's numbers say nothing about its words.
        if self.guards.stance and side and isinstance(move, Speech):  # noqa: SIM102
            if _patterns.changes_side(move, side, trust_number=not place.small):
                yield Fault("stance", f"you changed sides, and you must argue {side} the motion")
        if self.guards.agreement and any(map(_patterns.is_empty_agreement, words)):
            yield Fault("agreement", "it only agrees; give the reason, or add a point")
        if self.guards.agreement and isinstance(move, Judgement) and move.decision:  # noqa: SIM102
            if any(map(_patterns.hedges, [move.decision.reason, *map(str, move.fields.values())])):
                yield Fault("hedging", "it says that both have a point; choose one course")
        if self.guards.impersonation and place.step.kind != "write":
            others = {seat: name for seat, name in place.transcript.header.names.items() if seat != place.seat}
            if name := _patterns.impersonated(words, others, labels_too=bool(side)):
                yield Fault("impersonation", f"it speaks as {name}; speak only for yourself", name)

    async def _novelty(self, move: Move, duty: PreparedCall, *, thorough: bool) -> float | None:
        """By words alone, unless the turn is part of the argument: nothing else is worth a model's time."""
        if not (points := _patterns.points(move)):
            return None
        recent = (point for turn in reversed(duty.place.visible_turns) for point in _patterns.points(turn.move))
        earlier = list(islice(recent, POINTS_REMEMBERED))
        method = self.guards.similarity if thorough and earlier else "lexical"
        repeated = await self._repeated(points, earlier, method, duty.place.transcript.header.brief.question)
        if isinstance(move, Challenge):
            repeated = [found or bool(raised.repeats) for found, raised in zip(repeated, move.objections, strict=True)]
        stale = sum(len(point) for point, found in zip(points, repeated, strict=True) if found)
        return round(1 - stale / sum(map(len, points)), 2)

    async def _repeated(self, points: list[str], earlier: list[str], method: str, question: str) -> list[bool]:
        if self.similarity is None and method == "embeddings":
            return await asyncio.to_thread(_embeddings.repeated, self.guards.embedding_model, question, points, earlier)
        if self.similarity is None and method == "model" and (judged := await self.clerk.repeats(points, earlier)):
            return judged
        similarity = self.similarity or lexical_similarity
        return [any(similarity(point, other) >= NEAR_COPY for other in earlier) for point in points]


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _syntax_error(source: str) -> str | None:
    """Parsing runs nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else type(error).__name__
    return None


def _faults_of_form(move: Move, duty: PreparedCall) -> Iterator[Fault]:
    match move:
        case Challenge() if len(move.objections) < (least := duty.task.values["least"]):
            yield Fault("too_few", f"it needs at least {least} objections", str(least))
        case Ballot() if move.scores and move.scores[move.ranking[0]] < max(move.scores.values()):
            yield Fault("ballot", "your choice has the lower score")
        case Work() if move.path.endswith(".py") and (problem := _syntax_error(move.content)):
            yield Fault("syntax", f"it is not valid Python ({problem})", f"{move.path}, {problem}")
        case Answer() if not duty.place.small:
            draft = Draft(duty.place.transcript.ledger.draft.text)
            for key, reply in move.answers.items():
                if reply.stance == "fixed" and not (reply.edit and draft.apply(key, reply.edit)):
                    yield Fault(
                        "edit",
                        f"answers.{key} is fixed, but its edit changes nothing: find must be a passage of the "
                        "proposal, word for word, that no earlier edit replaces",
                        key,
                    )
