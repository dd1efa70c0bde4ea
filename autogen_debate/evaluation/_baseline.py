"""One model with one prompt. It gets the brief, the panel's questions and the reply's form, as the seats do."""

import json
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from ..agents import (
    DEFAULT_TEMPERATURE,
    TEMPERATURES,
    ReplySchemas,
    brief_text,
    documents_text,
    flawed_examples,
    material,
    objection_form,
)
from ..evidence import statements
from ..formats import Scenario, default_prompts, examples
from ..models import Request, listed, record
from ..record import Header, Raise, Usage, base_language
from ..verification import StandaloneModel, one_seat

# More would not fit a small model's reply.
SMALL_MODEL_OBJECTIONS = 8

_MODEL_SETTINGS = {"keyless_urls", "context_tokens", "timeout", "retries", "backoff", "prices"}


class Sample(BaseModel):
    objections: list[Raise] = []
    answer: str = ""
    usage: Usage
    seconds: float


class Baseline:
    def __init__(self, scenario: Scenario, header: Header, *, wants_answer: bool) -> None:
        """`scenario` is a panel's, with its models and limits settled."""
        self._header, self._wants_answer = header, wants_answer
        roles = [scenario.roles[seat] for seat in scenario.seats_that("position" if wants_answer else "challenge")]
        self._most = scenario.max_objections * len(roles)
        role = {
            "display_name": "Expert" if wants_answer else "Reviewer",
            "profile": "You reason with care." if wants_answer else "You look for real flaws of every kind.",
            "focus": " ".join(dict.fromkeys(role.focus for role in roles)).strip(),
            "model": roles[0].model,
        }
        alone = one_seat(role, **scenario.model_dump(include=_MODEL_SETTINGS))
        self._consultant = StandaloneModel(alone, None, header.brief.question, header.language)

    async def sample(self) -> Sample:
        """Raises ModelFailure."""
        consultant = self._consultant
        consultant.calls.clear()
        await consultant.prepare()
        reply = await self._ask()
        return Sample(
            objections=reply.get("objections", []),
            answer=reply.get("answer", ""),
            usage=Usage.of(consultant.calls),
            seconds=sum(call.seconds for call in consultant.calls),
        )

    async def _ask(self) -> dict[str, Any]:
        brief, small = self._header.brief, self._consultant.model.small
        forms = ReplySchemas(small, base_language(self._header.language) == "en")
        proposal = material("proposal", brief.proposal.text) if brief.proposal else ""
        parts = list(filter(None, [brief_text(brief), documents_text(brief.documents), proposal]))
        ask, how = self._consultant.ask, Request(temperature=TEMPERATURES["challenge"])
        if self._wants_answer:
            job = "small_position" if small else "position"
            return await ask(job, parts, forms.position(), Request(temperature=DEFAULT_TEMPERATURE))
        if not (small and forms.english and brief.proposal):
            return await ask("challenge", parts, forms.challenge([], 0, self._most, [], []), how, allowance=self._most)
        objections = listed(objection_form(statements(brief.proposal.text)), min(self._most, SMALL_MODEL_OBJECTIONS))
        return await ask("small_alone", parts, record(objections=objections), replace(how, examples=(_worked(),)))


def _worked() -> tuple[str, str]:
    """The panel's examples, as one review."""
    plan = material("proposal", " ".join(item["quote"] for item in examples()))
    objections = [objection for _, objection in flawed_examples(quoting=True)]
    return f"{plan}\n\n{default_prompts()['small_alone'].strip()}", json.dumps({"objections": objections})
