"""Keeping a panel for later."""

import unicodedata

from ..errors import InputError
from ..formats import format_names, parse_yaml, rewritten
from ..record import one_line, printable
from ..store import Repository, delete_panel, save_panel, saved_panels
from ._jobs import Conflict

LONGEST_NAME = 80


class Panels:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def all(self) -> dict[str, str]:
        """The YAML of each, by name."""
        return saved_panels(self._repository)

    def save(self, name: str, scenario: str, *, replace: bool = False) -> tuple[str, str]:
        """The name and the YAML as they were saved. The YAML takes the name, so that its debates are listed by it."""
        name = _tidied(name)
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"A panel needs a name of 1 to {LONGEST_NAME} characters. Give one.")
        if name in format_names():
            raise InputError(f"{name} is a built-in format. Give the panel another name.")
        if not replace and name in self.all():
            raise Conflict(f"A panel called {name} is saved already. Replace it, or give this one another name.")
        scenario = rewritten(scenario, {"name": name} | parse_yaml(scenario, name) | {"name": name})
        save_panel(self._repository, name, scenario)
        return name, scenario

    def delete(self, name: str) -> None:
        delete_panel(self._repository, _tidied(name))


def _tidied(name: str) -> str:
    return printable(one_line(unicodedata.normalize("NFC", name)))
