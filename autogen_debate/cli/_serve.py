"""`debate serve`."""

import asyncio
import importlib.util
import os
import socket
from collections.abc import Sequence
from typing import Any

from ..errors import InputError, ScenarioError
from ..models import is_loopback
from ..service import Service, worker_advice
from ._output import tell

SHORTEST_TOKEN = 16


def serve(
    host: str,
    port: int,
    hosts: Sequence[str],
    models: Sequence[str],
    offers: Sequence[str],
    temporal: str | None,
    **limits: Any,
) -> None:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn"))):
        raise ScenarioError(
            "The web page is not installed. Install autogen-debate with its extra: pip install '.[web]'."
        )
    import uvicorn

    from ..web import NewDebate, Settings, create_app

    name = f"[{host}]" if ":" in host else host
    token, loopback = os.environ.get("DEBATE_TOKEN", "").strip() or None, is_loopback(f"//{name}")
    # Another host name means a proxy, and so callers from elsewhere.
    if (token or hosts or not loopback) and not (token and token.isascii() and len(token) >= SHORTEST_TOKEN):
        raise InputError(
            f"Serving beyond this machine needs a token. Set DEBATE_TOKEN to {SHORTEST_TOKEN} or more random letters "
            "and digits, or leave out --host and --allow-host."
        )
    given = {key: value for key, value in limits.items() if value is not None}
    settings, service = Settings(models, offers, given, token, [host, *hosts], loopback), Service(temporal)
    for model in [None, *settings.choices()]:  # A missing key should show now, and not at the first request.
        service.panel(settings.scenario(NewDebate(model=model), []))
    advice = asyncio.run(worker_advice(temporal))
    if advice:
        tell(advice)
    service.repository.entries(1)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"{name}:{port} cannot be used ({error}). Choose another --port or --host.") from error
    tell(f"Models: {', '.join(settings.choices())}\nServing on http://{name}:{listener.getsockname()[1]}")
    config = uvicorn.Config(create_app(service, settings), log_level="warning", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
