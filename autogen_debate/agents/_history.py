"""What a seat is shown of earlier talk, and of the objections that it need not act on."""

from ..models import estimate_tokens
from ..record import TRAITS, Objection, Speech, Turn
from ._chunks import leading
from ._context import TurnContext
from ._material import gist, material


def unsummarised(context: TurnContext) -> list[Turn]:
    scenario, summary = context.scenario, context.transcript.summary
    turns = [turn for turn in context.visible_turns if TRAITS[turn.kind].shown]
    if summary is None:
        return turns
    covered = (turn for turn, _ in context.transcript.moves(Speech, turns) if 0 < turn.round <= summary.round)
    replaced = {id(turn) for turn in covered if scenario.is_public(scenario.phase(turn.phase))}
    return [turn for turn in turns if id(turn) not in replaced]


def fitted_history(
    context: TurnContext, turns: list[Turn], objections: list[Objection], order: list[str], room: int, cuts: list[str]
) -> list[str]:
    """As much of the latest as fits. Sides that are being judged are read in `order`."""

    def quoted(turn: Turn) -> str:
        if turn.speaker in context.header.contenders:
            return material(f"a member, in {turn.phase}", turn.text)
        name = context.transcript.name(turn.speaker)
        on_ballot = f" ({turn.speaker})" if turn.speaker in order and name.casefold() != turn.speaker else ""
        return material(f"{name}{on_ballot}, in {turn.phase}", turn.text)

    gists = leading(map(gist, reversed(objections)), estimate_tokens, room)[::-1]
    room -= sum(map(estimate_tokens, gists))
    kept = leading(reversed(turns), lambda turn: estimate_tokens(quoted(turn)), room)[::-1]
    if len(gists) + len(kept) < len(objections) + len(turns):
        cuts.append("history_cut")
    if context.phase.between:
        kept.sort(key=lambda turn: [*order, turn.speaker].index(turn.speaker))
    parts = list(map(quoted, kept))
    if gists:
        parts.append(material("objections so far", "\n".join(gists)))
    return parts
