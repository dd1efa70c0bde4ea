"""The guards on the debate as a whole. Each looks for its own event first, so a resume repeats none."""

from collections.abc import Callable
from dataclasses import dataclass

from ..agents import Clerk
from ..formats import Scenario
from ..record import Event, Guard, Judgement, Position, Proposal, StepStarted, Transcript, one_line, positions, spelling
from ._inspector import own_words


@dataclass
class Referee:
    scenario: Scenario
    transcript: Transcript
    clerk: Clerk
    record: Callable[..., None]

    async def review(self, step: StepStarted) -> None:
        """All the turns of `step` are in, and it is about to end."""
        transcript, guards = self.transcript, self.scenario.guards
        done = {event.guard for event in transcript.guards if event.step == step.step}
        if guards.merge and "merge" not in done and step.kind == "position":
            await self._merge_answers(step)
        if step.kind not in ("answer", "propose", "rule") or not (turns := transcript.pending_turns()):
            return
        if guards.oscillation and "oscillation" not in done and step.kind == "propose" and self._swings_back():
            self.record(self._event(step, "oscillation", "flagged", "oscillation", ids=step.phase))
        if guards.evaluator and "evaluator" not in done and step.kind == "answer" and not turns[-1].partial:
            standing = [item for item in transcript.ledger_so_far().originals if item.status != "dismissed"]
            if scored := await self.clerk.evaluate(standing):
                self.record(self._event(step, "evaluator", "noted", "scored", score=scored[0], reason=scored[1]))
        move = turns[-1].move
        if guards.relevance and "relevance" not in done and isinstance(move, Judgement) and move.decision:
            conclusion = "\n".join(own_words(move.model_copy(update={"rulings": {}})))
            if reason := await self.clerk.strayed(conclusion):
                self.record(self._event(step, "relevance", "flagged", "off_question", reason=reason))

    async def remember(self, step: StepStarted) -> None:
        """`step` is about to start. If it opens a round, the oldest round still shown whole joins the summary."""
        transcript, scenario, recent = self.transcript, self.scenario, self.scenario.guards.recent_rounds
        covered, until = transcript.summary.round if transcript.summary else 0, step.round - 1 - recent
        if not recent or step.round <= transcript.round or until <= covered:
            return
        talk = [turn for turn in transcript.turns if turn.kind == "speak" and covered < turn.round <= until]
        public = [turn for turn in talk if scenario.is_public(scenario.phase(turn.phase))]
        if public and (summary := await self.clerk.summarise(public, until)):
            self.record(summary, self._event(step, "memory", "noted", "summarised", round=until))

    async def _merge_answers(self, step: StepStarted) -> None:
        """Once everyone has had a turn in the phase, and only if it brought an answer that is new."""
        transcript, here = self.transcript, (step.phase, step.round)
        turns = transcript.turns + transcript.pending_turns()
        given = transcript.moves(Position, turns)
        latest = {turn.speaker: spelling(move.answer) for turn, move in given if (turn.phase, turn.round) == here}
        earlier = {spelling(move.answer) for turn, move in given if (turn.phase, turn.round) != here}
        seats = self.scenario.speakers(self.scenario.phase(step.phase))
        all_in = all(seat in latest or (*here, seat) in transcript.gaps for seat in seats)
        answers = {key: item.text for key, item in positions(transcript.header, turns, transcript.guards).items()}
        if not all_in or len(answers) < 2 or earlier.issuperset(latest.values()):
            return
        events = []
        for group in await self.clerk.same_answers(answers):
            same = [answers[key] for key in group]
            text = transcript.say("merged", answers=", ".join(f"“{one_line(words)}”" for words in same))
            events.append(Guard(step=step.step, guard="merge", action="noted", text=text, same=same))
        self.record(*events)

    def _swings_back(self) -> bool:
        """The latest draft was given before, and then abandoned."""
        turns = self.transcript.turns + self.transcript.pending_turns()
        drafts = [move.text.split() for _, move in self.transcript.moves(Proposal, turns)]
        return drafts[-1] in drafts[:-2] and drafts[-1] != drafts[-2]

    def _event(self, step: StepStarted, guard: str, action: str, wording: str, **values: object) -> Event:
        event = {"step": step.step, "guard": guard, "action": action, "score": values.get("score")}
        return Guard.model_validate(event | {"text": self.transcript.say(wording, **values)})
