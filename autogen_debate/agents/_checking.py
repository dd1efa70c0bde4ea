"""Turning a reply that fits its schema into a move, with the checks that only code can make."""

import copy
from typing import Any

from ..evidence._quotes import locate
from ..evidence._retrieval import Background
from ..record._events import Document
from ..record._moves import Answer, Challenge, Decision, Judgement, Kind, Move, Proposal, Speech
from ..record._transcript import Transcript
from ._material import brief_text
from ._views import Duty


def to_move(kind: Kind, reply: dict[str, Any], duty: Duty, transcript: Transcript, background: Background) -> Move:
    match kind:
        case "challenge":
            challenge = Challenge(**reply, span=duty.portion.span)
            sources = _sources(transcript, background)
            draft = Document(name=transcript.say("revised_draft"), text=transcript.ledger.draft.text)
            sources.insert(1 if transcript.header.brief.proposal else 0, draft)
            for raised in challenge.objections:
                raised.location = locate(raised.quote, sources)
            still_open = any(item.status == "open" for item in challenge.follow_ups.values())
            challenge.satisfied = challenge.satisfied and not challenge.objections and not still_open
            return challenge
        case "answer":
            return Answer(**reply)
        case "rule":
            judgement = Judgement.model_validate(reply | {"decision": Decision(**reply) if duty.decides else None})
            sources = _sources(transcript, background)
            for ruling in judgement.rulings.values():
                # An owner or a date that the user never gave is invented, however plausible.
                ruling.owner = ruling.owner if locate(ruling.owner or "", sources) else None
                ruling.due = ruling.due if locate(ruling.due or "", sources) else None
            return judgement
        case "propose":
            return Proposal(**reply)
    return Speech(**reply)


def _sources(transcript: Transcript, background: Background) -> list[Document]:
    brief = transcript.header.brief
    given = [brief.proposal] if brief.proposal else []
    return [*given, *background.sources, Document(name="brief", text=brief_text(brief))]


def blemishes(move: Move, transcript: Transcript) -> list[str]:
    """Faults that are worth one more try, but not the loss of the turn."""
    if not isinstance(move, Answer):
        return []
    draft, found = copy.deepcopy(transcript.ledger.draft), []
    for key, reply in move.answers.items():
        if reply.stance == "fixed" and not (reply.edit and draft.apply(key, reply.edit)):
            found.append(
                f"answers.{key} is fixed, but its edit changes nothing: find must be a passage of the proposal, word "
                "for word, that no earlier edit replaces"
            )
    return found
