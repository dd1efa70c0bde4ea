"""The result of a debate, assembled from the ledger."""

from collections.abc import Sequence
from importlib import import_module
from typing import Self

from pydantic import BaseModel

from ._alerts import Alert, alerts_of
from ._carried import Counts, Settled, Version
from ._choice import Choice, choice_of
from ._events import Call, Execution, Gate, GitRange, Guard, Intervention, Note, Parent, Status
from ._groups import CheckedGroup, checked_groups
from ._ledger import Ledger, Objection
from ._moves import SEVERITIES, Decision, Fields, Kind, Proposal, Severity, Speech, graver
from ._polls import Tally
from ._progress import counts_of
from ._transcript import Transcript
from ._verdict import Outcome, describe_absences, outcome_of


class Usage(BaseModel):
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None
    """None when the price of any model that was used is unknown."""

    @classmethod
    def of(cls, calls: Sequence[Call]) -> Self:
        costs = [call.cost_usd for call in calls if call.prompt_tokens or call.completion_tokens]
        return cls(
            calls=len(calls),
            prompt_tokens=sum(call.prompt_tokens for call in calls),
            completion_tokens=sum(call.completion_tokens for call in calls),
            cost_usd=None if None in costs else sum(cost or 0 for cost in costs),
        )

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


class Action(BaseModel):
    objection: str | None
    what: str
    owner: str | None
    due: str | None
    acceptance_test: str | None


class Dissent(BaseModel):
    objection: str | None = None
    choice: str | None = None
    """What a voter chose instead of the winner."""
    by: str
    reason: str


class Verdict(Decision):
    judge_decision: str
    """Differs from `decision` when the ledger did not support an approval."""
    judge_reason: str = ""
    """Differs from `reason` when code or a person set the judge's decision aside."""
    groups: list[CheckedGroup] = []
    actions: list[Action]
    dissent: list[Dissent]
    fields: Fields = {}
    winner: str | None = None
    decided_by: str | None = None
    """The person who gave the decision, if one did."""


class Statement(BaseModel):
    title: str
    speaker: str
    text: str
    fields: Fields


class FinalProposal(BaseModel):
    text: str
    source: str | None
    """The name of the submitted text; None when the proposer drafted it."""
    edited_for: list[str]
    unapplied: list[str] = []
    """The objections whose edit was promised and is not in `text`."""
    first: str | None = None
    """The text as it was submitted or first drafted, if that differs."""


class TurnSummary(BaseModel):
    phase: str
    round: int
    kind: Kind
    speaker: str
    text: str
    novelty: float | None = None


class SeatSummary(BaseModel):
    name: str
    models: list[str]
    usage: Usage


class Report(BaseModel):
    """What `debate run --json` prints."""

    id: str
    format: str
    question: str
    language: str
    status: Status
    stop_reason: str
    verdict: Verdict | None
    objections: list[Objection]
    proposal: FinalProposal | None
    missing_information: list[str]
    unheard: list[str]
    turns: list[TurnSummary]
    seats: dict[str, SeatSummary]
    usage: Usage
    seconds: float
    warnings: list[str]
    tallies: list[Tally] = []
    statements: list[Statement] = []
    titles: dict[str, str] = {}
    files: dict[str, str] = {}
    execution: Execution | None = None
    guards: list[Guard] = []
    gate: Gate | None = None
    interventions: list[Intervention] = []
    parent: Parent | None = None
    alerts: list[Alert] = []
    unread: list[str] = []
    authors: list[str] = []
    """The agents of an outer chat whose text was reviewed."""
    title: str = ""
    """What the submitted proposal is called."""
    git: GitRange | None = None
    choice: Choice | None = None
    counts: Counts | None = None
    """For a later version: what became of the earlier objections, and how many are new."""
    versions: list[Version] = []
    """The reviews of this proposal, this one among them, if there are several."""
    settled: list[Settled] = []
    """What earlier versions mended, or their reviews dismissed."""
    pending_verdict: Verdict | None = None
    """At a review's sign-off, what approving would issue."""

    @property
    def version(self) -> int:
        return self.parent.version if self.parent else 1

    def as_version(self) -> Version:
        decision = self.verdict.decision if self.verdict else None
        return Version(id=self.id, version=self.version, decision=decision, counts=counts_of(self.objections))

    def _repr_markdown_(self) -> str:
        """For notebooks. The renderer is in a layer above this one, so it is looked up when it is needed."""
        return str(import_module("autogen_debate.reports").to_memo(self, stored=False))

    def concerns(self, objection: Objection) -> bool:
        """False for one against an option that lost."""
        if not (self.choice and self.verdict and self.verdict.winner):
            return True
        return objection.against in ("", self.tallies[-1].standings[0].label)

    def fails_on(self, severity: Severity) -> bool:
        """Whether the proposal was rejected, or an objection of this severity or higher stands against it."""
        standing = [item for item in self.objections if item.stands and self.concerns(item)]
        return self.verdict is not None and (
            self.verdict.decision in ("reject", "none_of_these")
            or any(graver(item.severity, severity) == item.severity for item in standing)
        )


def build_report(transcript: Transcript, *, running: bool = False) -> Report:
    header, ledger, ended = transcript.header, transcript.ledger_so_far(), transcript.ended
    status: Status = ended.status if ended else "running" if running else "interrupted"
    turns = transcript.turns + transcript.pending_turns()
    warnings, verdict = [], None
    unheard = transcript.failed(ledger)
    tallies = transcript.tallies()
    if status == "decided":
        outcome = outcome_of(transcript)
        warnings += outcome.warnings
        unheard += transcript.unheard()
        verdict = _verdict(outcome, ledger, tallies)
    choice = choice_of(transcript, ledger, counted=verdict is not None and not transcript.veto)
    if choice and verdict:
        _keep_to_winner(verdict, choice)
    warnings += [describe_absences(transcript, [seat]) for seat in unheard]
    for gap in transcript.lasting_gaps():
        warnings.append(transcript.say("absent", name=transcript.name(gap.speaker), cause=gap.message))
    warnings += [guard.text for guard in transcript.guards if guard.action == "flagged"]
    warnings += [transcript.say("file_skipped", cause=cause) for cause in transcript.unread]
    if header.git and header.git.left_out:
        warnings.append(transcript.say("git_left_out", files=", ".join(header.git.left_out)))
    if header.git and header.git.uncommitted:
        warnings.append(transcript.say("git_uncommitted"))
    warnings += [event.text for event in transcript.events if isinstance(event, Note)]
    if any(call.estimated for call in transcript.calls):
        warnings.append(transcript.say("usage_estimated"))
    report = Report(
        id=header.id,
        format=header.format,
        question=header.brief.question,
        title=header.title,
        language=header.language,
        status=status,
        stop_reason=ended.reason if ended else transcript.say(f"status_{status}"),
        verdict=verdict,
        objections=list(ledger.objections.values()),
        proposal=_proposal(transcript, ledger),
        missing_information=list(dict.fromkeys(gap for turn in turns for gap in turn.move.missing_information)),
        unheard=list(dict.fromkeys(unheard)),
        turns=[TurnSummary.model_validate(turn, from_attributes=True) for turn in turns],
        seats=_seats(transcript),
        usage=Usage.of(transcript.calls),
        seconds=round(transcript.seconds, 2),
        warnings=list(dict.fromkeys(warnings)),
        tallies=tallies,
        statements=[
            Statement(title=header.reported[turn.phase], speaker=turn.speaker, text=move.text, fields=move.fields)
            for turn, move in transcript.moves(Speech, {(turn.phase, turn.speaker): turn for turn in turns}.values())
            if turn.phase in header.reported
        ],
        titles=header.titles,
        files=transcript.files(),
        execution=transcript.execution,
        guards=transcript.guards,
        gate=transcript.gate,
        interventions=transcript.interventions,
        parent=header.parent,
        alerts=alerts_of(transcript),
        unread=transcript.unread,
        authors=header.brief.authors,
        git=header.git and GitRange(**header.git.model_dump()),
        choice=choice,
    )
    if transcript.gate and transcript.gate.trigger == "sign_off" and not tallies:
        report.pending_verdict = _verdict(outcome_of(transcript), ledger, tallies)
    if carried := header.carried:
        report.counts, report.settled = counts_of(report.objections), carried.settled
        report.versions = [*carried.versions, report.as_version()]
    return report


def _keep_to_winner(verdict: Verdict, choice: Choice) -> None:
    """Nobody has to mend an option that lost. Its objections stay in the ledger."""
    borne = {key for cost in choice.costs for key in cost.objections}
    verdict.groups = [group for group in verdict.groups if group.objections[0] in borne]
    verdict.actions = [action for action in verdict.actions if action.objection in borne]
    verdict.risks = [cost.text for cost in choice.costs]


def _verdict(outcome: Outcome, ledger: Ledger, tallies: Sequence[Tally]) -> Verdict | None:
    if outcome.grounds is None or outcome.decision is None:
        return None
    return Verdict(
        **outcome.grounds.model_dump(exclude={"decision", "reason"}),
        decision=outcome.decision,
        reason=outcome.instead or outcome.grounds.reason,
        judge_reason=outcome.grounds.reason,
        groups=checked_groups(ledger, outcome.decision),
        judge_decision=outcome.grounds.decision,
        actions=_actions(ledger),
        dissent=_dissent(ledger) + (_outvoted(tallies[-1]) if outcome.winner else []),
        fields=outcome.fields,
        winner=outcome.winner,
        decided_by=outcome.decided_by,
    )


def _outvoted(tally: Tally) -> list[Dissent]:
    texts = {standing.label: standing.text for standing in tally.standings}
    losing = (ballot for ballot in tally.ballots if ballot.ranking[0] != tally.standings[0].label)
    return [Dissent(by=ballot.by, choice=texts[ballot.ranking[0]], reason=ballot.reason) for ballot in losing]


def _actions(ledger: Ledger) -> list[Action]:
    def action(objection: Objection) -> Action:
        ruling = objection.ruling if objection.ruling and objection.ruling.ruling == "upheld" else None
        return Action(
            objection=objection.id,
            what=(ruling and ruling.change) or objection.fix or objection.problem,
            owner=ruling.owner if ruling else None,
            due=ruling.due if ruling else None,
            acceptance_test=ruling.check if ruling else None,
        )

    gravest_first = sorted(ledger.originals, key=lambda objection: SEVERITIES.index(objection.severity))
    further = [
        Action(objection=None, what=task.what, owner=task.owner, due=task.due, acceptance_test=task.check)
        for task in ledger.tasks
    ]
    return [action(objection) for objection in gravest_first if objection.stands] + further


def _dissent(ledger: Ledger) -> list[Dissent]:
    """Whoever argued an objection to the end and lost."""
    dissent = []
    for objection in ledger.originals:
        if not objection.answers:
            continue
        answer = objection.answers[-1]
        held = next((entry.follow_up for entry in reversed(objection.answers) if entry.follow_up), None)
        if objection.status == "upheld" and answer.refuses:
            dissent.append(Dissent(objection=objection.id, by=answer.by, reason=answer.reason))
        elif objection.status == "dismissed" and held and held.status == "open":
            dissent.append(Dissent(objection=objection.id, by=objection.raised_by, reason=held.reason))
    return dissent


def _proposal(transcript: Transcript, ledger: Ledger) -> FinalProposal | None:
    final, submitted = ledger.final_draft(), transcript.header.brief.proposal
    if not final.text:
        return None
    edited_for = list(dict.fromkeys(change.objection for change in final.changes))
    promised = (item for item in ledger.originals if any(answer.stance == "fixed" for answer in item.answers))
    drafts = (move.text for _, move in transcript.moves(Proposal))
    first = submitted.text if submitted else next(drafts, final.text)
    return FinalProposal(
        text=final.text,
        source=submitted.name if submitted else None,
        edited_for=edited_for,
        unapplied=[item.id for item in promised if item.id not in edited_for and item.status != "dismissed"],
        first=None if first == final.text else first,
    )


def _seats(transcript: Transcript) -> dict[str, SeatSummary]:
    calls: dict[str, list[Call]] = {seat: [] for seat in transcript.header.names}
    for call in transcript.calls:
        calls.setdefault(call.speaker, []).append(call)
    return {
        seat: SeatSummary(
            name=transcript.name(seat), models=list(dict.fromkeys(call.model for call in made)), usage=Usage.of(made)
        )
        for seat, made in calls.items()
    }
