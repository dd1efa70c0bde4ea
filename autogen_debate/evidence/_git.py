"""Running git so that it reads, and starts no program that a repository names."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError

TIMEOUT_SECONDS = 120

# In a hook, git sets the first three for the repository that it is working in. The last overrides a diff's context.
_UNWANTED_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"}


class GitError(InputError):
    """Git's own first line, for the caller to explain."""


def git(folder: Path, *arguments: str, stdin: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
    """What it printed. Status 1 means "no" or "none", and is no error."""
    # The file monitor is a program that a repository can name.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in _UNWANTED_VARIABLES}
    environment |= variables or {}
    try:
        result = subprocess.run(command, env=environment, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git took more than {TIMEOUT_SECONDS} seconds") from error
    except (OSError, ValueError) as error:
        raise GitError("git cannot be run") from error
    if result.returncode not in (0, 1):
        raise GitError(result.stderr.decode(errors="replace").partition("\n")[0])
    return result.stdout


def git_line(folder: Path, *arguments: str) -> str:
    return os.fsdecode(git(folder, *arguments)).removesuffix("\n")


def path_in_repository(name: str) -> str | None:
    """Of a file named from the working folder: from the top of the repository, if there is one. None if no file."""
    if not os.path.isfile(name):
        return None
    try:
        return git_line(Path(), "rev-parse", "--show-prefix") + name
    except GitError:
        return name
