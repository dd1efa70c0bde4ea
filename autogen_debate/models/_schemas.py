"""Building reply schemas. Keys that start with "x-" are hints for our own code, and no server sees them."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

OPTIONAL = "x-optional"
"""Strict mode makes every key required; a reply that leaves this one out is still usable."""
SENTENCES = "x-sentences"
"""How many sentences the embedded model may write here."""
OPENINGS = "x-openings"
"""The words that the embedded model may start with."""
LEAD_IN = "x-lead-in"
"""Words that start the embedded model off, and are taken off its text again."""
ITEMS = "x-items"
"""A schema for each place in a list, for the embedded model."""
PATTERN = "x-pattern"
"""A regular expression that the embedded model's text must match."""
SHAPES = "x-shapes"
"""Narrower schemas, of which the embedded model must fill one."""
MAY_BE_EMPTY = "x-may-be-empty"
CHOICES = "x-choices"
"""The only texts that the embedded model may write here, such as the sentences that it can quote."""
ODDS = "x-odds"
"""The embedded model writes nothing: code reads the log odds of "Yes" against "No" off its first token."""

RANKED_ABOVE = " > "
FEWEST_SHARING = 3


def record(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def text(sentences: int | None = None, *, choices: list[str] | None = None) -> Schema:
    given = {SENTENCES: sentences, CHOICES: choices}
    return {"type": "string"} | {key: value for key, value in given.items() if value is not None}


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def whole_number(least: int, most: int) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most}


def odds() -> Schema:
    return record(log_odds={"type": "number"}) | {ODDS: True}


def listed(item: Schema, most: int, least: int = 0) -> Schema:
    """The bounds guide the model. A reply outside them is still read, or its objections would be lost."""
    return {"type": "array", "items": item, "maxItems": most} | ({"minItems": least} if least else {})


def optional(schema: Schema) -> Schema:
    return schema | {OPTIONAL: True}


def nullable(schema: Schema) -> Schema:
    return optional({"anyOf": [schema, {"type": "null"}]})


def for_server(schema: Any, *, bounds: bool = True) -> Any:
    if isinstance(schema, list):
        return [for_server(item, bounds=bounds) for item in schema]
    if not isinstance(schema, dict):
        return schema
    dropped = () if bounds else ("minItems", "maxItems", "minimum", "maximum")
    kept = (key for key in schema if not key.startswith("x-") and key not in dropped)
    return {key: for_server(schema[key], bounds=bounds) for key in kept}


def with_references(schema: Schema) -> Schema:
    """A server's schema, in which the form that many objections share is given once."""
    properties, shared = dict(schema.get("properties", {})), {}
    for name, part in properties.items():
        entries = list(part.get("properties", {}).values())
        if len(entries) >= FEWEST_SHARING and "properties" in entries[0] and entries.count(entries[0]) == len(entries):
            shared[name] = entries[0]
            properties[name] = record(**{key: {"$ref": f"#/$defs/{name}"} for key in part["properties"]})
    return schema | {"properties": properties, "$defs": shared} if shared else schema
