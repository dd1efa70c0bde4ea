"""Where each line of a unified diff lands in the changed file."""

import re
from functools import lru_cache
from typing import NamedTuple

_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class DiffLine(NamedTuple):
    path: str
    number: int
    """In the new file. A removed line has the number of the line that follows it there."""
    mark: str
    text: str


@lru_cache(maxsize=8)
def diff_lines(text: str) -> dict[int, DiffLine]:
    """By line of the diff, from 1. Empty if the text is no diff. A damaged hunk is read as far as it goes."""
    if "\n@@ -" not in text:
        return {}
    found: dict[int, DiffLine] = {}
    path, number, old_left, new_left = "", 0, 0, 0
    for place, line in enumerate(text.split("\n"), 1):
        mark = line[:1] or " "  # Editors strip the space that marks an empty line of context.
        hunk = _HUNK.match(line)
        if path and hunk:
            number, old_left, new_left = int(hunk[3]), int(hunk[2] or 1), int(hunk[4] or 1)
        elif (old_left > 0 or new_left > 0) and mark in "+- ":
            found[place] = DiffLine(path, max(number, 1), mark, line[1:])
            if mark != "+":
                old_left -= 1
            if mark != "-":
                new_left, number = new_left - 1, number + 1
        elif line.startswith(("--- ", "+++ ")):
            path = _path(line[4:]) or path
        elif mark != "\\":
            old_left = new_left = 0
    return found


def _path(heading: str) -> str:
    name = heading.split("\t")[0].strip()
    if name.startswith('"'):  # Git writes a name outside ASCII as octal bytes.
        raw = re.sub(rb"\\([0-3][0-7]{2})", lambda match: bytes([int(match[1], 8)]), name.strip('"').encode())
        name = raw.decode(errors="replace")
    return "" if name == "/dev/null" else re.sub("^[ab]/", "", name)
