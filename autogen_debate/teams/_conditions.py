"""Feeding a debate's steps to its two kinds of condition, live or in replay."""

from autogen_agentchat.base import TerminationCondition
from autogen_agentchat.messages import TextMessage

from ..formats import Scenario
from ..interop import leaves
from ..record import RunEnded, StepEnded, Transcript
from ..termination import (
    ConsensusTermination,
    ConvergenceTermination,
    DeadlockTermination,
    RepetitionTermination,
    RoundLimitTermination,
    StanceTermination,
)
from ._messages import step_messages, task_message

_BY_NAME = {"consensus": ConsensusTermination, "repetition": RepetitionTermination}
_AGREEMENTS = (ConsensusTermination, ConvergenceTermination, StanceTermination)


class Conditions:
    def __init__(
        self, scenario: Scenario, close_when: TerminationCondition | None, stop_when: TerminationCondition | None
    ) -> None:
        self._scenario, self._stop_when = scenario, stop_when
        self._closers = [close_when] if close_when else [_BY_NAME[name]() for name in scenario.close_when]
        guards = scenario.guards
        if guards.evaluator:
            self._closers.append(ConvergenceTermination())
        if guards.deadlock:
            self._closers.append(DeadlockTermination())
        if any(role.side for role in scenario.roles.values()):
            self._closers.append(StanceTermination(guards.stance_gap))
        has_limit = close_when and any(isinstance(part, RoundLimitTermination) for part in leaves(close_when))
        if scenario.rounds and not has_limit:
            self._closers.append(RoundLimitTermination(scenario.rounds))
        self._phase_so_far: list[TextMessage] = []
        self.close_reason: str | None = None
        self.agreed = False
        self.stop_reason: str | None = None

    async def replay(self, transcript: Transcript) -> None:
        """Bring the conditions to where they were. One that has stopped the chat counts afresh, as in AutoGen."""
        stops = [event for event in transcript.events if isinstance(event, RunEnded) and event.by_condition]
        past, counting = Transcript(transcript.header), not stops
        if counting:
            await self.show([task_message(transcript)])
        for event in transcript.events:
            past.append(event)
            if isinstance(event, StepEnded):
                await self.after_step(past, stopping=counting)
            elif stops and event is stops[-1]:
                counting = True

    async def after_step(self, transcript: Transcript, *, stopping: bool = True) -> None:
        messages, phase_over = step_messages(self._scenario, transcript)
        if stopping:
            await self.show(messages)
        if not transcript.steps[-1].round or transcript.closing or self.close_reason:
            return
        if transcript.is_first_hearing(transcript.steps[-1]):
            return  # The round has not been played, and a resume plays it whole.
        # The argument closes between phases only, so that no challenger is cut off by another's reply.
        self._phase_so_far += messages
        if phase_over:
            batch, self._phase_so_far = self._phase_so_far, []
            stops = [await closer(batch) for closer in self._closers]
            self.close_reason = next((stop.content for stop in stops if stop), None)
            parts = (part for closer in self._closers for part in leaves(closer))
            self.agreed = any(isinstance(part, _AGREEMENTS) and part.terminated for part in parts)

    async def show(self, messages: list[TextMessage]) -> None:
        if self._stop_when and not self.stop_reason and (stop := await self._stop_when(messages)):
            self.stop_reason = stop.content

    async def reset(self) -> None:
        for condition in filter(None, [*self._closers, self._stop_when]):
            await condition.reset()
