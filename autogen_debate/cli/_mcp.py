"""`debate mcp`."""

import importlib.util
from pathlib import Path

from typer import Context

from ..errors import ScenarioError
from . import _flags as flags


def mcp(
    context: Context,
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    rounds: flags.Rounds = None,
    timeout: flags.Timeout = None,
    budget_tokens: flags.BudgetTokens = None,
    budget_usd: flags.BudgetUsd = None,
    budget_seconds: flags.BudgetSeconds = None,
) -> None:
    """Serve reviews of this folder to a coding agent, over MCP on standard input and output."""
    if not importlib.util.find_spec("mcp"):
        raise ScenarioError(
            "The MCP SDK is not installed. Install autogen-debate with its extra: pip install '.[mcp]'."
        )
    from ..formats import DEFAULT_FORMAT
    from ..mcp import create_server
    from ..service import BRANCH_FORMAT, Service
    from ._scenarios import Scenarios

    scenarios = Scenarios(context.params | {"format": None, "scenario": None, "trust_scenario": False}, model)
    service = Service()
    for format in (DEFAULT_FORMAT, BRANCH_FORMAT):  # A missing key should show now, and not at the first request.
        service.panel(scenarios.of(format))
    create_server(service, Path.cwd(), scenarios.of).run("stdio")
