"""Keeping back enough of the budget for the verdict."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..agents._speaker import Speaker
from ..formats._scenario import Scenario
from ..models._budget import Budget, Cost
from ..models._failures import ModelFailure
from ..models._tokens import estimate_tokens
from ..record._events import StepStarted
from ..record._transcript import Transcript
from ..record._verdict import nobody_challenged


@dataclass
class BudgetPlanner:
    budget: Budget
    scenario: Scenario
    transcript: Transcript
    speakers: Mapping[str, Speaker]

    async def plan(self, step: StepStarted) -> bool:
        """Set the reserve for `step`, and say whether the argument can afford it."""
        budget, scenario = self.budget, self.scenario
        if not budget.limited:
            return True
        budget.sharers, budget.kept_back = len(step.speakers), Cost()
        budget.keeps_time = scenario.phase(step.phase).stage != "closing"
        for phase in scenario.stage("closing") if budget.keeps_time else ():
            closing = StepStarted(step=0, phase=phase.name, round=0, kind=phase.kind, speakers=scenario.speakers(phase))
            # Whatever this step adds to the ledger, the judge has to read.
            budget.kept_back += await self._expected(closing, extra_replies=len(step.speakers))
        first_hearing = step.kind == "challenge" and nobody_challenged(self.transcript)
        if not step.round or first_hearing or self.transcript.closing:
            return True
        return budget.affords(await self._expected(step))

    async def _expected(self, step: StepStarted, extra_replies: int = 0) -> Cost:
        total = Cost()
        for seat in step.speakers:
            speaker = self.speakers[seat]
            try:
                duty = await speaker.duty(step, speaker.voices[0])
            except ModelFailure:
                continue
            due = len(self.transcript.ledger.to_rule()) if step.kind == "rule" else 0
            calls = max(math.ceil(due / max(len(duty.portion.items), 1)), 1)
            prompt_tokens = estimate_tokens(speaker.system_message + duty.view) * calls
            prompt_tokens += extra_replies * self.budget.typical_reply // 2
            total += self.budget.expected(speaker.voices[0].model, prompt_tokens, calls)
        return total
