"""Multi-agent debate on AutoGen: no objection is lost, and a failure is never reported as a verdict."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._errors import DebateError, InputError, ScenarioError, SelectorError, StoreError

if TYPE_CHECKING:
    from .formats._parts import Phase, Role
    from .formats._scenario import Scenario
    from .record._report import Report
    from .reports._markdown import to_markdown
    from .store import Store
    from .teams._agent import DebateAgent
    from .teams._team import DebateTeam
    from .verification._verify import verify

__all__ = [
    "DebateAgent",
    "DebateError",
    "DebateTeam",
    "InputError",
    "Phase",
    "Report",
    "Role",
    "Scenario",
    "ScenarioError",
    "SelectorError",
    "Store",
    "StoreError",
    "to_markdown",
    "verify",
]

# Imported on first use: AutoGen takes a second to load, and `debate --help` should not wait for it.
_HOMES = {
    "DebateAgent": ".teams._agent",
    "DebateTeam": ".teams._team",
    "Phase": ".formats._parts",
    "Report": ".record._report",
    "Role": ".formats._parts",
    "Scenario": ".formats._scenario",
    "Store": ".store",
    "to_markdown": ".reports._markdown",
    "verify": ".verification._verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
