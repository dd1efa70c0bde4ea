"""What a client may put before the panel. A model chose the arguments, so none is trusted."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..evidence import Reader, repository_root
from ..formats import DEFAULT_FORMAT, Scenario
from ..record import encodable
from ..service import BRANCH_FORMAT, on_branch


@dataclass(frozen=True)
class Subjects:
    folder: Path
    """Resolved. Nothing outside it is read."""
    scenario_of: Callable[[str], Scenario]
    """A built-in format, with the server's models and limits."""

    def scenario(self, skipped: list[str], *, text: str, file: str, git: str, question: str, format: str) -> Scenario:
        if [bool(text.strip()), bool(file), bool(git)].count(True) != 1:
            raise InputError("Give exactly one of text, file and git.")
        scenario = self.scenario_of(format or (BRANCH_FORMAT if git else DEFAULT_FORMAT))
        scenario = scenario.model_copy(update={"question": encodable(question)})
        if git:
            if not repository_root(self.folder).resolve().is_relative_to(self.folder):
                raise InputError(f"The repository reaches outside {self.folder}. Start the server at its top.")
            return on_branch(scenario, self.folder, git)
        reader = Reader(skipped, html_as_source=scenario.html_as_source)
        proposal = reader.joined(self._path(file)) if file else reader.verbatim(text, "proposal")
        return scenario.model_copy(update={"proposal": proposal})

    def _path(self, name: str) -> Path:
        if "\0" in name:
            raise InputError(f"{name!r} is no file name. Check the path.")
        path = Path(os.path.realpath(self.folder / encodable(name)))
        if not path.is_relative_to(self.folder):
            raise InputError(f"{name} is outside {self.folder}. Name a file under it, or give the words as text.")
        if any(part.startswith(".") for part in path.relative_to(self.folder).parts):
            raise InputError(f"{name} is hidden, and such files hold keys. Give the words to review as text.")
        if not (os.path.isfile(path) or os.path.isdir(path)):
            raise InputError(f"{name} is no file or folder. Check the path.")
        return path
