"""GitHub's REST API, as far as one pull request needs it."""

import json
import re
import time
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from ..errors import DebateError, InputError
from ..record import one_line

TIMEOUT_SECONDS = 30
TRIES = 3
BACKOFF_SECONDS = 2
LONGEST_WAIT_SECONDS = 90
UNSTATED_WAIT_SECONDS = 60

_ADVICE = {
    301: "The repository has moved. Give its new name",
    401: "Check GITHUB_TOKEN",
    403: "The token needs the permission pull-requests: write, which a workflow's lacks on a fork's pull_request event",
    404: "Check --repo and --pr, and that the token may see the repository",
}


class GitHubError(DebateError):
    def __init__(self, message: str, status: int = 0, wait: float | None = None) -> None:
        super().__init__(message)
        self.status, self.wait = status, wait

    def wait_or_raise(self, tries: int) -> None:
        if self.wait is None or self.wait > LONGEST_WAIT_SECONDS or tries >= TRIES:
            raise self
        time.sleep(self.wait)


class _NoRedirects(HTTPRedirectHandler):
    """The token would go along, and a POST would become a GET."""

    def redirect_request(self, *arguments: Any, **keywords: Any) -> None:
        return None


@dataclass
class PullRequest:
    api: str
    repository: str
    number: int
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        from ..models import is_loopback  # It loads AutoGen, which writing a SARIF log can do without.

        if not re.fullmatch(r"[\w-]+/(?!\.+$)[\w.-]+", self.repository, re.ASCII):
            raise InputError(f"{self.repository!r} is no repository. Give --repo OWNER/NAME.")
        if not re.fullmatch("[!-~]+", self.token):
            raise InputError("There is no usable token. Set GITHUB_TOKEN to one that may write to pull requests.")
        local = self.api.startswith("http://") and is_loopback(self.api)
        if not (local or self.api.startswith("https://")):
            raise InputError("GITHUB_API_URL must start with https://, since the token is sent there.")
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if local else None))

    def head(self) -> str:
        pull, _ = self._get("")
        if not isinstance(pull, dict) or "head" not in pull:
            raise GitHubError(f"{self.api} did not answer as GitHub does. Check GITHUB_API_URL.")
        return str(pull["head"]["sha"])

    def listing(self, what: str) -> list[dict[str, Any]]:
        """Every page. They are asked for by number, so that no header can send the token elsewhere."""
        items = []
        for page in count(1):
            found, links = self._get(f"/{what}?per_page=100&page={page}")
            items += found
            if not found or 'rel="next"' not in links:
                break
        return items

    def create_review(self, review: dict[str, Any]) -> dict[str, Any]:
        """One try: a request that seems to have failed may have worked."""
        created: dict[str, Any] = self._send("/reviews", json.dumps(review).encode())[0]
        return created

    def _get(self, path: str, tries: int = 1) -> tuple[Any, str]:
        try:
            return self._send(path)
        except GitHubError as error:
            error.wait_or_raise(tries)
            return self._get(path, tries + 1)

    def _send(self, path: str, body: bytes | None = None) -> tuple[Any, str]:
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            "User-Agent": "autogen-debate",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        url = f"{self.api.rstrip('/')}/repos/{self.repository}/pulls/{self.number}{path}"
        try:
            with self._opener.open(Request(url, body, headers), timeout=TIMEOUT_SECONDS) as response:
                return json.load(response), response.headers.get("link", "")
        except HTTPError as error:
            with error:
                raise self._refusal(error) from None
        except (OSError, HTTPException, ValueError) as error:
            message = f"No usable answer came from {self.api} ({error}). Check GITHUB_API_URL, and post again."
            raise GitHubError(message, wait=BACKOFF_SECONDS) from None

    def _refusal(self, error: HTTPError) -> GitHubError:
        said = one_line(error.read().decode(errors="replace")).replace(self.token, "[token]")[:300]
        wait, advice = None, _ADVICE.get(error.code, "Post again later")
        if error.code == 429 or (error.code == 403 and "rate limit" in said.lower()):
            after, reset = (error.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
            wait = float(after) if after.isdecimal() else UNSTATED_WAIT_SECONDS
            if not after and reset.isdecimal() and error.headers.get("x-ratelimit-remaining") == "0":
                wait = max(int(reset) - time.time(), 0)
            advice = f"Post again in {wait:.0f} seconds"
        elif error.code >= 500:
            wait = BACKOFF_SECONDS
        return GitHubError(f"GitHub answered HTTP {error.code}: {said}. {advice}.", error.code, wait)
