"""Reading a scenario file's YAML, within limits."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..errors import ScenarioError
from ..evidence import decode, read_bytes

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_NODES = 20_000

_START = "A scenario starts with a line such as 'extends: review'."


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, and keeps `no`, dates and `1.10` as they were typed: pydantic knows each field's type."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value != "<<":
                if key.value in seen:
                    raise ScenarioError(f"{key.value}: appears again on line {key.start_mark.line + 1}. Keep one.")
                seen.add(key.value)
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        for key, value in node.value:
            if key.value == "extra_body":
                mapping[key.value] = _JsonLoader("").construct_document(value)
        return mapping


class _JsonLoader(yaml.SafeLoader):
    """For what goes to a server as it is, where `false` and `20` must not turn into text."""


def _as_typed(loader: yaml.SafeLoader, node: Any) -> str:
    # JSON writes an emoji as two escapes, which YAML leaves as two halves.
    return str(loader.construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


for _tag in ("str", "bool", "int", "float", "timestamp", "value", "binary"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_typed)
for _tag in ("timestamp", "value", "binary"):
    _JsonLoader.add_constructor(f"tag:yaml.org,2002:{_tag}", _as_typed)


def read_yaml(path: Path) -> dict[str, Any]:
    return parse_yaml(decode(read_bytes(path, MAX_BYTES), str(path)), str(path))


def with_plain_spaces(text: str) -> str:
    """Text pasted from a web page or typed with a Chinese keyboard is laid out with spaces that YAML does not know."""
    text = re.sub("(?m)^[ \u00a0\u3000]+", lambda run: run[0].replace("\u00a0", " ").replace("\u3000", "  "), text)
    return re.sub(r"(?m)^( *(?:- +)?\w+:| *-)[\u00a0\u3000]+", r"\1 ", text)


def parse_yaml(text: str, path: str, start: str = _START) -> dict[str, Any]:
    """`start` is the advice for a text that holds no keys."""
    text = with_plain_spaces(text)
    try:
        _check_size(text)
        data = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        where = f", line {mark.line + 1}" if mark else ""
        raise ScenarioError(f"{path}{where}: {problem}. {_advice(str(error))}") from error
    except ScenarioError as error:
        raise ScenarioError(f"{path}: {error}") from None
    except (ValueError, OverflowError, LookupError) as error:  # PyYAML lets these out for a bad escape or tagged value.
        raise ScenarioError(f"{path}: a value cannot be read ({error}). Put it in single quotes.") from error
    if not isinstance(data, dict):
        what = "is empty" if data is None else "is not a mapping of keys"
        raise ScenarioError(f"{path} {what}. {start}")
    return data


def _advice(problem: str) -> str:
    if "escape" in problem:
        return "Put text that holds a backslash in single quotes."
    if "character '`'" in problem:
        return "Remove the ``` lines around the YAML, and put quotes around text that starts with `."
    if "single document" in problem:
        return "A file holds one scenario: remove this '---' line."
    return "Indent with spaces, and put quotes around text that holds ': ' or '#', or starts with one of { [ * & !"


@dataclass
class _Collection:
    anchor: str | None
    nodes_before: int
    deepest: int


def _check_size(text: str) -> None:
    """Measure the data as it would be with every alias expanded, without expanding any."""
    total, sizes, heights = 0, dict[str | None, int](), dict[str | None, int]()
    opened: list[_Collection] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        depth = len(opened)
        if isinstance(event, yaml.AliasEvent):
            total += MAX_NODES if any(event.anchor == item.anchor for item in opened) else sizes.get(event.anchor, 1)
            depth += heights.get(event.anchor, 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append(_Collection(event.anchor, total, depth := depth + 1))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = opened.pop()
            depth = closed.deepest
            sizes[closed.anchor], heights[closed.anchor] = total - closed.nodes_before, depth - len(opened)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        if opened:
            opened[-1].deepest = max(opened[-1].deepest, depth)
        if depth > MAX_DEPTH:
            raise ScenarioError(f"it is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if total > MAX_NODES:
            raise ScenarioError(f"it expands to more than {MAX_NODES:,} values. Use fewer aliases.")
