"""What a seat is shown: the stable part first, so that prefix caches hit, and the changing part last."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..evidence._passages import sentences
from ..evidence._retrieval import Background
from ..formats._prompts import default_prompts, render
from ..formats._scenario import Phase, Role, Scenario
from ..models._dialect import Request, schema_in_words
from ..models._failures import ModelFailure
from ..models._schemas import Schema
from ..models._tokens import estimate_tokens
from ..record._draft import find_passage
from ..record._events import Document, StepStarted
from ..record._ledger import Objection
from ..record._text import one_line
from ..record._transcript import Transcript
from ..record._wording import base_language
from ._forms import Forms
from ._material import brief_text, documents_text, gist, material, plain_thread, thread
from ._portion import Portion, leading, portion

TEMPERATURES = {"propose": 0.4, "answer": 0.4, "challenge": 0.8, "rule": 0.5}
DEFAULT_TEMPERATURE = 0.7
DEFAULT_REPLY_TOKENS = 4096
TOKENS_PER_ITEM = 200
LEAST_ROOM_TOKENS = 120
SMALL_MODEL_WORDS = 150
LANGUAGES = {
    "zh": "Chinese (请用中文书写)", "ja": "Japanese", "ko": "Korean", "de": "German", "fr": "French", "es": "Spanish",
    "pt": "Portuguese", "ru": "Russian", "en": "English", "und": "the language of the question",
}  # fmt: skip


@dataclass(frozen=True)
class Capacity:
    """What the view needs to know about the model that will read it."""

    context_tokens: int
    small: bool = False


@dataclass(frozen=True)
class Duty:
    """One call's task, ready to send."""

    view: str
    schema: Schema
    request: Request
    portion: Portion
    allowance: int = 0
    decides: bool = False
    cuts: list[str] = field(default_factory=list)
    """The wording keys of what had to be left out."""


def prompt(scenario: Scenario, key: str, values: dict[str, object]) -> str:
    return render(scenario.prompts.get(key, default_prompts()[key]), values, f"prompts.{key}")


def template_values(scenario: Scenario, role: Role, name: str, language: str, question: str) -> dict[str, object]:
    """Every variable that a template may use, with the values that stand until a turn supplies its own."""
    return {
        "name": name, "role": role.model_dump(include={"profile", "goal", "focus", "do_not", "output"}),
        "question": question, "language": language, "round": 1, "rounds": scenario.rounds, "words": role.max_words,
        "decisions": scenario.decisions, "allowance": 1, "follow_ups": [], "can_repeat": False, "ids": [],
        "submitted": False, "last": True,
    }  # fmt: skip


@dataclass
class View:
    scenario: Scenario
    transcript: Transcript
    background: Background
    seat: str
    step: StepStarted
    capacity: Capacity
    system_message: str
    cuts: list[str] = field(default_factory=list)

    @cached_property
    def _role(self) -> Role:
        return self.scenario.roles[self.seat]

    @cached_property
    def _phase(self) -> Phase:
        return self.scenario.phase(self.step.phase)

    @cached_property
    def _forms(self) -> Forms:
        return Forms(self.capacity.small, base_language(self.transcript.header.language) == "en")

    @cached_property
    def _reply_tokens(self) -> int:
        fitting = min(DEFAULT_REPLY_TOKENS, self.capacity.context_tokens // 4)
        return self._phase.max_tokens or self._role.max_tokens or fitting

    async def duty(self) -> Duty:
        stable = await self._stable_part()
        fixed = estimate_tokens(stable + self.system_message + self._instruction() + self.step.instruction)
        room = int(self.capacity.context_tokens * 0.95) - min(self._reply_tokens, self.capacity.context_tokens // 2)
        room -= fixed + min(self.capacity.context_tokens // 16, 1000)  # The schema and the lists of ids.
        if room < LEAST_ROOM_TOKENS:
            raise ModelFailure(
                "too_small",
                f"a context of {self.capacity.context_tokens} tokens cannot hold the brief and a reply. Name a model "
                "with a larger one, or move long background text into a file",
            )
        part = self._portion(room)
        schema, values = self._form(part)
        shared = "\n\n".join(filter(None, [stable, self._proposal(part)]))
        items = "\n".join(self._thread(item) for item in part.items)
        instruction = self._instruction(**values)
        changing = [self._context(part, values), items and material("objections", items), instruction]
        request = Request(
            schema,
            self._setting("temperature", TEMPERATURES.get(self.step.kind, DEFAULT_TEMPERATURE)),
            self._setting("top_p", None),
            self._reply_tokens,
            len(shared),
        )
        view = "\n\n".join(filter(None, [shared, *changing]))
        allowance = values.get("allowance", 0)
        decides = self.step.kind == "rule" and values["last"] is True
        return Duty(view, schema, request, part, allowance if isinstance(allowance, int) else 0, decides, self.cuts)

    def _setting(self, name: str, default: float | None) -> float | None:
        chosen = (getattr(self._phase, name), getattr(self._role, name))
        return next((value for value in chosen if value is not None), default)

    async def _stable_part(self) -> str:
        brief = self.transcript.header.brief
        query = " ".join([self._role.focus, self._role.goal, brief.question, *brief.focus, brief.goal])
        recalled = await self.background.recall(query)
        # From the brief alone, so that it is the same at every turn.
        usable = self.capacity.context_tokens * 3 // 5 - estimate_tokens(brief_text(brief))
        room = max(usable * 3 // 4 - estimate_tokens(brief.proposal.text if brief.proposal else ""), usable // 4)

        def size(document: Document) -> int:
            return estimate_tokens(document.name + document.text) + 12

        documents = [*recalled, *self.background.documents]
        if sum(map(size, documents)) > room:
            query += f" {brief.proposal.text[:1000]}" if brief.proposal else ""
            documents = leading([*recalled, *self.background.search(f"{self._role.focus} {self._role.goal}", query)], size, room)
            self.cuts.append("retrieved")
        return "\n\n".join(filter(None, [brief_text(brief), documents_text(documents)]))

    @property
    def _text(self) -> str:
        ledger = self.transcript.ledger
        return ledger.submitted if self.step.kind == "rule" and ledger.submitted is not None else ledger.draft.text

    def _thread(self, objection: Objection) -> str:
        if self.capacity.small and self.step.kind != "challenge":
            return plain_thread(objection)
        return thread(objection, self.transcript)

    def _portion(self, room: int) -> Portion:
        ledger, kind = self.transcript.ledger, self.step.kind
        due: Sequence[Objection] = []
        if kind == "challenge":
            due = ledger.to_follow_up(self.seat)
        elif kind in ("answer", "rule"):
            due = ledger.to_answer() if kind == "answer" else ledger.to_rule()
        unread = ledger.draft.unread(self.seat) if kind == "challenge" else []
        # Given a list, a small model settles every item the way it settled the first.
        most = 1 if self.capacity.small and kind != "challenge" else max(self._reply_tokens // TOKENS_PER_ITEM, 1)
        per_item = estimate_tokens(schema_in_words(self._forms.judgement(["O10"], None))) if kind == "rule" else 100
        part = portion(self._text, due, unread, lambda item: estimate_tokens(self._thread(item)) + per_item, room, most)
        if part.span:
            self.cuts.append("sections")
        return part

    def _proposal(self, part: Portion) -> str:
        if not part.text:
            return ""
        if part.span is None:
            return material("proposal", part.text)
        first, last = (self._text.count("\n", 0, offset) + 1 for offset in (part.span[0], part.span[1] - 1))
        lines = self._text.count("\n") + 1
        return material(f"proposal, only lines {first} to {last} of {lines}; the rest is reviewed apart", part.text)

    def _form(self, part: Portion) -> tuple[Schema, dict[str, object]]:
        ids = [item.id for item in part.items]
        match self.step.kind:
            case "challenge":
                allowance, known = self._allowance(part), [item.id for item in self._visible_objections()]
                schema = self._forms.challenge(ids, allowance, known, self._quotable(part, allowance))
                return schema, {"follow_ups": ids, "allowance": allowance, "can_repeat": bool(known)}
            case "answer":
                passages = {item.id: item.quote if find_passage(part.text, item.quote) else "" for item in part.items}
                return self._forms.answer(passages), {"ids": ids}
            case "rule":
                last = not part.partial and not (self.capacity.small and ids)
                schema = self._forms.judgement(ids, self.scenario.decisions if last else None)
                edited = self.transcript.ledger.submitted is not None and bool(self.transcript.ledger.draft.changes)
                return schema, {"ids": ids, "last": last, "submitted": edited and not self.capacity.small}
        return self._forms.speech(self._words or SMALL_MODEL_WORDS), {}

    @property
    def _words(self) -> int | None:
        talks = self.capacity.small and self.step.kind in ("speak", "propose")
        return self._phase.max_words or self._role.max_words or (SMALL_MODEL_WORDS if talks else None)

    def _allowance(self, part: Portion) -> int:
        """What is left of the cap, shared among the sections that the seat has yet to read; at least one each."""
        ledger = self.transcript.ledger
        left = max(self.scenario.max_objections - len(ledger.raised_by(self.seat)), 0)
        if part.span is None or ledger.draft.was_read_by(self.seat):
            return max(left, 1) if self._phase.stage == "closing" else left
        sections_left = math.ceil((len(self._text) - part.span[0]) / len(part.text))
        return max(math.ceil(left / sections_left), 1)

    def _quotable(self, part: Portion, allowance: int) -> list[list[str]]:
        """Small models all quote the same sentence, so the text is dealt out: by place in the list, then by seat."""
        if not self.capacity.small:
            return []
        seats, quoted = self.scenario.speakers(self._phase), {item.quote for item in self._visible_objections()}
        fresh = [sentence for sentence in sentences(part.text) if sentence not in quoted]
        hand = fresh[(seats.index(self.seat) + self.step.round) % len(seats) :: len(seats)] or fresh
        places = min(allowance, len(hand))
        return [hand[len(hand) * place // places : len(hand) * (place + 1) // places] for place in range(places)]

    def _visible_objections(self) -> list[Objection]:
        scenario, originals = self.scenario, self.transcript.ledger.originals
        return [item for item in originals if scenario.can_see(self.seat, scenario.phase(item.phase), item.raised_by)]

    def _context(self, part: Portion, values: dict[str, object]) -> str:
        """What the seat need not act on: earlier talk and the other objections, as much of the latest as fits."""
        scenario, transcript, kind = self.scenario, self.transcript, self.step.kind
        shown = ("speak",) if kind in ("challenge", "rule") else ("speak", "rule")
        turns = [
            material(f"{transcript.name(turn.speaker)}, in {turn.phase}", turn.text)
            for turn in transcript.turns
            if turn.kind in shown and scenario.can_see(self.seat, scenario.phase(turn.phase), turn.speaker)
        ]
        wanted = kind not in ("answer", "rule") or values.get("last") is True
        others = [gist(item) for item in self._visible_objections() if wanted and item not in part.items]
        kept_others = leading(reversed(others), estimate_tokens, part.room_left)[::-1]
        room = part.room_left - sum(map(estimate_tokens, kept_others))
        kept_turns = leading(reversed(turns), estimate_tokens, room)[::-1]
        if len(kept_others) + len(kept_turns) < len(others) + len(turns):
            self.cuts.append("history_cut")
        if kept_others:
            kept_turns.append(material("objections so far", "\n".join(kept_others)))
        if kind == "rule" and transcript.absent:
            kept_turns.append(f"Not heard: {one_line(', '.join(map(transcript.name, transcript.absent)))}.")
        return "\n\n".join(kept_turns)

    def _instruction(self, **turn: object) -> str:
        header, ledger = self.transcript.header, self.transcript.ledger
        values = template_values(
            self.scenario, self._role, self.transcript.name(self.seat), header.language, header.brief.question
        )
        values |= {"round": self.step.round, "words": self._words, "submitted": ledger.submitted is not None} | turn
        own = render(self._phase.instruction, values, f"phases.{self._phase.name}.instruction")
        language = LANGUAGES.get(base_language(header.language), f"the language with the code {header.language}")
        keep = "" if self.capacity.small else "; keep keys, fixed values and quotes as they are"
        closing = "" if self.capacity.small and self._forms.english else f"Write in {language}{keep}."
        key: str = self.step.kind
        if self.capacity.small and key not in self.scenario.prompts and f"small_{key}" in default_prompts():
            key = f"small_{key}"
        parts = [prompt(self.scenario, key, values), own, self.step.instruction, closing]
        return "\n".join(filter(None, parts))
