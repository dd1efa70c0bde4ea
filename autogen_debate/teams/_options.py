"""The keywords that DebateTeam and DebateAgent share, and their form as an AutoGen component."""

import copy
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import TerminationCondition
from autogen_agentchat.conditions import ExternalTermination
from autogen_core import ComponentModel
from autogen_core.code_executor import CodeExecutor
from autogen_core.memory import Memory
from autogen_core.models import ChatCompletionClient
from autogen_core.tools import BaseTool, FunctionTool
from pydantic import BaseModel

from ..errors import ScenarioError
from ..evidence import Similarity
from ..formats import DEFAULT_FORMAT, Scenario, changed, from_file, from_format
from ..guards import ContentRule, require_extra
from ..interop import import_path, imported, leaves
from ..models import is_loopback
from ..record import Event
from ..selectors import PhaseSelector, SelectorFunction, as_selector
from ..store import Repository, Store, repository_of
from ._iteration import State, carried_on
from ._setup import Panel, Resources, Tool

MASKED_KEY = "**********"


class DebateConfig(BaseModel):
    name: str
    description: str | None = None
    scenario: dict[str, Any]
    selector: ComponentModel
    close_when: ComponentModel | None = None
    termination_condition: ComponentModel | None = None
    model_client: list[ComponentModel] = []
    model_clients: dict[str, list[ComponentModel]] = {}
    agents: dict[str, ComponentModel] = {}
    tools: dict[str, list[ComponentModel]] = {}
    memory: ComponentModel | None = None
    store: str | None = None
    code_executor: ComponentModel | None = None
    similarity: str | None = None
    content_rule: str | None = None


@dataclass
class Options(Resources):
    name: str = "debate"
    description: str | None = None
    selector: PhaseSelector | SelectorFunction | str | None = None
    close_when: TerminationCondition | None = None
    termination_condition: TerminationCondition | None = None
    store: Repository | None = None
    code_executor: CodeExecutor | None = None
    similarity: Similarity | None = None
    content_rule: ContentRule | None = None
    revises: State | None = None
    follows: State | None = None
    on_event: Callable[[Event], None] | None = None
    on_text: Callable[[str, str], None] | None = None

    @classmethod
    def split(cls, keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Our own keywords, and those that are scenario fields. A selector or conditions by name are the latter."""
        own = {item.name for item in fields(cls)}
        given = {key: value for key, value in keywords.items() if value is not None}
        own -= {key for key in ("selector", "close_when") if isinstance(given.get(key), str | list)}
        return {key: given[key] for key in given.keys() & own}, {key: given[key] for key in given.keys() - own}

    def for_one_debate(self) -> Self:
        """Conditions and selectors keep counts, so debates that run side by side each need their own."""
        stateful = ("close_when", "termination_condition", "selector")
        return replace(self, **{name: _own_copy(getattr(self, name)) for name in stateful})

    def to_config(self, scenario: Scenario) -> DebateConfig:
        def dump(component: Any) -> Any:
            return component.dump_component() if component else None

        def dump_all(components: Any) -> list[ComponentModel]:
            return list(map(dump, components if isinstance(components, list | tuple) else filter(None, [components])))

        def as_tool(tool: Tool) -> BaseTool[Any, Any]:
            return tool if isinstance(tool, BaseTool) else FunctionTool(tool, tool.__doc__ or "")

        return DebateConfig(
            name=self.name,
            description=self.description,
            scenario=scenario.model_dump(mode="json", exclude_defaults=True),
            selector=dump(as_selector(self.selector or scenario.selector)),
            close_when=dump(self.close_when),
            termination_condition=dump(self.termination_condition),
            model_client=dump_all(self.model_client),
            model_clients={seat: dump_all(clients) for seat, clients in self.model_clients.items()},
            agents={seat: dump(agent) for seat, agent in self.agents.items()},
            tools={seat: dump_all(list(map(as_tool, tools))) for seat, tools in self.tools.items()},
            memory=dump(self.memory),
            store=str(self.store.path) if self.store else None,
            code_executor=dump(self.code_executor),
            similarity=import_path(self.similarity) if self.similarity else None,
            content_rule=import_path(self.content_rule) if self.content_rule else None,
        )


def _own_copy(part: Any) -> Any:
    """An ExternalTermination stays shared, because the caller holds it to stop the chat."""
    if not isinstance(part, TerminationCondition | PhaseSelector):
        return part
    parts = leaves(part) if isinstance(part, TerminationCondition) else ()
    shared: dict[int, Any] = {id(leaf): leaf for leaf in parts if isinstance(leaf, ExternalTermination)}
    try:
        return copy.deepcopy(part, shared)
    except TypeError:
        return part


def keywords_from(config: DebateConfig) -> dict[str, Any]:
    def load(base: Any, model: ComponentModel | None) -> Any:
        return base.load_component(model) if model else None

    return {
        "name": config.name,
        "description": config.description,
        "selector": load(PhaseSelector, config.selector),
        "close_when": load(TerminationCondition, config.close_when),
        "termination_condition": load(TerminationCondition, config.termination_condition),
        "model_client": list(map(_load_client, config.model_client)) or None,
        "model_clients": {seat: list(map(_load_client, models)) for seat, models in config.model_clients.items()},
        "agents": {seat: load(BaseChatAgent, model) for seat, model in config.agents.items()},
        "tools": {seat: [load(BaseTool, tool) for tool in tools] for seat, tools in config.tools.items()},
        "memory": load(Memory, config.memory),
        "store": Store(config.store) if config.store else None,
        "code_executor": load(CodeExecutor, config.code_executor),
        "similarity": config.similarity and imported(config.similarity),
        "content_rule": config.content_rule and imported(config.content_rule),
    }


def _load_client(model: ComponentModel) -> ChatCompletionClient:
    """JSON masks a client's key, and AutoGen would send the asterisks."""
    settings = dict(model.config)
    if settings.get("api_key") == MASKED_KEY and not is_loopback(settings.get("base_url") or ""):
        official = model.provider.endswith(".OpenAIChatCompletionClient") and not settings.get("base_url")
        if not (official and os.environ.get("OPENAI_API_KEY")):
            raise ScenarioError(
                f"The key of {settings.get('model')} was masked when the component was saved. Put api_key back into "
                "its config, or build the team with model='PROVIDER:NAME', whose key comes from the environment."
            )
        del settings["api_key"]
    return ChatCompletionClient.load_component(model.model_copy(update={"config": settings}))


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


def assemble(
    scenario: Scenario, keywords: Mapping[str, Any], build_panel: Callable[[Scenario, Resources], Panel] = Panel
) -> tuple[Options, Panel]:
    own, scenario_fields = Options.split(keywords)
    if isinstance(own.get("store"), Store):
        own["store"] = repository_of(own["store"])
    options = Options(**own)
    as_selector(options.selector or scenario.selector)
    scenario = carried_on(changed(scenario, **scenario_fields), options.revises, options.follows)
    panel = build_panel(scenario, options)
    if scenario.guards.similarity == "embeddings" and not options.similarity and panel.used_models:
        require_extra()
    return options, panel
