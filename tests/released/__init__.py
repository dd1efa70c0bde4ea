"""What release 0.1.0 (commit e465f11) wrote and offered. `write.py` made these files: never edit them by hand."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent
FORMATS = ("review", "triad", "roundtable", "code-review", "pipeline", "formal", "council", "diagnosis")
SERVER = "<server>"
"""Stands in the files for the address of the loopback server, which a stored debate pins."""

BATCHES = {
    "plain": [],
    "flags": ["--rounds", "1", "--constraint", "No downtime", "--label", "May"],
    "own role": ["--scenario", "own-role.yaml"],
    "printed format": ["--scenario", "formats/review.yaml"],
}
"""The flags with which the release ran rows.jsonl."""


def read_text(name):
    data = (FOLDER / name).read_bytes()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode()


def read_json(name, url=SERVER):
    return json.loads(read_text(name).replace(SERVER, url))


def differences(released, current, path=""):
    """Where `current` has lost a key or changed a value of `released`. It may have more keys."""
    if isinstance(released, dict) and isinstance(current, dict):
        found = [f"{path}/{key} is gone" for key in released if key not in current]
        for key in released.keys() & current.keys():
            found += differences(released[key], current[key], f"{path}/{key}")
        return found
    if isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        pairs = enumerate(zip(released, current, strict=True))
        return [line for place, (old, new) in pairs for line in differences(old, new, f"{path}/{place}")]
    return [] if released == current else [f"{path} was {released!r} and is {current!r}"]
