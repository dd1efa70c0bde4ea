"""Multi-agent debate on AutoGen: no objection is lost, and a failure is never reported as a verdict."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DebateError, InputError, ScenarioError, SelectorError, StoreError

if TYPE_CHECKING:
    from .formats import Phase, Role, Scenario
    from .record import Report
    from .reports import to_markdown, to_memo
    from .store import Store
    from .teams import DebateAgent, DebateTeam
    from .verification import verify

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
    "to_memo",
    "verify",
]

# Imported on first use: AutoGen takes a second to load, and `debate --help` should not wait for it.
_HOMES = {
    "DebateAgent": ".teams",
    "DebateTeam": ".teams",
    "Phase": ".formats",
    "Report": ".record",
    "Role": ".formats",
    "Scenario": ".formats",
    "Store": ".store",
    "to_markdown": ".reports",
    "to_memo": ".reports",
    "verify": ".verification",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
