"""The team that users build, and the ways to build one."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

from autogen_core import Component

from ..errors import ScenarioError
from ..formats import DEFAULT_FORMAT, Scenario, from_file, from_format
from ._chat import DebateChat
from ._config import DebateConfig, keywords_from, to_config
from ._options import Options, assemble


class Buildable(ABC):
    """The ways to build a team or an agent."""

    @abstractmethod
    def __init__(self, scenario: Scenario, **keywords: Any) -> None: ...

    @classmethod
    def from_format(cls, format: str = DEFAULT_FORMAT, **keywords: Any) -> Self:
        """Build on a built-in format. Any scenario field can be a keyword."""
        own, scenario_fields = Options.split(keywords)
        return cls(from_format(format, **scenario_fields), **own)

    @classmethod
    def from_file(cls, path: str | Path, *, trust: bool = False, **keywords: Any) -> Self:
        """Build from a scenario file. Only with `trust` may the file choose servers and read hidden files."""
        own, scenario_fields = Options.split(keywords)
        return cls(from_file(Path(path), trust=trust, **scenario_fields), **own)

    @classmethod
    def _from_config(cls, config: DebateConfig) -> Self:
        return cls(Scenario.model_validate(config.scenario), **keywords_from(config))


class DebateTeam(DebateChat, Buildable, Component[DebateConfig]):
    """A panel of agents that debates a question and ends in a verdict that code has checked.

    A run with a task starts a new debate. A run without one carries on with the current debate.
    """

    component_config_schema = DebateConfig
    component_provider_override = "autogen_debate.DebateTeam"

    def __init__(self, scenario: Scenario, **keywords: Any) -> None:
        super().__init__(*assemble(scenario, keywords))
        if self._options.handoffs:
            raise ScenarioError("handoffs: a Swarm takes agents, not teams. Use DebateAgent.")

    def _to_config(self) -> DebateConfig:
        return to_config(self._options, self._panel.scenario)
