"""Jupyter notebooks as their cells and text output. The file is plain JSON."""

import json
import re
from contextlib import suppress
from typing import Any

from ...errors import InputError
from ._extracted import Extracted, picture
from ._html import html_text, without_pictures

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TEXT_TYPES = ("text/markdown", "text/plain", "text/latex")


def notebook_text(source: str, name: str) -> Extracted:
    try:
        notebook = json.loads(source)
        if "worksheets" in notebook:
            raise InputError(f"{name} is in the notebook format of 2014 or before. Open it in Jupyter, and save it.")
        cells = [_cell(cell, number, name) for number, cell in enumerate(notebook["cells"], 1)]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name} is a damaged notebook ({error}). Open it in Jupyter, and save it again.") from error
    return Extracted(without_pictures("\n\n".join(cell for cell in cells if cell)))


def _cell(cell: dict[str, Any], number: int, name: str) -> str:
    source = "".join(cell["source"]).rstrip()
    output = "\n".join(_output(item, name).rstrip() for item in cell.get("outputs", []))
    if not source and not output:
        return ""
    text = f"[Cell {number}, {cell['cell_type']}]\n{source}"
    return f"{text}\n\n[Output of cell {number}]\n{_COLOUR.sub('', output)}" if output else text


def _output(output: dict[str, Any], name: str) -> str:
    if output["output_type"] == "stream":
        return "".join(output["text"])
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    data = output["data"]
    text = next(("".join(data[kind]) for kind in _TEXT_TYPES if kind in data), "")
    if any(kind.startswith("image/") for kind in data):
        return picture(text)
    if "text/html" in data and re.fullmatch(r"(<.*>)?", text):  # The text is only an object's name.
        with suppress(InputError):
            return html_text("".join(data["text/html"]), name).text
    return text or "[interactive output]"
