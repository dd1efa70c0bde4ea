"""PowerPoint files. The XML is walked, as python-pptx's shapes leave out SmartArt and any box that holds a formula."""

import io
from collections.abc import Iterator
from typing import Any

from ._drawings import graphic_text, paragraphs
from ._extracted import Extracted, colour_name, only_pictures, picture, table_row
from ._xml import attribute, child, tag, value

_EMBEDDED = "[embedded object]"
_ON_EVERY_SLIDE = ("sldNum", "dt", "ftr", "hdr")


def slides_text(data: bytes, name: str) -> Extracted:
    import pptx

    found, slides = Extracted(), []
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(data)).slides, 1):
        blocks = [block for block in _blocks(child(slide.element, "cSld/spTree"), slide.part) if block.strip()]
        if only_pictures("".join(blocks)):
            found.unread.append(f"{name}, slide {number}: a picture with no text.")
            blocks = []
        if _EMBEDDED in blocks:
            found.unread.append(f"{name}, slide {number}: an embedded file or object.")
        if slide.has_notes_slide:
            notes = "\n".join(_blocks(slide.notes_slide.element, slide.notes_slide.part)).strip()
            if notes:
                blocks.append(f"Speaker's notes: {notes}")
        if blocks:
            hidden = " (hidden)" if slide.element.get("show") in ("0", "false") else ""
            slides.append("\n\n".join([f"# Slide {number}{hidden}", *blocks]))
    found.text = "\n\n".join(slides)
    return found


def _blocks(parent: Any, part: Any) -> Iterator[str]:
    for element in parent:
        match tag(element):
            case "sp":
                if attribute(child(element, "nvSpPr/nvPr/ph"), "type") not in _ON_EVERY_SLIDE:
                    yield "\n".join(paragraphs(element))
            case "tbl":
                yield "\n".join(table_row(map(_cell, row.findall("{*}tc"))) for row in element.findall("{*}tr"))
            case "pic":
                yield picture(attribute(child(element, "nvPicPr/cNvPr"), "descr"))
            case "chart" | "relIds":
                yield graphic_text(element, part)
            case "oleObj":
                yield _EMBEDDED
            case name if name != "Fallback":
                yield from _blocks(element, part)


def _cell(cell: Any) -> str:
    fill = colour_name(value(cell, "tcPr/solidFill/srgbClr"))
    return " ".join(paragraphs(cell)) + (f" [{fill} fill]" if fill else "")
