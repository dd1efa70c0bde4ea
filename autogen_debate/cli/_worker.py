"""`debate worker`."""

import signal
from contextlib import suppress
from typing import Annotated

from typer import Option

from ..errors import ScenarioError
from ._limits import allow_open_files


def worker(
    temporal: Annotated[str, Option(metavar="ADDRESS", help="The Temporal server, such as localhost:7233.")],
    model: Annotated[
        str | None, Option(metavar="PROVIDER:NAME", help="For seats that name none. Default: DEBATE_MODEL or config.")
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="The server of models that name none.")] = None,
    concurrency: Annotated[
        int | None, Option(metavar="N", min=1, help="The most calls in flight to one endpoint. Default: 8.")
    ] = None,
) -> None:
    """Run the debates that are handed in with --temporal. Keys are read here, and stay here."""
    import asyncio

    from ..models import checked_url, default_spec, parse_spec
    from ..service import require_temporal
    from ._config import use_config
    from ._output import tell

    require_temporal()
    from ..temporal import Host, serve

    try:
        base_url = base_url and checked_url(base_url)
    except ValueError as error:
        raise ScenarioError(f"--base-url: {error}.") from None
    limits = use_config().limits
    concurrency = concurrency or limits.get("concurrency", 8)
    host = Host(parse_spec(model, "--model") if model else default_spec(), base_url, concurrency, tell)
    host.check()
    allow_open_files()

    async def until_stopped() -> None:
        stop = asyncio.Event()
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await serve(temporal, host, stop)

    asyncio.run(until_stopped())
