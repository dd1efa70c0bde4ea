"""Files, folders and streams as documents."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..record import Document, encodable, one_line
from ._diffs import diff_lines
from ._folders import Listing, list_folder
from ._patches import clean_diff, decode_diff, is_diff
from ._quotes import FILE_HEADING
from ._text import decode_exactly, normalize
from .converters import Extracted, html_text, is_page, notebook_text, office_text, pdf_text, without_pictures

MAX_FILE_BYTES = 20_000_000
MAX_CHARACTERS = 2_000_000
MOST_FILES_NAMED = 20

_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_NOTEBOOK = re.compile(r'\s*\{\s*"cells":\s*\[\s*\{.*"nbformat"', re.DOTALL)
# A template is source code: a browser never sees it as it is.
_TEMPLATE = re.compile(r"^[ \t]*(?:\{%|<%|<\?php)", re.MULTILINE)


def expanded(path: Path) -> Path:
    """Path.expanduser raises on a name such as ~draft.md."""
    return path if "\0" in str(path) else Path(os.path.expanduser(path))


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is no file name. Check the path.")
    try:
        with expanded(path).open("rb") as stream:
            return _limited(stream, str(path), limit)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path and its permissions.") from error


def _limited(stream: BinaryIO, name: str, limit: int) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{name} is larger than the limit of {limit / 10**6:g} MB. Give the part that matters.")
    return data


@dataclass
class _Folder:
    documents: dict[Path, Document] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)


@dataclass
class Reader:
    """Reads documents, and remembers what it had to leave out."""

    skipped: list[str] = field(default_factory=list)
    allow_empty: bool = False
    html_as_source: bool = False

    def stream(self, stream: BinaryIO, name: str) -> Document:
        return self._checked(self._extract(_limited(stream, name, MAX_FILE_BYTES), name), name)

    def text(self, text: str, name: str) -> Document:
        return self._checked(self._convert(text, name), name)

    def verbatim(self, text: str, name: str) -> Document:
        """A program's own text. Only a diff is tidied."""
        found = clean_diff(text, name) if is_diff(text) else Extracted(text)
        self.skipped += found.unread
        return Document(name=name, text=encodable(found.text), unread=found.unread)

    def path(self, path: Path) -> list[Document]:
        if os.path.isdir(expanded(path)):
            return list(self._folder(expanded(path)).documents.values())
        return [self._checked(self._extract(read_bytes(path), _shown(path)), _shown(path))]

    def joined(self, path: Path) -> Document:
        """A file, or a folder's files as one text."""
        if not os.path.isdir(expanded(path)):
            return self.path(path)[0]
        folder = self._folder(expanded(path))
        documents = list(folder.documents.values())
        unread = folder.unread + [cause for item in documents for cause in item.unread]
        if len(documents) == 1:
            return documents[0].model_copy(update={"unread": unread})
        return Document(name=_shown(path), text=joined_text(documents), joined=True, unread=unread)

    def tree(self, folder: Path) -> dict[str, str]:
        """The text of each file, by its path inside the folder."""
        documents = self._folder(folder).documents
        return {path.relative_to(folder).as_posix(): item.text for path, item in documents.items()}

    def _folder(self, path: Path) -> _Folder:
        listing = list_folder(path)
        folder = _Folder(unread=[encodable(problem) for problem in listing.problems])
        self.skipped += folder.unread
        reader, characters = replace(self, allow_empty=True), 0
        for file in listing.files:
            try:
                if file.is_symlink() or not file.is_file():
                    raise InputError(f"{file} is a link or a special file. Name it directly to have it read.")
                [document] = reader.path(file)
            except InputError as error:
                folder.unread.append(encodable(str(error)))
                self.skipped.append(folder.unread[-1])
                continue
            if document.text or self.allow_empty:
                folder.documents[file] = document
            else:
                self.skipped.append(f"{document.name} is empty.")
            characters += len(document.text)
            if characters > MAX_CHARACTERS:
                raise InputError(f"{path} holds more than {MAX_CHARACTERS:,} characters. Name a smaller folder.")
        if not any(document.text for document in folder.documents.values()):
            raise _nothing_readable(path, listing)
        return folder

    def _extract(self, data: bytes, name: str) -> Extracted:
        suffix = Path(name).suffix.lower()
        if data.startswith(_OLE_MAGIC):
            raise InputError(
                f"{name} is encrypted, or an old Office file. Save it as DOCX, XLSX or PPTX without a password."
            )
        if data.startswith(b"%PDF-") or (data and suffix == ".pdf"):
            return pdf_text(data, name)
        if data.startswith(b"PK\x03\x04") or (data and suffix in (".docx", ".xlsx", ".pptx")):
            return office_text(data, name)
        if not is_diff(data.decode(errors="replace")):
            return self._convert(decode_exactly(data, name), name)
        decoded = decode_diff(data, name)
        found = self._convert(decoded.text, name)
        return replace(found, unread=decoded.unread + found.unread)

    def _convert(self, text: str, name: str) -> Extracted:
        suffix = Path(name).suffix.lower()
        if suffix not in _HTML_SUFFIXES and is_diff(text):
            found = clean_diff(text, name)
            if found.unread and not diff_lines(found.text) and found.text.startswith("diff "):
                raise InputError(f"{name} changes no text that can be read. {' '.join(found.unread)} Try `--text`.")
            return replace(found, text=normalize(found.text, name))
        text = normalize(text, name)
        # Standard input has no name to go by.
        if (text.strip() and suffix == ".ipynb") or (not suffix and _NOTEBOOK.match(text)):
            return notebook_text(text, name)
        if suffix in _HTML_SUFFIXES or (not suffix and is_page(text)):
            if self.html_as_source or _TEMPLATE.search(text):
                return Extracted(without_pictures(text))
            return html_text(text, name)
        return Extracted(text)

    def _checked(self, found: Extracted, name: str) -> Document:
        if not found.text.strip() and not self.allow_empty:
            raise InputError(f"{name} is empty. Give a file with some text in it.")
        if len(found.text) > MAX_CHARACTERS:
            raise InputError(f"{name} has more than {MAX_CHARACTERS:,} characters. Give the part that matters.")
        self.skipped += found.unread + found.left_out
        return Document(name=name, text=encodable(found.text).rstrip(), unread=found.unread)


def _nothing_readable(folder: Path, listing: Listing) -> InputError:
    message = f"{folder} holds no readable file."
    for what, paths in (("Empty or unreadable", listing.files), ("Hidden or ignored by git", listing.excluded)):
        names = [path.relative_to(folder).as_posix() for path in paths]
        if len(names) > MOST_FILES_NAMED:
            names[MOST_FILES_NAMED:] = [f"and {len(names) - MOST_FILES_NAMED} more"]
        if names:
            message += f" {what}: {', '.join(names)}."
    return InputError(encodable(f"{message} Give text, PDF, DOCX, XLSX or PPTX files."))


def _shown(path: Path) -> str:
    """Models and reports see this name, so it leaves out the folders above the working one."""
    absolute = Path(os.path.abspath(expanded(path)))
    if absolute.is_relative_to(Path.cwd()):
        return encodable(absolute.relative_to(Path.cwd()).as_posix())
    return encodable(Path(*absolute.parts[-2:]).as_posix())


def joined_text(documents: Sequence[Document]) -> str:
    # A line that looks like a heading is indented, so that no file can pass its words off as another's.
    bodies = ((one_line(item.name), FILE_HEADING.sub(r" \g<0>", item.text)) for item in documents)
    return "\n\n".join(f"==> {name} <==\n{body}" for name, body in bodies)
