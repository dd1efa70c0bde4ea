"""The rows of a JSON Lines file, or of a CSV file as spreadsheets save it. A bad row costs only itself."""

import csv
import difflib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError
from ._reader import read_bytes
from ._text import decode

MAX_FILE_BYTES = 200_000_000
LINES_ABOVE_HEADER = 20
DELIMITERS = ",;\t|"

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Rows copied from a chat or a wiki come in a code block.
_FENCED = re.compile(r"\s*?```\w* *(\n.*\n)```\s*", re.DOTALL)
_UNREADABLE = "\0"


@dataclass(frozen=True)
class Row:
    line: int
    values: dict[str, Any] = field(default_factory=dict)
    problem: str | None = None


class Rows:
    """Parsed anew at each pass, so that a long file is held only as text."""

    def __init__(self, path: Path, keys: Collection[str]) -> None:
        self.path, self._keys = path, keys
        self.ignored: dict[str, None] = {}
        """The keys that mean nothing to us, in the order met."""
        self._text = _text(read_bytes(path, MAX_FILE_BYTES), str(path))
        fenced = _FENCED.fullmatch(self._text)
        if fenced:
            self._text = "\n" * self._text.count("\n", 0, fenced.start(1)) + fenced[1]
        if not self._text.strip():
            raise InputError(f"{path} is empty. Give one row a line, each with an id and a question.")
        if re.match(r"\s*\[\s*\{", self._text) or re.match(r"\s*\{\s*\n\s*\"", self._text):
            raise InputError(f"{path} is not JSON Lines. Write one whole object a line, with no list around them.")
        self._is_json = path.suffix.lower() in (".jsonl", ".ndjson") or self._text.lstrip().startswith("{")
        self._header = None if self._is_json else self._find_header()

    def __iter__(self) -> Iterator[Row]:
        return self._table(*self._header) if self._header else self._objects()

    def _lines(self) -> Iterator[str]:
        return (match[0] for match in _LINE.finditer(self._text))

    def _objects(self) -> Iterator[Row]:
        for number, line in enumerate(self._lines(), 1):
            line = line.lstrip("\ufeff").strip()
            if not line:
                continue
            try:
                pairs = json.loads(line, strict=False, object_pairs_hook=_unrepeated)
                if not isinstance(pairs, dict):
                    raise InputError("it is no JSON object. Write it as {...}")
                yield self._row(number, list(pairs.items()))
            except InputError as error:
                yield Row(number, problem=str(error))
            except (ValueError, RecursionError) as error:
                cause = "it is not UTF-8" if line == _UNREADABLE else f"it is not JSON ({getattr(error, 'msg', error)})"
                yield Row(number, problem=f"{cause}. Correct it")

    def _find_header(self) -> tuple[int, str, list[str]]:
        for number, line in zip(range(1, LINES_ABOVE_HEADER + 1), self._lines(), strict=False):
            for delimiter in DELIMITERS:
                names = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
                if {"id", "question"} <= set(map(_plain, names)):
                    if problem := self._row(number, [(name, None) for name in names]).problem:
                        raise InputError(f"{self.path}, line {number}: {problem}.")
                    return number, delimiter, names
        raise InputError(f"{self.path} has no header with the columns id and question. Add one, or use JSON Lines.")

    def _table(self, header_line: int, delimiter: str, names: list[str]) -> Iterator[Row]:
        csv.field_size_limit(MAX_FILE_BYTES)
        lines, start = list(self._lines()), header_line
        while start < len(lines):
            rest = (lines[place] for place in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
            try:
                cells = next(reader)
            except csv.Error:  # Read on, an open quotation mark would swallow the rows below.
                start += 1
                yield Row(start, problem='a quoted cell is not closed. Inside one, write " as ""')
                continue
            number, start = start + 1, start + reader.line_num
            if any(_UNREADABLE in cell for cell in cells):
                yield Row(number, problem="it is not UTF-8. Correct it")
            elif any(cell.strip() for cell in cells[len(names) :]):
                yield Row(number, problem=f"it has more cells than the header. Quote text that holds {delimiter!r}")
            elif any(map(str.strip, cells)) and list(map(_plain, cells)) != list(map(_plain, names)):
                yield self._row(number, list(zip(names, map(str.strip, cells), strict=False)))

    def _row(self, number: int, pairs: list[tuple[str, Any]]) -> Row:
        values: dict[str, Any] = {}
        for name, value in pairs:
            key = _plain(name)
            if key in values:
                return Row(number, problem=f"{key} is given twice. Remove one")
            if key in self._keys:
                values[key] = value
            # A misspelt `proposal` would get a verdict on a text that nobody read.
            elif close := difflib.get_close_matches(key, self._keys, 1, 0.85):
                return Row(number, problem=f"{name!r} is unknown. Did you mean {close[0]!r}? If not, rename it")
            elif key:
                self.ignored[name] = None
        return Row(number, {key: value for key, value in values.items() if value not in (None, "")})


def _plain(name: str) -> str:
    return "_".join(name.casefold().split())


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise InputError("a key is given twice. Remove one")
    return dict(pairs)


def _text(data: bytes, name: str) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook or an archive. Save it as CSV.")
    try:
        return decode(data, name)
    except InputError:
        lines = [_utf8(line) for line in data.removeprefix(b"\xef\xbb\xbf").splitlines()]
        if lines.count(_UNREADABLE) * 2 >= len(lines):
            raise
        return "\n".join(lines)


def _utf8(line: bytes) -> str:
    try:
        return _UNREADABLE if b"\0" in line else line.decode()
    except UnicodeDecodeError:
        return _UNREADABLE
