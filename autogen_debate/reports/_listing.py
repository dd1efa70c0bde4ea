"""A document as lines to show: numbered as a quote's place is, and told apart as prose, code or a diff."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from ..evidence import FILE_HEADING, cited_lines, diff_lines
from ..record import Document

Style = Literal["text", "heading", "code", "added", "removed", "file", "hunk"]

WRAPPED_BYTES = range(36, 180)
MOST_JOINED = 12

_PROSE = {"", ".md", ".markdown", ".txt", ".rst", ".adoc", ".docx", ".pdf", ".pptx", ".xlsx", ".html", ".htm", ".ipynb"}
_DIFF_STYLES: dict[str, Style] = {"+": "added", "-": "removed", " ": "code"}
_DIFF_HEADER = re.compile(r"@@|--- |\+\+\+ |\\ |index |(?:new|old|deleted) (?:file )?mode |similarity |rename |copy ")
_FENCE = re.compile(r" *(?:```|~~~)")
_HEADING = re.compile(r"#{1,6} ")
_ALIGNED = re.compile(r"\||\+[-=]| {4}|\t")
_OWN_LINE = re.compile(r"\s*(?:$|[|>]|```|~~~|[-*+•] |\d+[.)] |[-=]{3}|[\w-]+: )")


class Line(NamedTuple):
    start: int
    text: str
    number: int | None
    style: Style

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def height(self) -> int:
        return self.text.count("\n") + 1


def lines_of(document: Document) -> list[Line]:
    """A sentence that was wrapped over several lines is one, so that it can wrap to the page."""
    lines: list[Line] = []
    for line in _as_written(document):
        if lines and _runs_on(lines[-1], line):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text}\n{line.text}")
        else:
            lines.append(line)
    return lines


def _runs_on(above: Line, line: Line) -> bool:
    if above.style != "text" or line.style not in ("text", "code") or _OWN_LINE.match(line.text):
        return False
    last = above.text.rpartition("\n")[2].rstrip()
    return len(last.encode()) in WRAPPED_BYTES and last[-1] not in ".:;!?。：；！？" and above.height < MOST_JOINED


def _as_written(document: Document) -> Iterator[Line]:
    diff, start, fenced = diff_lines(document.text), 0, False
    texts = document.text.rstrip().split("\n")
    for place, (text, (file, number)) in enumerate(zip(texts, cited_lines(document), strict=False), 1):
        style: Style = "text"
        if place in diff:
            style = _DIFF_STYLES[diff[place].mark]
        elif (diff and text.startswith("diff ")) or (document.joined and FILE_HEADING.match(text)):
            style, fenced = "file", False
        elif diff and _DIFF_HEADER.match(text):
            style = "hunk"
        elif _FENCE.match(text):
            style, fenced = "code", not fenced
        elif fenced or _ALIGNED.match(text) or _is_code(file):
            style = "code"
        elif _HEADING.match(text):
            style = "heading"
        yield Line(start, text, None if style in ("file", "hunk", "removed") else number, style)
        start += len(text) + 1


def _is_code(file: str) -> bool:
    suffix = PurePosixPath(file).suffix.lower()
    return suffix not in _PROSE and suffix[1:].isalpha()
