"""PDF files: the text layer, and what was filled in or typed on top of it."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ...errors import InputError
from ._extracted import MAX_UNZIPPED_BYTES, Extracted

MAX_PDF_PAGES = 1000
LONGEST_STAMP = 60

_RADICALS_AND_LIGATURES = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")
_PUSH_BUTTON = 1 << 16


def pdf_text(data: bytes, name: str) -> Extracted:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        _check(reader, name)
        return _extract(reader, name)
    except InputError:
        raise
    except Exception as error:  # A damaged file can raise nearly anything from inside the parser.
        raise InputError(f"{name} is a damaged PDF ({error}). Export it again, or save it as text.") from error


def _check(reader: Any, name: str) -> None:
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError(f"{name} is encrypted. Save a copy without the password.")
    if len(reader.pages) > MAX_PDF_PAGES:
        raise InputError(f"{name} has more than {MAX_PDF_PAGES} pages. Split it.")
    # Unpacking is fast and extracting is slow, so the size is checked first.
    contents = (page.get_contents() for page in reader.pages)
    sizes = (len(content.get_data()) for content in contents if content is not None)
    if any(total > MAX_UNZIPPED_BYTES for total in accumulate(sizes)):
        raise InputError(f"{name} unzips to more than {MAX_UNZIPPED_BYTES // 10**6} MB. Save it as text.")
    form = _entry(reader.root_object, "/AcroForm")
    if _entry(form, "/XFA") and not _entry(form, "/Fields"):
        raise InputError(f"{name} is an XFA form, whose pages only Acrobat can show. Print it to a new PDF.")


def _extract(reader: Any, name: str) -> Extracted:
    texts = [page.extract_text().strip() for page in reader.pages]
    stamps = Counter(map(_letters, texts))
    found, pages, scanned, struck = Extracted(), [], [], []
    for number, (page, text) in enumerate(zip(reader.pages, texts, strict=True), 1):
        # A scanner adds a page number, or its name on every page.
        stamp = len(text) <= LONGEST_STAMP and (not _letters(text) or stamps[_letters(text)] > 1)
        if stamp and page.images:
            scanned.append(number)
        notes = [item.get_object() for item in _entry(page, "/Annots") or []]
        added = list(dict.fromkeys(line for note in notes for line in _annotation(note)))
        if any(_entry(note, "/Subtype") == "/StrikeOut" for note in notes):
            struck.append(number)
            added.append("[Some of the text on this page is struck out.]")
        pages.append("\n".join([text, *added]).strip())
    if not any(pages) or len(scanned) == len(pages):
        raise InputError(f"{name} has no text: it looks scanned. Run OCR on it, or give the original document.")
    for numbers, what in ((scanned, "a picture with no text"), (struck, "which of its words are struck out")):
        if numbers:
            found.unread.append(f"{name}, page {', '.join(map(str, numbers))}: {what}.")
    text = "\n\n".join(page for page in pages if page)
    found.text = _RADICALS_AND_LIGATURES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return found


def _letters(text: str) -> str:
    return re.sub(r"[\W\d]", "", text[: LONGEST_STAMP + 1])


def _entry(dictionary: Any, key: str) -> Any:
    """Indexing follows a reference to another object, and pypdf's `get` does not."""
    return dictionary[key] if isinstance(dictionary, dict) and key in dictionary else None


def _annotation(note: Any) -> Iterator[str]:
    if _entry(note, "/Subtype") == "/FreeText" and _entry(note, "/Contents"):
        yield f"[Typed on the page] {_words(note['/Contents'])}"
    if _entry(note, "/Subtype") != "/Widget":
        return
    kind, value, flags = note.get_inherited("/FT"), note.get_inherited("/V"), note.get_inherited("/Ff", 0)
    label = _words(note.get_inherited("/TU") or note.get_inherited("/T") or "field")
    options = [option.get_object() for option in note.get_inherited("/Opt") or []]
    if kind == "/Btn" and not flags & _PUSH_BUTTON:
        yield f"{label}: {_button(note, value, options)}"
    elif kind == "/Sig":
        yield f"{label}: {'signed' if value else 'not signed'}"
    elif kind in ("/Tx", "/Ch"):
        shown = {_words(option[0]): _words(option[-1]) for option in options if isinstance(option, list)}
        chosen = map(_words, value if isinstance(value, list) else [value or ""])
        yield f"{label}: {', '.join(shown.get(item, item) for item in chosen) or '(blank)'}"


def _button(note: Any, value: Any, options: list[Any]) -> str:
    """The buttons of a group share one value, and each is drawn ticked under a name of its own."""
    chosen = _words(value or _entry(note, "/AS") or "Off").removeprefix("/")
    looks = _entry(_entry(note, "/AP"), "/N")
    names = [key.removeprefix("/") for key in looks or () if isinstance(_entry(looks, key), dict)]
    own = next((key for key in names if key not in ("Off", "Resources")), chosen)
    box = "☒" if chosen == own != "Off" else "☐"
    if own.isdecimal() and int(own) < len(options):
        return f"{box} {_words(options[int(own)])}"
    return box if own in ("Yes", "On", "Off") else f"{box} {own}"


def _words(value: Any) -> str:
    from pypdf.generic import StreamObject, create_string_object

    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return " ".join(text.split())
