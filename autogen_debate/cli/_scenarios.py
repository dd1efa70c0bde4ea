"""From flags to a scenario. Flags beat the scenario file, which beats the environment and the config file."""

import sys
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError, ScenarioError
from ..evidence import Reader
from ..formats import NamedOption, Scenario, default_format, format_names, from_file, from_format, option_or_file
from ..record import Document, encodable
from ..service import parsed_flag, seated
from ._config import use_config
from ._output import tell

STDIN = "-"

Flags = Mapping[str, Any]
"""What a command was given, by the names of its parameters."""

BUDGETS = ("budget_tokens", "budget_usd", "budget_seconds")
_FIELDS = (
    "background", "goal", "constraints", "focus", "pinned", "gates", "checklist", "language", "base_url",
    "context_tokens", "rounds", "timeout", "concurrency", *BUDGETS,
)  # fmt: skip


def fields(flags: Flags) -> dict[str, Any]:
    """The flags that were given, of those that set the scenario field of the same name."""
    return {key: _storable(flags[key]) for key in _FIELDS if flags.get(key) not in (None, (), [])}


def inputs(question: str, proposal: str | None, files: Sequence[str], format: str | None) -> dict[str, Any]:
    if [question, proposal, *files].count(STDIN) > 1:
        raise InputError("Standard input can be read only once. Put the other text in a file.")
    if "" in (proposal, *files):
        raise InputError("A path is empty. Give a file's name, or - for standard input.")

    def source(name: str, allow_empty: bool = False) -> Path | Document:
        if name != STDIN:
            return Path(name)
        return read_stdin(allow_empty, html_as_source=format in format_names() and from_format(format).html_as_source)

    return {
        "question": encodable(read_stdin().text if question == STDIN else question) or None,
        "proposal": proposal and source(proposal, allow_empty=True),  # The format says what an empty one means.
        "files": list(map(source, files)) or None,
    }


def options(given: Sequence[str]) -> list[NamedOption] | None:
    return [option_or_file(name, Path(name)) for name in given] or None


def read_stdin(allow_empty: bool = False, html_as_source: bool = False) -> Document:
    if sys.stdin is None:
        raise InputError("Standard input is closed. Give a file's name.")
    if sys.stdin.isatty():
        tell("Reading standard input. End it with Ctrl-D (on Windows, Ctrl-Z).")
    reader = Reader(allow_empty=allow_empty, html_as_source=html_as_source)
    document = reader.stream(sys.stdin.buffer, "stdin")
    for cause in reader.skipped:
        tell(f"Not read: {cause}")
    return document


class Scenarios:
    """A command's flags, applied to the format that it names or to the one that a row of its file names."""

    def __init__(self, flags: Flags, models: Sequence[str] | None, **overrides: Any) -> None:
        self.format, self.path, self.trust = flags["format"], flags["scenario"], flags["trust_scenario"]
        self._models, self._fields = models or [], fields(flags) | overrides
        self._config = use_config()
        self._built: dict[str | None, Scenario] = {}

    def one(self, people: Sequence[str] = ()) -> Scenario:
        scenario = self._load(self.format)
        for seat in people:
            if seat not in scenario.roles:
                raise ScenarioError(f"--person: {seat!r} is no role. Use one of: {', '.join(scenario.roles)}.")
            scenario.roles[seat].person = True
        return seated(scenario, self._models)

    def of(self, format: str | None) -> Scenario:
        name = unicodedata.normalize("NFKC", format).strip(" \t.。").lower() if format else self.format
        if name not in self._built:
            scenario = self._load(name)
            self._built[name] = seated(scenario, [flag for flag in self._models if _concerns(flag, scenario)])
        return self._built[name]

    def _load(self, format: str | None) -> Scenario:
        if self.path is not None:
            return self._config.under(from_file(Path(self.path), extends=format, trust=self.trust, **self._fields))
        return self._config.under(from_format(format or default_format(self._fields.get("options")), **self._fields))


def _concerns(flag: str, scenario: Scenario) -> bool:
    """A role of another format is for other rows. One of no format is kept, to be reported."""
    role = parsed_flag(flag)[0]
    if not role or scenario.members(role):
        return True
    return not any(from_format(name).members(role) for name in format_names())


def _storable(value: Any) -> Any:
    """An argument in another encoding arrives with half surrogates."""
    if isinstance(value, list | tuple):
        return list(map(_storable, value))
    return encodable(value) if isinstance(value, str) else value
