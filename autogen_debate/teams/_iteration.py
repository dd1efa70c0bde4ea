"""A debate that carries on from a finished one: the next version of its proposal, or a follow-up question."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..formats import Scenario
from ..record import (
    Document,
    Parent,
    Report,
    Transcript,
    Waiver,
    build_report,
    carried_from,
    one_line,
    say,
    with_waivers,
)
from ..reports import to_markdown

State = Mapping[str, Any]

_BRIEF = {"background", "goal", "constraints", "focus", "pinned"}


def carried_on(scenario: Scenario, revises: State | Report | None, follows: State | None) -> Scenario:
    """The earlier brief fills whatever this one leaves empty. A report holds none, apart from its question."""
    state = revises or follows
    if state is None:
        return scenario
    if revises and follows:
        raise InputError("A debate either revises another or follows it. Name only one.")
    if isinstance(revises, Report):
        return _revising(scenario, revises, same_brief=True)
    if not isinstance(state, Mapping) or not state.get("transcript"):
        raise InputError("Pass an earlier debate as team.save_state() or store.state(id) returns it.")
    earlier = Transcript.load(state["transcript"])
    brief = earlier.header.brief
    inherited = brief.model_dump(include=_BRIEF)
    update = {key: getattr(scenario, key) or value for key, value in inherited.items()}
    same_brief = update == inherited
    # A branch brings its commit messages and house rules afresh.
    renewed = {file.name for file in scenario.files if scenario.git and isinstance(file, Document)}
    update["files"] = [*scenario.files, *(file for file in brief.documents if file.name not in renewed)]
    if follows:
        update["files"].append(precedent(earlier))
        update["parent"] = Parent(id=earlier.header.id, relation="follows", version=1)
        return scenario.model_copy(update=update)
    waivers = {key: Waiver.model_validate(waiver) for key, waiver in state.get("waivers", {}).items()}
    report = with_waivers(build_report(earlier), waivers)
    return _revising(scenario.model_copy(update=update), report, same_brief=same_brief)


def _revising(scenario: Scenario, report: Report, *, same_brief: bool) -> Scenario:
    _require_verdict(report)
    if scenario.options:
        raise InputError("A choice among options is no version of a proposal. Use --follow-up in place of --revise.")
    question = scenario.question or report.question
    same_panel = same_brief and (scenario.name, question.strip()) == (report.format, report.question)
    update = {
        "question": question,
        "language": scenario.language or (None if scenario.question else report.language),
        "proposal": _next_version(report) if scenario.proposal is None else scenario.proposal,
        "parent": Parent(id=report.id, relation="revises", version=report.version + 1),
        "carried": carried_from(report, same_panel=same_panel),
    }
    return scenario.model_copy(update=update)


def _require_verdict(report: Report) -> None:
    if report.verdict is None:
        raise InputError(f"Debate {report.id} has no verdict to carry on from. Resume it first.")


def precedent(earlier: Transcript) -> Document:
    """A decided debate as background for another."""
    report = build_report(earlier)
    _require_verdict(report)
    return Document(name=f"report of debate {report.id}", text=to_markdown(report))


def _next_version(report: Report) -> Document:
    """The final proposal, with the required changes that are not yet in it, so that none is lost on the way."""
    verdict = report.verdict
    text = report.proposal.text if report.proposal else verdict and verdict.winner
    if verdict is None or not text:
        raise InputError(f"Debate {report.id} ended with no proposal to revise. Ask a follow-up question instead.")
    standing = {item.id for item in report.objections if item.stands}
    if changes := [f"- {one_line(action.what)}" for action in verdict.actions if action.objection in standing]:
        text = "\n".join([text, "", say(report.language, "required_by", version=report.version), *changes])
    return Document(name=f"V{report.version + 1}", text=text)
