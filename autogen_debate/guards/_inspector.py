"""The guards on a single turn."""

import asyncio
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from ..agents import Clerk, Fault, Findings, PreparedCall
from ..evidence import NEAR_COPY, Similarity, lexical_similarity, same_words_elsewhere, split_sentences
from ..formats import Guards
from ..record import (
    LEAST_NOVELTY,
    TRAITS,
    Challenge,
    Event,
    Guard,
    Judgement,
    Move,
    Raise,
    Speech,
    Turn,
    Work,
    every_word,
    texts,
)
from . import _embeddings, _patterns

POINTS_REMEMBERED = 150
_ARGUED = {"text", "about", "defence", "reason", "problem", "purpose", "content", "fields"}

ContentRule = Callable[[str], str | None]


@dataclass
class TurnInspector:
    guards: Guards
    clerk: Clerk
    record: Callable[[Event], None]
    similarity: Similarity | None = None
    content_rule: ContentRule | None = None
    _earlier_points: dict[tuple[int, str], list[str]] = field(default_factory=dict)

    async def inspect(self, move: Move, call: PreparedCall) -> Findings:
        if breach := await self.breach(move.model_dump()):
            return Findings([Fault("content", f"it breaks the content rule: {breach}", breach, fatal=True)])
        findings = Findings([*call.handler.faults(move, call.task), *self._faults_of_wording(move, call)])
        argues = call.handler.step.round > 0 and TRAITS[move.kind].argues
        findings.novelty = await self._novelty(move, call, thorough=argues)
        if self.guards.novelty and argues and findings.novelty is not None and findings.novelty < LEAST_NOVELTY:
            share = f"{1 - findings.novelty:.0%}"
            findings.faults.append(Fault("novelty", f"{share} of it has been said before; make a new argument", share))
        return findings

    def announce(self, faults: Sequence[Fault], call: PreparedCall, *, sent_back: bool) -> None:
        handler, transcript = call.handler, call.handler.transcript
        for fault in faults:
            action = "sent_back" if sent_back else "flagged"
            what = transcript.say(f"guard_{fault.guard}", detail=fault.detail)
            text = transcript.say(action, name=transcript.name(handler.seat), fault=what)
            event = {"step": handler.step.step, "speaker": handler.seat, "guard": fault.guard, "action": action}
            self.record(Guard.model_validate(event | {"text": text}))

    async def breach(self, said: object) -> str | None:
        if not (self.guards.forbid or self.guards.rule or self.content_rule):
            return None
        words = "\n".join(every_word(said))
        for phrase in self.guards.forbid:
            if phrase.strip() and _folded(phrase) in _folded(words):
                return f"do not write {phrase!r}"
        if self.content_rule and (breach := self.content_rule(words)):
            return str(breach)
        return await self.clerk.breach(self.guards.rule, words) if self.guards.rule else None

    def _faults_of_wording(self, move: Move, call: PreparedCall) -> Iterator[Fault]:
        handler, words = call.handler, own_words(move)
        side = handler.role.side
        guarded = self.guards.stance
        if (
            guarded
            and side
            and isinstance(move, Speech)
            and _patterns.changes_side(move, side, trust_number=handler.trusts_numbers)
        ):
            yield Fault("stance", f"you changed sides, and you must argue {side} the motion")
        if self.guards.agreement and any(map(_patterns.is_empty_agreement, words)):
            yield Fault("agreement", "it only agrees; give the reason, or add a point")
        if self.guards.agreement and isinstance(move, Judgement) and move.decision:
            conclusions = [move.decision.reason, *map(str, move.fields.values())]
            if any(map(_patterns.hedges, conclusions)):
                yield Fault("hedging", "it says that both have a point; choose one course")
        if self.guards.impersonation and handler.step.kind != "write":
            others = {seat: name for seat, name in handler.transcript.header.names.items() if seat != handler.seat}
            if name := _patterns.impersonated(words, others, labels_too=bool(side)):
                yield Fault("impersonation", f"it speaks as {name}; speak only for yourself", name)

    async def _novelty(self, move: Move, call: PreparedCall, *, thorough: bool) -> float | None:
        """By words alone, unless the turn is part of the argument: nothing else is worth a model's time."""
        if not (points := _points(move)):
            return None
        recent = (point for turn in reversed(call.handler.visible_turns) for point in self._points_of(turn))
        earlier = list(islice(recent, POINTS_REMEMBERED))
        method = self.guards.similarity if thorough and earlier else "lexical"
        repeated = await self._repeated(points, earlier, method, call.handler.transcript.header.brief.question)
        if isinstance(move, Challenge):
            known = list(call.handler.ledger.objections.values())
            repeated = [
                bool(raised.repeats) or (found and not _is_at_a_new_place(raised, known))
                for found, raised in zip(repeated, move.objections, strict=True)
            ]
        stale = sum(len(point) for point, found in zip(points, repeated, strict=True) if found)
        return round(1 - stale / sum(map(len, points)), 2)

    def _points_of(self, turn: Turn) -> list[str]:
        """Each turn is compared with the same earlier ones."""
        key = turn.step, turn.speaker
        if key not in self._earlier_points:
            self._earlier_points[key] = _points(turn.move)
        return self._earlier_points[key]

    async def _repeated(self, points: list[str], earlier: list[str], method: str, question: str) -> list[bool]:
        if self.similarity is None and method == "embeddings":
            return await asyncio.to_thread(_embeddings.repeated, self.guards.embedding_model, question, points, earlier)
        if self.similarity is None and method == "model" and (judged := await self.clerk.repeats(points, earlier)):
            return judged
        similarity = self.similarity or lexical_similarity
        return [any(similarity(point, other) >= NEAR_COPY for other in earlier) for point in points]


def _is_at_a_new_place(raised: Raise, known: Sequence[Raise]) -> bool:
    """An old finding is new against another file, or against a copy of its line."""
    if raised.location is None or any(raised.location == other.location for other in known):
        return False
    files = {other.location.source for other in known if other.location}
    if files and raised.location.source not in files:
        return True
    return any(same_words_elsewhere(raised, other) for other in known)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def own_words(move: Move) -> list[str]:
    """What a seat says itself, without what it quotes."""
    return [text for key, text in texts(move.model_dump()) if text and key in _ARGUED]


def _points(move: Move) -> list[str]:
    if isinstance(move, Challenge):
        return [raised.problem for raised in move.objections]
    return (
        [] if isinstance(move, Work) else [sentence for words in own_words(move) for sentence in split_sentences(words)]
    )
