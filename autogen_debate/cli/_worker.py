"""`debate worker`."""

import asyncio
import signal
from contextlib import suppress

from ..errors import ScenarioError
from ..models import checked_url, default_spec, parse_spec
from ..service import require_temporal
from ._limits import allow_open_files
from ._output import tell


def work(address: str, model: str | None, base_url: str | None, concurrency: int) -> None:
    require_temporal()
    from ..temporal import Host, serve

    try:
        base_url = base_url and checked_url(base_url)
    except ValueError as error:
        raise ScenarioError(f"--base-url: {error}.") from None
    host = Host(parse_spec(model, "--model") if model else default_spec(), base_url, concurrency, tell)
    host.check()
    allow_open_files()

    async def until_stopped() -> None:
        stop = asyncio.Event()
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        await serve(address, host, stop)

    asyncio.run(until_stopped())
