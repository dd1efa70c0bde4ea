"""A diff as git writes it: perhaps in colour, with each file's own encoding and line ends, and with binary files."""

import re

from ..errors import InputError
from ._diffs import file_of, hunks
from ._text import decode_exactly
from .converters import Extracted

_COLOUR = r"\x1b\[[\d;]*[mK]"
_START = (
    rf"(?m)^\ufeff?(?:{_COLOUR})*(?:diff --(?:git|cc|combined) |--- .*\n(?:{_COLOUR})*\+\+\+ .*\n(?:{_COLOUR})*@@ )"
)
_FILE_START = re.compile(rb"(?m)^(?=(?:\x1b\[[\d;]*m)*diff )")
_BINARY = re.compile(r"(?m)^(?:Binary files (?:.* and (?P<new>.*) )?differ$|GIT binary patch$)")
_BINARY_DATA = re.compile(r"(?m)^(?:literal|delta) \d+\n(?:[A-Za-z][!-~]+\n)+\n?")
_CONTROL = re.compile("[\x00-\x08\x0d-\x1a\x1c-\x1f]")
_CONTROL_PICTURES = 0x2400


def is_diff(text: str) -> bool:
    return bool(re.search(_START, text))


def decode_diff(data: bytes, name: str) -> Extracted:
    """Git copies each file's bytes, so one diff can hold several encodings."""
    found, texts = Extracted(), []
    for section in _FILE_START.split(data):
        try:
            texts.append(_decode_file(section, name))
        except InputError:
            texts.append(section.decode(errors="replace"))
            file = file_of(re.sub(_COLOUR, "", texts[-1]))
            found.unread.append(f"{name}: the text of {file}, whose encoding cannot be told.")
    found.text = "".join(texts)
    return found


def _decode_file(section: bytes, name: str) -> str:
    """A change can convert a file, so its removed and its added lines may differ too."""
    lines = section.split(b"\n")
    sides = [_side(line) for line in lines]
    other = {side for side, line in zip(sides, lines, strict=True) if not _is_utf8(line)} - {b"@"}
    places = [place for place, side in enumerate(sides) if side in other]
    texts = [line.decode(errors="replace") for line in lines]
    if places:
        decoded = decode_exactly(b"\n".join(lines[place] for place in places), name).split("\n")
        if len(decoded) != len(places):
            raise InputError(f"{name} holds UTF-16.")
        for place, text in zip(places, decoded, strict=True):
            texts[place] = text
    return "\n".join(texts)


def _side(line: bytes) -> bytes:
    """A hunk's heading stands apart: git cuts the line of code in it short, even inside a character."""
    plain = re.sub(_COLOUR.encode(), b"", line[:40])
    if plain.startswith((b"--- ", b"+++ ")) or plain[:1] not in b"+- @":
        return b"heading"
    return plain[:1]


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line


def clean_diff(text: str, name: str) -> Extracted:
    """Without colour and binary data, and with one line for each of git's."""
    text = re.sub(r"\r+\n" if "\n" in text else "\r", "\n", text.lstrip("\ufeff"))
    text = _without_colour(text, name)
    # To git a lone carriage return ends no line. It is shown, like the other control characters, as its symbol.
    text = _CONTROL.sub(lambda match: chr(_CONTROL_PICTURES + ord(match[0])), text.rstrip("\x1a\r"))
    found, sections = Extracted(), []
    for section in re.split("(?m)^(?=diff )", text):
        for binary in _BINARY.finditer(section):
            if "\ndeleted file mode" not in section:
                file = file_of(section) if section.startswith("diff --") else binary["new"]
                found.unread.append(f"{name}: the binary file {file}.")
        sections.append(_BINARY_DATA.sub("", section) if "\nGIT binary patch\n" in section else section)
    found.text = "".join(sections)
    return found


def _without_colour(text: str, name: str) -> str:
    # A diff of a terminal's log holds colour codes of its own, but none before a heading.
    if not re.search(rf"(?m)^(?:{_COLOUR})+(?:@@|diff )", text):
        return text
    text = re.sub(rf"(?m)\r?(?:{_COLOUR})+$|{_COLOUR}", "", text)
    if not all(hunk.whole and hunk.changes for hunk in hunks(text)):
        raise InputError(f"{name} is cut short, or only colour tells its old words from the new. Use plain `git diff`.")
    return text
