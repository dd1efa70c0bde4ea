"""One model outside any debate, with a debate's retries, fallbacks, budget and reading of replies."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..agents import LANGUAGES, prompt, template_values
from ..formats import Scenario, changed
from ..models import CallContext, Request, Schema
from ..record import Call, Transcript
from ..teams import Clients, Panel, Resources

SEAT = "judge"
CAREFUL = Request(temperature=0.2)
MOST_REPLY_TOKENS = 4096


def one_seat(role: Mapping[str, Any] | None = None, **fields: Any) -> Scenario:
    """A scenario that only holds the model settings."""
    roles = {SEAT: role or {"profile": "You check a text against a requirement, and trust only what it says."}}
    phases = [{"name": "check", "kind": "rule", "speakers": SEAT, "stage": "closing"}]
    return changed(Scenario.model_validate({"roles": roles, "phases": phases, "decisions": {"met": ""}}), **fields)


class StandaloneModel:
    def __init__(self, scenario: Scenario, client: Clients | None, question: str, language: str) -> None:
        self.panel = Panel(scenario, Resources(client))
        self.model = self.panel.models[SEAT][0]
        self.calls: list[Call] = []
        self.warnings: list[str] = []
        self._transcript = Transcript(self.panel.header(question).model_copy(update={"language": language}))
        self._policy, self._budget = self.panel.limits()

    async def prepare(self) -> None:
        for model in self.panel.used_models:
            await model.prepare()
        self._budget.start(self.calls, 0)
        self.model.warn_if_small(self.warn)

    @property
    def reply_tokens(self) -> int:
        return min(MOST_REPLY_TOKENS, self.model.context_tokens // 4)

    async def ask(
        self, job: str, parts: list[str], schema: Schema, how: Request = CAREFUL, **values: object
    ) -> dict[str, Any]:
        """Raises ModelFailure."""
        scenario, header = self.panel.scenario, self._transcript.header
        values = template_values(scenario, scenario.roles[SEAT], SEAT, header.language, header.brief.question) | values
        language = LANGUAGES.get(header.language[:2].lower(), LANGUAGES["und"])
        view = "\n\n".join([*parts, f"{prompt(scenario, job, values)}\nWrite in {language}."])
        context = CallContext(0, SEAT, self._policy, self._budget, self.calls.append, self.warn)
        speaker = self.panel.speakers(self._transcript)[SEAT]  # Its own, since each takes one call at a time.
        try:
            return await speaker.consult(view, replace(how, schema=schema, max_tokens=self.reply_tokens), context)
        finally:
            context.flush()

    def warn(self, key: str, **values: object) -> None:
        text = self._transcript.say(key, **values)
        if text not in self.warnings:
            self.warnings.append(text)
