"""Choosing where a debate runs. The SDK is an extra, so it is imported only when it is needed."""

import importlib.util
from functools import partial
from typing import Any

from .._errors import ScenarioError
from ..formats._scenario import Scenario
from ..models import _model
from ..teams._options import assemble
from ..teams._setup import Panel
from ..teams._team import DebateTeam


def require_extra() -> None:
    if not importlib.util.find_spec("temporalio"):
        raise ScenarioError(
            "The Temporal SDK is not installed. Install autogen-debate with its extra: pip install '.[temporal]'."
        )


def team_for(
    scenario: Scenario, address: str | None, connect: _model.Connect = _model.connect, **keywords: Any
) -> DebateTeam:
    """A team that debates here, or with the address of a Temporal server, on its workers."""
    if not address:
        return DebateTeam._sharing(*assemble(scenario, keywords, partial(Panel, connect=connect)))
    require_extra()
    from ._remote import RemoteTeam

    return RemoteTeam.at(address, scenario, keywords)
