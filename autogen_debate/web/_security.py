"""Who may talk to the server. Any page in the user's browser can reach loopback, so Host and Origin are checked too."""

import hashlib
import hmac
import ipaddress
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ._rendering import words_for
from ._requests import MAX_REQUEST_BYTES
from ._settings import Settings

COOKIE = "debate_session"
_OPEN_PATHS = ("/login", "/static/")
_TOO_LARGE = f"The request is larger than the limit of {MAX_REQUEST_BYTES // 10**6} MB. Send the part that matters."
_HEADERS = {
    "content-security-policy": "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def session_for(token: str) -> str:
    """Cookies are shared between the ports of a host, so the token itself is never put in one."""
    return hmac.new(token.encode(), b"session", hashlib.sha256).hexdigest()


def matches(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_REQUEST_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        return await (self._refusal(Request(scope)) or self._app)(scope, counted, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host, origin, path = request.headers.get("host", ""), request.headers.get("origin"), request.scope["path"]
        if not self._is_ours(host):
            return _error(
                request, 400, "This host name is not the server's. Start it with --allow-host NAME to accept it."
            )
        site = request.headers.get("sec-fetch-site", "none")
        foreign = request.method != "GET" and site not in ("none", "same-origin")
        if foreign or (origin is not None and origin.partition("://")[2] != host):
            return _error(request, 403, "Requests from other sites are refused.")
        if self._is_signed_in(request) or path.startswith(_OPEN_PATHS):
            return None
        if request.method == "GET" and not path.startswith(("/api/", "/openapi")):
            asked = f"{path}?{request.url.query}".removesuffix("?")
            return RedirectResponse(f"/login?{urlencode({'next': asked})}", 303)
        return _error(request, 401, "This server needs its token. Send it as 'Authorization: Bearer TOKEN'.")

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", *map(str.lower, self._settings.hosts)):
                return True
            # A name can be rebound to this machine by someone else; an address cannot.
            return ipaddress.ip_address(name).is_loopback or not self._settings.loopback
        except ValueError:
            return False

    def _is_signed_in(self, request: Request) -> bool:
        token = self._settings.token
        if token is None:
            return True
        by_header = matches(request.headers.get("authorization", ""), f"Bearer {token}")
        return by_header or matches(request.cookies.get(COOKIE, ""), session_for(token))


def _error(request: Request, status: int, message: str) -> Response:
    return JSONResponse({"detail": words_for(request).error(message)}, status)
