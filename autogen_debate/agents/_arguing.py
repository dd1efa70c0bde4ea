"""A small model's speech for one side of a motion. Left to itself, it answers an opponent by copying them."""

import json
import re
from typing import Any

from ..formats import speeches
from ..models import OPENINGS, record, text
from ._errands import FewShotPrompt
from ._history import talk
from ._material import cited
from ._tasks import Task, TurnContext

SENTENCES = 2

_OTHER = {"for": "against", "against": "for"}
_OF_A_PLAN = {"for": "a good idea", "against": "a bad idea"}
_OF_A_CLAIM = {"for": "true", "against": "false"}
_PLAN = re.compile(r"\b(?:should|shall|must|ought|would)\b", re.IGNORECASE)


def speech_errand(place: TurnContext) -> FewShotPrompt | None:
    """None where the usual turn is needed, or the user has turned the guard on sides off."""
    side, scenario = place.role.side, place.scenario
    if not (side and place.step.kind == "speak" and place.small and place.forms.english and scenario.guards.stance):
        return None
    if place.has_fields or place.text or "speak" in scenario.prompts:
        return None
    motion = place.transcript.header.brief.question
    view = (_OF_A_PLAN if _PLAN.search(motion) else _OF_A_CLAIM)[side]
    opposed = [turn for turn in talk(place) if scenario.roles[turn.speaker].side == _OTHER[side]]
    opening = f"It is {'still ' if opposed else ''}{view}, because"

    def shown(motion: str, opponent: str) -> str:
        return "\n".join(
            [*[cited("Opponent", opponent)] * bool(opposed), cited("Motion", motion), f"Why is this {view}?"]
        )

    def worked(example: dict[str, Any]) -> tuple[str, str]:
        reply = {"text": f"{opening} {example[side]['rebuttal' if opposed else 'case']}"}
        return shown(example["motion"], example[_OTHER[side]]["case"]), json.dumps(reply)

    # The instruction also follows the worked speeches, which are on other motions.
    task = Task("small_argue", record(text=text(SENTENCES) | {OPENINGS: [opening]}), restates_side=False)
    return FewShotPrompt(task, shown(motion, opposed[-1].text if opposed else ""), tuple(map(worked, speeches())))
