"""The debate as one agent of another team."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, HandoffMessage, TextMessage
from autogen_core import CancellationToken, Component
from autogen_core.models import RequestUsage
from pydantic import BaseModel

from ..errors import DebateError
from ..formats import Scenario
from ..record import Report
from ..reports import to_summary
from ._answer import handed_on, handoff_targets, result_message
from ._chat import one_debate
from ._config import DebateConfig, to_config
from ._conversation import Conversation
from ._options import assemble
from ._team import Buildable
from ._tool import DebateTool

DESCRIPTION = "A panel that debates a question, or the latest proposal, and returns a verdict with its objections."


class _State(BaseModel):
    type: str = "DebateAgentState"
    heard: list[Mapping[str, Any]] = []
    report: Report | None = None


class DebateAgent(BaseChatAgent, Buildable, Component[DebateConfig]):
    """Debates the outer task, with the other agents' latest work as the proposal, and answers once."""

    component_config_schema = DebateConfig
    component_provider_override = "autogen_debate.DebateAgent"

    def __init__(self, scenario: Scenario, **keywords: Any) -> None:
        self._options, self._panel = assemble(scenario, keywords)
        super().__init__(self._options.name, self._options.description or DESCRIPTION)
        self._options.handoffs = self._targets = handoff_targets(self._options.handoffs, self._panel.scenario)
        self._conversation = Conversation()
        self._report: Report | None = None

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage, HandoffMessage)

    def report(self) -> Report:
        """The full report of the debate that ended last. Each answer also carries its own, as metadata."""
        if self._report is None:
            raise DebateError("There is no debate to report on. Run the agent first.")
        return self._report

    def as_tool(self, name: str | None = None, description: str | None = None) -> DebateTool:
        """A tool with the arguments `question` and `proposal`. Each call is a debate of its own."""
        return DebateTool(self._options, self._panel, name, description, self._keep)

    def _keep(self, report: Report) -> None:
        self._report = report

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        stream = self.on_messages_stream(messages, cancellation_token)
        [response] = [item async for item in stream if isinstance(item, Response)]
        return response

    async def on_messages_stream(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | Response, None]:
        """The events are not the response's inner messages, or the outer conditions would stop on their words."""
        conversation = self._conversation = self._conversation.hear(messages, cancellation_token)
        submission = await conversation.submission(self._options.proposal_from)
        async with aclosing(one_debate(self._options, self._panel, submission, cancellation_token)) as debate:
            async for item in debate:
                if isinstance(item, Report):
                    self._keep(item)
                    yield Response(chat_message=handed_on(self._answer(item), self._targets, messages))
                else:
                    yield item

    def _answer(self, report: Report) -> TextMessage:
        usage = RequestUsage(report.usage.prompt_tokens, report.usage.completion_tokens)
        answer = result_message(report, self._panel.scenario, self.name, to_summary(report), usage)
        answer.metadata["report"] = report.model_dump_json()
        return answer

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._conversation, self._report = Conversation(), None

    async def save_state(self) -> Mapping[str, Any]:
        return _State(heard=self._conversation.dump(), report=self._report).model_dump(mode="json")

    async def load_state(self, state: Mapping[str, Any]) -> None:
        saved = _State.model_validate(state)
        self._conversation, self._report = Conversation.load(saved.heard), saved.report

    def _to_config(self) -> DebateConfig:
        return to_config(self._options, self._panel.scenario)
