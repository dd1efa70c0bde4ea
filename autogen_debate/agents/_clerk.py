"""Questions for a model that are no turn of the debate. A job that fails gives None and a warning, never a guess."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import ScenarioError
from ..formats import CLERK, Role
from ..models import CallContext, ModelFailure, Request, Schema, listed, one_of, optional, record, text, whole_number
from ..record import Objection, Summary, Turn, one_line
from ._material import brief_text, material, thread
from ._runner import TurnRunner
from ._strategy import strategy_for
from ._views import LANGUAGES, prompt, template_values
from .kinds._base import BOOLEAN

CLERK_ROLE = Role(profile="You keep order in a debate and take no side.")
TEMPERATURE = 0.2
TURNS_SHOWN = 4
CHARACTERS_SHOWN = 1500
SUMMARY_POINTS = 6
POINT_CHARACTERS = 400


@dataclass
class Clerk:
    runner: TurnRunner
    new_context: Callable[[], CallContext]
    _busy: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def pick_speaker(self, candidates: Sequence[str], own_prompt: str = "") -> str | None:
        scenario, transcript = self.runner.scenario, self.runner.transcript
        public = [turn for turn in transcript.turns if "all" in scenario.phase(turn.phase).visible_to][-TURNS_SHOWN:]
        parts = [material(transcript.name(turn.speaker), turn.text[:CHARACTERS_SHOWN]) for turn in public]
        parts += [f"{seat}: {scenario.roles[seat].focus or scenario.roles[seat].profile}" for seat in candidates]
        schema = record(reason=optional(text(1)), speaker=one_of(candidates))
        answer = await self._ask("pick", [own_prompt] if own_prompt else parts, schema, ids=candidates)
        return str(answer["speaker"]) if answer else None

    async def evaluate(self, objections: Sequence[Objection]) -> tuple[int, str] | None:
        threads = "\n".join(thread(objection, self.runner.transcript) for objection in objections)
        schema = record(reason=text(1), score=whole_number(1, 10))
        answer = await self._ask("evaluate", [material("objections", threads)], schema)
        return (answer["score"], answer["reason"]) if answer else None

    async def summarise(self, turns: Sequence[Turn], round_: int) -> Summary | None:
        transcript = self.runner.transcript
        parts = [material(transcript.name(turn.speaker), turn.text) for turn in turns]
        if earlier := transcript.summary:
            parts.insert(0, material("summary so far", earlier.model_dump_json(include={"agreed", "disputed"})))
        points = listed(text(1), SUMMARY_POINTS)
        if (answer := await self._ask("summarise", parts, record(agreed=points, disputed=points))) is None:
            return None
        # Bounded here too, since not every server holds a model to its schema.
        lists = {key: [point[:POINT_CHARACTERS] for point in answer[key][: 2 * SUMMARY_POINTS]] for key in answer}
        return Summary(round=round_, agreed=lists["agreed"], disputed=lists["disputed"])

    async def strayed(self, conclusion: str) -> str | None:
        """Why the conclusion does not answer the question, if it does not."""
        answer = await self._ask(
            "relevance", [material("conclusion", conclusion)], record(reason=text(1), on_topic=BOOLEAN)
        )
        return str(answer["reason"]) if answer and not answer["on_topic"] else None

    async def breach(self, rule: str, words: str) -> str | None:
        """How the words break the rule, if they do."""
        parts = [f"Rule: {rule}", material("turn", words)]
        answer = await self._ask("screen", parts, record(reason=text(1), keeps_rule=BOOLEAN))
        return str(answer["reason"]) if answer and not answer["keeps_rule"] else None

    async def repeats(self, points: Sequence[str], earlier: Sequence[str]) -> list[bool] | None:
        numbered = {f"P{number}": point for number, point in enumerate(points, 1)}
        parts = [
            material("earlier points", "\n".join(map(one_line, earlier))),
            material("new points", "\n".join(f"{key}: {one_line(point)}" for key, point in numbered.items())),
        ]
        schema = record(repeated=record(**dict.fromkeys(numbered, BOOLEAN)))
        answer = await self._ask("compare", parts, schema, ids=list(numbered))
        return list(answer["repeated"].values()) if answer else None

    async def same_answers(self, answers: Mapping[str, str]) -> list[list[str]]:
        """Groups of labels. Each label is in the first that names it."""
        if not (self.runner.backends and strategy_for(self.runner.backends[0].model).compares_meaning):
            return []
        parts = [material("answers", "\n".join(f"{key}: {one_line(words)}" for key, words in answers.items()))]
        groups = listed(listed(one_of(answers), len(answers), 2), len(answers) // 2)
        answer = await self._ask("merge", parts, record(reason=text(1), same=groups), ids=list(answers))
        left, found = dict(answers), []
        for group in answer["same"] if answer else []:
            found.append([key for key in group if left.pop(key, None) is not None])
        return [group for group in found if len(group) > 1]

    async def _ask(self, job: str, parts: list[str], schema: Schema, **values: object) -> dict[str, Any] | None:
        scenario, header = self.runner.scenario, self.runner.transcript.header
        if not self.runner.backends:
            raise ScenarioError('No seat has a model for the clerk to share. Pass model_clients={"clerk": client}.')
        values = template_values(scenario, CLERK_ROLE, CLERK, header.language, header.brief.question) | values
        language = LANGUAGES.get(header.language[:2].lower(), LANGUAGES["und"])
        view = "\n\n".join([brief_text(header.brief), *parts, f"{prompt(scenario, job, values)} Write in {language}."])
        async with self._busy:  # Seats that speak at once share the one clerk.
            context = self.new_context()
            try:
                return await self.runner.consult(view, Request(schema, TEMPERATURE), context)
            except ModelFailure as failure:
                context.warn(f"{job}_failed", cause=failure.message)
                return None
            finally:
                context.flush()
