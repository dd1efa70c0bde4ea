"""Keeping other people's text harmless and readable."""

import re

from ._events import Header
from ._moves import Answer, Ballot, BaseMove, Challenge, Judgement, Plan, Position, Proposal, Speech, Work
from ._wording import label, say

# C0 and C1 controls except tab and newline, and the characters that reorder a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Half a surrogate pair can arrive in JSON or in an argument, and cannot be stored."""
    return _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", encodable(text).replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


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
