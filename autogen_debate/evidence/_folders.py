"""Which files of a folder are read."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ._git import GitError, git

MAX_FOLDER_FILES = 500

_GENERATED_FOLDERS = {"node_modules", "__pycache__", "venv"}


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    excluded: list[Path] = field(default_factory=list)
    """Hidden, generated, or ignored by git."""
    problems: list[str] = field(default_factory=list)


def list_folder(folder: Path) -> Listing:
    listing = Listing()
    ignored: set[Path] = set()
    if not _is_repository(folder) and any(map(_is_repository, folder.resolve().parents)):
        if _git(folder, "check-ignore", "."):
            raise InputError(f"{folder} is a folder that git ignores. Name its files one by one to have them read.")
        ignored = _ignored(folder)
    for top, folders, names in os.walk(folder, onerror=lambda error: listing.problems.append(str(error))):
        root = Path(top)
        if _is_repository(root):
            ignored |= _ignored(root)
        excluded = {name for name in folders + names if name.startswith((".", "~$")) or root / name in ignored}
        excluded |= _GENERATED_FOLDERS.intersection(folders)
        folders[:] = sorted(set(folders) - excluded)
        listing.excluded += [root / name for name in sorted(excluded)]
        listing.files += [root / name for name in sorted(set(names) - excluded)]
        listing.files += [root / name for name in folders if (root / name).is_symlink()]
        if len(listing.files) > MAX_FOLDER_FILES:
            raise InputError(f"{folder} holds more than {MAX_FOLDER_FILES} files. Name a smaller folder.")
    return listing


def _is_repository(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git" / "HEAD")


def _ignored(folder: Path) -> set[Path]:
    """Only git knows all the rules: those of the folders above, the user's own, and that a tracked file stays."""
    listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    ignored = {folder / os.fsdecode(name) for name in listed.split(b"\0") if name}
    return ignored | set(folder.iterdir()) if folder in ignored else ignored


def _git(folder: Path, *arguments: str) -> bytes:
    try:
        return git(folder, *arguments)
    except GitError as error:
        raise _cannot_ask_git(folder, str(error)) from error


def _cannot_ask_git(folder: Path, cause: str) -> InputError:
    return InputError(
        f"{folder} is in a git repository, but its ignored files cannot be told ({cause}). "
        "Make `git status` work there, or name the files one by one."
    )
