"""What the environment may do to a request: OpenAI's settings stay with OpenAI, and loopback bypasses proxies."""

import re
import ssl
from functools import cache
from typing import Any

from ..errors import ScenarioError
from ._providers import is_loopback

_NEEDED_HEADER = re.compile(r"host|connection|user-agent|authorization|(accept|content|x-stainless)(-.+)?")


@cache
def _shared_certificates() -> ssl.SSLContext:
    """Loading them takes 50 ms, and plain HTTP needs them only for a redirect."""
    return ssl.create_default_context()


def http_client(address: str, key: str, *, for_openai: bool) -> Any:
    from openai import DefaultAsyncHttpxClient

    async def strip_headers(request: Any) -> None:
        """The SDK adds OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS, whatever the address."""
        for name in list(request.headers):
            if not _NEEDED_HEADER.fullmatch(name):
                del request.headers[name]
        if "authorization" in request.headers:  # A redirect to another host has none, and must get none.
            request.headers["authorization"] = f"Bearer {key}"

    options: dict[str, Any] = {"trust_env": not is_loopback(address)}
    if not for_openai:
        options["event_hooks"] = {"request": [strip_headers]}
    if is_loopback(address) and address.startswith("https"):
        options["verify"] = ssl.create_default_context()  # It still heeds SSL_CERT_FILE.
    elif is_loopback(address):
        options["verify"] = _shared_certificates()
    try:
        return DefaultAsyncHttpxClient(**options)
    except OSError as error:
        raise ScenarioError(f"The certificates cannot be read ({error}). Check SSL_CERT_FILE.") from None
    except Exception:  # Its type differs by version, and its message may hold the proxy's password.
        raise ScenarioError(
            "A proxy setting cannot be used. Write ALL_PROXY, HTTPS_PROXY and HTTP_PROXY as http://HOST:PORT or "
            "socks5://HOST:PORT, and NO_PROXY as a list of host names, or unset them."
        ) from None
