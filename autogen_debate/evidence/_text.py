"""Bytes to text."""

import re
import unicodedata

import chardet

from ..errors import InputError

# With more to choose from, chardet misreads short Chinese and Western texts.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")

# Long ASCII outvotes the few Chinese comments of a source file, and terminal codes pass for binary data.
_MISLEADING = re.compile(rb"(?<![\x80-\xff])[\x01-\x7f]{16,}|[\x07\x08\x1a\x1b]")
# Nearly any bytes are valid in these two. This is how damaged UTF-8, Big5 and other code pages come out.
_GARBLED = {"Windows-1252": "[À-ÿ][^\0-\x7f]{4}|[a-z]Ã[\xa0-¿]|Ã[\xa0-¿][a-z]|â€", "GB18030": "[\ue4c6-\ue765]"}
_CONTROL = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, name: str) -> str:
    return normalize(decode_exactly(data, name), name)


def decode_exactly(data: bytes, name: str) -> str:
    sample = _MISLEADING.sub(lambda run: b" " * (2 + len(run[0]) % 2), data)  # UTF-16 must stay aligned.
    encoding = chardet.detect(sample, max_bytes=len(sample) + 1, include_encodings=ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise _not_text(name) from None
    if encoding in _GARBLED and re.search(_GARBLED[encoding], text):
        raise _not_text(name)
    return text


def normalize(text: str, name: str) -> str:
    """With "\\n" as its line end, and accents composed."""
    if len(_CONTROL.findall(text)) > len(text) / 50:
        raise _not_text(name)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name} is binary or damaged: line {line} holds a NUL byte. If it is text, remove the byte.")
    text = re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    return unicodedata.normalize("NFC", text)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name} is binary, or text in an encoding that cannot be told. Give text, PDF, DOCX, XLSX or PPTX; "
        "if it is text, save it as UTF-8."
    )
