"""What a converter returns, and how it writes the formatting that can carry meaning."""

import colorsys
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

MAX_UNZIPPED_BYTES = 50_000_000

_MARKS = {"struck": ("[struck out: ", "]"), "hidden": ("[hidden: ", "]"), "bold": ("**", "**"), "italic": ("*", "*")}
_HUES = ((15, "red"), (42, "orange"), (70, "yellow"), (170, "green"), (260, "blue"), (335, "purple"), (361, "red"))


@dataclass
class Extracted:
    text: str = ""
    unread: list[str] = field(default_factory=list)
    """The parts of the document that could not be read, each as a sentence."""
    left_out: list[str] = field(default_factory=list)
    """What was dropped because it is no part of what the document says."""


class Run(NamedTuple):
    text: str
    styles: tuple[str, ...] = ()


def marked(text: str, *styles: str) -> str:
    """A style with no mark of its own, such as `sup` or `red`, is written as a tag."""
    words = text.strip()
    if not words:
        return text
    inner = words
    for style in styles:
        opening, closing = _MARKS.get(style, (f"<{style}>", f"</{style}>"))
        inner = f"{opening}{inner}{closing}"
    return text.replace(words, inner, 1)


def join_runs(runs: Iterable[Run]) -> str:
    """Editors cut a phrase into many runs; those that look alike share one mark."""
    alike = groupby((run for run in runs if run.text), key=lambda run: run.styles)
    return "".join(marked("".join(run.text for run in group), *styles) for styles, group in alike)


def colour_name(rgb: str | None) -> str | None:
    """None for black, white, greys and dark shades, which are only design."""
    if not rgb or not re.fullmatch("[0-9A-Fa-f]{6}", rgb):
        return None
    hue, saturation, value = colorsys.rgb_to_hsv(*(byte / 255 for byte in bytes.fromhex(rgb)))
    if value < 0.5 or saturation < (0.15 if value > 0.9 else 0.45):
        return None
    return next(name for limit, name in _HUES if hue * 360 < limit)


def table_row(cells: Iterable[str]) -> str:
    return "| {} |".format(" | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells))


def picture(description: str | None) -> str:
    words = " ".join((description or "").split())
    return f"[picture: {words}]" if words else "[picture]"


def only_pictures(text: str) -> bool:
    return "[picture" in text and not re.sub(r"\[picture.*?\]|[\s|]", "", text)
