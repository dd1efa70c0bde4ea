"""What a branch adds: its diff, its commit messages, and the house rules that it is judged by."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..record import Checkout, Document, encodable
from ._generated import file_at, generated
from ._git import GitError, git, git_line
from ._patches import clean_diff, decode_diff
from ._reader import MAX_CHARACTERS
from ._text import decode

RULE_FILES = ("REVIEW.md", "AGENTS.md")
LONGEST_MESSAGES = 8000
PLAIN_CONTEXT_LINES = 12
LONGEST_FUNCTION_LINES = 150

_FUNCTION_PATTERNS = Path(__file__).with_name("functions.gitattributes")


@dataclass(frozen=True)
class Branch:
    checkout: Checkout
    diff: Document
    messages: Document
    rules: list[Document]


def repository_root(folder: Path) -> Path:
    try:
        return Path(git_line(folder, "rev-parse", "--show-toplevel"))
    except GitError as error:
        raise InputError(f"--git needs a git repository ({error}). Run it in one, or give --proposal.") from error


def read_branch(folder: Path, against: str) -> Branch:
    """The commits of HEAD since its merge base with `against`."""
    root = repository_root(folder)
    try:
        return _read(root, against)
    except GitError as error:
        raise InputError(f"The branch cannot be read ({error}). Make `git diff {against}...HEAD` work.") from error


def goes_on_from(now: Checkout, before: Checkout) -> bool:
    """Whether `now` is a later state of the same work, and not new work under a name that was used before."""
    root = Path(now.root)
    try:
        merged = git_line(root, "merge-base", before.head, now.base) == before.head
        files = [{path for paths in _changes(root, item.base, item.head) for path in paths} for item in (now, before)]
    except GitError:  # The commits that were reviewed are gone.
        return False
    return not merged and bool(files[0] & files[1])


def _read(root: Path, against: str) -> Branch:
    head, other = _commit(root, "HEAD"), _commit(root, against)
    base = git_line(root, "merge-base", other, head)
    if not base:
        raise InputError(f"HEAD shares no history with {against}. In a shallow clone, run `git fetch --unshallow`.")
    changes = _changes(root, base, head)
    if not changes:
        raise InputError(
            f"HEAD adds nothing to {against}. Only commits are reviewed: commit your work, or name an earlier "
            "revision, such as HEAD~1."
        )
    written = set(generated(root, base, [path for paths in changes for path in paths]))
    # Both names of a renamed file count, or moving code to a lock file's name would hide it.
    left_out = [paths[-1] for paths in changes if written.issuperset(paths)]
    checkout = Checkout(
        root=str(root),
        branch=encodable(git_line(root, "symbolic-ref", "--quiet", "--short", "HEAD")),
        against=encodable(against),
        base=base,
        head=head,
        left_out=list(map(encodable, left_out)),
        uncommitted=bool(git(root, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules")),
    )
    hidden = [path for paths in changes if written.issuperset(paths) for path in paths]
    rules = _rules(root, base, [path for paths in changes for path in paths if path not in hidden])
    return Branch(checkout, _diff(checkout, hidden), _messages(root, base, head), rules)


def _commit(root: Path, revision: str) -> str:
    found = git_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if not re.fullmatch("[0-9a-f]+", found):
        raise InputError(
            f"{revision!r} is no commit of this repository. Name a branch, tag or commit, such as origin/main, "
            "and fetch it first if the clone is shallow."
        )
    return found


def _changes(root: Path, base: str, head: str) -> list[list[str]]:
    """The name of each changed file, after its old name if it was renamed."""
    fields = iter(os.fsdecode(git(root, "diff-tree", "-r", "-M", "-z", "--name-status", base, head)).split("\0")[:-1])
    return [[next(fields) for _ in range(2 if status.startswith("R") else 1)] for status in fields]


def _diff(checkout: Checkout, hidden: Sequence[str]) -> Document:
    """Each hunk with its function; or, in a file whose functions are too long or cannot be told, with some lines."""
    name = f"{checkout.against}...{checkout.branch or 'HEAD'}"
    wide = _sections(checkout, hidden, "--function-context")
    plain = _sections(checkout, hidden, f"--unified={PLAIN_CONTEXT_LINES}")
    chosen = (
        first if first.count(b"\n") <= second.count(b"\n") + LONGEST_FUNCTION_LINES * second.count(b"\n@@ ") else second
        for first, second in zip(wide, plain, strict=True)
    )
    data = b"".join(chosen)
    if len(data) > MAX_CHARACTERS:
        raise InputError(f"{name} changes more than {MAX_CHARACTERS:,} characters. Name a later revision.")
    decoded = decode_diff(data, name)
    found = clean_diff(decoded.text, name)
    return Document(name=name, text=encodable(found.text).rstrip("\n"), unread=decoded.unread + found.unread)


def _sections(checkout: Checkout, hidden: Sequence[str], context: str) -> list[bytes]:
    settings = ["-c", f"core.attributesFile={_FUNCTION_PATTERNS}", "-c", "core.quotePath=false"]
    options = ["-r", "-M", "--patch", "--abbrev", "--no-ext-diff", "--no-textconv", context]
    paths = [f":(exclude,literal){path}" for path in hidden]
    data = git(Path(checkout.root), *settings, "diff-tree", *options, checkout.base, checkout.head, "--", *paths)
    return re.split(rb"(?m)^(?=diff --git )", data)


def _messages(root: Path, base: str, head: str) -> Document:
    options = ["--reverse", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "-z", "--format=%B"]
    messages = git(root, "log", *options, f"{base}..{head}", "--").decode(errors="replace").split("\0")
    text = "\n\n".join(message.strip() for message in messages).strip()
    if len(text) > LONGEST_MESSAGES:
        text = "\n".join(message.strip().partition("\n")[0] for message in messages).strip()[:LONGEST_MESSAGES]
    return Document(name="commit messages", text=text)


def _rules(root: Path, base: str, changed: Sequence[str]) -> list[Document]:
    """From the top, and from each folder above a changed file."""
    folders = sorted({PurePosixPath(), *(folder for path in changed for folder in PurePosixPath(path).parents)})
    found: dict[str, str] = {}
    for path in (str(folder / name) for folder in folders for name in RULE_FILES):
        if text := decode(file_at(root, base, path), path).strip():
            found.setdefault(text, encodable(path))
    return [Document(name=path, text=text) for text, path in found.items()]
