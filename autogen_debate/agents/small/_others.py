"""A small model's speeches, positions and files."""

import json
import re
from typing import Any

from ...formats import speeches
from ...models import PATTERN, Schema, record, text
from .._chunks import Chunk
from .._context import Task
from .._material import cited
from ..kinds._files import PlanHandler, WriteHandler
from ..kinds._speak import USUAL_WORDS, ProposeHandler, SpeakHandler
from ..kinds._vote import PositionHandler
from ._base import SmallHandler

SENTENCES_A_SPEECH = 2

_OTHER = {"for": "against", "against": "for"}
_OF_A_PLAN = {"for": "a good idea", "against": "a bad idea"}
_OF_A_CLAIM = {"for": "true", "against": "false"}
_PLAN = re.compile(r"\b(?:should|shall|must|ought|would)\b", re.IGNORECASE)


class SmallSpeak(SmallHandler, SpeakHandler):
    @property
    def words(self) -> int | None:
        return super().words if self.has_fields else min(super().words or USUAL_WORDS, USUAL_WORDS)

    def task(self, chunk: Chunk) -> Task:
        """Left to itself, a debater answers its opponent by copying them. So it is shown worked speeches."""
        side, scenario, motion = self.role.side, self.scenario, self.header.brief.question
        plain_speech = not (self.has_fields or self.proposal or "speak" in scenario.prompts)
        if not (side and plain_speech and self.english and scenario.guards.stance):
            return super().task(chunk)
        view = (_OF_A_PLAN if _PLAN.search(motion) else _OF_A_CLAIM)[side]
        opposed = [turn for turn in self.talk() if scenario.roles[turn.speaker].side == _OTHER[side]]
        opening = f"It is {'still ' if opposed else ''}{view}, because"

        def shown(motion: str, opponent: str) -> str:
            asked = f"{cited('Motion', motion)}\nWhy is this {view}?"
            return f"{cited('Opponent', opponent)}\n{asked}" if opposed else asked

        def worked(example: dict[str, Any]) -> tuple[str, str]:
            reply = {"text": f"{opening} {example[side]['rebuttal' if opposed else 'case']}"}
            return shown(example["motion"], example[_OTHER[side]]["case"]), json.dumps(reply)

        return Task(
            "small_argue",
            record(text=self.starting(text(SENTENCES_A_SPEECH), opening)),
            restates_side=False,  # The instruction also follows the worked speeches, which are on other motions.
            excerpt=shown(motion, opposed[-1].text if opposed else ""),
            examples=tuple(map(worked, speeches())),
        )


class SmallPropose(SmallHandler, ProposeHandler):
    @property
    def words(self) -> int:
        return min(super().words or USUAL_WORDS, USUAL_WORDS)


class SmallPosition(SmallHandler, PositionHandler):
    blind = True  # It would copy the one before.

    def position(self) -> dict[str, Schema]:
        """After its reasons, it would give them once more as its answer."""
        return dict(reversed(super().position().items()))


class SmallPlan(SmallHandler, PlanHandler):
    most_files = 2


class SmallWrite(SmallHandler, WriteHandler):
    def content(self, path: str) -> Schema:
        """Left free, it describes the file instead of writing it, and never stops."""
        if path.endswith(".py"):
            return text() | {PATTERN: r"^(import|from|def|class) (.|\n)*$"}
        return self.sentence("prose", 4) if path.endswith((".md", ".txt")) else text()
