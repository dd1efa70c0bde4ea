"""One model with one prompt. It gets the brief, the panel's questions and the reply's form, as the seats do."""

from typing import Any

from pydantic import BaseModel

from ..agents import brief_text, documents_text, material, strategy_for
from ..evidence import Background
from ..formats import Scenario
from ..models import Request
from ..record import Header, Kind, Raise, StepStarted, Transcript, Usage
from ..verification import StandaloneModel, one_seat

_MODEL_SETTINGS = {"keyless_urls", "context_tokens", "timeout", "retries", "backoff", "prices"}


class Sample(BaseModel):
    objections: list[Raise] = []
    answer: str = ""
    usage: Usage
    seconds: float


class Baseline:
    def __init__(self, scenario: Scenario, header: Header, *, wants_answer: bool, lines: int | None) -> None:
        """`scenario` is a panel's, with its models and limits settled. `lines` findings count, if scored by line."""
        kind: Kind = "position" if wants_answer else "challenge"
        self._header, self._scenario, self._phase = header, scenario, scenario.phases_that(kind)[0]
        roles = [scenario.roles[seat] for seat in scenario.seats_that(kind)]
        self._most, self._by_line = lines or scenario.max_objections * len(roles), bool(lines)
        role = {
            "display_name": "Expert" if wants_answer else "Reviewer",
            "profile": "You reason with care." if wants_answer else "You look for real flaws of every kind.",
            "focus": " ".join(dict.fromkeys(role.focus for role in roles)).strip(),
            "model": roles[0].model,
        }
        alone = one_seat(role, **scenario.model_dump(include=_MODEL_SETTINGS))
        self._reviewer = StandaloneModel(alone, None, header.brief.question, header.language)

    async def sample(self, number: int) -> Sample:
        """Raises ModelFailure."""
        reviewer = self._reviewer
        reviewer.calls.clear()
        await reviewer.prepare()
        reply = await self._ask(number)
        return Sample(
            objections=reply.get("objections", []),
            answer=reply.get("answer", ""),
            usage=Usage.of(reviewer.calls),
            seconds=sum(call.seconds for call in reviewer.calls),
        )

    async def _ask(self, number: int) -> dict[str, Any]:
        brief, scenario, phase = self._header.brief, self._scenario, self._phase
        step = StepStarted(step=1, phase=phase.name, round=0, kind=phase.kind, speakers=scenario.speakers(phase))
        handlers = strategy_for(self._reviewer.model).handlers
        handler = handlers[phase.kind](scenario, Transcript(self._header), Background([]), step.speakers[0], step)
        task = handler.alone(self._most, by_line=self._by_line)
        proposal = material("proposal", brief.proposal.text) if brief.proposal else ""
        parts = list(filter(None, [brief_text(brief), documents_text(brief.documents), proposal]))
        how = Request(temperature=handler.temperature, system=task.system)
        shown = parts if task.excerpt is None else [task.excerpt]
        return task.expand(await self._reviewer.ask(task.prompt, shown, task.schema, how, round=number, **task.values))
