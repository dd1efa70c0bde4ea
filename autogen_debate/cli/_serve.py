"""`debate serve`."""

import importlib.util
import os
import socket
from typing import Annotated

from typer import Context, Option

from ..errors import InputError, ScenarioError
from . import _flags as flags

SHORTEST_TOKEN = 16


def serve(
    context: Context,
    host: Annotated[str, Option(help="Any address but loopback needs DEBATE_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(help="0 takes any free one.")] = 8765,
    allow_host: Annotated[list[str] | None, Option(metavar="NAME", help="A name by which it is reached.")] = None,
    model: flags.Models = None,
    offer: Annotated[list[str] | None, Option(metavar="PROVIDER:NAME", help="A model that users may pick.")] = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    timeout: flags.Timeout = None,
    budget_tokens: flags.BudgetTokens = None,
    budget_usd: flags.BudgetUsd = None,
    budget_seconds: flags.BudgetSeconds = None,
    temporal: flags.Temporal = None,
) -> None:
    """Serve the web page and the HTTP API."""
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise ScenarioError(
            "The web page is not installed. Install autogen-debate with its extra: pip install '.[web]'."
        )
    import asyncio

    import uvicorn

    from ..models import is_loopback
    from ..service import Service, warn_if_no_worker
    from ..web import NewDebate, Settings, create_app
    from ._config import with_defaults
    from ._output import tell
    from ._scenarios import fields

    name = f"[{host}]" if ":" in host else host
    token, loopback = os.environ.get("DEBATE_TOKEN", "").strip() or None, is_loopback(f"//{name}")
    # Another host name means a proxy, and so callers from elsewhere.
    if (token or allow_host or not loopback) and not (token and token.isascii() and len(token) >= SHORTEST_TOKEN):
        raise InputError(
            f"Serving beyond this machine needs a token. Set DEBATE_TOKEN to {SHORTEST_TOKEN} or more random letters "
            "and digits, or leave out --host and --allow-host."
        )
    limits = with_defaults(fields(context.params))
    settings = Settings(model or [], offer or [], limits, token, [host, *(allow_host or [])], loopback)
    service = Service(temporal)
    for choice in [None, *settings.choices()]:  # A missing key should show now, and not at the first request.
        service.panel(settings.scenario(NewDebate(model=choice), []))
    asyncio.run(warn_if_no_worker(temporal, tell))
    service.repository.entries(1)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"{name}:{port} cannot be used ({error}). Choose another --port or --host.") from error
    tell(f"Models: {', '.join(settings.choices())}\nServing on http://{name}:{listener.getsockname()[1]}")
    app = create_app(service, settings, lambda: server.should_exit)
    server: uvicorn.Server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    server.run([listener])
