"""What a seat is shown: the stable part first, so that prefix caches hit, and the changing part last."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from ..formats import Role, Scenario, default_prompts, render
from ..models import ModelFailure, Request, estimate_tokens
from ..record import Move, Objection, Span, Turn, base_language, one_line
from ._chunks import Chunk, leading, next_chunk
from ._context import Reply, Task
from ._material import brief_text, documents_text, material, quoted_tokens
from ._scorer import Scorer
from .kinds._base import Handler

DEFAULT_REPLY_TOKENS = 8000
LEAST_ROOM_TOKENS = 120
LANGUAGES = {
    "zh": "Chinese (请用中文书写)", "ja": "Japanese", "ko": "Korean", "de": "German", "fr": "French", "es": "Spanish",
    "pt": "Portuguese", "ru": "Russian", "en": "English", "und": "the language of the question",
}  # fmt: skip


@dataclass(frozen=True)
class PreparedCall:
    """One call, ready to send."""

    handler: Handler[Any]
    task: Task
    briefing: str
    """The view without its instruction."""
    view: str
    request: Request
    chunk: Chunk
    cuts: list[str]
    """The wording keys of what had to be left out."""

    def read(self, reply: Reply) -> Move:
        """The move of a reply that fits the schema. Raises ModelFailure if it cannot be one."""
        fields = {key: reply[key] for key in self.handler.phase.fields if key in reply}
        try:
            move: Move = self.handler.read(self.task.expand(reply) | {"fields": fields}, self.task, self.chunk)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
            raise ModelFailure("unreadable", "; ".join(problems)) from None
        return move

    def turn(self, move: Move, novelty: float | None = None) -> Turn:
        handler, lines = self.handler, self.handler.describe(move)
        for key, value in move.fields.items():
            items = [value] if isinstance(value, str) else value
            lines += [f"{handler.header.titles.get(key, key)}: {one_line(item)}" for item in items]
        lines += [
            f"{handler.transcript.say('missing_information')}: {one_line(gap)}" for gap in move.missing_information
        ]
        where = handler.step.model_dump(include={"step", "phase", "round", "kind"})
        partial = self.chunk.partial or self.task.partial
        return Turn(**where, speaker=handler.seat, move=move, text="\n".join(lines), partial=partial, novelty=novelty)


def prompt(scenario: Scenario, key: str, values: dict[str, object]) -> str:
    return render(scenario.prompts.get(key, default_prompts()[key]), values, f"prompts.{key}")


def template_values(scenario: Scenario, role: Role, name: str, language: str, question: str) -> dict[str, object]:
    """Every variable that a template may use, with the values that stand until a turn supplies its own."""
    return {
        "name": name, "role": role.model_dump(include={"profile", "goal", "focus", "do_not", "output"}),
        "question": question, "language": language, "round": 1, "rounds": scenario.rounds, "words": role.max_words,
        "decisions": scenario.decisions, "allowance": 1, "least": 0, "follow_ups": [], "can_repeat": False, "ids": [],
        "submitted": False, "last": True, "edits": True, "path": "", "sweep": False, "groups": False,
        "asks_where": False, "earlier": [], "rereads": False, "branch": False,
    }  # fmt: skip


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


@dataclass
class View:
    handler: Handler[Any]
    context_tokens: int
    system_message: str
    cuts: list[str] = field(default_factory=list)

    @cached_property
    def _reply_tokens(self) -> int:
        fitting = min(DEFAULT_REPLY_TOKENS, self.context_tokens // 4)
        return self.handler.phase.max_tokens or self.handler.role.max_tokens or fitting

    async def prepare(self, scorer: Scorer | None = None) -> PreparedCall:
        handler = self.handler
        stable, essentials = await self._stable_part(), paragraphs(*handler.essentials())
        chunk = self._chunk(self._room(stable + essentials))
        if scorer:
            # Seats share out one ranking, and each would get another from the excerpts that its role retrieves.
            common = brief_text(handler.header.brief) if "retrieved" in self.cuts else stable
            await handler.survey(chunk, common, scorer)
        task = handler.task(chunk)
        if task.excerpt is not None:
            return self._with_examples(task, task.excerpt, stable, chunk)
        proposal = handler.whole_proposal() if chunk.span is None else chunk.text
        shared = paragraphs(stable, self._proposal(proposal, chunk.span))
        parts = [shared, essentials, *handler.history(chunk, task, self.cuts)]
        if chunk.items:
            parts.append(material("objections", "\n".join(map(handler.thread, chunk.items))))
        briefing, request = paragraphs(*parts), replace(self._request(task), shared_prefix=len(shared))
        return PreparedCall(
            handler, task, briefing, f"{briefing}\n\n{self._instruction(task)}", request, chunk, self.cuts
        )

    def _room(self, fixed: str) -> int:
        kind = self.handler.step.kind
        instruction = self._instruction(
            Task(kind if kind in default_prompts() else "fill", {}, preface=self.handler.preface)
        )
        room = int(self.context_tokens * 0.95) - min(self._reply_tokens, self.context_tokens // 2)
        room -= estimate_tokens(fixed + self.system_message + instruction)
        room -= min(self.context_tokens // 16, 1000)  # The schema and the lists of ids.
        if room < LEAST_ROOM_TOKENS:
            raise ModelFailure(
                "too_small",
                f"a context of {self.context_tokens} tokens cannot hold the brief and a reply. Name a model "
                "with a larger one, or move long background text into a file",
            )
        return room

    def _with_examples(self, task: Task, excerpt: str, stable: str, chunk: Chunk) -> PreparedCall:
        """The instruction follows each passage: a small model heeds only what it read last."""
        question = f"Question: {self.handler.header.brief.question}"  # It would take this for the passage.
        instruction, replies = self._instruction(task), (reply for _, reply in task.examples)
        asked = [f"{shown}\n{instruction}" for shown in (*(text for text, _ in task.examples), excerpt)]
        if not excerpt.startswith(stable):
            asked[0] = f"{stable.removeprefix(question).strip()}\n\n{asked[0]}".lstrip()
        request = replace(self._request(task), examples=tuple(zip(asked, replies, strict=False)), system=task.system)
        return PreparedCall(self.handler, task, excerpt, asked[-1], request, chunk, self.cuts)

    def _request(self, task: Task) -> Request:
        temperature = self._setting("temperature", task.temperature or self.handler.temperature)
        rounds = self.handler.code_rounds() if self.handler.header.git else None
        return Request(task.schema, temperature, self._setting("top_p", None), self._reply_tokens, code_rounds=rounds)

    def _setting(self, name: str, default: float | None) -> float | None:
        chosen = (getattr(self.handler.phase, name), getattr(self.handler.role, name))
        return next((value for value in chosen if value is not None), default)

    async def _stable_part(self) -> str:
        brief, role, background = self.handler.header.brief, self.handler.role, self.handler.background
        query = " ".join([role.focus, role.goal, brief.question, *brief.focus, brief.goal])
        recalled = await background.recall(query)
        # From the brief alone, so that it is the same at every turn.
        usable = self.context_tokens * 3 // 5 - estimate_tokens(brief_text(brief))
        room = max(usable * 3 // 4 - estimate_tokens(brief.proposal.text if brief.proposal else ""), usable // 4)
        documents = [*recalled, *background.documents]
        if sum(map(quoted_tokens, documents)) > room:
            if brief.proposal:
                query += f" {brief.proposal.text[:1000]}"
            documents = leading(
                [*recalled, *background.search(f"{role.focus} {role.goal}", query)], quoted_tokens, room
            )
            self.cuts.append("retrieved")
        return paragraphs(brief_text(brief), documents_text(documents))

    def _chunk(self, room: int) -> Chunk:
        handler, per_item = self.handler, self.handler.item_tokens()

        sizes: dict[str, int] = {}

        def size(objection: Objection) -> int:
            if objection.id not in sizes:
                sizes[objection.id] = estimate_tokens(handler.thread(objection)) + per_item
            return sizes[objection.id]

        most = handler.most_items(self._reply_tokens)
        chunk = next_chunk(handler.proposal, handler.due(), handler.unread(), size, room, most)
        if chunk.span:
            self.cuts.append(handler.cut_warning)
        return chunk

    def _proposal(self, shown: str, span: Span | None) -> str:
        if not shown:
            return ""
        if span is None:
            return material("proposal", shown)
        text = self.handler.proposal
        first, last = (text.count("\n", 0, offset) + 1 for offset in (span[0], span[1] - 1))
        lines = text.count("\n") + 1
        return material(f"proposal, only lines {first} to {last} of {lines}; the rest is reviewed apart", shown)

    def _instruction(self, task: Task) -> str:
        handler, scenario, header = self.handler, self.handler.scenario, self.handler.header
        name, phase = handler.transcript.name(handler.seat), handler.phase
        values = template_values(scenario, handler.role, name, header.language, header.brief.question)
        values |= {
            "round": handler.step.round,
            "words": handler.words,
            "submitted": handler.ledger.submitted is not None,
        }
        values |= task.values
        steps = [f"{number}. {step}" for number, step in enumerate(handler.procedure(task), 1)]
        lines = ["Work through these steps before you reply:", *steps] if steps else []
        lines += [prompt(scenario, task.preface, values)] if task.preface else []
        lines += [prompt(scenario, handler.prompt_key(task.prompt), values), *(f"- {line}" for line in task.keys)]
        lines += [render(phase.instruction, values, f"phases.{phase.name}.instruction"), handler.step.instruction]
        for answer in handler.transcript.interventions:
            if answer.guidance:
                lines.append(f"Guidance from the user: {one_line(answer.guidance)}")
        if handler.role.side and scenario.guards.stance and task.restates_side:
            lines.append(f"Your side: you are {handler.role.side} the motion, {one_line(header.brief.question)}")
        language = LANGUAGES.get(base_language(header.language), f"the language with the code {header.language}")
        return "\n".join(line for line in (*lines, handler.language_line(language)) if line)
