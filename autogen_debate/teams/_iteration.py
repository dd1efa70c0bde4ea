"""A debate that carries on from a finished one: the next version of its proposal, or a follow-up question."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..formats import Scenario
from ..record import Document, Parent, Report, Transcript, build_report, one_line
from ..reports import to_markdown

State = Mapping[str, Any]


def carried_on(scenario: Scenario, revises: State | None, follows: State | None) -> Scenario:
    """The earlier brief fills whatever this one leaves empty."""
    state = revises or follows
    if state is None:
        return scenario
    if revises and follows:
        raise InputError("A debate either revises another or follows it. Name only one.")
    if not isinstance(state, Mapping) or not state.get("transcript"):
        raise InputError("Pass an earlier debate as team.save_state() or store.state(id) returns it.")
    earlier = Transcript.load(state["transcript"])
    header, report = earlier.header, build_report(earlier)
    verdict = precedent(earlier)
    inherited = header.brief.model_dump(include={"background", "goal", "constraints", "focus", "pinned"})
    update = {key: getattr(scenario, key) or value for key, value in inherited.items()}
    update["files"] = [*scenario.files, *header.brief.documents]
    version = header.parent.version if header.parent else 1
    if follows:
        update["files"].append(verdict)
        update["parent"] = Parent(id=header.id, relation="follows", version=1)
    else:
        update["question"] = scenario.question or header.brief.question
        update["language"] = scenario.language or (None if scenario.question else header.language)
        update["proposal"] = scenario.proposal or _next_version(earlier, report, version)
        update["parent"] = Parent(id=header.id, relation="revises", version=version + 1)
    return scenario.model_copy(update=update)


def precedent(earlier: Transcript) -> Document:
    """A decided debate as background for another."""
    report = build_report(earlier)
    if report.verdict is None:
        raise InputError(f"Debate {report.id} has no verdict to carry on from. Resume it first.")
    return Document(name=f"report of debate {report.id}", text=to_markdown(report))


def _next_version(earlier: Transcript, report: Report, version: int) -> Document:
    """The final proposal, with the required changes that are not yet in it, so that none is lost on the way."""
    verdict = report.verdict
    text = report.proposal.text if report.proposal else verdict and verdict.winner
    if verdict is None or not text:
        raise InputError(f"Debate {report.id} ended with no proposal to revise. Ask a follow-up question instead.")
    if changes := [f"- {one_line(action.what)}" for action in verdict.actions if action.objection]:
        text = "\n".join([text, "", earlier.say("required_by", version=version), *changes])
    return Document(name=f"V{version + 1}", text=text)
