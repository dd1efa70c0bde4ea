"""Turning a reply that fits its schema into a move, with the checks that only code can make."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from ..evidence import Background, locate, sentences, statements
from ..models import RANKED_ABOVE, ModelFailure
from ..record import (
    Answer,
    Ballot,
    Challenge,
    Decision,
    Document,
    Judgement,
    Move,
    Plan,
    Position,
    Proposal,
    Ruling,
    Speech,
    Task,
    Work,
    path_problem,
)
from ._material import brief_text
from ._views import PreparedCall

_FENCED = re.compile(r"```[\w+-]*\n(.*)\n```", re.DOTALL)


def to_move(reply: dict[str, Any], duty: PreparedCall, background: Background) -> Move:
    """Raises ModelFailure if the reply cannot be one."""
    fields = {key: reply[key] for key in duty.place.phase.fields if key in reply}
    try:
        return _move(duty.task.expand(reply) | {"fields": fields}, duty, background)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
        raise ModelFailure("unreadable", "; ".join(problems)) from None


def _move(reply: dict[str, Any], duty: PreparedCall, background: Background) -> Move:
    match duty.place.step.kind:
        case "challenge":
            return _challenge(Challenge.model_validate({"span": duty.portion.span} | reply), duty, background)
        case "answer":
            answer, objections = Answer(**reply), duty.place.transcript.ledger.objections
            for key, entry in answer.answers.items():
                if entry.edit and duty.place.small:
                    entry.edit.find = _whole(entry.edit.find, [objections[key].quote])
            return answer
        case "rule":
            judgement = Judgement.model_validate(reply | {"decision": None if duty.task.partial else Decision(**reply)})
            _ground([*judgement.rulings.values(), *judgement.actions], _sources(duty, background))
            return judgement
        case "propose":
            return Proposal(**reply)
        case "position":
            return Position(**reply)
        case "vote":
            return _ballot(reply, duty.place.order)
        case "plan":
            return _plan(Plan(**reply), duty)
        case "write":
            wrapped = _FENCED.fullmatch(reply["content"])
            content = wrapped[1] if wrapped and "\n```" not in wrapped[1] else reply["content"]
            return Work.model_validate(reply | {"content": f"{content}\n", "path": duty.task.values["path"]})
    return Speech(**reply)


def _whole(chosen: str, choices: list[str]) -> str:
    """The embedded model's grammar drops the end of a long choice that holds a quotation mark."""
    return next((choice for choice in choices if choice.startswith(chosen)), chosen) if '"' in chosen else chosen


def _sources(duty: PreparedCall, background: Background) -> list[Document]:
    transcript = duty.place.transcript
    brief, guidance = transcript.header.brief, (item.guidance for item in transcript.interventions)
    given = [brief.proposal] if brief.proposal else []
    return [*given, *background.sources, Document(name="brief", text="\n".join([brief_text(brief), *guidance]))]


def _challenge(challenge: Challenge, duty: PreparedCall, background: Background) -> Challenge:
    transcript, sources = duty.place.transcript, _sources(duty, background)
    draft = Document(name=transcript.say("revised_draft"), text=transcript.ledger.draft.text)
    sources.insert(1 if transcript.header.brief.proposal else 0, draft)
    rulings = [turn for turn in transcript.turns if turn.kind == "rule"][-1:]
    sources += [Document(name=transcript.name(turn.speaker), text=turn.text) for turn in rulings]
    for raised in challenge.objections:
        if duty.place.small:
            raised.quote = _whole(raised.quote, sentences(duty.portion.text) + statements(duty.portion.text))
        raised.location = locate(raised.quote, sources)
    still_open = any(item.status == "open" for item in challenge.follow_ups.values())
    challenge.satisfied = challenge.satisfied and not challenge.objections and not still_open
    return challenge


def _ground(assignments: Iterable[Ruling | Task], sources: list[Document]) -> None:
    """An owner or a date that the user never gave is invented, however plausible."""
    for item in assignments:
        item.owner = item.owner if locate(item.owner or "", sources) else None
        item.due = item.due if locate(item.due or "", sources) else None


def _ballot(reply: dict[str, Any], order: list[str]) -> Ballot:
    given = reply.get("ranking", reply.get("choice"))
    ranking = given.split(RANKED_ABOVE) if isinstance(given, str) else given
    if "ranking" in reply and sorted(ranking or ()) != sorted(order):
        raise ModelFailure("unreadable", f"ranking must name each of {', '.join(order)} once")
    return Ballot.model_validate(reply | {"ranking": ranking, "order": order})


def _plan(plan: Plan, duty: PreparedCall) -> Plan:
    """A file that is named twice, or that a phase writes anyway, is written once."""
    taken, files = [path for phase in duty.place.scenario.phases for path in phase.files], []
    for file in plan.files:
        file.path = file.path.removeprefix("./")
        if file.path in taken:
            continue
        if problem := path_problem(file.path, taken):
            raise ModelFailure("unreadable", problem)
        taken.append(file.path)
        files.append(file)
    if not files:
        raise ModelFailure("unreadable", "files names no new file")
    return plan.model_copy(update={"files": files})
