"""On which line of the typed YAML each of a scenario's problems lies."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from ..errors import ScenarioError
from ..formats import parse_yaml

NAME = "scenario"


def parsed(text: str) -> dict[str, Any]:
    """A refusal names the same line as the editor marks."""
    try:
        return parse_yaml(text, NAME)
    except ScenarioError as error:
        if not isinstance(error.__cause__, yaml.YAMLError):
            raise
        [(line, _)] = problems(error, text)
        message = re.sub(rf"^{NAME}, line \d+", f"{NAME}, line {line}", str(error)) if line else str(error)
        raise ScenarioError(message) from error.__cause__


def problems(error: ScenarioError, text: str) -> list[tuple[int | None, str]]:
    text = text.replace("\u00a0", " ").replace("\u3000", "  ")  # The loader takes these for spaces too.
    prefix = rf"^{NAME}(, line \d+)?: "
    if isinstance(cause := error.__cause__, yaml.YAMLError):
        return [(_syntax_line(cause, text), re.sub(prefix, "", " ".join(str(error).split())))]
    found = (re.sub(prefix, "", line) for line in str(error).splitlines())
    return [(_line_of(problem, text), problem) for problem in found]


def _syntax_line(error: yaml.YAMLError, text: str) -> int | None:
    """The parser reports where it gave up, which is often after the mistake."""
    lines = text.rstrip().split("\n")
    if isinstance(error, yaml.reader.ReaderError):
        return text.partition(chr(error.character))[0].count("\n") + 1
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return None
    mark = error.problem_mark
    if error.context_mark and re.search("quoted scalar|simple key|flow (seq|map)", error.context or ""):
        mark = error.context_mark
    at = min(mark.line, len(lines) - 1)
    if at and "mapping values" in (error.problem or ""):
        before = lines[at - 1]
        lacks_colon = re.match(r" *\w", before) and not re.search(r":( |$)", before)
        if lacks_colon and _indent(before) <= _indent(lines[at]):
            return at
    return at + 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _line_of(problem: str, text: str) -> int | None:
    """A problem starts with a dotted key, and often quotes the value at fault."""
    if repeated := re.search(r"appears again on line (\d+)", problem):
        return int(repeated[1])
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    if not isinstance(root, yaml.MappingNode):
        return root.start_mark.line + 1 if root else None
    path, _, rest = problem.partition(": ")
    node: yaml.Node = root
    line = None
    for key in path.split("."):
        children = _children(node)
        if key not in children:
            break
        line, node = children[key][0].start_mark.line + 1, children[key][1]
    if quoted := re.match(r"'([^']+)'", rest):
        # If the key is the format's and not the text's, the text can still have removed or renamed the value.
        named = (item for item in _nodes(node, set()) if item.value == quoted[1])
        return next((item.start_mark.line + 1 for item in named), line)
    return line


def _children(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """Where each key stands, and its value. An item of a list goes by its place and by its name."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: (key, value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}
    children = {}
    for place, item in enumerate(node.value if isinstance(node, yaml.SequenceNode) else []):
        children[str(place)] = (item, item)
        if isinstance(item, yaml.MappingNode):
            names = (value for key, value in item.value if key.value == "name" and isinstance(value, yaml.ScalarNode))
            children |= {name.value: (item, item) for name in names}
    return children


def _nodes(node: yaml.Node, seen: set[int]) -> Iterator[yaml.Node]:
    """Each once, however many aliases name it."""
    if id(node) in seen:
        return
    seen.add(id(node))
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            for part in item if isinstance(item, tuple) else [item]:
                yield from _nodes(part, seen)
