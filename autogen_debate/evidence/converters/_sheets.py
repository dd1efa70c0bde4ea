"""Excel workbooks, as tables with Excel's own row numbers and column letters, so that formulas can be followed."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from ...errors import InputError
from ._drawings import paragraphs
from ._extracted import Extracted, Run, colour_name, join_runs, marked, table_row
from ._xml import parse

MAX_CELLS = 2_000_000
FIRST_ACCENT_COLOUR = 4

_CURRENCY = re.compile(r"\[\$([^\]-]+)|(?<!\[)([$¥￥€£₹₩])")
# Excel keeps text in a shared table. Where a program writes it into the sheet, openpyxl drops its formatting.
_INLINE_STRIKE = re.compile(rb'<strike(?! val="(?:0|false)")[^>]*>(?:<[^>]*>){0,12}?</rPr>')
_LITERAL = re.compile(r'"[^"]*"|\\.|\[.*?\]|[_*].')


def sheets_text(data: bytes, name: str) -> Extracted:
    import openpyxl

    # openpyxl gives a cell's formula or its last result, never both. Streamed, a far-off cell costs no memory.
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
    tables = []
    for sheet in results.worksheets:
        rows = dict(_rows(sheet, formulas[sheet.title], name))
        if rows:
            hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
            tables.append(f"# Sheet: {sheet.title}{hidden}\n\n{_table(rows)}")
    found = Extracted()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
        for member in members:
            if re.fullmatch(r"xl/(drawings/drawing|diagrams/data)\d+\.xml", member):
                tables += [f"Text box: {text}" for text in paragraphs(parse(archive.read(member)))]
            if member.startswith("xl/worksheets/") and _INLINE_STRIKE.search(archive.read(member)):
                found.unread.append(f"{name}: which words of a cell are struck out. Save it again in Excel.")
    if any(member.startswith("xl/embeddings/") for member in members):
        found.unread.append(f"{name} holds an embedded file or object.")
    for folder, what in (("xl/comments", "comments"), ("xl/media/", "pictures")):
        if any(member.startswith(folder) for member in members):
            found.left_out.append(f"the {what} in {name}.")
    found.text = "\n\n".join(tables)
    return found


def _rows(results: Any, formulas: Any, name: str) -> Iterator[tuple[int, dict[int, str]]]:
    """The cells that hold something, by row and column."""
    results.reset_dimensions()  # Some programs write a wrong size, which would cut the sheet short.
    formulas.reset_dimensions()
    count = 0
    for number, (row, sources) in enumerate(zip(results.iter_rows(), formulas.iter_rows(), strict=True), 1):
        count += len(row) or 1
        if count > MAX_CELLS:
            raise InputError(f"{name} has a sheet of more than {MAX_CELLS:,} cells. Give the part that matters.")
        texts = {column: _cell(*pair) for column, pair in enumerate(zip(row, sources, strict=True), 1)}
        if any(texts.values()):
            yield number, {column: text for column, text in texts.items() if text}


def _table(rows: dict[int, dict[int, str]]) -> str:
    from openpyxl.utils import get_column_letter

    columns = sorted({column for cells in rows.values() for column in cells})
    lines = [table_row(["", *map(get_column_letter, columns)])]
    for number, cells in rows.items():
        last = max(cells)
        lines.append(table_row([str(number), *(cells.get(column, "") for column in columns if column <= last)]))
    return "\n".join(lines)


def _cell(cell: Any, source: Any) -> str:
    if cell.font is None:
        return ""
    if isinstance(cell.value, list):  # Formatted in parts.
        text = join_runs(_part(part, cell.font) for part in cell.value)
    else:
        text = marked(_shown(cell.value, cell.number_format or ""), *_styles(cell.font))
    if source.data_type == "f":
        written = source.value if isinstance(source.value, str) else getattr(source.value, "text", "=TABLE")
        text = f"{text} ({written})" if text else marked(written, *_styles(cell.font))
    return f"{text} {_fill(cell.fill)}".strip()


def _part(part: Any, font: Any) -> Run:
    return Run(part, _styles(font)) if isinstance(part, str) else Run(part.text, _styles(part.font))


def _styles(font: Any) -> tuple[str, ...]:
    script = {"superscript": "sup", "subscript": "sub"}.get(font.vertAlign)
    styles = (script, font.b and "bold", _colour(font.color), font.strike and "struck")
    return tuple(style for style in styles if style)


def _colour(colour: Any) -> str | None:
    from openpyxl.styles.colors import COLOR_INDEX

    if colour is not None and colour.type == "indexed" and colour.indexed < len(COLOR_INDEX):
        return colour_name(COLOR_INDEX[colour.indexed][-6:])
    return colour_name(colour.rgb[-6:]) if colour is not None and colour.type == "rgb" else None


def _fill(fill: Any) -> str:
    """A schedule or a status can be nothing but coloured cells."""
    if getattr(fill, "patternType", None) != "solid":
        return ""
    if fill.fgColor.type == "theme" and fill.fgColor.theme >= FIRST_ACCENT_COLOUR:
        return f"[accent {fill.fgColor.theme - FIRST_ACCENT_COLOUR + 1} fill]"
    colour = _colour(fill.fgColor)
    return f"[{colour} fill]" if colour else ""


def _shown(value: object, number_format: str) -> str:
    """The exact value, with the unit that its format gives it."""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    positive = number_format.split(";")[0]
    digits = _LITERAL.sub("", positive)
    if "%" in digits:
        return f"{value * 100:.15g}%"
    number = f"{value:.15g}".zfill(len(digits) if set(digits) == {"0"} else 0)
    currency = _CURRENCY.search(positive)
    if currency:
        return f"{currency[1] or currency[2]}{number}"
    # Some formats show thousands or 万 by moving the point; beside the exact value that unit would be wrong.
    scaled = re.search(r'[0#],(?![0#])|[\\!"]\.', positive)
    unit = re.search(r'[0#][\\ ]*"([^"]+)"$', positive)
    return f"{number} {unit[1].strip()}" if unit and not scaled else number
