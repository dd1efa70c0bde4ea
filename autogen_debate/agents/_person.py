"""The lines of the form `KEY: TEXT` that a person types in place of JSON. The schema says which there are."""

import re
import unicodedata

from ..models import Schema
from ..record import SEVERITIES, label
from ._context import Reply, TurnContext

_LINE = re.compile(r"\s*([^:：]{1,80}?)\s*[:：]\s*(.*)")
_CHOICES = {"follow_ups": "status", "answers": "stance", "earlier": "result", "rulings": "ruling"}
_VALUES = (
    *SEVERITIES, "resolved", "open", "fixed", "disputed", "accepted", "conceded", "upheld", "dismissed",
    "approve", "revise", "reject", "mended", "partly", "standing", "cannot_tell",
)  # fmt: skip


def filled(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if line.strip()]


def split_line(line: str) -> tuple[str, str]:
    match = _LINE.fullmatch(line)
    return (unicodedata.normalize("NFKC", match[1]), match[2]) if match else (line.strip(), "")


def in_english(word: str) -> str:
    return next((value for value in _VALUES if word.casefold() in (value, label("zh", value))), word)


def _under(properties: Schema, key: str) -> Schema:
    inner: Schema = properties.get(key, {}).get("properties", {})
    return inner


def expected_lines(context: TurnContext, properties: Schema) -> list[str]:
    lines = []
    for group, choice in _CHOICES.items():
        for key, item in _under(properties, group).items():
            edit = " => NEW TEXT" if "edit" in item["properties"] else ""
            lines.append(f"{key} {'|'.join(item['properties'][choice]['enum'])}: REASON{edit}")
    lines += [f"{key}: TEXT" for key in _under(properties, "about")]
    lines += [f"{key}: TEXT" for key in context.phase.fields if key in properties]
    lines += [f"{key}: 1-10" for key in _under(properties, "scores")]
    if "decision" in properties:
        lines.append(f"{'|'.join(properties['decision']['enum'])}: REASON")
    return lines


def keyed_lines(words: str, context: TurnContext, properties: Schema) -> tuple[Reply, list[str]]:
    """The part of a reply that the lines with a key give, and the other lines."""
    fields, rest = context.phase.fields, []
    reply: Reply = {key: [] for key, asked in fields.items() if asked.many}
    for line in words.splitlines():
        head, tail = split_line(line)
        first, _, value = head.partition(" ")
        key = first.upper()
        if group := next((group for group in _CHOICES if key in _under(properties, group)), None):
            reason, _, new = tail.partition("=>")
            entry: Reply = {"reason": reason, _CHOICES[group]: in_english(value.strip())}
            if new.strip() and group == "answers":
                entry["edit"] = {"find": context.ledger.objections[key].quote, "replace": new}
            reply.setdefault(group, {})[key] = entry
        elif head in fields and head in properties:
            reply[head] = [*reply[head], tail] if fields[head].many else tail
        elif head in _under(properties, "about"):
            reply.setdefault("about", {})[head] = tail
        elif head in _under(properties, "scores") and tail.strip().isdecimal():
            reply.setdefault("scores", {})[head] = tail
        elif in_english(head) in properties.get("decision", {}).get("enum", ()):
            reply |= {"decision": in_english(head), "reason": tail}
        else:
            rest.append(line)
    return reply, rest
