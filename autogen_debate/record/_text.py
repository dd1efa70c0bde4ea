"""Keeping other people's text harmless and readable."""

import re
from collections.abc import Iterator

# C0 and C1 controls except tab and newline, and the characters that reorder a line.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SURROGATE = re.compile("[\ud800-\udfff]")

_VALUE = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(\s*:)?|\\?$)', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|u[0-9a-fA-F]{0,3}$|(.))")
_KEY_IN_PROGRESS = re.compile(r'[{,]\s*"\w*"?\s*$')
LONGEST_HEADING = 120
_SENTENCE_END = re.compile(r"(?<=。)|(?<=\.) (?=[A-Z])")


def encodable(text: str) -> str:
    """Half a surrogate pair can arrive in JSON or in an argument, and cannot be stored."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", encodable(text).replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(text.split())


def split_heading(problem: str) -> tuple[str, str]:
    """A capable model states a problem in one sentence and explains it in a paragraph, which is no heading."""
    first, *rest = [problem] if len(problem.encode()) <= LONGEST_HEADING else _SENTENCE_END.split(problem, 1)
    return first, "".join(rest).strip()


def readable(reply: str) -> str:
    """The words of a JSON reply that is still arriving, without its keys and brackets."""

    def character(match: re.Match[str]) -> str:
        return chr(int(match[1], 16)) if match[1] else " " if match[2] in ("n", "t", "r", None) else match[2]

    values = (match[1] for match in _VALUE.finditer(_KEY_IN_PROGRESS.sub("", reply)) if not match[2])
    return one_line(_ESCAPE.sub(character, " ".join(values)))


def texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in a dumped move, with the key that it stands under."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from texts(item, key if key in ("about", "fields", "location") else name)


def every_word(move: object) -> list[str]:
    """Each text in a dumped move that the seat wrote, and did not quote."""
    unwritten = {
        "quote",
        "find",
        "location",
        "kind",
        "severity",
        "status",
        "stance",
        "ruling",
        "ranking",
        "order",
        "objections",
        "against",
        "fit",
        "quote_from",
    }
    return [text for key, text in texts(move) if key not in unwritten]
