"""The names that a model may give to files. They are later written under a folder of the user's."""

import re
from collections.abc import Iterable

REPORT_FILES = ("report.md", "report.json", "report.html", "report.sarif")
MAX_DEPTH = 8

_PART = re.compile(r"\w[\w.+-]{0,59}(?<!\.)")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def path_problem(path: str, taken: Iterable[str] = ()) -> str | None:
    parts = path.split("/")
    if len(parts) > MAX_DEPTH or not all(
        _PART.fullmatch(part) and not _WINDOWS_DEVICE.fullmatch(part) for part in parts
    ):
        return f"{path!r} is no plain relative path, such as src/main.py"
    ours = f"{path.casefold()}/"
    for other in (*REPORT_FILES, *taken):
        theirs = f"{other.casefold()}/"
        if ours.startswith(theirs) or theirs.startswith(ours):
            return f"{path!r} clashes with {other!r}"
    return None
