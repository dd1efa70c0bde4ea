"""Which parameters a model takes, and what to send instead when it refuses one."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autogen_core import Image

from ..record import Picture
from ._providers import JsonMode, Provider
from ._schemas import Schema, for_server, with_references

LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")
SAMPLING = ("top_p", "temperature", "frequency_penalty", "presence_penalty")
_ABOUT_JSON = re.compile(r"response_format|json_schema|json_object|json mode|schema|structured output|grammar")
_ABOUT_SIZE = re.compile(
    r"range|too large|at most|less than|must be (between|<)|exceeds|afford|maximum allowed|\[1, ?\d+\]"
)
_STATED_MAXIMUM = re.compile(r"(?:\[1, ?|at most |or equal to |<= ?|afford |\d > )(\d{3,})")


@dataclass(frozen=True)
class Request:
    """What one turn asks of a model."""

    schema: Schema | None = None
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int = 1024
    shared_prefix: int = 0
    """How many characters of the view are the same for every seat."""
    spell_out_schema: bool = False
    """After a bad reply: some servers accept a schema and do not enforce it."""
    examples: tuple[tuple[str, str], ...] = ()
    """Questions and replies, shown as earlier turns."""
    system: str = ""
    """In place of the seat's own system message."""
    room: int = 1
    """How many times `max_tokens` the reply may take."""
    doubted_count: int = 0
    """A count of prompt tokens that may be the server's limit. The prompt is then padded, to see if it grows."""
    pictures: Sequence[Picture] = ()
    code_rounds: int | None = None
    """In the review of a branch, the most rounds of tools. The turn can do without them."""

    def with_pictures(self, text: str) -> list[str | Image]:
        return [text, *(part for item in self.pictures for part in (f"[{item.name}]", Image.from_base64(item.png)))]


@dataclass
class Capabilities:
    json_mode: JsonMode = "prompt"
    enforces_schema: bool = True
    schema_bounds: bool = True
    schema_references: bool = True
    schema_properties: int | None = None
    limit_field: str | None = "max_tokens"
    temperature: tuple[float, float] | None = (0, 2)
    top_p: bool = True
    extra_body: dict[str, Any] = field(default_factory=dict)
    longest_reply: int = 131_072
    can_stream: bool = True
    must_stream: bool = False
    stream_usage: bool = True
    reasons_with_tools: bool = True
    takes_tools: bool = True
    usual_reply: int | None = None
    """The reply limit that the user set on their own client."""
    _own_sampling: dict[str, float] = field(default_factory=dict)
    _managed: tuple[str, ...] = ()
    _swapped_limit: bool = False

    @classmethod
    def of(cls, provider: Provider) -> "Capabilities":
        return cls(
            json_mode=provider.json_mode,
            enforces_schema=provider.enforces_schema,
            schema_bounds=provider.schema_bounds,
            schema_references=provider.schema_references,
            schema_properties=provider.schema_properties,
            limit_field=provider.limit,
            temperature=provider.temperature,
            top_p=provider.top_p,
            extra_body=dict(provider.extra_body),
        )

    def respect(self, settings: Mapping[str, Any]) -> None:
        """What users set on their own client stands, except the reply format, which each turn needs for itself."""
        self._own_sampling = {name: settings[name] for name in SAMPLING if settings.get(name) is not None}
        for name in LIMIT_FIELDS:
            if limit := settings.get(name):
                self.limit_field, self.usual_reply, self.longest_reply = name, limit, limit
        self.extra_body |= settings.get("extra_body") or {}
        managed = (*SAMPLING, *LIMIT_FIELDS, "response_format", "stream_options")
        self._managed = tuple(name for name in managed if name in settings)

    def withheld(self, arguments: Mapping[str, Any]) -> list[str]:
        """The client's own settings that must not slip into a request with these arguments."""
        return [name for name in self._managed if name not in arguments]

    def arguments(self, request: Request, *, tools: bool) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        if self.limit_field:
            arguments[self.limit_field] = min(request.max_tokens, self.longest_reply)
        if self.temperature and request.temperature is not None:
            lowest, highest = self.temperature
            arguments["temperature"] = round(min(max(request.temperature, lowest), highest), 2)
        if self.top_p and request.top_p is not None:
            arguments["top_p"] = request.top_p
        arguments |= self._own_sampling
        if tools and not self.reasons_with_tools:
            arguments["extra_body"] = self.extra_body | {"reasoning_effort": "none"}
        elif self.extra_body:
            arguments["extra_body"] = self.extra_body
        # A server that enforces a format leaves the model no way to call a tool.
        if request.schema and not tools and self.json_mode != "prompt":
            arguments["response_format"] = self._response_format(request.schema)
        return arguments

    def _response_format(self, schema: Schema) -> dict[str, Any]:
        too_large = self.schema_properties is not None and _count_properties(schema) > self.schema_properties
        if self.json_mode == "json_object" or too_large:
            return {"type": "json_object"}
        sent = for_server(schema, bounds=self.schema_bounds)
        sent = with_references(sent) if self.schema_references else sent
        return {"type": "json_schema", "json_schema": {"name": "turn", "strict": True, "schema": sent}}

    def step_down(self, detail: str, sent: dict[str, Any]) -> tuple[str, str | None] | None:
        """The parameter that `detail` refuses and its replacement. Judged by `sent`, since seats fail in parallel."""
        if "tools with reasoning_effort" in detail and sent.get("extra_body", {}).get("reasoning_effort") != "none":
            self.reasons_with_tools = False
            return "reasoning_effort", "reasoning_effort=none"
        if "tools" in sent and re.search("tool|function.call", detail):
            self.takes_tools = False
            return "tools", None
        for name in SAMPLING:  # Where top_p and temperature exclude each other, top_p goes.
            if name in sent and ("penalty" if name.endswith("penalty") else name) in detail:
                self._own_sampling.pop(name, None)
                self.temperature = None if name == "temperature" else self.temperature
                self.top_p = self.top_p and name != "top_p"
                return name, None
        for name, other in (LIMIT_FIELDS, LIMIT_FIELDS[::-1]):
            if name in sent and (name in detail or "afford" in detail):
                return self._step_down_limit(name, other, detail, sent[name])
        if "response_format" in sent and _ABOUT_JSON.search(detail):
            refused = sent["response_format"]["type"]
            if self.json_mode == refused or refused == "json_object":
                self.json_mode = "json_object" if refused == "json_schema" else "prompt"
            return refused, "json_object" if refused == "json_schema" else None
        return self._step_down_streaming(detail, sent)

    def _step_down_limit(self, name: str, other: str, detail: str, sent: int) -> tuple[str, str | None]:
        if _ABOUT_SIZE.search(detail) and sent > 512:
            stated = _STATED_MAXIMUM.search(detail)
            allowed = int(stated[1]) if stated and int(stated[1]) < sent else sent // 2
            self.longest_reply = min(self.longest_reply, allowed)
            return f"{name}={sent}", f"{name}={allowed}"
        if self.limit_field == name:
            self.limit_field, self._swapped_limit = None if self._swapped_limit else other, True
        return name, self.limit_field

    def _step_down_streaming(self, detail: str, sent: dict[str, Any]) -> tuple[str, str | None] | None:
        if "stream_options" in sent and "stream_options" in detail:
            self.stream_usage = False
            return "stream_options", None
        if not re.search(r"\bstream", detail):
            return None
        if sent.get("stream") and not self.must_stream:
            self.can_stream = False
            return "stream", None
        if not sent.get("stream") and self.can_stream:
            self.must_stream = True
            return "stream=false", "stream=true"
        return None


def _count_properties(schema: Schema) -> int:
    properties = schema.get("properties", {})
    parts = [*properties.values(), *schema.get("anyOf", ())]
    if "items" in schema:
        parts.append(schema["items"])
    return len(properties) + sum(map(_count_properties, parts))


def schema_in_words(schema: Schema) -> str:
    shape = json.dumps(with_references(for_server(schema)), ensure_ascii=False, separators=(",", ":"))
    return f"\n\nYour reply is one JSON object that fits this JSON schema, with its keys as they are:\n{shape}"
