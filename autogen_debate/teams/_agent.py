"""The debate as one agent, for other teams and for use as a tool."""

from collections.abc import Mapping, Sequence
from typing import Any

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_core import CancellationToken, Component
from autogen_core.models import RequestUsage
from pydantic import BaseModel

from ..errors import DebateError
from ..formats import Scenario
from ..record import Report
from ..reports import to_summary
from ._messages import result_message, split_task
from ._options import Buildable, DebateConfig, assemble
from ._team import DebateChat

DESCRIPTION = "A panel that debates a question, or the latest proposal, and returns a verdict with its objections."


class _State(BaseModel):
    type: str = "DebateAgentState"
    heard: list[TextMessage] = []
    """The question, and the proposal if there is one. An outer team sends each message only once."""
    report: Report | None = None


class DebateAgent(BaseChatAgent, Buildable, Component[DebateConfig]):
    """Debates the outer task, with the latest message of another agent as the proposal, and answers once."""

    component_config_schema = DebateConfig
    component_provider_override = "autogen_debate.DebateAgent"

    def __init__(self, scenario: Scenario, **keywords: Any) -> None:
        self._options, self._panel = assemble(scenario, keywords)
        super().__init__(self._options.name, self._options.description or DESCRIPTION)
        self._state = _State()

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage,)

    def report(self) -> Report:
        """The full report of the debate that ended last. Each answer also carries its own, as metadata."""
        if self._state.report is None:
            raise DebateError("There is no debate to report on. Run the agent first.")
        return self._state.report

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        task = self._state.heard = self._task(messages)
        team = DebateChat(self._options.for_one_debate(), self._panel)
        await team.run(task=task, cancellation_token=cancellation_token)
        report = self._state.report = team.report()
        usage = RequestUsage(report.usage.prompt_tokens, report.usage.completion_tokens)
        answer = result_message(report, self.name, to_summary(report), usage)
        answer.metadata["report"] = report.model_dump_json()
        return Response(chat_message=answer)

    def _task(self, messages: Sequence[BaseChatMessage]) -> list[TextMessage]:
        # Another panel's verdict is no proposal.
        fresh = [message for message in messages if "debate_id" not in message.metadata]
        known: list[BaseChatMessage] = list(self._state.heard)
        tasks = [place for place, message in enumerate(fresh) if message.source == "user"]
        if known and tasks:
            known, fresh = [], fresh[tasks[-1] :]
        if not known + fresh:
            return []
        parts = filter(None, split_task(known + fresh))
        return [TextMessage(content=message.to_text(), source=message.source) for message in parts]

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._state = _State()

    async def save_state(self) -> Mapping[str, Any]:
        return self._state.model_dump(mode="json")

    async def load_state(self, state: Mapping[str, Any]) -> None:
        self._state = _State.model_validate(state)

    def _to_config(self) -> DebateConfig:
        return self._options.to_config(self._panel.scenario)
