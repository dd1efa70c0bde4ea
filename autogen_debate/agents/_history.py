"""What a seat is shown of the debate so far, beyond the objections that it must act on."""

from collections.abc import Callable

from ..models import estimate_tokens
from ..record import Objection, Turn, one_line, positions
from ._chunks import Chunk, leading
from ._material import gist, material
from ._tasks import TurnContext

RESOLVED_SHOWN = 9


def essentials(place: TurnContext) -> str:
    """What is never left out: the answers to weigh, the summary of older rounds, and the changes required."""
    transcript, poll, parts = place.transcript, place.step.poll, []
    if summary := transcript.summary:
        lists = {"Agreed": summary.agreed, "Disputed": summary.disputed}
        lines = [f"{title}: {one_line(point)}" for title, points in lists.items() for point in points]
        parts.append(material(f"summary, up to round {summary.round}", "\n".join(lines)))
    options = {label: poll.options[label] for label in place.order} if poll else {}
    for label, option in (options or positions(transcript.header, place.visible_turns)).items():
        # No names, and in a vote not even "yours": models favour their own words.
        own = ", which is yours" if place.seat in option.authors and not poll else ""
        if option.reasons:
            parts.append(material(f"answer {label}{own}", f"{one_line(option.text)}\nReasons: {option.reasons}"))
    if place.step.kind in ("plan", "write") and any(turn.kind == "rule" for turn in place.visible_turns):
        standing = [item for item in transcript.ledger.originals if item.stands]
        changes = [one_line((item.ruling and item.ruling.change) or item.fix or item.problem) for item in standing]
        parts += [material("changes required", "\n".join(changes))] if changes else []
    return "\n\n".join(parts)


def history(place: TurnContext, part: Chunk, *, with_objections: bool, on_cut: Callable[[], None]) -> str:
    """Earlier talk and the other objections, as much of the latest as fits."""
    transcript, turns = place.transcript, talk(place)
    others = list(map(gist, _other_objections(place, part))) if with_objections else []
    kept_others = leading(reversed(others), estimate_tokens, part.room_left)[::-1]
    room = part.room_left - sum(map(estimate_tokens, kept_others))
    kept = leading(reversed(turns), lambda turn: estimate_tokens(_quoted(place, turn)), room)[::-1]
    if len(kept_others) + len(kept) < len(others) + len(turns):
        on_cut()
    if place.phase.between:
        kept.sort(key=lambda turn: [*place.order, turn.speaker].index(turn.speaker))
    parts = [_quoted(place, turn) for turn in kept]
    if kept_others:
        parts.append(material("objections so far", "\n".join(kept_others)))
    if place.step.kind == "rule" and transcript.absent:
        parts.append(f"Not heard: {one_line(', '.join(map(transcript.name, transcript.absent)))}.")
    return "\n\n".join(parts)


def _other_objections(place: TurnContext, part: Chunk) -> list[Objection]:
    """In a long argument, the oldest resolved ones drop out, or each turn would cost more than the last."""
    due = {item.id for item in part.items}
    others = [item for item in place.visible_objections if item.id not in due]
    resolved = [item.id for item in others if item.status == "resolved" and place.step.kind == "challenge"]
    forgotten = set(resolved[:-RESOLVED_SHOWN])
    return [item for item in others if item.id not in forgotten]


def talk(place: TurnContext) -> list[Turn]:
    scenario, summary = place.scenario, place.transcript.summary
    turns = [turn for turn in place.visible_turns if turn.kind in ("speak", "plan", "write")]
    if summary:
        covered = (turn for turn in turns if turn.kind == "speak" and 0 < turn.round <= summary.round)
        replaced = {id(turn) for turn in covered if scenario.is_public(scenario.phase(turn.phase))}
        turns = [turn for turn in turns if id(turn) not in replaced]
    if place.small and place.role.side:  # Shown its own words, a small model says them again.
        return [turn for turn in turns if turn.speaker != place.seat][-1:]
    # A judge that reread its own ruling would only defend it.
    if place.step.kind in ("challenge", "answer", "speak", "propose"):
        turns += [turn for turn in place.visible_turns if turn.kind == "rule" and not turn.partial][-1:]
    return sorted(turns, key=lambda turn: turn.step)


def _quoted(place: TurnContext, turn: Turn) -> str:
    header = place.transcript.header
    if turn.speaker in header.contenders:
        return material(f"a member, in {turn.phase}", turn.text)
    name = place.transcript.name(turn.speaker)
    ballot_name = f" ({turn.speaker})" if turn.speaker in place.order and name.casefold() != turn.speaker else ""
    return material(f"{name}{ballot_name}, in {turn.phase}", turn.text)
