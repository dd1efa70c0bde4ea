"""Text out of PDF and DOCX files."""

import io
import logging
import zipfile
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ..errors import InputError

MAX_PDF_PAGES = 1000
MAX_UNZIPPED_BYTES = 50_000_000

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_TEXT = {f"{_WORD}t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"}
_SKIPPED = {f"{_WORD}del", f"{_WORD}moveFrom", f"{_WORD}pPr", _FALLBACK}
_SPACING = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}


def pdf_text(data: bytes, name: str) -> tuple[str, list[int]]:
    """The text, and the numbers of the pages that are only a picture."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{name} is encrypted. Save a copy without the password.")
        if len(reader.pages) > MAX_PDF_PAGES:
            raise InputError(f"{name} has more than {MAX_PDF_PAGES} pages. Split it.")
        # Unpacking is fast and extracting is slow, so the size is checked first.
        contents = (page.get_contents() for page in reader.pages)
        sizes = (len(content.get_data()) for content in contents if content is not None)
        if any(total > MAX_UNZIPPED_BYTES for total in accumulate(sizes)):
            raise InputError(f"{name} unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB. Save it as text.")
        pages = [page.extract_text().strip() for page in reader.pages]
        scanned = [number + 1 for number, text in enumerate(pages) if not text and reader.pages[number].images]
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise nearly anything from inside the parser.
        raise InputError(f"{name} is a damaged PDF ({error}). Export it again, or save it as text.") from error
    if not any(pages):
        raise InputError(f"{name} has no text: it looks scanned. Run OCR on it, or give the original document.")
    return "\n\n".join(text for text in pages if text), scanned


def docx_text(data: bytes, name: str) -> str:
    import docx
    from docx.oxml import parse_xml

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.namelist()
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise InputError(f"{name} unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB. Save it as text.")
            if not any(member.startswith("word/") for member in members):
                raise InputError(f"{name} is a zip archive, not a Word document. Give text, PDF or DOCX.")
            note_parts = [part for part in ("word/footnotes.xml", "word/endnotes.xml") if part in members]
            notes = [parse_xml(archive.read(part)) for part in note_parts]
        body = docx.Document(io.BytesIO(data)).element.body
        text = "\n\n".join(block for part in (body, *notes) for block in _blocks(part) if block.strip())
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{name} is a damaged or too deeply nested DOCX ({error}). Save it again.") from error
    if not text and any(member.startswith("word/media/") for member in members):
        raise InputError(f"{name} has only pictures: it looks scanned. Run OCR on it, or give the original document.")
    return text


# python-docx's own paragraph text leaves out tracked insertions, content controls and text boxes.
def _blocks(parent: Any) -> Iterator[str]:
    for child in parent:
        if child.tag == f"{_WORD}p":
            yield _inline(child)
        elif child.tag == f"{_WORD}tbl":
            yield "\n".join(_blocks(child))
        elif child.tag == f"{_WORD}tr":
            yield f"| {' | '.join(_blocks(child))} |"
        elif child.tag == f"{_WORD}tc":
            yield " ".join(" ".join(_blocks(child)).split())
        elif child.tag not in _SKIPPED:
            yield from _blocks(child)


def _inline(element: Any) -> str:
    if element.tag in _TEXT:
        return str(element.text or "")
    if element.tag == f"{_WORD}txbxContent":
        return "\n{}\n".format("\n".join(_blocks(element)))
    if element.tag in _SKIPPED:
        return ""
    return _SPACING.get(element.tag) or "".join(map(_inline, element))
