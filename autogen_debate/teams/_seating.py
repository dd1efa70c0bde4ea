"""Giving the user's own agents their seats."""

from collections.abc import Mapping, Sequence

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import ChatAgent

from ..errors import ScenarioError
from ..formats import RESERVED_NAMES, Scenario, changed

Agents = Mapping[str, ChatAgent] | Sequence[ChatAgent]

# What a format asks of any challenger, whoever it is.
_INHERITED = {"group", "do_not", "output", "min_objections", "subscribes"}


def seated(scenario: Scenario, agents: Agents) -> tuple[Scenario, Mapping[str, ChatAgent]]:
    """A list takes the place of the challengers. A UserProxyAgent makes its seat a person's."""
    if not isinstance(agents, Mapping):
        scenario, agents = _as_challengers(scenario, agents) if agents else (scenario, {})
    people = [seat for seat, agent in agents.items() if isinstance(agent, UserProxyAgent) and seat in scenario.roles]
    return changed(scenario, roles={seat: {"person": True} for seat in people}) if people else scenario, agents


def _as_challengers(scenario: Scenario, agents: Sequence[ChatAgent]) -> tuple[Scenario, Mapping[str, ChatAgent]]:
    if not isinstance(agents, Sequence) or not all(isinstance(agent, ChatAgent) for agent in agents):
        raise ScenarioError("agents takes a list of AutoGen agents, or a dict of them by role.")
    if not (old := scenario.seats_that("challenge")):
        raise ScenarioError(
            f"agents: the format {scenario.name} has no challengers for a list to replace. "
            f"Give a dict, with any of these keys: {', '.join(scenario.roles)}."
        )
    names = [agent.name for agent in agents]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ScenarioError(f"agents: two are called {twice[0]!r}. Rename one.")
    if others := [name for name in names if name in scenario.roles and name not in old]:
        raise ScenarioError(f"agents: {others[0]!r} is another role. Rename the agent, or seat it there with a dict.")
    taken = {*RESERVED_NAMES, *(role.group for role in scenario.roles.values())}
    seats = {
        agent.name if agent.name.isascii() and agent.name not in taken else f"challenger_{number}": agent
        for number, agent in enumerate(agents, 1)
    }
    data = scenario.model_dump(exclude_unset=True)
    shared = scenario.roles[old[0]].model_dump(include=_INHERITED, exclude_unset=True)
    new = {seat: shared | {"display_name": agent.name, "profile": agent.description} for seat, agent in seats.items()}
    roles: dict[str, object] = {}
    for seat, role in data["roles"].items():
        roles |= new if seat in old else {seat: role}
    for phase in data["phases"]:
        for key in phase.keys() & {"speakers", "visible_to", "between"}:
            phase[key] = [seat for name in phase[key] for seat in _replaced(name, scenario, old, list(seats))]
    return changed(scenario.model_copy(update={"roles": {}}), roles=roles, phases=data["phases"]), seats


def _replaced(name: str, scenario: Scenario, old: Sequence[str], new: list[str]) -> list[str]:
    members = scenario.members(name)
    staying = [seat for seat in members if seat not in old]
    return [name] if staying == members else [*staying, *new]
