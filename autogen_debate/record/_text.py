"""Keeping other people's text harmless and readable."""

import re
from collections.abc import Iterator

from ._events import Header
from ._moves import Answer, Ballot, BaseMove, Challenge, Judgement, Plan, Position, Proposal, Speech, Work
from ._wording import label, say

# C0 and C1 controls except tab and newline, and the characters that reorder a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATE = re.compile("[\ud800-\udfff]")

_VALUE = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|u[0-9a-fA-F]{0,3}$|(.))")
_KEY_IN_PROGRESS = re.compile(r'[{,]\s*"\w*"?\s*$')


def encodable(text: str) -> str:
    """Half a surrogate pair can arrive in JSON or in an argument, and cannot be stored."""
    return _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", encodable(text).replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def readable(reply: str) -> str:
    """The words of a JSON reply that is still arriving, without its keys and brackets."""

    def character(match: re.Match[str]) -> str:
        return chr(int(match[1], 16)) if match[1] else " " if match[2] in ("n", "t", "r", None) else match[2]

    values = (match[1] for match in _VALUE.finditer(_KEY_IN_PROGRESS.sub("", reply)) if not match[2])
    return one_line(_ESCAPE.sub(character, " ".join(values)))


def every_word(value: object) -> Iterator[str]:
    """Each text in a dumped move that the seat wrote, and did not quote."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from every_word(item)
    elif isinstance(value, dict):
        unwritten = {"quote", "find", "location", "kind", "severity", "status", "stance", "ruling", "ranking", "order"}
        yield from every_word([item for key, item in value.items() if key not in unwritten])


def describe_move(move: BaseMove, header: Header) -> str:
    """A turn as a person would read it."""
    language = header.language

    def entry(key: str, value: str, reason: str) -> str:
        return f"{key} {label(language, value)}: {one_line(reason)}"

    lines: list[str] = []
    match move:
        case Proposal():
            lines.append(move.text)
        case Speech():
            lines += [move.text] if move.text else []
            lines += [f"{say(language, 'on_option', label=key)}: {one_line(text)}" for key, text in move.about.items()]
        case Position():
            lines += [move.text, f"{say(language, 'answer')}: {one_line(move.answer)}"]
        case Ballot():
            choice = " > ".join(header.names.get(label, label) for label in move.ranking)
            scores = ", ".join(f"{header.names.get(label, label)} {score}" for label, score in move.scores.items())
            lines.append(f"{choice}{f' ({scores})' if scores else ''}: {one_line(move.reason)}")
        case Plan():
            lines += [f"{file.path}: {one_line(file.purpose)}" for file in move.files]
        case Work():
            lines.append(f"{move.path}:\n{move.content.rstrip()}")
        case Challenge():
            lines += [entry(key, item.status, item.reason) for key, item in move.follow_ups.items()]
            for raised in move.objections:
                again = f" ({say(language, 'repeats', id=raised.repeats)})" if raised.repeats else ""
                lines.append(f"[{label(language, raised.severity)}] {one_line(raised.problem)}{again}")
                if raised.fix:
                    lines.append(f"  {say(language, 'fix')}: {one_line(raised.fix)}")
            if not move.objections:
                lines.append(say(language, "satisfied" if move.satisfied else "nothing_new"))
        case Answer():
            lines += [entry(key, item.stance, item.reason) for key, item in move.answers.items()]
        case Judgement():
            lines += [entry(key, item.ruling, item.reason) for key, item in move.rulings.items()]
            if move.decision:
                lines.append(entry(say(language, "judge_decides"), move.decision.decision, move.decision.reason))
            lines += [f"{say(language, 'action')}: {one_line(task.what)}" for task in move.actions]
    for key, value in move.fields.items():
        lines += [
            f"{header.titles.get(key, key)}: {one_line(item)}"
            for item in ([value] if isinstance(value, str) else value)
        ]
    lines += [f"{say(language, 'missing_information')}: {one_line(gap)}" for gap in move.missing_information]
    return "\n".join(lines)
