"""The keywords that DebateTeam and DebateAgent share."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import TerminationCondition
from autogen_agentchat.conditions import ExternalTermination
from autogen_core.code_executor import CodeExecutor

from ..errors import ScenarioError
from ..evidence import Similarity
from ..formats import Scenario, changed
from ..guards import ContentRule, require_extra
from ..interop import leaves
from ..record import Event, Report
from ..selectors import CandidateFunction, GroupChatSelector, PhaseSelector, SelectorFunction, as_selector
from ..store import Repository, Store, repository_of
from ._answer import Handoffs
from ._asking import OnGate
from ._conversation import ProposalFrom
from ._iteration import State, carried_on
from ._seating import seated
from ._setup import Panel, Resources

_PICKING = ("selector_prompt", "candidate_func", "allow_repeated_speaker")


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
    revises: State | Report | None = None
    follows: State | None = None
    on_event: Callable[[Event], None] | None = None
    on_text: Callable[[str, str], None] | None = None
    proposal_from: ProposalFrom | None = None
    handoffs: Handoffs = ()
    on_gate: OnGate | None = None
    stream_turns: bool = False
    model_client_stream: bool = False
    selector_prompt: str | None = None
    candidate_func: CandidateFunction | None = None
    allow_repeated_speaker: bool | None = None

    @classmethod
    def split(cls, keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Our own keywords, and those that are scenario fields. A selector or conditions by name are the latter."""
        own = {item.name for item in fields(cls)}
        given = {key: value for key, value in keywords.items() if value is not None}
        own -= {key for key in ("selector", "close_when") if isinstance(given.get(key), str | list)}
        return {key: given[key] for key in given.keys() & own}, {key: given[key] for key in given.keys() - own}

    async def for_one_debate(self) -> Self:
        """Conditions and selectors keep counts, so debates that run side by side each need their own."""
        stateful = ("close_when", "termination_condition", "selector")
        own = replace(self, **{name: _own_copy(getattr(self, name)) for name in stateful})
        for condition in filter(None, (own.close_when, own.termination_condition)):
            for part in leaves(condition):  # The copy has the original's counts, and the time when it was built.
                if not isinstance(part, ExternalTermination):
                    await part.reset()
        return own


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


def assemble(
    scenario: Scenario, keywords: Mapping[str, Any], build_panel: Callable[[Scenario, Resources], Panel] = Panel
) -> tuple[Options, Panel]:
    own, scenario_fields = Options.split(keywords)
    if isinstance(own.get("store"), Store):
        own["store"] = repository_of(own["store"])
    options = Options(**own)
    source = options.proposal_from or ""
    if not (callable(source) or (isinstance(source, Sequence) and all(isinstance(name, str) for name in source))):
        raise ScenarioError("proposal_from takes an agent's name, a list of names, or a function of the messages.")
    if not (options.on_gate is None or callable(options.on_gate) or isinstance(options.on_gate, UserProxyAgent)):
        raise ScenarioError("on_gate takes a UserProxyAgent, or a function of the gate and the report.")
    scenario, options.agents = seated(changed(scenario, **scenario_fields), options.agents)
    if picking := {key: own[key] for key in _PICKING if key in own}:
        named = None if scenario.selector == "phase" else scenario.selector
        options.selector = GroupChatSelector(options.selector or named, **picking)
    as_selector(options.selector or scenario.selector)
    scenario = carried_on(scenario, options.revises, options.follows)
    panel = build_panel(scenario, options)
    if scenario.guards.similarity == "embeddings" and not options.similarity and panel.used_models:
        require_extra()
    return options, panel
