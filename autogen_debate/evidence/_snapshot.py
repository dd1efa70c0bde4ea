"""The files of one commit. They come from git's objects, so no path or link can lead to anything else on the disk."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..record import Document, encodable
from ._git import GitError, git
from ._text import decode_exactly

MAX_FILE_BYTES = 2_000_000

_SECRET = re.compile(r"(?:^|/)(?:\.env(?:\.[^/]*)?|\.netrc|\.npmrc|\.pypirc|id_(?:rsa|ecdsa|ed25519))$|\.(?:pem|key)$")
_MATCH = re.compile(rb"[0-9a-f]+:([^\0]+)\0(\d+)\0([^\n]*)\n")


def _text_of(data: bytes, name: str) -> str:
    """With git's own lines: to git, a lone carriage return ends none."""
    return encodable(decode_exactly(data, name).lstrip("\ufeff").replace("\r\n", "\n"))


class Snapshot:
    def __init__(self, root: Path, commit: str) -> None:
        self.root, self.commit = root, commit
        self._documents: dict[str, Document] = {}
        self._shown: dict[str, None] = {}

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Of each file that may be read: no link, submodule or file of keys. Empty if the repository is gone."""
        try:
            listing = git(self.root, "ls-tree", "-r", "-z", "--long", "--full-tree", self.commit)
        except GitError:
            return {}
        entries = (os.fsdecode(entry).split("\t", 1) for entry in listing.split(b"\0") if entry.startswith(b"100"))
        return {
            path: int(details.split()[3])
            for details, path in entries
            if path == encodable(path) and not _SECRET.search(path)
        }

    def document(self, path: str) -> Document:
        if path not in self.sizes:
            raise InputError(f"{path} is no tracked file that may be read.")
        if self.sizes[path] > MAX_FILE_BYTES:
            raise InputError(f"{path} is too large to read.")
        if path not in self._documents:
            data = git(self.root, "cat-file", "blob", f"{self.commit}:{path}")
            if b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise InputError(f"{path} is a binary file.")
            self._documents[path] = Document(name=path, text=_text_of(data, path))
        return self._documents[path]

    def under(self, folder: str) -> list[str]:
        return [path for path in self.sizes if not folder or f"{path}/".startswith(f"{folder}/")]

    def search(self, text: str, folder: str) -> list[tuple[str, int, str]]:
        """The file, number and text of each line that holds these very characters."""
        paths = set(self.under(folder))
        if not paths:
            return []
        options = ["-I", "-n", "-z", "-F", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules"]
        found = git(self.root, "grep", *options, "-e", text, self.commit, "--", f":(literal){folder or '.'}")
        matches = ((os.fsdecode(path), int(number), line) for path, number, line in _MATCH.findall(found))
        return [(path, number, line.decode(errors="replace")) for path, number, line in matches if path in paths]

    def note_shown(self, path: str) -> None:
        self._shown[path] = None

    def shown(self) -> Iterator[Document]:
        """The files of which a seat has seen a part, and so may quote."""
        for path in list(self._shown):
            with suppress(InputError):
                yield self.document(path)
