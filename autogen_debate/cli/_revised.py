"""The proposal with the panel's edits, as files under --out: revised.EXT and changes.patch."""

import hashlib
import json
import os
import re
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..evidence import TextFile, expanded, is_diff, read_bytes
from ..record import Brief, Document, Report
from ._patch import patch

PATCH = "changes.patch"
MANIFEST = ".debate-revised.json"
"""The digest of each file that the last run wrote. Only a file that still has it is ours to replace."""

_OURS = re.compile(r"(?:revised|changes)(?:-\d+)?\.\w+")
_CONVERTED = (".pdf", ".docx", ".xlsx", ".pptx", ".ipynb", ".html", ".htm", ".xhtml")


@dataclass
class Revision:
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What the user must be told."""


def revision_of(report: Report, submitted: Document | None, source: Path | None = None) -> Revision:
    """`source` is the file that was submitted. A stored debate knows it only by its name from the working folder."""
    if submitted is None or submitted.joined or report.proposal is None or report.proposal.text == submitted.text:
        return Revision()
    name, suffix = submitted.name, Path(submitted.name).suffix
    path = expanded(source) if source and not os.path.isdir(expanded(source)) else Path(name)
    saved = _text_file(path)
    unchanged = saved is not None and saved.text == submitted.text
    if (suffix.lower() in _CONVERTED or is_diff(submitted.text)) and not unchanged:  # The panel read a conversion.
        return Revision()
    revised = "revised" + (suffix if re.fullmatch(r"\.\w{1,16}", suffix) else ".txt")
    if saved is None:
        note = f"No {PATCH}: {name} is not a text file in this folder."
        return Revision({revised: f"{report.proposal.text.rstrip()}\n".encode()}, [note])
    exact, revision = saved.with_text(report.proposal.text), Revision()
    try:
        revision.files[revised] = exact.encode(saved.encoding)
    except UnicodeEncodeError:
        revision.files[revised] = exact.encode()
        revision.notes.append(f"The revised text is in UTF-8: the encoding of {name} cannot hold the edits.")
    original, real, here = saved.exact.encode(saved.encoding), path.resolve(), Path.cwd().resolve()
    if not unchanged:
        revision.notes.append(f"No {PATCH}: {name} has changed since the debate read it.")
    elif not real.is_relative_to(here):
        revision.notes.append(f"No {PATCH}: {name} is outside this folder, where `git apply` does not reach.")
    elif original == revision.files[revised]:
        return Revision()
    else:
        revision.files[PATCH] = patch(real.relative_to(here), original, revision.files[revised])
    return revision


def _text_file(path: Path) -> TextFile | None:
    try:  # A pipe cannot be read a second time.
        return TextFile.of(read_bytes(path), str(path)) if os.path.isfile(path) else None
    except InputError:
        return None


def write_revision(folder: Path, revision: Revision, brief: Brief) -> list[str]:
    """Replaces an earlier run's files with these, and returns what to tell the user. Raises OSError."""
    read = _names_read(brief)
    for path in _written_earlier(folder):
        if not any(_is_named(path, name) for name in read):
            path.unlink()
    (folder / MANIFEST).unlink(missing_ok=True)
    digests, paths, notes = {}, [], []
    for name, data in revision.files.items():
        path = _free_path(folder / name, data)
        if path.name != name:
            notes.append(f"{folder / name} was left as it is: it is yours, or the debate reads it.")
        if not path.exists():
            path.write_bytes(data)
            digests[path.name] = _digest(data)
        paths.append(str(path))
    if digests:
        (folder / MANIFEST).write_text(json.dumps(digests), "utf-8")
    if paths:
        notes.append(f"The proposal with the panel's edits: {', '.join(paths)}")
    return notes + revision.notes


def _written_earlier(folder: Path) -> list[Path]:
    try:
        digests = dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return []
    paths = (path for path in folder.iterdir() if path.name in digests and _OURS.fullmatch(path.name))
    return [path for path in paths if _is_plain_file(path) and _digest(path.read_bytes()) == digests[path.name]]


def _names_read(brief: Brief) -> list[str]:
    names: list[str] = []
    for document in filter(None, [brief.proposal, *brief.documents]):
        names += re.findall(r"(?m)^==> (.+) <==$", document.text) if document.joined else [document.name]
    return names


def _is_named(path: Path, name: str) -> bool:
    """A file outside the working folder is named by the last parts of its path."""
    if os.path.exists(name) and path.samefile(name):
        return True
    inside = path.resolve().is_relative_to(Path.cwd().resolve())
    return not (inside and os.path.exists(name)) and os.path.abspath(path).replace(os.sep, "/").endswith(f"/{name}")


def _free_path(wanted: Path, data: bytes) -> Path:
    path, numbers = wanted, count(2)
    while os.path.lexists(path) and not (_is_plain_file(path) and path.read_bytes() == data):
        path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
    return path


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
