"""Web pages as Markdown: what a reader sees, without scripts, styles or encoded pictures."""

import copy
import re
import warnings
from contextlib import suppress
from typing import Any

from ...errors import InputError
from ._extracted import Extracted, marked, only_pictures, picture

_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_MARKUP = re.compile(r"</(?:html|body|script|div|p|table|form|ul)>", re.IGNORECASE)
_ENCODED = re.compile(r"(data:(?:image|font|audio|video)/[\w.+-]+;base64,)[A-Za-z0-9+/=]{100,}")
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def holds_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def without_pictures(source: str) -> str:
    return _ENCODED.sub(r"\1…", source)


def html_text(source: str, name: str) -> Extracted:
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    with warnings.catch_warnings(action="ignore"):  # It warns of a text that looks like an address, or like XML.
        page = BeautifulSoup(source, "lxml")
    found = Extracted()
    if any(script.get_text().strip() for script in page("script")):
        found.left_out.append(f"the scripts in {name}.")
    if page(["iframe", "frame", "embed", "object"]):
        found.left_out.append(f"the frames in {name}.")
    struck = _struck(page)
    for element in page(["script", "style", "template"]):
        element.extract()
    _write_out_controls(page)
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        escape_asterisks=False,
        escape_underscores=False,
        sup_symbol="<sup>",
        sub_symbol="<sub>",
        table_infer_header=True,
        strip=["s", "del"],
    )
    try:
        _mark(struck, "struck")
        _mark([*page.find_all(hidden=True), *page.find_all(style=_HIDDEN)], "hidden")
        _mark(page("mark"), "mark")
        found.text = re.sub(r"\n\s*\n", "\n\n", converter.convert_soup(page)).strip()
    except RecursionError:
        raise InputError(f"{name} is too deeply nested. Save it as PDF or text.") from None
    visible = page.body.get_text().strip() if page.body else ""
    if source.strip() and (not visible or only_pictures(visible)):
        raise InputError(f"{name} has no text outside its scripts and pictures. Print it to PDF from a browser.")
    return found


def _struck(page: Any) -> list[Any]:
    from soupsieve import SelectorSyntaxError

    elements = [*page(["s", "del", "strike"]), *page.find_all(style=_STRUCK)]
    for sheet in page("style"):
        for rule in sheet.get_text().split("}"):
            selector, _, declarations = rule.rpartition("{")
            if _STRUCK.search(declarations):
                with suppress(SelectorSyntaxError, NotImplementedError):
                    elements += page.select(re.split("[{;]|<!--", selector)[-1])
    return elements


def _mark(elements: list[Any], style: str) -> None:
    """Each piece of text by itself, so that tables and lists keep their shape."""
    texts = {id(text): text for element in elements for text in element.strings}
    for text in texts.values():
        text.replace_with(marked(str(text), style))


def _write_out_controls(page: Any) -> None:
    for element in page("img"):
        element.replace_with(picture(element.get("alt")))
    for element in page("input"):
        kind = element.get("type", "").lower()
        if kind in ("checkbox", "radio"):
            element.replace_with("☒ " if element.has_attr("checked") else "☐ ")
        elif kind not in ("hidden", "password"):
            element.replace_with(element.get("value", ""))
    for element in page("select"):
        chosen = element("option", selected=True) or element("option")[:1]
        element.replace_with(", ".join(option.get_text() for option in chosen))
    for element in page.find_all(True):
        for key in ("href", "src", "poster"):
            if element.get(key, "").startswith(("data:", "javascript:")):
                del element[key]
    for cell in page(["td", "th"], rowspan=True):
        _repeat_below(cell)


def _repeat_below(cell: Any) -> None:
    """A cell that spans rows is missing from the later ones, which would move their cells a column to the left."""
    row, span = cell.parent, cell["rowspan"]
    column = len(cell.find_previous_siblings(["td", "th"]))
    if not span.isdecimal() or int(span) < 2:
        return
    for below in row.find_next_siblings("tr", limit=int(span) - 1):
        cells = below(["td", "th"], recursive=False)
        twin = copy.copy(cell)
        del twin["rowspan"]
        if column < len(cells):
            cells[column].insert_before(twin)
        else:
            below.append(twin)
