"""What one call asks of a seat: its schema, its prompt, and the values that the prompt needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..evidence import sentences
from ..formats import Phase, Role, Scenario
from ..models import Schema
from ..record import Objection, StepStarted, Transcript, Turn, base_language, find_passage, positions
from ..selectors import cap, sitting, unwritten
from ._chunks import Chunk
from ._forms import ReplySchemas

SMALL_MODEL_WORDS = 80
_SIDE_OPENINGS = {"for": "I support the motion because", "against": "I oppose the motion because"}
_REBUTTAL = "My opponent is wrong, because"


@dataclass(frozen=True)
class Task:
    prompt: str
    schema: Schema
    values: dict[str, Any] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)
    """Lines for the prompt, on the keys that the phase adds."""
    partial: bool = False
    """Another call will follow in this phase."""
    expand: Callable[[dict[str, Any]], dict[str, Any]] = dict
    """From a reply that fits `schema` to the usual form of its kind."""
    restates_side: bool = True
    """The instruction names a debater's side and the motion."""


@dataclass
class TurnContext:
    """One seat at one step."""

    scenario: Scenario
    transcript: Transcript
    seat: str
    step: StepStarted
    small: bool

    @cached_property
    def role(self) -> Role:
        return self.scenario.roles[self.seat]

    @cached_property
    def phase(self) -> Phase:
        return self.scenario.phase(self.step.phase)

    @cached_property
    def forms(self) -> ReplySchemas:
        return ReplySchemas(self.small, base_language(self.transcript.header.language) == "en", self.phase.fields)

    @cached_property
    def words(self) -> int | None:
        talks = self.small and self.step.kind in ("speak", "propose") and not self.has_fields
        asked = self.phase.max_words or self.role.max_words
        return min(asked or SMALL_MODEL_WORDS, SMALL_MODEL_WORDS) if talks else asked

    @cached_property
    def text(self) -> str:
        """The proposal, if this seat is to see it."""
        ledger, scenario = self.transcript.ledger, self.scenario
        sources = [phase for phase in scenario.phases if phase.kind == "propose"]
        if sources and not any(scenario.can_see(self.seat, phase, scenario.speakers(phase)[0]) for phase in sources):
            return ""
        # A small model answers one objection a call, and would have to read the text anew after each edit.
        as_submitted = self.step.kind == "rule" or (self.small and self.step.kind == "answer" and self.step.round == 1)
        if as_submitted and ledger.submitted is not None:
            return ledger.submitted
        return ledger.draft.text if self.step.kind in ("challenge", "answer") else ledger.final_draft().text

    @cached_property
    def visible_turns(self) -> list[Turn]:
        blind = self.phase.blind or (self.small and self.step.kind == "position")  # It would copy the one before.

        def visible(turn: Turn) -> bool:
            hidden = blind and (turn.phase, turn.round) == (self.step.phase, self.step.round)
            return not hidden and self.scenario.can_see(self.seat, self.scenario.phase(turn.phase), turn.speaker)

        return list(filter(visible, self.transcript.turns))

    @cached_property
    def visible_objections(self) -> list[Objection]:
        seen = {(turn.phase, turn.round, turn.speaker) for turn in self.visible_turns}
        return [item for item in self.transcript.ledger.originals if (item.phase, item.round, item.raised_by) in seen]

    @cached_property
    def order(self) -> list[str]:
        """The options as this call reads them: each voter starts elsewhere, and a second reading turns round."""
        if (poll := self.step.poll) is None:
            return []
        options = list(poll.options)
        start = poll.voters.index(self.seat) % max(len(options), 1)
        order = options[start:] + options[:start]
        return order[::-1] if self._ballots_cast % 2 else order

    @property
    def _ballots_cast(self) -> int:
        return sum(turn.speaker == self.seat for turn in sitting(self.transcript, self.phase))

    @property
    def has_fields(self) -> bool:
        return bool(self.phase.fields or self.phase.about_others)

    def task(self, part: Chunk) -> Task:
        ids, forms, phase = [item.id for item in part.items], self.forms, self.phase
        keys = [f"{key}: {'a list of ' if asked.many else ''}{asked.ask}" for key, asked in phase.fields.items()]
        match self.step.kind:
            case "challenge":
                return self._challenge(part, ids)
            case "answer":
                passages = {item.id: item.quote if find_passage(part.text, item.quote) else "" for item in part.items}
                return Task("answer", forms.answer(passages, edits=phase.edits), {"ids": ids, "edits": phase.edits})
            case "rule":
                ledger, last = self.transcript.ledger, not part.partial and not (self.small and ids)
                schema = forms.judgement(ids, self.scenario.decisions if last else None, actions=phase.actions)
                edited = ledger.submitted is not None and bool(ledger.draft.changes)
                keys += ["actions: next steps beyond the changes required; owner and due only if named"] * phase.actions
                return Task("rule", schema, {"ids": ids, "last": last, "submitted": edited}, keys * last, not last)
            case "position":
                return Task("position", forms.position(), keys=keys)
            case "vote" if poll := self.step.poll:
                prompt = {"share": "vote", "ranked": "rank", "scored": "score"}[poll.method]
                more = self._ballots_cast + 1 < poll.orders
                return Task(prompt, forms.ballot(poll.method, self.order), {"ids": self.order}, keys, more)
            case "plan":
                return Task("plan", forms.plan())
            case "write":
                paths = unwritten(self.scenario, self.transcript, phase, self.seat, self.step.round) or [""]
                return Task("write", forms.work(paths[0]), {"path": paths[0]}, partial=len(paths) > 1)
            case "propose":
                return Task("propose", forms.speech(self.words or SMALL_MODEL_WORDS, opening="We will"))
        return self._filling(keys) if self.has_fields else self._speech()

    def _speech(self) -> Task:
        side, guarded = self.role.side, self.scenario.guards.stance
        keys = ["support: how far your text backs the motion, from 0 (fully against) to 100 (fully for)"] * bool(side)
        keys += ["wants_floor: true if you have another argument to make"] * self.phase.floor
        opening = _SIDE_OPENINGS[side] if side and guarded else ""
        opening = _REBUTTAL if opening and self.step.round else opening
        words = self.words or SMALL_MODEL_WORDS
        return Task(
            "speak", self.forms.speech(words, opening=opening, sided=bool(side), floor=self.phase.floor), keys=keys
        )

    def _filling(self, keys: list[str]) -> Task:
        options = positions(self.transcript.header, self.visible_turns) if self.phase.about_others else {}
        others = [label for label, option in options.items() if self.seat not in option.authors] or list(options)
        keys += [f"about: your finding on each of {', '.join(others)}"] * bool(others)
        return Task("fill", self.forms.filled(others), keys=keys)

    def _challenge(self, part: Chunk, ids: list[str]) -> Task:
        most, known = self._allowance(part), [item.id for item in self.visible_objections]
        least = min(max(self.role.min_objections - len(self.transcript.ledger.raised_by(self.seat)), 0), most)
        schema = self.forms.challenge(ids, least, most, known, self._quotable(part, most))
        can_repeat = bool(known) and not self.small
        return Task(
            "challenge", schema, {"follow_ups": ids, "allowance": most, "least": least, "can_repeat": can_repeat}
        )

    def _allowance(self, part: Chunk) -> int:
        """What is left of the cap, shared among the sections that the seat has yet to read; at least one each."""
        ledger = self.transcript.ledger
        left = max(cap(self.scenario, ledger, self.seat) - len(ledger.raised_by(self.seat)), 0)
        if part.span is None or ledger.draft.was_read_by(self.seat):
            return max(left, 1) if self.phase.stage == "closing" else left
        sections_left = math.ceil((len(self.text) - part.span[0]) / len(part.text))
        return max(math.ceil(left / sections_left), 1)

    def _quotable(self, part: Chunk, allowance: int) -> list[list[str]]:
        """Small models all quote the same sentence, so the text is dealt out: by place in the list, then by seat."""
        if not self.small:
            return []
        seats, quoted = self.scenario.speakers(self.phase), {item.quote for item in self.visible_objections}
        ruled = self.transcript.ledger.fields if self.phase.stage == "closing" else {}
        text = "\n\n".join(value for value in ruled.values() if isinstance(value, str)) or part.text
        fresh = [sentence for sentence in sentences(text) if sentence not in quoted]
        hand = fresh[(seats.index(self.seat) + self.step.round) % len(seats) :: len(seats)]
        if len(hand) < max(self.role.min_objections, 1):
            hand = fresh
        places = min(allowance, len(hand))
        return [hand[len(hand) * place // places : len(hand) * (place + 1) // places] for place in range(places)]
