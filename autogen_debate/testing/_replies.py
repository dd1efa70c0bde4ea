"""A scripted reply. The schema gives its keys, and the script only the few values that steer a debate."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ..models import Schema

MARK = "[scripted]"
TEXT = f"{MARK} No model wrote this."


def schema_in(prompt: str) -> Schema | None:
    """A client that takes no schema is told it at the end of the prompt."""
    lines = re.findall(r'^\{"type":"object".*$', prompt, re.MULTILINE)
    return dict(json.loads(lines[-1])) if lines else None


def proposal_in(prompt: str) -> str:
    return "\n".join(re.findall(r'<material name="proposal[^"]*">\n(.*?)\n</material>', prompt, re.DOTALL))


def filled(schema: Schema, values: Mapping[str, Any]) -> Any:
    """The plainest reply that fits, with each of `values` wherever its key stands and allows it."""

    def fill(part: Schema, wanted: Any) -> Any:
        if "$ref" in part:
            part = schema["$defs"][part["$ref"].rpartition("/")[2]]
        if "anyOf" in part:
            return None
        if "enum" in part:
            return wanted if wanted in part["enum"] else part["enum"][0]
        if part["type"] == "object":
            given = {**values, **wanted} if isinstance(wanted, dict) else values
            return {key: fill(inner, given.get(key)) for key, inner in part["properties"].items()}
        if part["type"] == "array":
            choices = part["items"].get("enum", [])[: part.get("minItems", 0)]
            items = wanted[: part.get("maxItems")] if isinstance(wanted, list) else choices
            return [fill(part["items"], item) for item in items + [None] * (part.get("minItems", 0) - len(items))]
        plainest = {"string": TEXT, "boolean": True, "integer": part.get("maximum", 1)}[part["type"]]
        return wanted if isinstance(wanted, type(plainest)) else plainest

    return fill(schema, None)
