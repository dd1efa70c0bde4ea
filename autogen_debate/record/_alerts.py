"""Signs that a model or a prompt needs attention. They do not bear on the verdict."""

from collections import Counter
from statistics import median
from typing import Literal

from pydantic import BaseModel

from ._moves import LEAST_NOVELTY, TRAITS
from ._transcript import Transcript

SPIKE_FACTOR = 4
REPEATING_TURNS = 2


class Alert(BaseModel):
    kind: Literal["token_spike", "repeating_role", "format_errors"]
    seat: str
    text: str


def alerts_of(transcript: Transcript) -> list[Alert]:
    found: dict[tuple[str, str], dict[str, object]] = {}
    sizes = sorted((call.prompt_tokens + call.completion_tokens, call.speaker) for call in transcript.calls)
    usual = median([size for size, _ in sizes if size] or [0])
    for size, seat in sizes:
        if size > SPIKE_FACTOR * usual:
            found["token_spike", seat] = {"tokens": f"{size:,}", "median": f"{usual:,.0f}"}
    argued = (turn for turn in transcript.turns if turn.round and TRAITS[turn.kind].argues)
    stale = Counter(turn.speaker for turn in argued if turn.novelty is not None and turn.novelty < LEAST_NOVELTY)
    found |= {("repeating_role", seat): {"count": count} for seat, count in stale.items() if count >= REPEATING_TURNS}
    unreadable = Counter(call.speaker for call in transcript.calls if call.unreadable)
    found |= {("format_errors", seat): {"count": count} for seat, count in unreadable.items()}
    texts = {key: transcript.say(f"alert_{key[0]}", name=transcript.name(key[1]), **found[key]) for key in found}
    return [Alert.model_validate({"kind": kind, "seat": seat, "text": text}) for (kind, seat), text in texts.items()]
