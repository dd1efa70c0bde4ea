"""The result: on stdout, in files, and as the exit status."""

import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path
from typing import TextIO, cast

from ..errors import InputError
from ..history import decided_by
from ..publishing import to_sarif
from ..record import Report, Severity, Transcript, one_line, path_problem, printable
from ..reports import to_full, to_html, to_memo
from ..store import Entry, Repository
from ._exit import Exit
from ._revised import Revision, revision_of, write_revision

QUESTION_COLUMNS = 70

# JSON allows these raw, but a terminal obeys them and some readers take them for line ends.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def as_json(value: object, indent: int | None = 2) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def print_json(value: object) -> None:
    print(as_json(value), end="", flush=True)


def print_entries(repository: Repository, entries: Sequence[Entry], if_none: str, *, as_json: bool) -> None:
    if as_json:
        print_json([asdict(entry) | {"created": entry.created.isoformat()} for entry in entries])
        return
    if not entries:
        tell(if_none)
    for entry in entries:
        started, outcome = f"{entry.created.astimezone():%Y-%m-%d %H:%M}", entry.decision or entry.status
        question = one_line(entry.subject)[:QUESTION_COLUMNS]
        print(printable(f"{entry.id}  {started}  {one_line(entry.format):<11} {one_line(outcome):<11} {question}"))
        if signed := decided_by(repository, entry):
            print(printable(f"    {one_line(signed)}"))
        if entry.excerpt:
            print(printable(f"    ...{entry.excerpt}..."))


def print_rows(rows: Mapping[str, str], stream: TextIO | None = None) -> None:
    for title, value in rows.items():
        print(printable(f"{title:<{max(map(len, rows))}}  {one_line(value)}"), file=stream)


@dataclass(frozen=True)
class Output:
    json: bool = False
    folder: Path | None = None
    fail_on: str | None = None
    stem: str = "report"
    source: Path | None = None
    """The proposal's file, if this command named one."""
    full: bool = False

    def prepare(self, inputs: Iterable[object] = ()) -> None:
        """Find a bad --out before any call is paid for."""
        if self.folder is None:
            return
        targets = {(self.folder / f"{self.stem}.{kind}").resolve() for kind in ("md", "json", "html", "sarif")}
        if clashes := [path for path in inputs if isinstance(path, Path) and path.resolve() in targets]:
            raise InputError(f"--out would overwrite {clashes[0]}, which the debate reads. Name another folder.")
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            raise InputError(f"--out {self.folder} cannot be written: {error.strerror}. Name a folder.") from error

    def deliver(self, report: Report, transcript: Transcript) -> Exit:
        try:
            self._show(self._markdown(report), report.model_dump(mode="json"))
        finally:
            self.save(report, transcript)
        return self.status(report)

    def save(self, report: Report, transcript: Transcript) -> None:
        if self.folder:
            self._keep(self._markdown(report), report.model_dump(mode="json"))
            sarif = as_json(to_sarif(report, transcript.header.git))
            _write(self.folder, {"report.html": to_html(transcript, report), "report.sarif": sarif})
            self.save_revision(revision_of(report, transcript.header.brief.proposal, self.source), transcript)
            self.save_files(report.files, report.id)

    def save_revision(self, revision: Revision, transcript: Transcript) -> None:
        if self.folder:
            with _writing(self.folder):
                notes = write_revision(self.folder, revision, transcript.header.brief)
            for note in notes:
                tell(note)

    def publish(self, markdown: str, value: object) -> None:
        try:
            self._show(markdown, value)
        finally:
            self._keep(markdown, value)

    def _markdown(self, report: Report) -> str:
        return to_full(report) if self.full else to_memo(report)

    def _show(self, markdown: str, value: object) -> None:
        if self.json or not sys.stdout.isatty():
            print(as_json(value) if self.json else markdown, end="", flush=True)
        else:
            _render(markdown)

    def _keep(self, markdown: str, value: object) -> None:
        if self.folder:
            _write(self.folder, {f"{self.stem}.md": markdown, f"{self.stem}.json": as_json(value)})

    def save_files(self, files: Mapping[str, str], subfolder: str) -> None:
        """A model named these, so none may replace a file of the user's or follow a link out of the folder."""
        folder = self.folder
        if folder is None or not files:
            return
        if problem := next(filter(None, map(path_problem, files)), None):
            raise InputError(f"The files were not written: {problem}. Copy them from the report.")
        places = (folder / name for name in chain(["", subfolder], (f"{subfolder}-{n}" for n in count(2))))
        free = next(
            place for place in places if all(_is_free(folder, place / name, text) for name, text in files.items())
        )
        _write(free, files)
        tell(f"Wrote {', '.join(files)} under {free}")

    def status(self, report: Report) -> Exit:
        if report.status == "waiting":
            return Exit.WAITING
        if report.verdict is None:
            return Exit.NO_VERDICT
        if self.fail_on and report.fails_on(cast(Severity, self.fail_on)):
            return Exit.FAIL_ON_MET
        if self.fail_on and report.unheard:
            tell(f"--fail-on cannot pass: {', '.join(report.unheard)} went unheard.")
            return Exit.NO_VERDICT
        return Exit.DECIDED


def _is_free(folder: Path, path: Path, text: str) -> bool:
    between = [step for step in path.parents if step != folder and step.is_relative_to(folder)]
    if path.is_symlink() or any(step.is_symlink() or step.is_file() for step in between):
        return False
    return not path.exists() or (path.is_file() and path.read_bytes() == text.encode())


def _write(folder: Path, files: Mapping[str, str]) -> None:
    with _writing(folder):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"--out {folder} cannot be written: {error.strerror}. Name another folder; for a stored "
            "debate, `debate resume ID --out DIR` writes its files again."
        ) from error


def _render(markdown: str) -> None:
    from rich.console import Console
    from rich.markdown import Markdown

    Console(emoji=False).print(Markdown(markdown, hyperlinks=False))
