"""Reading a scenario file's YAML, within limits."""

import re
from pathlib import Path
from typing import Any

import yaml

from .._errors import ScenarioError
from ..evidence._decoding import decode
from ..evidence._reading import read_bytes

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_NODES = 20_000


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, and keeps `no`, dates and `1.10` as they were typed: pydantic knows each field's type."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value != "<<":
                if key.value in seen:
                    raise yaml.MarkedYAMLError(None, None, f"the key {key.value!r} appears twice", key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _tag in ("bool", "int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda loader, node: node.value)


def read_yaml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path, MAX_BYTES), str(path))
    # Text pasted from a web page or typed with a Chinese keyboard is indented with spaces that YAML does not know.
    text = re.sub("(?m)^[ \u00a0\u3000]+", lambda run: run[0].replace("\u00a0", " ").replace("\u3000", "  "), text)
    try:
        _check_size(text)
        data = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None) or error
        where = f", line {mark.line + 1}" if mark else ""
        raise ScenarioError(
            f"{path}{where}: {problem}. Indent with spaces, and put quotes around text that holds ': ' or '#'."
        ) from error
    except ScenarioError as error:
        raise ScenarioError(f"{path}: {error}") from None
    if not isinstance(data, dict):
        what = "is empty" if data is None else "is not a mapping of keys"
        raise ScenarioError(f"{path} {what}. A scenario starts with a line such as 'extends: review'.")
    return data


def _check_size(text: str) -> None:
    """Count the nodes as they would be with every alias expanded, without expanding any."""
    total, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.AliasEvent):
            total += MAX_NODES if any(event.anchor == name for name, _ in opened) else sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        if len(opened) > MAX_DEPTH:
            raise ScenarioError(f"it is nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if total > MAX_NODES:
            raise ScenarioError(f"it expands to more than {MAX_NODES:,} values. Use fewer aliases.")
