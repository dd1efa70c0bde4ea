"""An OpenAI-compatible server on loopback. A test scripts the replies that matter to it; the rest fit their schema."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .replies import default_reply

SEATS = {
    "Correctness challenger": "correctness", "Risk challenger": "risk", "Operations challenger": "operations",
    "正确性质疑方": "correctness", "风险质疑方": "risk", "落地质疑方": "operations",
    "提案方": "proposer", "裁判": "judge",
}  # fmt: skip


def count_tokens(text):
    ascii_length = len(text.encode("ascii", "ignore"))
    return ascii_length // 4 + len(text) - ascii_length + 1


def resolved(schema, definitions=None):
    """With each $ref replaced by what it names."""
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return definitions[schema["$ref"].removeprefix("#/$defs/")]
    return {key: resolved(part, definitions or schema.get("$defs")) for key, part in schema.items() if key != "$defs"}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    reply_tokens: int = 0
    answered: bool = False

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        system = [self.body["system"]] if "system" in self.body else []
        contents = (message.get("content") for message in self.body["messages"])
        parts = (part for content in contents for part in (content if isinstance(content, list) else [content]))
        return "\n".join(
            [*system, *(str(part.get("text", part) if isinstance(part, dict) else part) for part in parts)]
        )

    @property
    def seat(self):
        found = re.search(r"You are the (.+?)\. ", self.prompt)
        return found and SEATS.get(found[1], found[1].lower().replace(" ", "_"))

    @property
    def schema(self):
        if spec := self.body.get("response_format", {}).get("json_schema"):
            return resolved(spec["schema"])
        spelled = re.findall(r"with its keys as they are:\n(.+)", self.prompt)
        return resolved(json.loads(spelled[-1])) if spelled else None

    @property
    def keys(self):
        return list((self.schema or {}).get("properties", {}))

    def ids(self, key):
        """The objections due under `follow_ups`, `answers` or `rulings`."""
        return list(self.schema["properties"].get(key, {}).get("properties", {}))


@dataclass
class Completion:
    """A 200 with this content. `message` adds keys to the message; `usage=False` reports none."""

    content: object
    finish_reason: str | None = "stop"
    message: dict = field(default_factory=dict)
    usage: dict | bool = True
    stall: tuple[int, threading.Event] | None = None
    """A stream stops after so many characters, until the event is set."""


@dataclass
class Raw:
    """Any status and body, as is."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def error(status, message, headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


HANG = object()
"""A 200 that sends keep-alive comments and never any data."""
DROP = object()
"""The connection closes with no answer."""


class Server:
    """`script(request)` returns a dict (sent as JSON), a str, a Completion, a Raw, HANG, DROP or None."""

    def __init__(self):
        self.requests = []
        self.script = lambda request: None
        self.closed = threading.Event()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closed.set()
        self._http.shutdown()
        self._http.server_close()

    def of(self, seat):
        return [request for request in self.requests if request.seat == seat]

    def wait_for(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the awaited request never came"
            time.sleep(0.005)


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        server = self.server.owner
        with suppress(ConnectionError):
            length = int(self.headers["content-length"])
            if len(body := self.rfile.read(length)) < length:
                return
            request = Request(self.path, {key.lower(): value for key, value in self.headers.items()}, json.loads(body))
            server.requests.append(request)
            reply = server.script(request)
            if reply is HANG:
                self._head(200, "text/event-stream" if request.body.get("stream") else "application/json")
                while not server.closed.wait(0.05):
                    self.wfile.write(b": waiting\n\n")
            elif isinstance(reply, Raw):
                self._raw(reply)
            elif reply is not DROP:
                reply = default_reply(request) if reply is None else reply
                self._complete(request, reply if isinstance(reply, Completion) else Completion(reply))

    def _head(self, status, content_type, headers=()):
        self.send_response(status)
        for name, value in {"content-type": content_type, **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()

    def _raw(self, reply):
        text = isinstance(reply.body, str)
        self._head(reply.status, "text/html" if text else "application/json", reply.headers)
        self.wfile.write((reply.body if text else json.dumps(reply.body)).encode())

    def _complete(self, request, reply):
        content = json.dumps(reply.content, ensure_ascii=False) if isinstance(reply.content, dict) else reply.content
        request.reply_tokens, request.answered = count_tokens(content or ""), True
        counted = {"prompt_tokens": count_tokens(request.prompt), "completion_tokens": request.reply_tokens}
        usage = counted if reply.usage is True else reply.usage or None
        envelope = {"id": "1", "created": 1, "model": request.model}
        if not request.body.get("stream"):
            message = {"role": "assistant", "content": content, **reply.message}
            choice = {"index": 0, "finish_reason": reply.finish_reason, "message": message}
            self._raw(Raw(200, {**envelope, "object": "chat.completion", "choices": [choice], "usage": usage}))
            return
        deltas = [reply.message, *({"content": content[at : at + 40]} for at in range(0, len(content or ""), 40))]
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}], "usage": usage})
        self._head(200, "text/event-stream")
        for place, chunk in enumerate(chunks):
            if reply.stall and place > reply.stall[0] // 40:
                reply.stall[1].wait(120)
            self.wfile.write(
                f"data: {json.dumps({**envelope, 'object': 'chat.completion.chunk', **chunk})}\n\n".encode()
            )
        self.wfile.write(b"data: [DONE]\n\n")
