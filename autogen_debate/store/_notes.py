"""What is known about a debate but is no part of it: later findings, and a server's own bookkeeping."""

import json
from typing import Any

from ..record import Transcript
from ._store import Store

SERVED = "served"
"""A server is running this debate, and is to carry on with it after a restart."""
ON_TEMPORAL = "temporal"
"""The debate was handed to the Temporal server at this address, and is resumed there."""

_REMOVE = "DELETE FROM notes WHERE debate = ? AND kind = ?"
_ADD = "INSERT INTO notes VALUES (?, ?, ?)"


def add(store: Store, debate: str, kind: str, body: dict[str, Any]) -> None:
    with store._open() as database:
        database.execute(_ADD, [debate, kind, json.dumps(body)])


def remove(store: Store, debate: str, kind: str) -> None:
    with store._open() as database:
        database.execute(_REMOVE, [debate, kind])


def read(store: Store, debate: str, kind: str) -> list[dict[str, Any]]:
    with store._open() as database:
        rows = database.execute("SELECT body FROM notes WHERE debate = ? AND kind = ? ORDER BY rowid", [debate, kind])
        return [json.loads(body) for (body,) in rows]


def served(store: Store) -> list[str]:
    with store._open() as database:
        return [debate for (debate,) in database.execute("SELECT DISTINCT debate FROM notes WHERE kind = ?", [SERVED])]


def placed(debate: str, address: str) -> list[tuple[str, list[str]]]:
    """The statements that note where a debate runs."""
    return [(_REMOVE, [debate, ON_TEMPORAL]), (_ADD, [debate, ON_TEMPORAL, json.dumps({"address": address})])]


def place(store: Store, debate: str) -> str | None:
    return next((note["address"] for note in read(store, debate, ON_TEMPORAL)), None)


def delivery(store: Store, key: str) -> tuple[str, str] | None:
    """The digest of the request that came with this idempotency key, and the debate that it started."""
    with store._open() as database:
        row = database.execute("SELECT digest, debate FROM deliveries WHERE key = ?", [key]).fetchone()
    return (row[0], row[1]) if row else None


def accept(store: Store, transcript: Transcript, key: str | None, digest: str) -> None:
    """Store a new debate and its key in one commit, so that no crash can let the same delivery start a second."""
    debate = transcript.header.id
    keyed = [("INSERT INTO deliveries VALUES (?, ?, ?)", [key, digest, debate])] if key else []
    store._save(transcript, (_ADD, [debate, SERVED, "{}"]), *keyed)


def events_after(store: Store, debate: str, position: int) -> list[tuple[int, dict[str, Any]]]:
    with store._open() as database:
        query = "SELECT position, body FROM records WHERE debate = ? AND position > ? ORDER BY position"
        return [(place, json.loads(body)) for place, body in database.execute(query, [debate, max(position, 0)])]
