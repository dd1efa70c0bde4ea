"""A reply schema, tightened for a small model: short sentences, real quotes, no wasted tokens."""

from typing import Any

from ._schemas import CHOICES, ITEMS, LEAD_IN, OPENINGS, PATTERN, SENTENCES, SHAPES, Schema

# Far above any sentence's length: it only ends a model that never would.
LONGEST_SENTENCE = 320

# A full stop ends the sentence, unless it stands in a number or in `code`.
# A model that wants a line break would loop on DEL, the nearest thing to one.
_SENTENCE = rf"([^\x00-\x1f\x7f.。]|[0-9]\.[0-9]|`[a-zA-Z_.]{{1,30}}){{8,{LONGEST_SENTENCE}}}[.。]"
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def grammar_for(schema: Schema) -> Schema:
    return {**_tightened(schema), "x-guidance": _COMPACT}


def _tightened(node: Any) -> Any:
    if isinstance(node, list):
        return [_tightened(item) for item in node]
    if not isinstance(node, dict):
        return node
    if SHAPES in node:
        return {"anyOf": _tightened(node[SHAPES])}
    if CHOICES in node:
        return {"enum": node[CHOICES]} if node[CHOICES] else {"type": "null"}
    tight = {key: _tightened(value) for key, value in node.items() if not key.startswith("x-")}
    if ITEMS in node:
        tight |= {"prefixItems": _tightened(node[ITEMS]), "items": False, "maxItems": len(node[ITEMS])}
    if PATTERN in node:
        tight["pattern"] = node[PATTERN]
    if SENTENCES in node:
        openings = "|".join([node[LEAD_IN]] if LEAD_IN in node else node.get(OPENINGS, []))
        first = f"({openings}) " if openings else r"[^\x00-\x20a-z.,:;]"
        tight["pattern"] = f"^{first}{_SENTENCE}( ?{_SENTENCE}){{0,{node[SENTENCES] - 1}}}$"
    return tight
