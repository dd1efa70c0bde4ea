"""Questions for a model that are no turn of the debate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .._errors import ScenarioError
from ..formats._scenario import CLERK, Role
from ..models._dialect import Request
from ..models._failures import ModelFailure
from ..models._schemas import Schema
from ..models._seat_client import Line
from ._forms import Forms
from ._material import brief_text, material
from ._speaker import Speaker
from ._views import prompt, template_values

CLERK_ROLE = Role(profile="You keep order in a debate and take no side.")
TEMPERATURE = 0.2
TURNS_SHOWN = 4
CHARACTERS_SHOWN = 1500


@dataclass
class Clerk:
    speaker: Speaker
    open_line: Callable[[], Line]

    async def pick_speaker(self, candidates: Sequence[str]) -> str | None:
        scenario, transcript = self.speaker.scenario, self.speaker.transcript
        public = [turn for turn in transcript.turns if "all" in scenario.phase(turn.phase).visible_to][-TURNS_SHOWN:]
        parts = [material(transcript.name(turn.speaker), turn.text[:CHARACTERS_SHOWN]) for turn in public]
        parts += [f"{seat}: {scenario.roles[seat].focus or scenario.roles[seat].profile}" for seat in candidates]
        answer = await self._ask("pick", parts, Forms().pick(candidates), ids=candidates)
        return str(answer["speaker"]) if answer else None

    async def _ask(self, job: str, parts: list[str], schema: Schema, **values: object) -> Any:
        """The answer, or None with a warning in the report."""
        scenario, header = self.speaker.scenario, self.speaker.transcript.header
        if not self.speaker.voices:
            raise ScenarioError('Every seat has its own agent, so pass a model too: model_clients={"clerk": client}.')
        values = template_values(scenario, CLERK_ROLE, CLERK, header.language, header.brief.question) | values
        view = "\n\n".join([brief_text(header.brief), *parts, prompt(scenario, job, values)])
        line = self.open_line()
        try:
            return await self.speaker.consult(view, Request(schema, TEMPERATURE), line)
        except ModelFailure as failure:
            line.warn(f"{job}_failed", cause=failure.message)
            return None
        finally:
            line.flush()
