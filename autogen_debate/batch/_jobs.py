"""From the rows of a file to scenarios."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import DebateError, InputError
from ..evidence import Reader, Row, Rows
from ..formats import NamedOption, Scenario, beside, changed, is_address, is_hidden, option_or_file
from ..record import Document, encodable
from ._identity import departures, first_release_departures

KEYS = ("id", "question", "proposal", "proposal_text", "files", "format", "options")

# A text that only ends like a file, as "Move to Node.js" does, is a text.
_FILE_NAME = re.compile(
    r"""\S{1,200}\.[a-z]\w{0,7}                        # plan.rst
    | \S{0,200}[/\\]\S{0,200}                          # docs/plan
    | (\.{1,2}|~|\\|[a-z]:)?[/\\][\w.].{0,200}         # ./the plan, or a path from a drive or the root
    | .{1,200}\.(md|markdown|txt|rst|rtf|pdf|docx?|xlsx?|pptx?|od[tsp]|html?|ipynb|csv|diff|patch)""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class BadRow:
    line: int
    problem: str


@dataclass(frozen=True)
class Job:
    row: Row
    scenario: Scenario
    """With its documents read."""
    skipped: list[str]

    @property
    def input_id(self) -> str | int:
        given: str | int = self.row.values["id"]
        return encodable(given) if isinstance(given, str) else given

    @property
    def texts(self) -> list[str]:
        documents = [self.scenario.proposal, *self.scenario.files]
        texts = [self.scenario.question, *(item.text if isinstance(item, Document) else "" for item in documents)]
        for option in self.scenario.options:
            texts += [option.name, option.text.text if isinstance(option.text, Document) else option.text]
        return texts

    def debate_id(self, *distinctions: object) -> str:
        """The same row always leads to the same debate, so the store itself knows what is done."""
        return self._hashed(departures(self.scenario), distinctions)

    def first_release_id(self, *distinctions: object) -> str:
        return self._hashed(first_release_departures(self.scenario), distinctions)

    def _hashed(self, departed: object, distinctions: object) -> str:
        content = json.dumps([str(self.input_id), self.texts, departed, distinctions], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]


@dataclass
class Jobs:
    rows: Rows
    scenario_for: Callable[[Row], Scenario]
    trust: bool = False
    _shared: dict[tuple[Path, bool], tuple[list[Document], list[str]]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Job | BadRow]:
        seen: dict[str, int] = {}
        for row in self.rows:
            try:
                if row.problem:
                    raise InputError(f"{row.problem}.")
                first = seen.setdefault(_id_of(row), row.line)
                if first != row.line:
                    raise InputError(f"line {first} has the id {_id_of(row)!r} too. Give each row its own.")
                yield self._job(row)
            except DebateError as error:
                yield BadRow(row.line, str(error))

    def _job(self, row: Row) -> Job:
        for key in ("question", "proposal", "proposal_text", "format"):
            if not isinstance(row.values.get(key, ""), str):
                raise InputError(f"{key} must be text. Put it in quotes.")
        base, skipped = self.scenario_for(row), list[str]()
        question = encodable(row.values.get("question", "")).strip() or base.question
        reader = Reader(skipped, html_as_source=base.html_as_source)
        proposal_reader = replace(reader, allow_empty=bool(base.on_empty))
        proposal = self._proposal(row, proposal_reader) or base.proposal
        if isinstance(proposal, Path):
            proposal = proposal_reader.joined(proposal)
        elif isinstance(proposal, str):
            proposal = reader.verbatim(proposal, "proposal")
        files = [item for file in base.files for item in self._read_once(file, reader)]
        files += [item for name in _names(row, "files", "paths") for item in reader.path(self._path(name))]
        if names := _names(row, "options", "names"):
            base = changed(base, options=list(map(self._option, names)))
        read = {"proposal": proposal, "files": files, "options": [option.read(reader) for option in base.options]}
        return Job(row, base.model_copy(update={"question": question, **read}), skipped)

    def _option(self, name: str) -> NamedOption:
        option = option_or_file(name, beside(self.rows.path.parent, name))
        return option.model_copy(update={"file": option.file and self._path(name)})

    def _proposal(self, row: Row, reader: Reader) -> Document | None:
        given, text = row.values.get("proposal", ""), row.values.get("proposal_text", "")
        if given and text:
            raise InputError("it has both proposal and proposal_text. Remove one.")
        name = given.strip()
        if name and "\n" not in name:
            if os.path.exists(beside(self.rows.path.parent, name)):
                return reader.joined(self._path(name))
            if is_address(name):
                raise InputError(f"{name} is a web address, and nothing is downloaded. Give a saved copy's path.")
            if _FILE_NAME.fullmatch(name.strip("\"'“”")) and not re.search(r"[，。：；！？]", name):
                raise InputError(
                    f"{name} does not exist beside {self.rows.path.name}. Check the path; if this is the proposal "
                    "itself, give it as proposal_text."
                )
        return reader.text(encodable(given or text), "proposal") if given or text else None

    def _read_once(self, file: Path | Document, reader: Reader) -> list[Document]:
        if isinstance(file, Document):
            return [file]
        key = file, reader.html_as_source
        if key not in self._shared:
            own = replace(reader, skipped=[])
            self._shared[key] = own.path(file), own.skipped
        documents, skipped = self._shared[key]
        reader.skipped += skipped
        return documents

    def _path(self, name: str) -> Path:
        path = beside(self.rows.path.parent, name)
        if not self.trust and "\0" not in name and is_hidden(path, self.rows.path):
            raise InputError(f"it would send the hidden file {name} to a model. To allow that, pass --trust-scenario.")
        return path


def _id_of(row: Row) -> str:
    given = row.values.get("id", "")
    if isinstance(given, bool) or not isinstance(given, str | int) or not str(given).strip():
        raise InputError("it has no id. Give it a text or a whole number.")
    return str(given).strip()


def _names(row: Row, key: str, what: str) -> list[str]:
    given = row.values.get(key, [])
    names = re.split(r"[;；\n]", given) if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f"{key} must be a list of {what}, or {what} with ; between them.")
    return [name.strip() for name in names if name.strip()]
