"""Keeping back enough of the budget for the verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from autogen_core.models import UserMessage

from ..agents import ONE_RULING, TurnRunner
from ..formats import Phase, Scenario
from ..models import Budget, Cost, Model, ModelCall, ModelFailure, Request, no_aftermath
from ..record import TRAITS, StepStarted, Transcript
from ..selectors import Slot
from ._steps import can_be_left_out, step_of

MODEST_REPLY_TOKENS = 200
SHORT_OBJECTION_TOKENS = 60
TOKENS_PER_ITEM = 80
"""One ruling, answer or follow-up in a reply."""


@dataclass
class BudgetPlanner:
    budget: Budget
    scenario: Scenario
    transcript: Transcript
    speakers: Mapping[str, TurnRunner]

    async def covers_a_verdict(self, slots: Sequence[Slot]) -> bool:
        """Before the first call: whether the opening and the verdict fit, with replies of a modest length."""
        opening = [self._step(slot) for slot in slots if slot.phase.stage == "opening"]
        opening = [step for step in opening if not TRAITS[step.kind].decides]  # A poll there can stand for the last.
        if not (self.budget.limited and opening):
            return True
        await self.plan(opening[0])
        return self.budget.affords(
            sum([await self._with_aftermath(step, MODEST_REPLY_TOKENS) for step in opening], Cost())
        )

    async def must_leave_out(self, slot: Slot) -> bool:
        return can_be_left_out(slot.phase) and not await self.plan(self._step(slot))

    async def plan(self, step: StepStarted) -> bool:
        """Set the reserve for `step`, and say whether the debate can afford it or must do without."""
        budget, phase = self.budget, self.scenario.phase(step.phase)
        if not budget.limited:
            return True
        ahead = self.scenario.stage("closing")
        if phase.stage == "closing":
            ahead = ahead[ahead.index(phase) + 1 :] if can_be_left_out(phase) else []
        needed = [later for later in ahead if not can_be_left_out(later)]
        budget.keeps_time = phase.stage != "closing"
        budget.kept_back, budget.aftermath = Cost(), self._aftermath(step, needed) if ahead else no_aftermath
        for later in needed:
            budget.kept_back += await self._expected(self._closing_step(later), budget.typical_reply)
        for turn in self.transcript.pending_turns():  # After a resume: these are not in the ledger yet.
            for call in self.transcript.calls_by_turn.get((turn.step, turn.speaker), [])[-1:]:
                budget.kept_back += budget.aftermath(call.completion_tokens)
        if can_be_left_out(phase):
            return budget.affords(await self._with_aftermath(step))
        if not step.round or self.transcript.is_first_hearing(step) or self.transcript.closing:
            return True
        speeches = [later for later in ahead if can_be_left_out(later)]
        cost = await self._with_aftermath(step)
        for later in speeches:  # One more round is not worth them.
            cost += await self._with_aftermath(self._closing_step(later))
            cost += self._aftermath(step, [later])(budget.typical_reply) * len(step.speakers)
        return budget.affords(cost)

    def _step(self, slot: Slot) -> StepStarted:
        return step_of(slot.phase, slot.round, slot.seats, self.scenario, self.transcript)

    def _closing_step(self, phase: Phase) -> StepStarted:
        return step_of(phase, 0, self.scenario.speakers(phase), self.scenario, self.transcript)

    async def _with_aftermath(self, step: StepStarted, usual_reply: int = 0) -> Cost:
        usual_reply = usual_reply or self.budget.typical_reply
        return await self._expected(step, usual_reply) + self.budget.aftermath(usual_reply) * len(step.speakers)

    def _aftermath(self, step: StepStarted, readers: Sequence[Phase]) -> Callable[[int], Cost]:
        """The judge reads whatever this step adds, and rules on each new objection."""
        if not (backends := self.speakers[self.scenario.seats_that("rule", "vote", "weigh")[-1]].backends):
            return no_aftermath
        judge, readings = backends[0].model, sum(map(self._readings, readers)) or 1
        per_objection = _prompt_tokens(judge, "", Request(ONE_RULING))
        most = self.scenario.max_objections if TRAITS[step.kind].raises else 0

        def aftermath(reply_tokens: int) -> Cost:
            objections = min(reply_tokens // SHORT_OBJECTION_TOKENS, most)
            return Cost.of(judge, reply_tokens * readings + objections * per_objection, objections * TOKENS_PER_ITEM)

        return aftermath

    def _readings(self, phase: Phase) -> int:
        return len(self.scenario.speakers(phase)) * (2 if phase.between or self.transcript.header.options else 1)

    async def _expected(self, step: StepStarted, usual_reply: int) -> Cost:
        total = Cost()
        for speaker in (self.speakers[seat] for seat in step.speakers if self.speakers[seat].backends):
            try:
                prepared = await speaker.prepare(step, speaker.backends[0].model)
            except ModelFailure:
                continue
            model, items = speaker.backends[0].model, len(prepared.chunk.items)
            prompt_tokens = _prompt_tokens(model, speaker.system_message + prepared.view, prepared.request)
            prompt_tokens += prepared.handler.tokens_to_come()
            reply_tokens = max(items * TOKENS_PER_ITEM + prepared.handler.reply_tokens, usual_reply)
            total += self.budget.expected(model, prompt_tokens, reply_tokens) * prepared.handler.calls(prepared.chunk)
        return total


def _prompt_tokens(model: Model, text: str, request: Request) -> int:
    """With the schema, for a model that must be told it in words."""
    return ModelCall(model, request, [UserMessage(content=text, source="user")]).prompt_tokens
