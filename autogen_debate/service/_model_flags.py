"""Putting named models into the seats of a new or stored scenario."""

from collections.abc import Sequence
from typing import Any

from ..errors import InputError, ScenarioError
from ..formats import CLERK, Scenario, changed
from ..models import ModelSpec, parse_spec


def resumed(settings: dict[str, Any], models: Sequence[str], on_workers: bool = False, **fields: Any) -> Scenario:
    scenario = seated(changed(Scenario.model_validate(settings), **fields), models)
    unseated = [seat for seat, role in scenario.roles.items() if not (role.model or role.person)]
    if unseated and not (on_workers or scenario.model):
        raise InputError(
            f"A program ran this debate with its own client or agent for {', '.join(unseated)}. Name a model with "
            "--model, or resume it from that program."
        )
    return scenario


def seated(scenario: Scenario, flags: Sequence[str]) -> Scenario:
    """Applies each --model, in any order: all seats first, then groups, then roles."""
    chosen = dict(map(parsed_flag, flags))
    spec = chosen.pop(CLERK, None) or (scenario.clerk and chosen.get(""))
    if spec:
        scenario.clerk = _in_place_of(scenario.clerk, spec)
    if unknown := [name for name in chosen if name and not scenario.members(name)]:
        raise ScenarioError(f"--model: {unknown[0]!r} is no role or group. Use: {scenario.known_names()}.")
    for seat, role in scenario.roles.items():
        spec = chosen.get(seat) or chosen.get(role.group or "") or chosen.get("")
        if spec:
            role.model = _in_place_of(role.model or scenario.model, spec)
    return scenario


def _in_place_of(before: ModelSpec | None, spec: ModelSpec) -> ModelSpec:
    """Another model of the same provider is on the same server: the documents go nowhere new."""
    if before is None or before.provider != spec.provider:
        return spec
    return spec.model_copy(update=before.model_dump(include={"base_url", "region", "send_key"}))


def parsed_flag(flag: str) -> tuple[str, ModelSpec]:
    role, equals, name = flag.partition("=")
    if not equals or ":" in role:
        role, name = "", flag
    return role.strip(), parse_spec(name, "--model")
