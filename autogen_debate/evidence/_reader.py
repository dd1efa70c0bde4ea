"""Files, folders and streams as documents."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from ..record import Document, encodable, one_line
from ._office import docx_text, pdf_text
from ._quotes import FILE_HEADING
from ._text import decode, normalize

MAX_FILE_BYTES = 20_000_000
MAX_CHARACTERS = 2_000_000
MAX_FOLDER_FILES = 500

_OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_GENERATED_FOLDERS = {"node_modules", "__pycache__", "venv"}
_RADICALS_AND_LIGATURES = re.compile("[\u2f00-\u2fdf\ufb00-\ufb06]")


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
class Reader:
    """Reads documents, and remembers what it had to leave out."""

    skipped: list[str] = field(default_factory=list)
    allow_empty: bool = False

    def stream(self, stream: BinaryIO, name: str) -> Document:
        return self._document(_limited(stream, name, MAX_FILE_BYTES), name)

    def text(self, text: str, name: str) -> Document:
        return self._checked(normalize(text, name), name)

    def path(self, path: Path) -> list[Document]:
        if os.path.isdir(expanded(path)):
            return list(self._folder(expanded(path)).values())
        return [self._document(read_bytes(path), _shown(path))]

    def joined(self, path: Path) -> Document:
        """A file, or a folder's files as one text."""
        documents = self.path(path)
        if len(documents) == 1:
            return documents[0]
        # A line that looks like a heading is indented, so that no file can pass its words off as another's.
        bodies = ((one_line(item.name), FILE_HEADING.sub(r" \g<0>", item.text)) for item in documents)
        text = "\n\n".join(f"==> {name} <==\n{body}" for name, body in bodies)
        return Document(name=_shown(path), text=text, joined=True)

    def tree(self, folder: Path) -> dict[str, str]:
        """The text of each file, by its path inside the folder."""
        return {path.relative_to(folder).as_posix(): item.text for path, item in self._folder(folder).items()}

    def _folder(self, folder: Path) -> dict[Path, Document]:
        paths: list[Path] = []
        for root, folders, names in os.walk(folder, onerror=lambda error: self.skipped.append(str(error))):
            folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED_FOLDERS)
            paths += [Path(root, name) for name in sorted(names) if not name.startswith((".", "~$"))]
            paths += [Path(root, name) for name in folders if Path(root, name).is_symlink()]
            if len(paths) > MAX_FOLDER_FILES:
                raise InputError(f"{folder} holds more than {MAX_FOLDER_FILES} files. Name a smaller folder.")
        documents: dict[Path, Document] = {}
        characters = 0
        for path in paths:
            try:
                if path.is_symlink() or not path.is_file():
                    raise InputError(f"{path} is a link or a special file. Name it directly to have it read.")
                documents[path] = self._document(read_bytes(path), _shown(path))
            except InputError as error:
                self.skipped.append(encodable(str(error)))
                continue
            characters += len(documents[path].text)
            if characters > MAX_CHARACTERS:
                raise InputError(f"{folder} holds more than {MAX_CHARACTERS:,} characters. Name a smaller folder.")
        if not documents:
            raise InputError(f"{folder} holds no readable file. Give text, PDF or DOCX files.")
        return documents

    def _document(self, data: bytes, name: str) -> Document:
        suffix = Path(name).suffix.lower()
        if data.startswith(_OLE_MAGIC):
            raise InputError(f"{name} is encrypted, or an old Office file. Save it as DOCX without a password.")
        if data.startswith(b"%PDF-") or (data and suffix == ".pdf"):
            text, scanned = pdf_text(data, name)
            text = _RADICALS_AND_LIGATURES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
            if scanned:
                self.skipped.append(f"{name}, page {', '.join(map(str, scanned))}: a picture with no text.")
        elif data.startswith(b"PK\x03\x04") or (data and suffix == ".docx"):
            text = docx_text(data, name)
        else:
            text = decode(data, name)
        return self._checked(text, name)

    def _checked(self, text: str, name: str) -> Document:
        if not text.strip() and not self.allow_empty:
            raise InputError(f"{name} is empty. Give a file with some text in it.")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{name} has more than {MAX_CHARACTERS:,} characters. Give the part that matters.")
        return Document(name=name, text=encodable(text).rstrip())


def _shown(path: Path) -> str:
    """Models and reports see this name, so it leaves out the folders above the working one."""
    absolute = Path(os.path.abspath(expanded(path)))
    if absolute.is_relative_to(Path.cwd()):
        return encodable(absolute.relative_to(Path.cwd()).as_posix())
    return encodable(Path(*absolute.parts[-2:]).as_posix())
