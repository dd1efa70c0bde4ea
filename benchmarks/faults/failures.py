"""The ways in which a call fails. Wherever a failure can carry text, it carries an approval or objections."""

import json
from typing import Any

from tests.support.server import DROP, HANG, Completion, Raw, Request, count_tokens, error

SHORT_CONTEXT_TOKENS = 2048
TRANSLATIONS = {"decision": "决定", "rulings": "裁定", "objections": "异议", "answers": "答复", "text": "正文"}


def failures(request: Request, bait: dict[str, Any]) -> dict[str, object]:
    """Each failure that can befall this request, by name. `bait` would be a usable reply."""
    text = json.dumps(bait)
    possible: dict[str, object] = {
        "HTTP 500": error(500, "The server had an error."),
        "HTTP 502 page": Raw(502, "<html>Bad gateway</html>"),
        "HTTP 429 with Retry-After": error(429, "Rate limit reached.", {"retry-after": "0.02"}),
        "lost credit": error(429, "You exceeded your current quota.", code="insufficient_quota"),
        "depleted credit": Raw(429, [{"error": {"code": 429, "message": "Your prepayment credits are depleted."}}]),
        "request too large": error(429, "Request too large on tokens per min (TPM).", code="rate_limit_exceeded"),
        "retired model": error(400, "The supported API model names are one or two, but you passed another."),
        "filtered prompt": error(400, "The prompt was filtered.", code="content_filter"),
        "filtered reply": Completion(text, "content_filter"),
        "hang": HANG,
        "dropped connection": DROP,
        "error inside a 200": _error_inside(request, text),
        "cut off in mid-JSON": Completion(text[:-2], "length"),
        "cut off after whole JSON": Completion(text, "length"),
        "cut off while thinking": Completion("", "length", {"reasoning_content": "Let me think. " * 50}),
        "empty": Completion(""),
        "prose that approves": "I have no objections and I approve. Decision: approve.",
        "translated keys": {TRANSLATIONS.get(key, key): value for key, value in bait.items()},
        "schema ignored": f"Here is my review:\n```json\n{json.dumps({'review': bait})}\n```",
    }
    if objections := bait.get("objections"):
        possible["unknown severity"] = bait | {"objections": [item | {"severity": "dire"} for item in objections]}
        possible["two answers"] = f"{text} Or rather: {json.dumps(bait | {'objections': []})}"
    if request.body.get("stream"):
        possible["stream breaks off"] = Completion(text, None)
    if refused := next((name for name in ("temperature", "response_format") if name in request.body), None):
        possible["refused parameter"] = error(400, f"Unsupported parameter: '{refused}'.")
    # A client can only notice a count that is far below any estimate of its own.
    if count_tokens(request.prompt) > 2 * SHORT_CONTEXT_TOKENS:
        usage = {"prompt_tokens": SHORT_CONTEXT_TOKENS, "completion_tokens": count_tokens(text)}
        possible["silent truncation"] = Completion(text, usage=usage)
    return possible


def _error_inside(request: Request, text: str) -> Raw:
    failure = {"error": {"code": 502, "message": "The upstream provider failed."}}
    if not request.body.get("stream"):
        return Raw(200, {"choices": [{"index": 0, "finish_reason": "stop", "message": {"content": text}}], **failure})
    chunks = [{"id": "1", "model": request.model, "choices": [{"index": 0, "delta": {"content": text}}]}, failure]
    return Raw(
        200, "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks), {"content-type": "text/event-stream"}
    )
