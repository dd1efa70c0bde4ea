"""What makes two rows the same debate. A new release's wording, or another model or limit, must not."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from ..formats import Scenario, format_names, from_format

Shape = dict[str, Any]
_HOW_IT_RUNS = {
    "model", "clerk", "fallback", "base_url", "keyless_urls", "context_tokens", "timeout", "retries", "backoff",
    "concurrency", "budget_tokens", "budget_usd", "budget_seconds", "prices",
}  # fmt: skip


def departures(scenario: Scenario) -> Shape:
    """What the user changed in a built-in format."""
    return _differing(_shape(scenario), _built_in(scenario.name), deep=True) | {"name": scenario.name}


def first_release_departures(scenario: Scenario) -> Shape:
    """The same, as 0.1.0 had it: whole top-level keys, in that release's wording."""
    stock, then = _built_in(scenario.name), _first_release().get(scenario.name, {})
    ours = _reworded(_shape(scenario), stock, then)
    return _differing(ours, _reworded(stock, stock, then), deep=False) | {"name": scenario.name}


def _differing(ours: Shape, stock: Shape, *, deep: bool) -> Shape:
    changed = {key: ours.get(key) for key in {*ours, *stock} if ours.get(key) != stock.get(key)}
    for key, value in changed.items():
        if deep and isinstance(value, dict) and isinstance(stock.get(key), dict):
            changed[key] = _differing(value, stock[key], deep=True)
    return changed


def _reworded(ours: Shape, stock: Shape, then: Shape) -> Shape:
    """With the older value wherever the user has left the built-in one."""
    reworded = dict(ours)
    for key, old in then.items():
        if isinstance(old, dict) and isinstance(ours.get(key), dict):
            reworded[key] = _reworded(ours[key], stock[key], old)
        elif key in ours and ours[key] == stock[key]:
            reworded[key] = old
    return {key: value for key, value in reworded.items() if value is not None or key not in then}


def _shape(scenario: Scenario) -> Shape:
    shape = {key: value for key, value in scenario.settings().items() if key not in _HOW_IT_RUNS}
    for role in shape["roles"].values():
        role.pop("model", None)
        role.pop("fallback", None)
    return shape


@cache
def _built_in(name: str) -> Shape:
    return _shape(from_format(name)) if name in format_names() else {}


@cache
def _first_release() -> Shape:
    return dict(yaml.safe_load(files(__package__).joinpath("first_release.yaml").read_text("utf-8")))
