"""A person in a seat: what to tell them, and how their plain lines become the reply that a model would give."""

import json
import re
import unicodedata
from typing import Any

from ..models import read_reply
from ..record import SEVERITIES, label
from ._views import PreparedCall

_LINE = re.compile(r"\s*([^:：]{1,80}?)\s*[:：]\s*(.*)")
_CHOICES = {"follow_ups": "status", "answers": "stance", "rulings": "ruling"}
_VALUES = (
    *SEVERITIES,
    "resolved",
    "open",
    "fixed",
    "disputed",
    "accepted",
    "upheld",
    "dismissed",
    "approve",
    "revise",
    "reject",
)


def instructions(duty: PreparedCall) -> str:
    transcript, properties, kind = duty.place.transcript, duty.task.schema["properties"], duty.place.step.kind
    order = duty.place.order
    example = " > ".join(order) if "ranking" in properties else "|".join(order)
    how = transcript.say(f"how_{kind}", example=example, path=duty.task.values.get("path"))
    lines = []
    for group, choice in _CHOICES.items():
        for key, item in properties.get(group, {}).get("properties", {}).items():
            edit = " => NEW TEXT" if "edit" in item["properties"] else ""
            lines.append(f"{key} {'|'.join(item['properties'][choice]['enum'])}: REASON{edit}")
    lines += [f"{key}: TEXT" for key in _plain_keys(duty)]
    lines += [f"{key}: 1-10" for key in properties.get("scores", {}).get("properties", {})]
    if "decision" in properties:
        lines.append(f"{'|'.join(properties['decision']['enum'])}: REASON")
    return "\n".join([f"{how} {transcript.say('how_lines')}", *lines]) if lines else how


def read_turn(words: str, duty: PreparedCall) -> dict[str, Any]:
    """Raises ModelFailure, with what is missing. JSON is taken too, as from a model."""
    plain = duty.place.step.kind == "write" or not words.lstrip().startswith("{")
    return read_reply(json.dumps(_parsed(words, duty)) if plain else words, duty.task.schema)


def _plain_keys(duty: PreparedCall) -> list[str]:
    properties = duty.task.schema["properties"]
    about = properties.get("about", {}).get("properties", {})
    return [*about, *(key for key in duty.place.phase.fields if key in properties)]


def _parsed(words: str, duty: PreparedCall) -> dict[str, Any]:
    kind, properties = duty.place.step.kind, duty.task.schema["properties"]
    if kind == "write":
        return {"content": words}
    reply: dict[str, Any] = {key: [] for key, asked in duty.place.phase.fields.items() if asked.many}
    rest = [line for line in words.splitlines() if not _take(line, reply, duty)]
    said = [line.strip() for line in rest if line.strip()]
    if kind == "challenge":
        said = [line for line in said if line.casefold().strip(".。") not in ("satisfied", "没有异议")]
        return reply | {"objections": list(map(_objection, said)), "satisfied": not said}
    if kind == "position":
        return reply | {"answer": "".join(said[:1]), "text": " ".join(said[1:] or said)}
    if kind == "plan":
        return {"files": [{"path": head, "purpose": tail or head} for head, tail in map(_split, said)]}
    if kind == "vote" and said:
        head, tail = _split(said[0])
        choice = {"ranking": re.split(r"\s*[>,，]\s*", head)} if "ranking" in properties else {"choice": head}
        return reply | choice | {"reason": " ".join([tail, *said[1:]])}
    if said and "reason" in reply:
        reply["reason"] = " ".join([reply["reason"], *said])
    return reply | {"text": "\n".join(rest)}


def _split(line: str) -> tuple[str, str]:
    match = _LINE.fullmatch(line)
    return (unicodedata.normalize("NFKC", match[1]), match[2]) if match else (line.strip(), "")


def _english(word: str) -> str:
    return next((value for value in _VALUES if word.casefold() in (value, label("zh", value))), word)


def _objection(line: str) -> dict[str, str]:
    head, tail = _split(line)
    graded = tail and _english(head) in SEVERITIES
    return {"problem": tail, "severity": _english(head)} if graded else {"problem": line, "severity": "medium"}


def _take(line: str, reply: dict[str, Any], duty: PreparedCall) -> bool:
    """Put a line of the form `KEY: TEXT` where it belongs, if it has a place."""
    properties, (head, tail) = duty.task.schema["properties"], _split(line)
    key, _, value = head.partition(" ")
    for group, choice in _CHOICES.items():
        if key.upper() in properties.get(group, {}).get("properties", {}):
            reason, _, new = tail.partition("=>")
            entry: dict[str, Any] = {"reason": reason, choice: _english(value.strip())}
            if new.strip() and group == "answers":
                entry["edit"] = {"find": duty.place.transcript.ledger.objections[key.upper()].quote, "replace": new}
            reply.setdefault(group, {})[key.upper()] = entry
            return True
    if head in duty.place.phase.fields and head in properties:
        reply[head] = [*reply[head], tail] if duty.place.phase.fields[head].many else tail
    elif head in _plain_keys(duty):
        reply.setdefault("about", {})[head] = tail
    elif head in properties.get("scores", {}).get("properties", {}) and tail.strip().isdecimal():
        reply.setdefault("scores", {})[head] = tail
    elif _english(head) in properties.get("decision", {}).get("enum", ()):
        reply |= {"decision": _english(head), "reason": tail}
    else:
        return False
    return True
