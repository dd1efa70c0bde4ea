"""What a seat is shown: the stable part first, so that prefix caches hit, and the changing part last."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..evidence import Background
from ..formats import Role, Scenario, default_prompts, render
from ..models import ModelFailure, Request, estimate_tokens, schema_in_words
from ..record import Objection, base_language, one_line
from ._arguing import speech_errand
from ._chunks import Chunk, leading, portion
from ._errands import FewShotPrompt, errand_for
from ._forms import ReplySchemas
from ._history import essentials, history
from ._material import brief_text, documents_text, material, plain_thread, quoted_tokens, thread
from ._tasks import Task, TurnContext

TEMPERATURES = {"propose": 0.4, "answer": 0.4, "challenge": 0.8, "rule": 0.5, "vote": 0.3, "plan": 0.4, "write": 0.3}
DEFAULT_TEMPERATURE = 0.7
DEFAULT_REPLY_TOKENS = 4096
TOKENS_PER_ITEM = 200
LEAST_ROOM_TOKENS = 120
LANGUAGES = {
    "zh": "Chinese (请用中文书写)", "ja": "Japanese", "ko": "Korean", "de": "German", "fr": "French", "es": "Spanish",
    "pt": "Portuguese", "ru": "Russian", "en": "English", "und": "the language of the question",
}  # fmt: skip


@dataclass(frozen=True)
class PreparedCall:
    """One call, ready to send."""

    place: TurnContext
    task: Task
    briefing: str
    """The view without its instruction."""
    view: str
    request: Request
    portion: Chunk
    cuts: list[str]
    """The wording keys of what had to be left out."""


def prompt(scenario: Scenario, key: str, values: dict[str, object]) -> str:
    return render(scenario.prompts.get(key, default_prompts()[key]), values, f"prompts.{key}")


def template_values(scenario: Scenario, role: Role, name: str, language: str, question: str) -> dict[str, object]:
    """Every variable that a template may use, with the values that stand until a turn supplies its own."""
    return {
        "name": name, "role": role.model_dump(include={"profile", "goal", "focus", "do_not", "output"}),
        "question": question, "language": language, "round": 1, "rounds": scenario.rounds, "words": role.max_words,
        "decisions": scenario.decisions, "allowance": 1, "least": 0, "follow_ups": [], "can_repeat": False, "ids": [],
        "submitted": False, "last": True, "edits": True, "path": "",
    }  # fmt: skip


@dataclass
class View:
    place: TurnContext
    background: Background
    context_tokens: int
    system_message: str
    cuts: list[str] = field(default_factory=list)

    @cached_property
    def _reply_tokens(self) -> int:
        fitting = min(DEFAULT_REPLY_TOKENS, self.context_tokens // 4)
        return self.place.phase.max_tokens or self.place.role.max_tokens or fitting

    async def duty(self) -> PreparedCall:
        place, kind = self.place, self.place.step.kind
        stable, needed = await self._stable_part(), essentials(place)
        sample = self._instruction(Task(kind, {}))
        fixed = estimate_tokens(stable + needed + self.system_message + sample)
        room = int(self.context_tokens * 0.95) - min(self._reply_tokens, self.context_tokens // 2)
        room -= fixed + min(self.context_tokens // 16, 1000)  # The schema and the lists of ids.
        if room < LEAST_ROOM_TOKENS:
            raise ModelFailure(
                "too_small",
                f"a context of {self.context_tokens} tokens cannot hold the brief and a reply. Name a model "
                "with a larger one, or move long background text into a file",
            )
        part = self._portion(room)
        if errand := errand_for(place, part) or speech_errand(place):
            return self._duty_for(errand, stable, part)
        task = place.task(part)
        shared = "\n\n".join(filter(None, [stable, self._proposal(part)]))
        wanted = kind not in ("answer", "rule") or task.values.get("last") is True
        # With one objection before it, a small model only strays into the rest.
        focused = place.small and bool(part.items) and kind != "challenge"
        past = (
            ""
            if focused
            else history(place, part, with_objections=wanted, on_cut=lambda: self.cuts.append("history_cut"))
        )
        items = "\n".join(self._thread(item) for item in part.items)
        briefing = "\n\n".join(filter(None, [shared, needed, past, items and material("objections", items)]))
        request = self._request(task, shared_prefix=len(shared))
        return PreparedCall(place, task, briefing, f"{briefing}\n\n{self._instruction(task)}", request, part, self.cuts)

    def _duty_for(self, errand: FewShotPrompt, stable: str, part: Chunk) -> PreparedCall:
        """The instruction follows each passage: a small model heeds only what it read last."""
        question = f"Question: {self.place.transcript.header.brief.question}"  # It would take this for the passage.
        instruction, replies = self._instruction(errand.task), (reply for _, reply in errand.examples)
        asked = [f"{shown}\n{instruction}" for shown in (*(text for text, _ in errand.examples), errand.shown)]
        asked[0] = f"{stable.removeprefix(question).strip()}\n\n{asked[0]}".lstrip()
        request = self._request(errand.task, errand.temperature)
        request = replace(request, examples=tuple(zip(asked, replies, strict=False)))
        return PreparedCall(self.place, errand.task, errand.shown, asked[-1], request, part, self.cuts)

    def _request(self, task: Task, temperature: float | None = None, shared_prefix: int = 0) -> Request:
        usual = TEMPERATURES.get(self.place.step.kind, DEFAULT_TEMPERATURE)
        temperature = self._setting("temperature", temperature or usual)
        return Request(task.schema, temperature, self._setting("top_p", None), self._reply_tokens, shared_prefix)

    def _setting(self, name: str, default: float | None) -> float | None:
        chosen = (getattr(self.place.phase, name), getattr(self.place.role, name))
        return next((value for value in chosen if value is not None), default)

    async def _stable_part(self) -> str:
        brief, role = self.place.transcript.header.brief, self.place.role
        query = " ".join([role.focus, role.goal, brief.question, *brief.focus, brief.goal])
        recalled = await self.background.recall(query)
        # From the brief alone, so that it is the same at every turn.
        usable = self.context_tokens * 3 // 5 - estimate_tokens(brief_text(brief))
        room = max(usable * 3 // 4 - estimate_tokens(brief.proposal.text if brief.proposal else ""), usable // 4)

        documents = [*recalled, *self.background.documents]
        if sum(map(quoted_tokens, documents)) > room:
            query += f" {brief.proposal.text[:1000]}" if brief.proposal else ""
            documents = leading(
                [*recalled, *self.background.search(f"{role.focus} {role.goal}", query)], quoted_tokens, room
            )
            self.cuts.append("retrieved")
        return "\n\n".join(filter(None, [brief_text(brief), documents_text(documents)]))

    def _thread(self, objection: Objection) -> str:
        if self.place.small and self.place.step.kind != "challenge":
            return plain_thread(objection, self.place.transcript, with_fix=self.place.step.kind == "answer")
        return thread(objection, self.place.transcript, for_its_author=self.place.step.kind == "challenge")

    def _portion(self, room: int) -> Chunk:
        place = self.place
        ledger, kind = place.transcript.ledger, place.step.kind
        due: Sequence[Objection] = []
        if kind == "challenge":
            due = ledger.to_follow_up(place.seat)
        elif kind in ("answer", "rule"):
            due = ledger.to_answer() if kind == "answer" else ledger.to_rule()
        unread = ledger.draft.unread(place.seat) if kind == "challenge" else []
        # Given a list, a small model settles every item the way it settled the first.
        most = 1 if place.small and kind != "challenge" else max(self._reply_tokens // TOKENS_PER_ITEM, 1)
        per_item = estimate_tokens(schema_in_words(ReplySchemas().judgement(["O10"], None))) if kind == "rule" else 100
        part = portion(place.text, due, unread, lambda item: estimate_tokens(self._thread(item)) + per_item, room, most)
        if part.span:
            self.cuts.append("sections" if kind in ("challenge", "answer", "rule") else "proposal_cut")
        return part

    def _proposal(self, part: Chunk) -> str:
        if not part.text:
            return ""
        if part.span is None:
            return material("proposal", part.text)
        text = self.place.text
        first, last = (text.count("\n", 0, offset) + 1 for offset in (part.span[0], part.span[1] - 1))
        lines = text.count("\n") + 1
        return material(f"proposal, only lines {first} to {last} of {lines}; the rest is reviewed apart", part.text)

    def _instruction(self, task: Task) -> str:
        place, scenario = self.place, self.place.scenario
        transcript, header, key = place.transcript, place.transcript.header, task.prompt
        values = template_values(
            scenario, place.role, transcript.name(place.seat), header.language, header.brief.question
        )
        values |= {
            "round": place.step.round,
            "words": place.words,
            "submitted": transcript.ledger.submitted is not None,
        }
        values |= task.values
        if place.small and key not in scenario.prompts and f"small_{key}" in default_prompts():
            key = f"small_{key}"
        side = place.role.side if scenario.guards.stance and task.restates_side else None
        language = LANGUAGES.get(base_language(header.language), f"the language with the code {header.language}")
        keep = "" if place.small else "; keep keys, fixed values and quotes as they are"
        parts = [
            prompt(scenario, key, values),
            *(f"- {line}" for line in task.keys),
            render(place.phase.instruction, values, f"phases.{place.phase.name}.instruction"),
            place.step.instruction,
            *(
                f"Guidance from the user: {one_line(item.guidance)}"
                for item in transcript.interventions
                if item.guidance
            ),
            f"Your side: you are {side} the motion, {one_line(header.brief.question)}" if side else "",
            "" if place.small and place.forms.english else f"Write in {language}{keep}.",
        ]
        return "\n".join(filter(None, parts))
