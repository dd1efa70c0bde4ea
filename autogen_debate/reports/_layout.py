"""The paragraphs, lists, tables, quoted wording and code in a model's text. No other markup of its own is kept."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

Shape = Literal["paragraph", "list", "steps", "quote", "code", "table"]
_FENCED = re.compile(r"^[ >]*```\w*\n(.*?)\n[ >]*```[ ]*$", re.DOTALL | re.MULTILINE)
_MARK = re.compile(r"\s*(?:(?P<list>[-*•] )|(?P<quote>> )|(?=(?P<steps>\d{1,3}\. )))")
_HEADING = re.compile(r"^#{1,6} +(.*)$", re.MULTILINE)
_BOLD_LEAD = re.compile(r"^([-*•>] |\d{1,3}\. )?\*\*([^*\n]+)\*\*", re.MULTILINE)
_ROW = re.compile(r"\s*\|.*\|\s*")
_CELL = re.compile(r"((?:`[^`]*+`|\\\||[^|])*+)\|")


class Block(NamedTuple):
    shape: Shape
    lines: list[str]

    @property
    def rows(self) -> list[list[str]]:
        """A table's cells. Short rows are padded, since Markdown drops what stands beyond the first row's width."""
        rows = [[cell.strip().replace("\\|", "|") for cell in _CELL.findall(line.strip()[1:])] for line in self.lines]
        if re.fullmatch(r"[-:]+", "".join(rows[1])):
            del rows[1]
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows]


def blocks(text: str) -> list[Block]:
    found = []
    for place, part in enumerate(_FENCED.split(text)):
        if place % 2:
            found.append(Block("code", part.split("\n")))
        else:
            part = _HEADING.sub(lambda heading: f"\n{heading[1].replace('**', '')}\n", part)
            part = _BOLD_LEAD.sub(r"\1\2", part)
            found += [block for paragraph in re.split(r"\n\s*\n", part) for block in _runs(paragraph)]
    return found


def _runs(paragraph: str) -> Iterator[Block]:
    for shape, run in groupby((line for line in paragraph.split("\n") if line.strip(" >\t\r")), _shape):
        lines = [line[mark.end() :] if (mark := _MARK.match(line)) else line for line in run]
        # One line between bars is more likely a formula, as in |x| < |y|.
        yield Block("paragraph" if shape == "table" and len(lines) == 1 else shape, lines)


def flattened(text: str) -> str:
    """As one line, with the wording in quotation marks."""
    return " ".join(f"“{' '.join(lines)}”" if shape == "quote" else " ".join(lines) for shape, lines in blocks(text))


def _shape(line: str) -> Shape:
    if mark := _MARK.match(line):
        return "list" if mark["list"] else "quote" if mark["quote"] else "steps"
    return "table" if _ROW.fullmatch(line) and not line.rstrip().endswith("\\|") else "paragraph"
