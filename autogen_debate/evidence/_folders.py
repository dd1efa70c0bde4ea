"""Which files of a folder are read."""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError

MAX_FOLDER_FILES = 500

_GENERATED_FOLDERS = {"node_modules", "__pycache__", "venv"}
# In a hook, git sets these for the repository that it is working in.
_HOOK_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    excluded: list[Path] = field(default_factory=list)
    """Hidden, generated, or ignored by git."""
    problems: list[str] = field(default_factory=list)


def list_folder(folder: Path) -> Listing:
    listing = Listing()
    ignored = _ignored(folder) if any(map(_is_repository, folder.resolve().parents)) else set()
    if folder in ignored:
        raise InputError(f"{folder} holds only files that git ignores. Name them one by one to have them read.")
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
    # The file monitor is a program that a repository can name.
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), "ls-files", "-z"]
    command += ["--others", "--ignored", "--exclude-standard", "--directory"]
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    try:
        listed = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        cause = os.fsdecode(getattr(error, "stderr", b"")).partition("\n")[0] or "git cannot be run"
        raise InputError(
            f"{folder} is in a git repository, but its ignored files cannot be told ({cause}). "
            "Make `git status` work there, or name the files one by one."
        ) from error
    return {folder / os.fsdecode(name) for name in listed.split(b"\0") if name}
