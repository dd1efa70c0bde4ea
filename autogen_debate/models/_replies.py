"""Reading a reply. The form is forgiven; the content is never guessed."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import json_repair

from ..record import encodable
from ._failures import ModelFailure
from ._schemas import LEAD_IN, MAY_BE_EMPTY, OPTIONAL, RANKED_ABOVE, Schema

CUT = "…"
"""Ends a text that was cut off."""
MAX_DEPTH = 30
MAX_PROBLEMS_NAMED = 8

# An apostrophe opens a string only where a key or a value can start.
_STRING = r'"(?:[^"\\]|\\.)*"|' + r"(?<=[{\[,:])\s*'(?:[^'\\]|\\.|'(?=\w))*'"
_STRING_OR_BRACKET = re.compile(rf"{_STRING}|[{{}}\[\]]", re.DOTALL)
_KEY_OR_BRACE = re.compile(rf"({_STRING}|\w+)(\s*:)?|[{{}}]", re.DOTALL)
_OBJECT_START = re.compile(r"\{\s*(?:[\"'“]|\w+\s*:|//|/\*)")
_THINKING_END = re.compile(r"</think(?:ing)?>")
_SYNONYMS = {
    "high": "critical blocker blocking showstopper fatal severe serious major urgent p0 p1 "
    "严重 嚴重 致命 重大 紧急 阻塞 高 高危 极高 较高",
    "medium": "moderate med mid middle normal average warning p2 中 中等 中度 中危 一般",
    "low": "minor trivial nit nitpick cosmetic negligible info informational suggestion p3 p4 "
    "低 低危 较低 轻微 輕微 次要 建议",
}
_USUAL_WORD = {word: usual for usual, words in _SYNONYMS.items() for word in words.split()}
_DEGREE = re.compile(r"^(very|extremely|非常)[ _-]?|[ _-]?(severity|risk|priority|风险|级)$")


def without_thinking(reply: str) -> str:
    """Some servers leave the reasoning in the text, a few with only its closing tag."""
    end = _THINKING_END.search(reply)
    if end is None:
        return "" if reply.lstrip().startswith("<think") else reply
    if reply.lstrip().startswith(("{", "```")):  # The tag stands inside the answer, as a quote.
        return reply
    return reply[end.end() :]


def read_reply(reply: str, schema: Schema) -> dict[str, Any]:
    """The one object in `reply` that fits `schema`."""
    fitting: list[dict[str, Any]] = []
    problems: list[str] = []
    for candidate in _objects(without_thinking(reply)):
        found: list[str] = []
        value = _conform(_parse(candidate), schema, "", found)
        if not found and value not in fitting:
            fitting.append(value)
        elif found and (not problems or len(found) < len(problems)):
            problems = found
    if len(fitting) > 1:  # One may be quoted from a document, and nothing tells which.
        raise ModelFailure("unreadable", "the reply holds more than one JSON answer")
    if not fitting:
        raise ModelFailure("unreadable", "; ".join(problems[:MAX_PROBLEMS_NAMED]) or "the reply holds no JSON object")
    return fitting[0]


def holds_more(reply: str, schema: Schema) -> bool:
    """Whether a reply that was read may have said more than the schema asks for."""
    try:
        return any(value for key, value in json.loads(reply).items() if key not in schema["properties"])
    except (ValueError, AttributeError):
        return True


def _objects(text: str) -> Iterator[str]:
    """Each outermost object. One that never closes was cut off, and json-repair must not get to close it."""
    position = 0
    while start := _OBJECT_START.search(text, position):
        depth = 0
        for token in _STRING_OR_BRACKET.finditer(text, start.start()):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth > MAX_DEPTH:
                raise ModelFailure("unreadable", "the JSON is nested too deeply")
            if depth == 0:
                position = token.end()
                yield text[start.start() : position]
                break
        else:
            raise ModelFailure("unreadable", "the JSON object is not closed")


def fragments(reply: str) -> Iterator[tuple[str, Any]]:
    """Each object and list in a reply, however broken, with the key that it stands under. Inner ones come first."""
    text, opened = without_thinking(reply), list[int]()
    spans: list[tuple[int, int | None]] = []
    for token in _STRING_OR_BRACKET.finditer(text, _first_bracket(text)):
        if token[0] in ("{", "["):
            opened.append(token.start())
        elif token[0] in ("}", "]") and opened:
            spans.append((opened.pop(), token.end()))
        if len(opened) > MAX_DEPTH:
            break
    for start, end in [*spans, *((start, None) for start in reversed(opened))]:
        key = re.search(r"(\w+)\W?\s*[:：]\s*$", text[max(start - 40, 0) : start])
        part = text[start:end]
        if end is None and len(re.findall(r'(?<!\\)"', part)) % 2:
            part = part.rstrip("\\ \n") + CUT + '"'
        with suppress(ValueError, RecursionError):
            yield _plain(key[1]) if key else "", json_repair.loads(part)


def _first_bracket(text: str) -> int:
    """A quotation mark in the words before it would turn the JSON inside out."""
    found = re.search(r"[{\[]", text)
    return found.start() if found else len(text)


def choice_among(choices: Sequence[Any], value: object) -> Any:
    """The choice that `value` means, in whatever case, or by an ordinary synonym of a severity. Else None."""
    if value in choices:
        return value
    bare = _DEGREE.sub("", _plain(value))
    for word in (_plain(value), _USUAL_WORD.get(bare, bare if bare in _SYNONYMS else None)):
        for choice in choices:
            if _plain(choice) == word:
                return choice
    return None


def _parse(text: str) -> Any:
    try:
        return json.loads(text, strict=False, object_pairs_hook=_without_conflicts)
    except ValueError:
        _refuse_repeated_keys(text)
    try:
        return json_repair.loads(text)
    except (ValueError, RecursionError):
        raise ModelFailure("unreadable", "the JSON is malformed") from None


def _refuse_repeated_keys(text: str) -> None:
    """json-repair would keep one of the two values without a word."""
    open_objects: list[set[str]] = []
    for token in _KEY_OR_BRACE.finditer(text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            del open_objects[-1:]
        elif token[2] and open_objects:
            if (key := _plain(token[1].strip().strip("\"'"))) in open_objects[-1]:
                raise ModelFailure("unreadable", f'the key "{encodable(key[:40])}" appears twice')
            open_objects[-1].add(key)


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if merged.setdefault(_plain(key), value) != value:
            raise ModelFailure("unreadable", f'the key "{encodable(key[:40])}" has two different values')
    return merged


def _plain(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip(" .。").casefold()


def _conform(value: Any, schema: Schema, path: str, problems: list[str]) -> Any:
    """`value` in the schema's spelling. What cannot be read is added to `problems`."""
    name = path or "the reply"
    if "anyOf" in schema:
        empty = value in (None, {}, []) or (isinstance(value, str) and _plain(value) in ("", "null", "none"))
        return None if empty else _conform(value, schema["anyOf"][0], path, problems)
    if "enum" in schema:
        if RANKED_ABOVE in str(schema["enum"][0]):
            ranked = value if isinstance(value, list) else re.split(r"[\s>,]+", _plain(value))
            value = RANKED_ABOVE.join(map(str, ranked))
        if (choice := choice_among(schema["enum"], value)) is not None:
            return choice
        problems.append(f"{name} must be one of: {', '.join(map(str, schema['enum']))}")
        return None
    match schema["type"], value:
        case "object", dict():
            return _conform_object(value, schema, path, problems)
        case "array", list():
            items = [item for item in value if item != ""]
            return [_conform(item, schema["items"], f"{path}[{index}]", problems) for index, item in enumerate(items)]
        case "array", str() if schema["items"].get("type") == "string":
            return _conform([value], schema, path, problems)
        case "string", str() | int() | float() if not isinstance(value, bool):
            if not str(value).strip() and not (schema.get(OPTIONAL) or schema.get(MAY_BE_EMPTY)):
                problems.append(f"{name} is empty")
            return _without_lead_in(encodable(str(value)).strip(), schema.get(LEAD_IN))
        case "integer", str() | int() | float() if re.fullmatch(r"\d{1,4}(\.\d+)?%?", _plain(value)):
            number = round(float(_plain(value).rstrip("%")))
            if not schema["minimum"] <= number <= schema["maximum"]:
                problems.append(f"{name} must be from {schema['minimum']} to {schema['maximum']}")
            return number
        case "number", int() | float() if not isinstance(value, bool) and abs(value) < 1e9:
            return value
        case "boolean", _ if _plain(value) in ("true", "false"):
            return _plain(value) == "true"
    problems.append(f"{name} must be of type {schema['type']}")
    return None


def _without_lead_in(text: str, lead_in: str | None) -> str:
    rest = text.removeprefix(f"{lead_in} ")
    return rest[:1].upper() + rest[1:] if lead_in and rest != text else text


def _conform_object(value: dict[str, Any], schema: Schema, path: str, problems: list[str]) -> dict[str, Any]:
    given = {_plain(key): item for key, item in value.items()}
    conformed = {}
    for key, part in schema["properties"].items():
        where = f"{path}.{key}".lstrip(".")
        if (item := given.get(_plain(key))) is not None:
            conformed[key] = _conform(item, part, where, problems)
        elif not part.get(OPTIONAL):
            problems.append(f"the key {where} is missing")
    return conformed
