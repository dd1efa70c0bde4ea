"""Office XML by local names: a `t` is text whether it is Word's, a drawing's or a formula's."""

from typing import Any

_RELATIONSHIPS = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def child(element: Any, path: str) -> Any:
    """The first element at a path such as `pPr/numPr`, or None."""
    return None if element is None else element.find("/".join(f"{{*}}{step}" for step in path.split("/")))


def attribute(element: Any, name: str = "val") -> str | None:
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), None)


def value(element: Any, path: str) -> str | None:
    return attribute(child(element, path))


def is_on(element: Any) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off", "none")


def parse(data: bytes) -> Any:
    from docx.oxml import parse_xml  # This parser resolves no entities.

    return parse_xml(data)


def related(part: Any, element: Any, key: str) -> Any:
    """The XML that an element refers to in another part of the archive."""
    return parse(part.rels[element.get(_RELATIONSHIPS + key)].target_part.blob)
