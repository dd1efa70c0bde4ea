"""How much of the work one call can hold: which section of the proposal, and which batch of objections."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..evidence import section
from ..models import estimate_tokens
from ..record import Objection, Span

T = TypeVar("T")

# The share of the room that a section takes when ledger items must fit beside it.
SECTION_SHARE = 0.6
LEAST_SECTION = 200


@dataclass(frozen=True)
class Chunk:
    span: Span | None
    text: str
    items: list[Objection]
    partial: bool
    room_left: int


def leading(items: Iterable[T], size: Callable[[T], int], room: int) -> list[T]:
    """The first items that fit together."""
    taken = []
    for item in items:
        if (room := room - size(item)) < 0:
            break
        taken.append(item)
    return taken


def next_chunk(
    text: str,
    due: Sequence[Objection],
    unread: Sequence[int],
    size: Callable[[Objection], int],
    room: int,
    most_items: int,
) -> Chunk:
    span, here, tokens = None, list(due), estimate_tokens(text)
    largest = max(map(size, due[:most_items]), default=0)
    more_to_read = False
    if tokens > room - max(largest, room // 10):
        positions = {item.id: item.position(text) for item in due}
        nearest = {item.id for item in sorted(due, key=lambda item: positions[item.id])[:most_items]}
        here = [item for item in due if item.id in nearest]
        largest = max(map(size, here), default=0)
        share = max(min(room * (SECTION_SHARE if due else 0.85), room - largest), room / 5)
        # An edit that deletes the last words lies at the very end, where a section would be empty.
        start = min(min([*unread, *positions.values()], default=0), max(len(text) - LEAST_SECTION // 2, 0))
        span = section(text, start, max(int(len(text) * share / tokens), LEAST_SECTION))
        # One stretch of a text can be far denser than the whole, as Chinese is beside code.
        while estimate_tokens(text[span[0] : span[1]]) > share * 1.1 and span[1] - span[0] > LEAST_SECTION:
            span = section(text, start, (span[1] - span[0]) * 3 // 4)
        here = [item for item in here if span[0] <= positions[item.id] < span[1]]
        more_to_read = span[1] < len(text) and any(offset >= span[1] for offset in unread)
        text = text[span[0] : span[1]]
    room -= estimate_tokens(text)
    items = leading(here[:most_items], size, room) or here[:1]
    return Chunk(span, text, items, more_to_read or len(items) < len(due), room - sum(map(size, items)))
