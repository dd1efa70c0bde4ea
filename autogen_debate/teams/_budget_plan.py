"""Keeping back enough of the budget for the verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from autogen_core.models import UserMessage

from ..agents import ONE_RULING, TurnRunner
from ..formats import Phase, Scenario
from ..models import Budget, Cost, Model, ModelCall, ModelFailure, Request, no_aftermath
from ..record import TRAITS, StepStarted, Transcript
from ._steps import step_of

SHORT_OBJECTION_TOKENS = 60
TOKENS_PER_ITEM = 80
"""One ruling, answer or follow-up in a reply."""


@dataclass
class BudgetPlanner:
    budget: Budget
    scenario: Scenario
    transcript: Transcript
    speakers: Mapping[str, TurnRunner]

    async def plan(self, step: StepStarted) -> bool:
        """Set the reserve for `step`, and say whether the argument can afford it."""
        budget, scenario = self.budget, self.scenario
        if not budget.limited:
            return True
        budget.keeps_time = scenario.phase(step.phase).stage != "closing"
        budget.kept_back, budget.aftermath = Cost(), self._aftermath(step) if budget.keeps_time else no_aftermath
        for phase in scenario.stage("closing") if budget.keeps_time else ():
            closing = step_of(phase, 0, scenario.speakers(phase), scenario, self.transcript)
            budget.kept_back += await self._expected(closing)
        for turn in self.transcript.pending_turns():  # After a resume: these are not in the ledger yet.
            for call in self.transcript.calls_by_turn.get((turn.step, turn.speaker), [])[-1:]:
                budget.kept_back += budget.aftermath(call.completion_tokens)
        if not step.round or self.transcript.is_first_hearing(step) or self.transcript.closing:
            return True
        return budget.affords(await self._expected(step) + budget.aftermath(budget.typical_reply) * len(step.speakers))

    def _aftermath(self, step: StepStarted) -> Callable[[int], Cost]:
        """The judge reads whatever this step adds, and rules on each new objection."""
        if not (backends := self.speakers[self.scenario.seats_that("rule", "vote")[-1]].backends):
            return no_aftermath
        judge, readings = backends[0].model, sum(map(self._readings, self.scenario.stage("closing"))) or 1
        per_objection = _prompt_tokens(judge, "", Request(ONE_RULING))
        most = self.scenario.max_objections if TRAITS[step.kind].raises else 0

        def aftermath(reply_tokens: int) -> Cost:
            objections = min(reply_tokens // SHORT_OBJECTION_TOKENS, most)
            return Cost.of(judge, reply_tokens * readings + objections * per_objection, objections * TOKENS_PER_ITEM)

        return aftermath

    def _readings(self, phase: Phase) -> int:
        return len(self.scenario.speakers(phase)) * (2 if phase.between else 1)

    async def _expected(self, step: StepStarted) -> Cost:
        total = Cost()
        for speaker in (self.speakers[seat] for seat in step.speakers if self.speakers[seat].backends):
            try:
                prepared = await speaker.prepare(step, speaker.backends[0].model)
            except ModelFailure:
                continue
            model, items = speaker.backends[0].model, len(prepared.chunk.items)
            prompt_tokens = _prompt_tokens(model, speaker.system_message + prepared.view, prepared.request)
            reply_tokens = items * TOKENS_PER_ITEM + prepared.handler.reply_tokens
            total += self.budget.expected(model, prompt_tokens, reply_tokens) * prepared.handler.calls(prepared.chunk)
        return total


def _prompt_tokens(model: Model, text: str, request: Request) -> int:
    """With the schema, for a model that must be told it in words."""
    return ModelCall(model, request, [UserMessage(content=text, source="user")]).prompt_tokens
