"""Word documents. The XML is walked, as python-docx's text leaves out insertions, content controls and text boxes."""

import io
import re
from collections.abc import Iterator
from typing import Any

from ._drawings import graphic_text
from ._extracted import Extracted, Run, colour_name, join_runs, marked, picture, table_row
from ._numbering import Numbering
from ._symbols import formula, symbols
from ._xml import attribute, child, is_on, parse, tag, value

_SKIPPED = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback"}
_SPACING = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTE_PREFIXES = {"footnote": "", "endnote": "end"}
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
# These are read from the run alone. In a style they are only the look of a heading or a link.
_EMPHASIS = {"b": "bold", "i": "italic", "u": "u", "highlight": "mark"}
_INHERITED = {"strike": "struck", "dstrike": "struck", "vanish": "hidden"}


def word_text(data: bytes, name: str) -> Extracted:
    import docx

    document = docx.Document(io.BytesIO(data))
    parts = {
        item.reltype.rpartition("/")[2]: item.target_part
        for item in document.part.rels.values()
        if not item.is_external
    }
    numbering = Numbering(parse(parts["numbering"].blob) if "numbering" in parts else None)
    walker = _Walker(document.part, document.styles.element, numbering)
    blocks = list(walker.blocks(document.element.body))
    for kind, prefix in _NOTE_PREFIXES.items():
        if f"{kind}s" in parts:
            walker.part = parts[f"{kind}s"]
            for note in parse(walker.part.blob):
                words = " ".join(walker.blocks(note)).strip()
                if words:
                    blocks.append(f"[^{prefix}{attribute(note, 'id')}]: {words}")
    found = Extracted("\n\n".join(block for block in blocks if block.strip()))
    if walker.has_objects:
        found.unread.append(f"{name} holds an embedded file or object.")
    if "comments" in parts and len(parse(parts["comments"].blob)):
        found.left_out.append(f"the comments in {name}.")
    return found


class _Walker:
    def __init__(self, part: Any, styles: Any, numbering: Numbering) -> None:
        self.part, self._numbering = part, numbering
        self._styles = {attribute(style, "styleId"): style for style in styles.findall("{*}style")}
        self._chains: dict[str | None, list[Any]] = {None: []}
        self.has_objects = False

    def blocks(self, parent: Any) -> Iterator[str]:
        for element in parent:
            match tag(element):
                case "p":
                    yield self._paragraph(element)
                case "tbl":
                    yield "\n".join(self.blocks(element))
                case "tr" if child(element, "trPr/del") is None:
                    yield table_row([*_blanks(value(element, "trPr/gridBefore"), 0), *self.blocks(element)])
                case "tc":
                    fill = colour_name(attribute(child(element, "tcPr/shd"), "fill"))
                    yield " ".join(self.blocks(element)) + (f" [{fill} fill]" if fill else "")
                    yield from _blanks(value(element, "tcPr/gridSpan"), 1)
                case "altChunk":
                    self.has_objects = True
                case name if name not in _SKIPPED and name != "tr":
                    yield from self.blocks(element)

    def _chain(self, style: str | None) -> list[Any]:
        """A style, and those that it is based on."""
        if style not in self._chains:
            self._chains[style] = []  # Ends a circle of styles.
            if style in self._styles:
                self._chains[style] = [self._styles[style], *self._chain(value(self._styles[style], "basedOn"))]
        return self._chains[style]

    def _paragraph(self, paragraph: Any) -> str:
        style = value(paragraph, "pPr/pStyle")
        styles = self._chain(style)
        if any(child(paragraph, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom")):
            return join_runs(self._runs(paragraph, styles))  # With the change accepted, it takes no number.
        list_id, level = (attribute(_first([paragraph, *styles], f"pPr/numPr/{key}")) for key in ("numId", "ilvl"))
        label = self._numbering.label(list_id, int(level) if level else None, style) if list_id else ""
        text = join_runs(self._runs(paragraph, styles))
        if not text.strip():
            return ""
        heading = re.fullmatch(r"heading (\d)|title", (attribute(_first(styles, "name")) or "").lower())
        return f"{'#' * int(heading[1] or 1)} {label.lstrip()}{text}" if heading else label + text

    def _runs(self, parent: Any, paragraph_styles: list[Any]) -> Iterator[Run]:
        for element in parent:
            if tag(element) == "r":
                yield self._run(element, paragraph_styles)
            elif tag(element) == "oMath":
                yield Run(formula(element))
            elif tag(element) not in _SKIPPED:
                yield from self._runs(element, paragraph_styles)

    def _run(self, run: Any, paragraph_styles: list[Any]) -> Run:
        own = [run, *self._chain(value(run, "rPr/rStyle"))]
        # The nearest setting of each property wins.
        settings = {tag(item): item for owner in reversed(own + paragraph_styles) for item in owner.findall("{*}rPr/*")}
        direct = {tag(item): item for item in run.findall("{*}rPr/*")}
        styles = [_SCRIPTS.get(attribute(settings.get("vertAlign")) or "")]
        styles += [style for key, style in _EMPHASIS.items() if is_on(direct.get(key))]
        styles.append(colour_name(attribute(direct.get("color"))))
        styles += dict.fromkeys(style for key, style in _INHERITED.items() if is_on(settings.get(key)))
        font = attribute(settings.get("rFonts"), "ascii")
        text = "".join(self._content(element, font) for element in run)
        if text.startswith("[^"):
            return Run(text)
        return Run(text, tuple(style for style in styles if style))

    def _content(self, element: Any, font: str | None) -> str:
        match tag(element):
            case "t":
                return symbols(element.text or "", font)
            case "sym":
                return symbols(chr(int(attribute(element, "char") or "FFFD", 16)), attribute(element, "font"))
            case "footnoteReference" | "endnoteReference" as name:
                return f"[^{_NOTE_PREFIXES[name.removesuffix('Reference')]}{attribute(element, 'id')}]"
            case "txbxContent":
                return "\n{}\n".format("\n".join(self.blocks(element)))
            case "checkBox":
                return "☒" if is_on(_first([element], "checked", "default")) else "☐"
            case "ddList":
                entries = [attribute(entry) or "" for entry in element.findall("{*}listEntry")]
                return entries[int(value(element, "result") or 0)] if entries else ""
            case "inline" | "anchor" if child(element, "graphic/graphicData/pic") is not None:
                return picture(attribute(child(element, "docPr"), "descr"))
            case "imagedata":
                return picture(attribute(element, "title"))
            case "chart" | "relIds":
                return f"\n{graphic_text(element, self.part)}\n"
            case "object":
                self.has_objects = True
                return "[embedded object]"
            case "rt":
                return marked("".join(self._content(item, font) for item in element), "rt")
            case name if name in _SKIPPED:
                return ""
        return _SPACING.get(tag(element)) or "".join(self._content(item, font) for item in element)


def _first(owners: list[Any], *paths: str) -> Any:
    found = (child(owner, path) for owner in owners for path in paths)
    return next((element for element in found if element is not None), None)


def _blanks(columns: str | None, filled: int) -> list[str]:
    """Empty cells that keep the next one under its heading. Word allows 63 columns."""
    return [""] * (min(int(columns or 0), 63) - filled)
