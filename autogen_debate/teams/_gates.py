"""When a debate stops for a person, and what their answer becomes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..agents import TurnRunner
from ..errors import InputError
from ..formats import Scenario
from ..models import ModelFailure, read_reply
from ..record import Event, Gate, Intervention, StepStarted, Transcript, Usage, encodable, label, outcome_of
from ..selectors import Slot

NEARLY_SPENT = 0.8
DRIFTS = ("stance", "oscillation", "relevance")


def due_gate(scenario: Scenario, transcript: Transcript, slots: Sequence[Slot]) -> Gate | None:
    if not (scenario.gates or scenario.checklist):
        return None
    wanted = {*scenario.gates, *(["sign_off"] if scenario.checklist else [])}
    for trigger, occasion, text in _occasions(scenario, transcript, slots):
        if trigger in wanted and (key := f"{trigger} {occasion}") not in transcript.passed:
            checklist = scenario.checklist if trigger == "sign_off" else []
            return Gate(trigger=trigger, key=key, text=text, checklist=checklist)
    return None


def _occasions(scenario: Scenario, transcript: Transcript, slots: Sequence[Slot]) -> Iterator[tuple[str, object, str]]:
    if not transcript.steps:
        return
    say, ledger, step = transcript.say, transcript.ledger, transcript.steps[-1]
    phase_over = not slots or (slots[0].phase.name, slots[0].round) != (step.phase, step.round)
    if drifts := [event for event in transcript.guards if event.guard in DRIFTS and event.action == "flagged"]:
        yield "drift", len(drifts), say("gate_drift", reason=drifts[-1].text)
    if phase_over and (refused := ", ".join(transcript.refused())):
        yield "refused_high", refused, say("gate_refused_high", ids=refused)
    if phase_over:
        yield f"after:{step.phase}", step.step, say("gate_after", phase=step.phase)
    usage, closing = Usage.of(transcript.calls), transcript.closing
    limits = (scenario.budget_tokens, scenario.budget_usd, scenario.budget_seconds)
    spent = (usage.prompt_tokens + usage.completion_tokens, usage.cost_usd or 0, transcript.seconds)
    just_closed = closing is not None and transcript.steps_at_closing == len(transcript.steps)
    cut_short = closing is not None and just_closed and closing.reason == say("budget_closed")
    if cut_short or (
        slots and any(limit and used >= NEARLY_SPENT * limit for limit, used in zip(limits, spent, strict=True))
    ):
        yield "budget", limits, say("gate_budget")
    settled = bool(transcript.header.challengers) and not any(item.stands for item in ledger.originals)
    if closing and just_closed and not (closing.agreed or settled or cut_short):
        yield "no_consensus", len(transcript.steps), say("gate_no_consensus", reason=closing.reason)
    signed = f"sign_off {len(transcript.steps)}" in transcript.passed  # As 0.1.0 names it, also after an amendment.
    if not slots and not signed and (outcome := outcome_of(transcript)).decision and outcome.grounds:
        # An amended result gets a new key, so that an answer to the earlier one cannot sign it.
        amended = sum(item.trigger == "sign_off" and item.action == "steer" for item in transcript.interventions)
        decision = outcome.winner or label(transcript.header.language, outcome.decision)
        yield (
            "sign_off",
            f"{len(transcript.steps)}.{amended}" if amended else len(transcript.steps),
            say("gate_sign_off", decision=decision, reason=outcome.instead or outcome.grounds.reason),
        )


async def turn_gate(speaker: TurnRunner, step: StepStarted) -> Gate:
    prepared, transcript = await speaker.prepare(step, None), speaker.transcript
    text = transcript.say(
        "gate_turn", name=transcript.name(speaker.seat), how=prepared.handler.typing_help(prepared.task)
    )
    return Gate(
        trigger="turn", key=f"turn {step.step} {speaker.seat}", text=text, seat=speaker.seat, view=prepared.briefing
    )


@dataclass(frozen=True)
class Reply:
    """What a person says at a gate."""

    by: str
    approve: bool = False
    reject: bool = False
    guidance: str = ""
    grant_round: bool = False
    overrule: Mapping[str, str] = field(default_factory=dict)
    say: str = ""
    reason: str = ""

    async def events(
        self, scenario: Scenario, transcript: Transcript, speakers: Mapping[str, TurnRunner]
    ) -> list[Event]:
        """Raises InputError if the gate cannot take this answer."""
        if (gate := transcript.gate) is None:
            raise InputError(f"Debate {transcript.header.id} is not waiting for an answer. Carry on without one.")
        steers = bool(self.guidance.strip() or self.grant_round or self.overrule)
        common: dict[str, Any] = {"by": encodable(self.by), "trigger": gate.trigger, "reason": encodable(self.reason)}
        if self.reject and (self.approve or self.grant_round or self.say):
            raise InputError("A rejection ends the debate. Leave out the approval, the round and the turn.")
        if gate.seat and not self.reject:
            if not self.say.strip() or steers or self.approve:
                raise InputError(f"It is {gate.seat}'s turn. Give its words alone, with --say (in Python, say=).")
            return [Intervention(**common, action="speak"), await self._turn(speakers[gate.seat])]
        if self.say:
            raise InputError("No seat is waiting for a turn. To tell the panel something, give guidance.")
        if not (self.approve or self.reject or steers):
            raise InputError("The answer is empty. Approve, reject, give guidance, grant a round or overrule.")
        # After the last turn, guidance would reach nobody without another round.
        grants = self.grant_round or (gate.trigger == "sign_off" and bool(self.guidance.strip()) and not self.approve)
        signs = self.approve and not grants
        return [
            Intervention(
                **common,
                action="reject" if self.reject else "approve" if signs else "steer",
                guidance=encodable(self.guidance.strip()),
                until_round=_next_round(scenario, transcript) if grants and not self.reject else 0,
                checklist=gate.checklist if signs else [],
                **self._overrules(scenario, transcript),
            )
        ]

    async def _turn(self, speaker: TurnRunner) -> Event:
        prepared = await speaker.prepare(speaker.transcript.steps[-1], None)
        try:
            reply = prepared.handler.typed(encodable(self.say), prepared.task)
            return prepared.turn(prepared.read(read_reply(reply, prepared.task.schema)))
        except ModelFailure as failure:
            raise InputError(
                f"That is no whole turn: {failure.message}. {prepared.handler.typing_help(prepared.task)}"
            ) from None

    def _overrules(self, scenario: Scenario, transcript: Transcript) -> dict[str, Any]:
        given = {key.strip().upper(): value.strip() for key, value in self.overrule.items()}
        decision, known = given.pop("DECISION", None), transcript.ledger.objections
        if decision is not None and transcript.ledger.decision is None:
            raise InputError("No judge has decided, so there is no decision to overrule. Reject, or approve and wait.")
        if decision is not None and decision not in scenario.decisions:
            raise InputError(f"{decision!r} is no decision. Use one of: {', '.join(scenario.decisions)}.")
        for key, ruling in given.items():
            if key not in known:
                raise InputError(f"There is no objection {key!r}. Use one of: {', '.join([*known, 'decision'])}.")
            if ruling.lower() not in ("upheld", "dismissed"):
                raise InputError(f"{ruling!r} is no ruling. Write {key}=upheld or {key}=dismissed.")
        return {"overrules": {key: ruling.lower() for key, ruling in given.items()}, "decision": decision}


def _next_round(scenario: Scenario, transcript: Transcript) -> int:
    if not scenario.stage("argument"):
        raise InputError("This format has no rounds, so none can be granted. Approve or reject.")
    planned = 0 if transcript.closing else max(scenario.rounds, transcript.granted_until)
    return max(transcript.round, planned) + 1
