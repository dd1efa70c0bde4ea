"""Finding flawed passages by the odds of "Yes" to narrow questions, which tell more than a small model's words."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ...evidence import Part, title, with_passages
from ...formats import default_prompts, examples, thresholds
from .._context import TurnContext
from .._material import cited, plain, unmarked
from .._scorer import Scorer
from ._working import Working, work_out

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
        unset = {"genre": 0, "whole": {}, "part": {}, "working": {}}
        return unset | thresholds().get(self.scorer.backend.model.repository, {})

    async def suspects(self, text: str, least: int, is_known: Callable[[str], bool]) -> list[Suspect]:
        """The flagged passages that are not known yet, and others up to `least`, the most doubtful first."""
        found, subject = [], title(text) or self.turn.header.brief.question
        sections = list(with_passages(text, SECTION_CHARACTERS))
        for section in sections:
            if parts := {part: where for part, where in section.passages.items() if not is_known(part)}:
                found += await self._section(section, parts, subject, alone=len(sections) == 1, each=least > 0)
        ranked = sorted(found, key=lambda suspect: -suspect.doubt)
        return [suspect for place, suspect in enumerate(ranked) if suspect.doubt >= 0 or place < least]

    async def ask(self, shown: str, key: str, worked: tuple[tuple[str, str], ...] = ()) -> float:
        question = self._prompt(key)
        turns = [(f"{text}\n{question}", answer) for text, answer in worked]
        return await self.scorer.log_odds(f"{shown}\n{question}", turns)

    def _prompt(self, key: str) -> str:
        return self.turn.scenario.prompts.get(key, default_prompts()[key]).strip()

    async def _section(
        self, section: Part, parts: dict[str, str], subject: str, *, alone: bool, each: bool
    ) -> list[Suspect]:
        """`alone` means that it is the whole text. With `each`, all `parts` are scored, even if the whole passes."""
        shown, steps = proposal_view(self.brief, section.text), list(section.passages)
        genre = await self._genre(section, shown)
        working = await self._working() if genre == "reasoning" and alone else None
        agrees = working.agrees_with(section.text) if working else None
        whole = await self._doubt_of_whole(genre, shown, agrees)
        if working and agrees is False:
            self.scorer.warn("other_answer", answer=working.answer)
        if whole is not None and not each:
            if whole < 0:
                return []
            if working and agrees is False and (step := working.first_to_differ(steps)) in parts:
                self.scorer.warn("step_by_numbers")
                own = plain(f"Your own working: {working.steps}")
                shown = f"{shown}\n\n{own}\n\n{cited('Check this part', step)}"
                return [Suspect(step, parts[step], whole, shown, in_context=True)]
        here = [await self._part(*part, genre, shown, subject) for part in parts.items()]
        # The doubt may well be over a flaw that is known.
        return here if whole is None or len(parts) < len(steps) else _with_doubt_placed(here, whole)

    async def _genre(self, section: Part, shown: str) -> str:
        if section.is_code:
            self.scorer.warn("scores_on_code")
            return "code"
        limit = self._limits["genre"]
        return "reasoning" if limit is not None and await self.ask(f"{shown}\n", "small_genre") > limit else "plan"

    async def _working(self) -> Working | None:
        """Only of a problem that can be solved as it stands. For any other it would make up the numbers."""
        limit = self._limits["working"].get("problem")
        if limit is None or await self.ask(f"{self.brief}\n", "small_is_problem") <= limit:
            return None
        return await work_out(self.brief, self._prompt("small_solve"), self.scorer)

    async def _doubt_of_whole(self, genre: str, shown: str, agrees: bool | None) -> float | None:
        """It comes first, since of many sound passages one would always be flagged by chance."""
        limit: float | None = self._limits["whole"].get(genre)
        if limit is None:
            return None
        if agrees is not None:
            limit += self._limits["working"]["answer"] * (-1 if agrees else 1)
        return limit - await self.ask(f"{shown}\n", _OF_THE_WHOLE[genre])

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
