"""Symbol fonts and formulas, which Word and PowerPoint write alike."""

from collections import defaultdict
from typing import Any

from ._xml import tag, value

_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")
_LAYOUTS = {
    "f": "({num})/({den})",
    "sSup": "{e}^({sup})",
    "sSub": "{e}_({sub})",
    "sSubSup": "{e}_({sub})^({sup})",
    "rad": "{deg}√({e})",
    "limLow": "{e}_({lim})",
    "nary": "{sign}_({sub})^({sup}) {e}",
    "func": "{fName} {e}",
}


def symbols(text: str, font: str | None) -> str:
    """In these fonts a code stands for another character: Symbol's £ is ≤, and Wingdings' ü is a tick."""
    if font not in _SYMBOL_FONTS:
        return text
    from mammoth.docx.dingbats import dingbats  # type: ignore[import-untyped]

    codes = ((font, ord(character) - 0xF000 if character >= "\uf000" else ord(character)) for character in text)
    return "".join(chr(dingbats.get(code, ord(character))) for code, character in zip(codes, text, strict=True))


def formula(element: Any) -> str:
    """On one line. Run together, the parts of a half would read as twelve."""
    name = tag(element)
    if name == "del":
        return ""
    if name == "t":
        return str(element.text or "")
    children = [item for item in element if not tag(item).endswith("Pr")]
    inner = [formula(item) for item in children]
    if name in _LAYOUTS:
        parts = defaultdict(str, zip(map(tag, children), inner, strict=True))
        parts["sign"] = value(element, "naryPr/chr") or "∫"
        return _LAYOUTS[name].format_map(parts)
    if name == "d":
        opening, closing = value(element, "dPr/begChr"), value(element, "dPr/endChr")
        return f"{'(' if opening is None else opening}{', '.join(inner)}{')' if closing is None else closing}"
    return {"m": "; ", "mr": ", ", "eqArr": "; "}.get(name, "").join(inner)
