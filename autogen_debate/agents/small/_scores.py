"""Finding flawed passages by the odds of "Yes" to narrow questions, which tell more than a small model's words."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...evidence import Part, title, with_passages
from ...formats import default_prompts, examples, thresholds
from .._context import TurnContext
from .._material import cited, unmarked
from .._scorer import Scorer

SECTION_CHARACTERS = 3000
FLAGGED, GRAVE = 50, 75
"""Scores run from 0 to 100."""

_OF_THE_WHOLE = {"plan": "small_is_sound", "code": "small_is_sound", "reasoning": "small_uses_facts"}


@dataclass(frozen=True)
class Suspect:
    passage: str
    where: str
    doubt: float
    """In log odds beyond the threshold."""
    shown: str
    """What the model read about it."""
    in_context: bool

    @property
    def score(self) -> int:
        return score_of(self.doubt)


def score_of(doubt: float) -> int:
    return math.floor(50 + 50 * math.tanh(doubt / 2))


def proposal_view(brief: str, text: str) -> str:
    return f"{brief}\n\nProposal:\n{unmarked(text.strip())}"


@dataclass
class Survey:
    turn: TurnContext
    scorer: Scorer
    brief: str

    @property
    def _limits(self) -> dict[str, Any]:
        return {"genre": 0, "whole": {}, "part": {}} | thresholds().get(self.scorer.backend.model.repository, {})

    async def suspects(self, text: str, least: int, is_known: Callable[[str], bool]) -> list[Suspect]:
        """The flagged passages that are not known yet, and others up to `least`, the most doubtful first."""
        found, subject = [], title(text) or self.turn.header.brief.question
        for section in with_passages(text, SECTION_CHARACTERS):
            if not (parts := [part for part in section.passages.items() if not is_known(part[0])]):
                continue
            shown = proposal_view(self.brief, section.text)
            genre = await self._genre(section, shown)
            whole = await self._doubt_of_whole(genre, shown)
            if whole is not None and whole < 0 and not least:
                continue
            here = [await self._part(*part, genre, shown, subject) for part in parts]
            # The doubt may well be over a flaw that is known.
            found += here if whole is None or len(parts) < len(section.passages) else _with_doubt_placed(here, whole)
        ranked = sorted(found, key=lambda suspect: -suspect.doubt)
        return [suspect for place, suspect in enumerate(ranked) if suspect.doubt >= 0 or place < least]

    async def ask(self, shown: str, key: str, worked: tuple[tuple[str, str], ...] = ()) -> float:
        question = self.turn.scenario.prompts.get(key, default_prompts()[key]).strip()
        turns = [(f"{text}\n{question}", answer) for text, answer in worked]
        return await self.scorer.log_odds(f"{shown}\n{question}", turns)

    async def _genre(self, section: Part, shown: str) -> str:
        if section.is_code:
            self.scorer.warn("scores_on_code")
            return "code"
        limit = self._limits["genre"]
        return "reasoning" if limit is not None and await self.ask(f"{shown}\n", "small_genre") > limit else "plan"

    async def _doubt_of_whole(self, genre: str, shown: str) -> float | None:
        """It comes first, since of many sound passages one would always be flagged by chance."""
        limit: float | None = self._limits["whole"].get(genre)
        return None if limit is None else limit - await self.ask(f"{shown}\n", _OF_THE_WHOLE[genre])

    async def _part(self, part: str, where: str, genre: str, shown: str, subject: str) -> Suspect:
        """A step is right or wrong by what stands around it. A decision is judged alone, or the plan talks it round."""
        limit = self._limits["part"].get(genre, 0)
        if genre != "plan":
            shown = f"{shown}\n\n{cited('Check this part', part)}"
            return Suspect(part, where, limit - await self.ask(shown, "small_is_correct"), shown, in_context=True)
        shown = cited(subject, part)
        worked = tuple((cited(item["subject"], item["quote"]), "Yes" if "fix" in item else "No") for item in examples())
        doubt = await self.ask(shown, "small_is_unwise", worked) - limit
        return Suspect(part, where, doubt, shown, in_context=False)


def _with_doubt_placed(suspects: list[Suspect], whole: float) -> list[Suspect]:
    """A doubt about the whole lies most likely in its most doubtful passage."""
    worst = max(suspects, key=lambda suspect: suspect.doubt)
    return [replace(item, doubt=max(item.doubt, whole)) if item is worst else item for item in suspects]
