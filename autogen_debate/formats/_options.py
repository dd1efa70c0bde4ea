"""The named options of a choice."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator

from ..evidence import Reader, expanded
from ..models import Strict
from ..record import Document, encodable, one_line
from ._parts import listed

LONGEST_NAME = 300

_DOCUMENT = re.compile(r"(?i)[^\n]+\.(md|markdown|txt|rst|pdf|docx|xlsx|pptx|html?|ipynb|diff|patch)")


class NamedOption(Strict):
    name: str
    text: str | Document = ""
    file: Path | None = None

    def read(self, reader: Reader) -> Self:
        if self.file is None:
            return self
        document = reader.joined(self.file)
        if Path(self.name.replace("\\", "/")).name == self.file.name:  # It has no name but its path.
            document.name = self.name
        return self.model_copy(update={"text": document, "file": None})


def option_or_file(given: str, path: Path) -> NamedOption:
    """Node.js is a name, and so is kafka beside a folder of that name. A mistyped plan.md is a file, and an error."""
    has_suffix_or_folder = bool(re.search(r"[./\\]", given))
    is_file = _DOCUMENT.fullmatch(given.strip()) or (has_suffix_or_folder and os.path.isfile(expanded(path)))
    return NamedOption(name=encodable(given), file=path if is_file else None)


def _option(value: object) -> object:
    if isinstance(value, Document):
        return {"name": value.name, "text": value}
    if isinstance(value, Path):
        return {"name": encodable(str(value)), "file": value}
    return {"name": encodable(value)} if isinstance(value, str) else value


def _key(option: NamedOption) -> str:
    return one_line(unicodedata.normalize("NFKC", option.name).casefold())


def _in_order(options: list[NamedOption]) -> list[NamedOption]:
    """Sorted, so that nothing depends on the order in which they were given."""
    keys = list(map(_key, options))
    for option, key in zip(options, keys, strict=True):
        if not key:
            raise ValueError("one is empty. Name it or remove it")
        if len(key) > LONGEST_NAME:
            raise ValueError(f"a name has more than {LONGEST_NAME} characters. Put the long text in a file")
        if keys.count(key) > 1:
            raise ValueError(f"{option.name!r} is given twice. Remove or rename one")
        if option.text and option.file:
            raise ValueError(f"{option.name!r} has both text and file. Remove one")
    return sorted(options, key=_key)


Options = Annotated[
    list[Annotated[NamedOption, BeforeValidator(_option)]], BeforeValidator(listed), AfterValidator(_in_order)
]
