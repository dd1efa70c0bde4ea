"""Where each line of a diff lands in the changed file."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

# A merge's combined diff has a range, a column of marks and an @ for each parent.
_HUNK = re.compile(r"@@+ ((?:-\d{1,9}(?:,\d{1,9})? )+)\+(\d{1,9})(?:,(\d{1,9}))? @@")
_GIT_HEADING = re.compile(r"diff --(git|cc|combined) (.+)")
# What git puts before the two names: a/ and b/, or the letters of diff.mnemonicPrefix.
_PREFIXES = re.compile(r"[abciow12]/")


class DiffLine(NamedTuple):
    path: str
    number: int
    """In the new file. A removed line has the number of the line that follows it there; in a deleted file, its own."""
    mark: str
    text: str


@dataclass
class Hunk:
    lines: dict[int, DiffLine]
    """By line of the diff, from 1."""
    whole: bool

    @property
    def changes(self) -> bool:
        return any(line.mark != " " for line in self.lines.values())


@lru_cache(maxsize=8)
def diff_lines(text: str) -> dict[int, DiffLine]:
    """By line of the diff, from 1. Empty if the text is no diff. A damaged hunk is read as far as it goes."""
    return {place: line for hunk in hunks(text) if hunk.changes for place, line in hunk.lines.items()}


def hunks(text: str) -> Iterator[Hunk]:
    if "\n@@" not in text:
        return
    lines, place = text.split("\n"), 0
    heading, old, new, renamed = "", "", "", ""
    while place < len(lines):
        line = lines[place]
        place += 1
        ranges = _HUNK.match(line)
        if line.startswith("diff "):
            heading, old, new, renamed = line, "", "", ""
        elif heading and line.startswith(("rename to ", "copy to ")):
            renamed = _name(line.partition(" to ")[2])
        elif line.startswith("--- "):
            old = _name(line[4:])
        elif line.startswith("+++ "):
            new = _name(line[4:])
        elif ranges and (old or new):
            hunk = _hunk(lines, place, ranges, renamed or _path(heading, old, new), deleted=not new)
            place = max(hunk.lines, default=place)
            yield hunk


def _hunk(lines: list[str], start: int, ranges: re.Match[str], path: str, *, deleted: bool) -> Hunk:
    parents = [part[1:].partition(",") for part in ranges[1].split()]
    old_left, new_left = [int(count or 1) for _, _, count in parents], int(ranges[3] or 1)
    number = int(parents[0][0] if deleted else ranges[2])
    found: dict[int, DiffLine] = {}
    for place in range(start, len(lines)):
        if lines[place].startswith("\\"):  # "\ No newline at end of file"
            continue
        marks = lines[place][: len(parents)].ljust(len(parents))  # Editors strip the space of an empty line.
        if max(*old_left, new_left) <= 0 or marks.strip("+- "):
            break
        removed = "-" in marks
        found[place + 1] = DiffLine(path, max(number, 1), marks.strip()[:1] or " ", lines[place][len(parents) :])
        in_parent = "-" if removed else " "
        old_left = [left - 1 if mark == in_parent else left for left, mark in zip(old_left, marks, strict=True)]
        if not removed:
            new_left -= 1
        if deleted or not removed:
            number += 1
    # A combined diff counts some lines of its parents that it does not show.
    return Hunk(found, whole=not new_left and (len(parents) > 1 or not old_left[0]))


def _name(written: str) -> str:
    name = written.split("\t")[0].strip()
    return "" if name == "/dev/null" else _unquoted(name)


def _unquoted(names: str) -> str:
    """Git puts an unusual name in quotation marks, with C's escapes and octal bytes."""

    def name(match: re.Match[str]) -> str:
        escaped = re.sub(rb'\\(?![0-3][0-7]{2}|[abtnvfr"])\\?', rb"\\134", match[1].encode(errors="replace"))
        return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode(errors="replace")

    return re.sub(r'"((?:[^"\\]|\\.)*)"', name, names)


def file_of(section: str) -> str:
    """The name in the first line of one file's diff. Git writes it twice, with nothing but a space between."""
    heading = section.partition("\n")[0].strip()
    words = _unquoted(heading).split(" ")
    if len(words) < 4 or words[1] != "--git":
        return words[-1]
    middle = (len(words) + 2) // 2
    return _path(heading, " ".join(words[2:middle]), " ".join(words[middle:]))


def _path(heading: str, old: str, new: str) -> str:
    """The file's name without the prefix, which is whatever makes git's two names of one file differ."""
    git = _GIT_HEADING.match(heading)
    if git is None:
        return re.sub("^[ab]/", "", new or old)
    names = _unquoted(git[2]).strip()
    if git[1] != "git":
        return names
    old, new = old or names.removesuffix(f" {new}"), new or names.removeprefix(f"{old} ")
    if old == new:
        return new
    if _PREFIXES.match(old) and _PREFIXES.match(new) and old[0] != new[0]:
        return new[2:]
    endings = (new.split("/", depth)[-1] for depth in range(new.count("/") + 1))
    return next((ending for ending in endings if f"/{old}".endswith(f"/{ending}")), new)
