"""A report that was saved with --json or --out, where a command takes one in place of a debate's id."""

import json
import os
import re
import tempfile
from pathlib import Path

from pydantic import ValidationError

from ..errors import InputError
from ..evidence import decode, read_bytes
from ..record import Report
from ._output import as_json


def id_or_report(source: str) -> str | Report:
    if not (source.lower().endswith(".json") or os.path.isfile(source)):
        return source
    try:
        report = Report.model_validate_json(_text(source))
    except ValidationError as error:
        first = error.errors()[0]
        raise _not_whole(source, f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")) from None
    originals = {item.id for item in report.objections if item.repeats is None}
    ids = [item.id for item in report.objections] + [item.id for item in report.settled]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"O[0-9]{1,9}", key) for key in ids):
        raise _not_whole(source, "each objection needs an id of its own, such as O1")
    if missing := {item.repeats for item in report.objections if item.repeats} - originals:
        raise _not_whole(source, f"objection {min(missing)} is missing")
    return report


def save_waivers(source: str, report: Report) -> None:
    """The file is replaced in one step, and keeps any keys of its own."""
    path = Path(source).expanduser().resolve()
    changed = report.model_dump(mode="json", include={"objections", "counts", "versions"})
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            new = Path(folder, path.name)
            new.write_bytes(as_json(json.loads(_text(source)) | changed).encode())
            new.chmod(path.stat().st_mode)
            new.replace(path)
    except OSError as error:
        raise InputError(f"{source} cannot be written: {error.strerror}. Waive in a copy of it.") from error


def _text(source: str) -> str:
    return decode(read_bytes(Path(source)), source)


def _not_whole(source: str, cause: str) -> InputError:
    return InputError(f"{source} is not a whole report ({cause}). Give what `debate run --json` printed.")
