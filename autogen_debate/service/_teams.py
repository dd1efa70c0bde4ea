"""Choosing where a debate runs. The SDK is an extra, so it is imported only when it is needed."""

import importlib.util
from functools import partial
from typing import Any

from ..errors import ScenarioError
from ..formats import Scenario
from ..models import Connect, connect
from ..teams import DebateTeam, Panel, assemble


def require_extra() -> None:
    if not importlib.util.find_spec("temporalio"):
        raise ScenarioError(
            "The Temporal SDK is not installed. Install autogen-debate with its extra: pip install '.[temporal]'."
        )


def team_for(scenario: Scenario, address: str | None, connect: Connect = connect, **keywords: Any) -> DebateTeam:
    """A team that debates here, or with the address of a Temporal server, on its workers."""
    if not address:
        return DebateTeam._sharing(*assemble(scenario, keywords, partial(Panel, connect=connect)))
    require_extra()
    from ..temporal import RemoteTeam

    return RemoteTeam.at(address, scenario, keywords)
