"""A patch for one file, byte for byte, as `git diff` would write it."""

import difflib
import io
import os
import re
import subprocess
from pathlib import Path


def patch(path: Path, old: bytes, new: bytes) -> bytes:
    """`path` is relative to the working folder."""
    name = _repository_prefix() + os.fsencode(path.as_posix())
    before, after = _quoted(b"a/" + name), _quoted(b"b/" + name)
    # Only \n ends a line for git, whatever the encoding.
    lines = difflib.diff_bytes(
        difflib.unified_diff, io.BytesIO(old).readlines(), io.BytesIO(new).readlines(), before, after
    )
    ended = (line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
    return b"diff --git %s %s\n" % (before, after) + b"".join(ended)


def _repository_prefix() -> bytes:
    """In a repository git reads a patch's names from the top, and silently skips those outside the working folder."""
    try:
        done = subprocess.run(["git", "rev-parse", "--show-prefix"], stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return b""
    return done.stdout.removesuffix(b"\n")


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'["\\\x00-\x1f\x7f]', lambda match: b"\\%03o" % ord(match[0]), name)
    return name if escaped == name and b" " not in name else b'"%s"' % escaped
