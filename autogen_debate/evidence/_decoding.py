"""Bytes to text, however the file was saved."""

import codecs
import re
import unicodedata

from ..errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_ACCENTS_IN_A_WORD = re.compile(rb"(?<=[A-Za-z])[\xc0-\xff]{2}(?![\x80-\xff])|(?<![\x80-\xff])[\xc0-\xff]{2}(?=[a-z])")


def decode(data: bytes, name: str) -> str:
    """The text of `data`, with "\\n" as its line end."""
    text = _decode(data)
    if text is None and data.count(0) <= len(data) / 20 and (line := _nul_line(data)):
        raise InputError(f"{name} is binary or damaged: line {line} holds a NUL byte. If it is text, remove the byte.")
    if text is None or "\x00" in text or len(_BINARY.findall(text)) > len(text) / 50:
        raise InputError(
            f"{name} is binary, or text in an encoding that cannot be told. Give a text, PDF or DOCX file; "
            "if it is text, save it as UTF-8."
        )
    text = re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    return unicodedata.normalize("NFC", text)


def _decode(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return _strictly(data, encoding)
    if b"\x00" in data:
        # Without a mark, UTF-16 shows in its spaces and line ends, whose other byte is zero.
        readings = [text for order in ("le", "be") if (text := _strictly(data, f"utf-16-{order}"))]
        best = max(readings, key=lambda text: sum(map(str.isascii, text)), default=None)
        return best if best and "".join(best.split()).isprintable() else None
    if (text := _strictly(data, "utf-8")) is not None:
        return text
    # Statistical detectors guess wildly on short files, so the two supported code pages get a test each.
    if (text := _strictly(data, "gb18030")) and _reads_as_chinese(text) and not _only_accent_pairs(data):
        return text
    if (text := _strictly(data, "cp1252")) and _reads_as_western(data):
        return text
    return None


def _nul_line(data: bytes) -> int | None:
    """Where the first zero byte stands in what is otherwise UTF-8."""
    return data.count(b"\n", 0, data.find(0)) + 1 if 0 in data and _strictly(data, "utf-8") else None


def _strictly(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _reads_as_chinese(text: str) -> bool:
    """Western text that happens to decode gives rare characters, which GB2312 lacks."""
    wide = "".join(character for character in text if not character.isascii())
    common = len(wide.encode("gb2312", "ignore")) // 2
    # GB18030 can hold any script: its four-byte form, a high byte and then a digit, is rare in Windows-1252.
    long_form = sum(len(character.encode("gb18030")) == 4 for character in wide)
    punctuation = sum(character in "–—\ufeff" for character in wide)
    if common + long_form + punctuation >= 0.8 * len(wide):
        return True
    # Traditional characters are outside GB2312 too, but they stand in runs.
    return common >= 0.4 * len(wide) and len("".join(re.findall(r"[^\x00-\x7f]{4,}", text))) > len(wide) / 2


def _only_accent_pairs(data: bytes) -> bool:
    """The two accents in "Größe" or "ação" are also one common Chinese character."""
    return 0 < len(_ACCENTS_IN_A_WORD.findall(data)) == sum(len(run) > 1 for run in _HIGH_RUN.findall(data))


def _reads_as_western(data: bytes) -> bool:
    """Accents and typographic marks stand alone or in pairs; other code pages give long runs of high bytes."""
    runs = [len(run) for run in _HIGH_RUN.findall(data)]
    mixed_with_utf8 = re.search(rb"\xe2\x80|[a-z]\xc3[\x9f-\xbf]|\xc3[\xa0-\xbf][a-z]", data)
    return sum(length for length in runs if length > 3) <= sum(runs) / 4 and not mixed_with_utf8
