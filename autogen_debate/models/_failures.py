"""Telling failures apart. The status alone does not: a 429 may mean "slow down" or "pay up"."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Literal

Cause = Literal[
    "temporary", "credit", "key", "not_found", "filtered", "overflow", "truncated", "refused", "cut_off", "unreadable",
    "doubtful", "faulty", "budget", "too_small",
]  # fmt: skip

_FILTERED = re.compile(
    r"content_filter|content exists risk|datainspectionfailed|data_inspection_failed|responsibleaipolicy|"
    r"inappropriate content|moderation|content_policy"
)
_OVERFLOW = re.compile(
    r"context[ _](length|window|size)|prompt is too long|input token count|range of input length|request_too_large|"
    r"exceeded model token limit|input token length too long|maximum model length"
)
_CREDIT = re.compile(
    r"insufficient_quota|credit[ _]balance|spend_limit|usage[ _]limit|exceeded_current_quota|arrearage|perday|"
    r"limit: 0\b|insufficient balance|billing_error|credits? (are|is|have been|has been) depleted"
)
# Qwen says insufficient_quota for a token rate too.
_RATE = re.compile(r"throttling\.|allocated quota exceeded|token-limit|token.rate|\btpm\b|tokens per min")
_SPENT_FREE_QUOTA = re.compile(r"free (allocated )?(quota|tier).{0,40}(exceeded|exhausted)")
_BAD_KEY = re.compile(r"api[ _]key.{0,12}(not valid|invalid)|invalid[ _]api[ _]key")
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|model not exist|not a valid model|supported (api )?model names|模型不存在"
)
_GLM_CODES: dict[str, Cause] = {"1301": "filtered", "1261": "overflow"}
_GLM_CODES |= dict.fromkeys(("1112", "1113", "1121", "1304", "1308", "1309", "1310", "1311"), "credit")
_STATED_LIMIT = re.compile(
    r'(?:maximum context length is|context (?:length|window|size) (?:of|is)|"n_ctx":|\[1,|token limit:|tokens >|'
    r"tokens allowed \(|model length of|request too large.{0,200}?limit) ?(\d{4,})"
)
_STATED_WAIT = re.compile(r'(?:"retrydelay": "|try again (?:in|after) )(\d+(?:\.\d+)?) ?(ms|s)')
# With this much credit left, a lower reply limit still gets an answer.
_AFFORDS_A_REPLY = re.compile(r"can only afford \d{4,}")
_NETWORK_ERRORS = {"APIConnectionError", "TransportError", "ClientError", "ServiceRequestError", "ConnectionError"}

ADVICE: dict[Cause, str] = {
    "credit": "Add credit or name another model, then resume.",
    "key": "Check the API key, and that it belongs to this provider and region.",
    "not_found": "Check the model's name and the base URL.",
    "filtered": "The provider's content filter refused this, so it was not sent again.",
}


@dataclass(eq=False)
class ModelFailure(Exception):
    """A call that gave no usable reply. It never leaves the team: it becomes an absence."""

    cause: Cause
    message: str
    detail: str = ""
    """The whole error body in lower case, to search for the name of a refused parameter."""
    wait: float | None = None
    context: int | None = None
    sent: dict[str, Any] | None = None
    """The arguments of the request, if we built it."""
    thinking: int = 0
    """The reply limit, if thinking used it up."""

    def __str__(self) -> str:
        return self.message


def from_response(status: int, body: Any, headers: Mapping[str, str] | None = None) -> ModelFailure:
    error = _unwrap(body)
    detail = json.dumps(body, ensure_ascii=False, default=str).lower()
    code = str(error.get("code", ""))
    if status == 200:  # An error inside a success counts as the status that it names.
        status = int(code) if len(code) == 3 and code.isdecimal() and 400 <= int(code) < 600 else 502
    wait = _wait(headers or {}, detail)
    limit = _STATED_LIMIT.search(detail)
    message = str(error.get("message") or body or "no message")
    if isinstance(metadata := error.get("metadata"), Mapping) and metadata.get("raw"):
        message += f" ({metadata['raw']})"  # OpenRouter's own message is only "Provider returned error".
    return ModelFailure(
        _GLM_CODES.get(code) or _cause(status, detail, wait),
        f"HTTP {status}: {message}",
        detail=detail,
        wait=wait,
        context=int(limit[1]) if limit else None,
    )


def is_provider_error(error: Exception) -> bool:
    return isinstance(getattr(error, "status_code", None), int) or _is_network_error(error) or _is_stream_error(error)


def from_exception(error: Exception) -> ModelFailure:
    """Works by shape, so that it serves the SDK behind any AutoGen client."""
    if isinstance(error, ModelFailure):
        return error
    status, body = getattr(error, "status_code", None), getattr(error, "body", None) or str(error)
    if isinstance(status, int):
        return from_response(status, body, getattr(getattr(error, "response", None), "headers", None))
    if _is_stream_error(error):
        return from_response(200, body)
    described = f"{type(error).__name__}: {error}"
    if _is_network_error(error):
        advice = "Check that the server is running, and any proxy"
        return ModelFailure("temporary", f"the connection failed ({described}). {advice}")
    if isinstance(error, json.JSONDecodeError):
        return ModelFailure("temporary", f"the server's answer is not JSON ({described})")
    detail = described.lower()
    return ModelFailure("overflow" if _OVERFLOW.search(detail) else "refused", described, detail=detail)


def _is_network_error(error: Exception) -> bool:
    return isinstance(error, TimeoutError) or any(kind.__name__ in _NETWORK_ERRORS for kind in type(error).__mro__)


def _is_stream_error(error: Exception) -> bool:
    return type(error).__name__ == "APIError"


def _unwrap(body: Any) -> Mapping[str, Any]:
    if isinstance(body, list) and body:
        return _unwrap(body[0])
    if not isinstance(body, Mapping):
        return {"message": body}
    return _unwrap(body["error"]) if body.get("error") else body


def _cause(status: int, detail: str, wait: float | None) -> Cause:
    if status not in (401, 404, 429) and _FILTERED.search(detail):
        return "filtered"
    if _AFFORDS_A_REPLY.search(detail):
        return "refused"
    if "output limit was reached" in detail:
        return "cut_off"
    if "request too large" in detail:  # For the account's tokens a minute, so waiting never helps.
        return "overflow"
    if status == 402:
        return "temporary" if wait is not None else "credit"
    if _SPENT_FREE_QUOTA.search(detail) or (_CREDIT.search(detail) and not _RATE.search(detail)):
        return "credit"
    if status == 413 or (status != 429 and _OVERFLOW.search(detail)):
        return "overflow"
    if status in (401, 403) or _BAD_KEY.search(detail):
        return "key"
    if status in (404, 405) or _UNKNOWN_MODEL.search(detail):
        return "not_found"
    return "temporary" if status in (408, 409, 425, 429) or status >= 500 else "refused"


def _wait(headers: Mapping[str, str], detail: str) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        value = headers.get(name, "").strip()
        if re.fullmatch(r"\d+(\.\d+)?", value):
            return float(value) / per_second
    try:
        moment = parsedate_to_datetime(headers.get("retry-after", ""))
        return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, OverflowError):
        stated = _STATED_WAIT.search(detail)
        return float(stated[1]) / (1000 if stated[2] == "ms" else 1) if stated else None
