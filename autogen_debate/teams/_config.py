"""A panel as an AutoGen component."""

import os
from typing import Any

from autogen_agentchat.agents import BaseChatAgent, UserProxyAgent
from autogen_agentchat.base import TerminationCondition
from autogen_core import ComponentModel
from autogen_core.code_executor import CodeExecutor
from autogen_core.memory import Memory
from autogen_core.models import ChatCompletionClient
from autogen_core.tools import BaseTool, Workbench
from pydantic import BaseModel

from ..agents import as_tool
from ..errors import ScenarioError
from ..formats import Scenario
from ..interop import import_path, imported
from ..models import is_loopback
from ..selectors import PhaseSelector, as_selector
from ..store import Store
from ._answer import handoff_targets
from ._options import Options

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
    memories: list[ComponentModel] = []
    workbench: list[ComponentModel] = []
    store: str | None = None
    code_executor: ComponentModel | None = None
    similarity: str | None = None
    content_rule: str | None = None
    proposal_from: list[str] = []
    proposal_function: str | None = None
    handoffs: dict[str, str] = {}
    on_gate: ComponentModel | str | None = None
    stream_turns: bool = False
    model_client_stream: bool = False


def to_config(options: Options, scenario: Scenario) -> DebateConfig:
    def dump(component: Any) -> Any:
        return component.dump_component() if component else None

    def dump_all(components: Any) -> list[ComponentModel]:
        return list(map(dump, components if isinstance(components, list | tuple) else filter(None, [components])))

    source = options.proposal_from or []
    return DebateConfig(
        name=options.name,
        description=options.description,
        scenario=scenario.model_dump(mode="json", exclude_defaults=True),
        selector=dump(as_selector(options.selector or scenario.selector)),
        close_when=dump(options.close_when),
        termination_condition=dump(options.termination_condition),
        model_client=dump_all(options.model_client),
        model_clients={seat: dump_all(clients) for seat, clients in options.model_clients.items()},
        agents={seat: dump(agent) for seat, agent in options.agents.items()},
        tools={seat: dump_all(list(map(as_tool, tools))) for seat, tools in options.tools.items()},
        memory=dump(options.memory) if isinstance(options.memory, Memory) else None,
        memories=[] if isinstance(options.memory, Memory) else dump_all(options.memories),
        workbench=dump_all(options.workbenches),
        store=str(options.store.path) if options.store else None,
        code_executor=dump(options.code_executor),
        similarity=import_path(options.similarity) if options.similarity else None,
        content_rule=import_path(options.content_rule) if options.content_rule else None,
        proposal_from=[] if callable(source) else [source] if isinstance(source, str) else list(source),
        proposal_function=import_path(source) if callable(source) else None,
        handoffs=handoff_targets(options.handoffs, scenario),
        on_gate=import_path(options.on_gate) if callable(options.on_gate) else dump(options.on_gate),
        stream_turns=options.stream_turns,
        model_client_stream=options.model_client_stream,
    )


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
        "memory": load(Memory, config.memory) or [load(Memory, model) for model in config.memories],
        "workbench": [load(Workbench, model) for model in config.workbench],
        "store": Store(config.store) if config.store else None,
        "code_executor": load(CodeExecutor, config.code_executor),
        "similarity": config.similarity and imported(config.similarity),
        "content_rule": config.content_rule and imported(config.content_rule),
        "proposal_from": imported(config.proposal_function) if config.proposal_function else config.proposal_from,
        "handoffs": config.handoffs,
        "on_gate": imported(config.on_gate)
        if isinstance(config.on_gate, str)
        else load(UserProxyAgent, config.on_gate),
        "stream_turns": config.stream_turns,
        "model_client_stream": config.model_client_stream,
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
