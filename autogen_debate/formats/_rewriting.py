"""Making a YAML text say something else, while its comments and every line that need not change stay as typed."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from textwrap import indent
from typing import Any, cast

import yaml

from ..errors import ScenarioError
from ._yaml import parse_yaml, with_plain_spaces

_NAME = "scenario"
_LEAD = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")
_ALIAS = "alias"


class _Dumper(yaml.SafeDumper):
    """The loader keeps `3` and `no` as typed, so they need no quotes."""

    yaml_implicit_resolvers = {
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def ignore_aliases(self, data: object) -> bool:
        return True


def _scalar(dumper: yaml.SafeDumper, value: object) -> yaml.Node:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')


for _type in (str, bool, int, float):
    _Dumper.add_representer(_type, _scalar)


class _Composer(yaml.SafeLoader):
    """An alias is a node of its own, which says where it stands and holds the node that it names."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        node = super().compose_node(parent, index)
        is_alias = isinstance(event, yaml.AliasEvent)
        return yaml.ScalarNode(_ALIAS, node, event.start_mark, event.end_mark) if is_alias else node


def rewritten(text: str, data: dict[str, Any]) -> str:
    """`data` is what the text is to say."""
    text = with_plain_spaces(text.replace("\r\n", "\n")).rstrip("\n") + "\n"
    old = parse_yaml(text, _NAME)
    if old == data:
        return text
    afresh = "".join(_entry(key, value) for key, value in data.items())
    wanted = parse_yaml(afresh, _NAME)
    # What an alias shares cannot be changed or removed in one place only.
    for prepare in (str, _without_aliases):
        with suppress(ScenarioError):
            patched = _Text(prepare(text)).saying(old, wanted)
            if parse_yaml(patched, _NAME) == wanted:
                return patched
    return _Text(text).comments(0, len(text)) + afresh


def _composed(text: str) -> yaml.Node:
    return cast(yaml.Node, yaml.compose(text, _Composer))


def _inline(value: object) -> str:
    dumped = yaml.dump(
        [value], Dumper=_Dumper, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf
    )
    return dumped.strip()[1:-1]


def _entry(key: str, value: object) -> str:
    if value and isinstance(value, dict):
        return f"{_inline(key)}:\n" + indent("".join(_entry(*item) for item in value.items()), "  ")
    if value and isinstance(value, list) and isinstance(value[0], dict):
        return f"{_inline(key)}:\n" + "".join(f"  - {_inline(item)}\n" for item in value)
    return f"{_inline(key)}: {_inline(value)}\n"


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [part for pair in node.value for part in pair]
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _aliases(node: yaml.Node) -> Iterator[yaml.Node]:
    if node.tag == _ALIAS:
        yield node
    for child in _children(node):
        yield from _aliases(child)


def _value(node: yaml.Node) -> Any:
    if node.tag == _ALIAS:
        return _value(node.value)
    if isinstance(node, yaml.MappingNode):
        return {_value(key): _value(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value, node.value))
    return None if node.tag.endswith(":null") else node.value


def _without_aliases(text: str) -> str:
    for alias in reversed(list(_aliases(_composed(text)))):
        text = text[: alias.start_mark.index] + _inline(_value(alias)) + text[alias.end_mark.index :]
    return text


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _identity(item: object) -> object:
    return item.get("name", item) if isinstance(item, dict) else item


class _Text:
    """Positions are indexes into the text. An entry takes whole lines, and the comments above it go with it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def saying(self, old: dict[str, Any], new: dict[str, Any]) -> str:
        root = _composed(self.text)
        if not _is_block(root):
            return self.text
        start = self._line_start(root.start_mark.index)
        body = self._mapping(root, start, old, new)
        return self.text[:start] + body + self.text[self._line_end(root) :]

    def comments(self, start: int, end: int) -> str:
        gaps = (
            self.text[max(before.end_mark.index, start) : min(after.start_mark.index, end)]
            for before, after in pairwise(yaml.scan(self.text, yaml.SafeLoader))
        )
        return "".join(f"{comment}\n" for gap in gaps for comment in re.findall("#.*", gap))

    def _mapping(self, node: yaml.Node, start: int, old: dict[str, Any], new: dict[str, Any]) -> str:
        parts, margin = [], " " * node.value[0][0].start_mark.column
        for key, value in node.value:
            head, end = self._after_comments(start), self._line_end(value)
            parts.append(self.text[start:head])
            if key.value not in old or (key.value in new and old[key.value] == new[key.value]):
                parts.append(self.text[head:end])
            elif key.value in new:
                parts.append(self._changed(key, value, head, old[key.value], new[key.value]))
            start = end
        typed = {key.value for key, _ in node.value}
        for place, (name, value) in enumerate(new.items()):
            if name not in typed and (name not in old or old[name] != value):
                parts.insert(len(parts) if place else 0, indent(_entry(name, value), margin))
        return "".join(parts)

    def _sequence(self, node: yaml.Node, start: int, old: list[Any], new: list[Any]) -> str:
        margin = " " * self.text[self._after_comments(start) :].index("-")
        parts, left = [f"{margin}- {_inline(item)}\n" for item in new], ""
        places = list(map(_identity, new))
        for value, item in zip(node.value, old, strict=True):
            head, end = self._after_comments(start), self._line_end(value)
            if _identity(item) in places:
                place = places.index(_identity(item))
                own = self.text[head:end] if item == new[place] else self._changed(None, value, head, item, new[place])
                parts[place] = self.text[start:head] + own
            else:
                left += self.text[start:head]
            start = end
        return "".join(parts) + left

    def _changed(self, key: yaml.Node | None, node: yaml.Node, head: int, old: Any, new: Any) -> str:
        """One entry of a mapping, or with no key of a sequence."""
        if _is_block(node) and new and type(old) is type(new):
            shares_line = key is None and self._line_start(_children(node)[0].start_mark.index) == head
            start = head if shares_line else self.text.index("\n", head) + 1
            patch = self._mapping if isinstance(new, dict) else self._sequence
            return self.text[head:start] + patch(node, start, old, new)
        end = self._end(node)
        margin = " " * (key.start_mark.column if key else self.text[head:].index("-"))
        comments, rest = indent(self.comments(head, end), margin), self.text[end : self._line_end(node)]
        if key is None:
            return f"{comments}{margin}- {_inline(new)}{rest}"
        if type(old) is not type(new) and isinstance(old, dict):
            return comments + indent(_entry(key.value, new), margin).removesuffix("\n") + rest
        return f"{comments}{self.text[head : key.end_mark.index]}: {_inline(new)}{rest}"

    def _after_comments(self, start: int) -> int:
        lead = _LEAD.match(self.text, start)
        return lead.end() if lead else start

    def _end(self, node: yaml.Node) -> int:
        """The parser's own end of a block is where the next thing starts."""
        if _is_block(node):
            return self._end(_children(node)[-1])
        return len(self.text[: node.end_mark.index].rstrip())

    def _line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def _line_end(self, node: yaml.Node) -> int:
        return self.text.index("\n", self._end(node)) + 1
