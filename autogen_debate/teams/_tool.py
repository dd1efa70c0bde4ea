"""The debate as a tool that a model can call."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, Self

from autogen_agentchat.messages import BaseAgentEvent
from autogen_core import CancellationToken, Component
from autogen_core.tools import BaseStreamTool
from pydantic import BaseModel, Field

from ..errors import DebateError
from ..evidence import Reader
from ..formats import Scenario
from ..record import Report
from ..reports import to_memo
from ._answer import routable
from ._chat import one_debate
from ._config import DebateConfig, keywords_from, to_config
from ._conversation import Submission
from ._options import Options, assemble
from ._setup import Panel

DESCRIPTION = "Have a panel debate a question and review a proposal. Returns its decision and the changes required."


class DebateArguments(BaseModel):
    question: str = Field(description="What is to be decided.")
    proposal: str = Field(default="", description="The whole text to review. Without it, the panel drafts its own.")


class ToolConfig(BaseModel):
    name: str
    description: str
    debate: DebateConfig


class DebateTool(BaseStreamTool[DebateArguments, BaseAgentEvent, Report], Component[ToolConfig]):
    component_config_schema = ToolConfig
    component_provider_override = "autogen_debate.teams.DebateTool"

    def __init__(
        self,
        options: Options,
        panel: Panel,
        name: str | None,
        description: str | None,
        on_report: Callable[[Report], None] | None = None,
    ) -> None:
        super().__init__(DebateArguments, Report, name or options.name, description or DESCRIPTION)
        self._options, self._panel, self._on_report = options, panel, on_report

    async def run(self, args: DebateArguments, cancellation_token: CancellationToken) -> Report:
        [report] = [item async for item in self._debate(args, cancellation_token) if isinstance(item, Report)]
        return report

    async def run_stream(
        self, args: DebateArguments, cancellation_token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | Report, None]:
        try:
            async with aclosing(self._debate(args, cancellation_token)) as debate:
                async for item in debate:
                    yield item
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if task is None or task.cancelling() or not cancellation_token.is_cancelled():
                raise
            # An AssistantAgent would wait for ever on a tool that raises CancelledError.
            raise DebateError("The debate was cancelled, so there is no verdict.") from None

    async def _debate(
        self, args: DebateArguments, token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | Report, None]:
        proposal = Reader().verbatim(args.proposal, "proposal") if args.proposal.strip() else None
        async with aclosing(
            one_debate(self._options, self._panel, Submission(args.question, proposal), token)
        ) as items:
            async for item in items:
                if isinstance(item, Report) and self._on_report:
                    self._on_report(item)
                yield item

    def return_value_as_string(self, value: Any) -> str:
        return routable(to_memo(value, stored=False), value, self._panel.scenario)

    def _to_config(self) -> ToolConfig:
        debate = to_config(self._options, self._panel.scenario)
        return ToolConfig(name=self.name, description=self.description, debate=debate)

    @classmethod
    def _from_config(cls, config: ToolConfig) -> Self:
        options, panel = assemble(Scenario.model_validate(config.debate.scenario), keywords_from(config.debate))
        return cls(options, panel, config.name, config.description)
