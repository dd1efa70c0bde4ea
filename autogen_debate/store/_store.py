"""The store: each debate's header and events as rows of JSON."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from ..errors import InputError, StoreError
from ..record import EVENT, STATE_TYPE, Event, Report, Status, Transcript, build_report, outcome_of
from . import _database, _search


@dataclass(frozen=True)
class Entry:
    id: str
    created: datetime
    format: str
    question: str
    status: Status
    decision: str | None
    excerpt: str = ""
    """Where a search matched."""


class Store:
    """A SQLite file that several processes can share. By default it is in DEBATE_HOME, or the user's data folder.

    Wherever an id is asked for, its first characters will do, and so will "last".
    """

    def __init__(self, path: str | Path | None = None) -> None:
        home = os.environ.get("DEBATE_HOME") or platformdirs.user_data_path("autogen-debate")
        self.path = Path(path or Path(home, "debates.sqlite")).expanduser().absolute()
        self._connection: sqlite3.Connection | None = None
        self._guard = threading.RLock()

    def entries(self, limit: int | None = None) -> list[Entry]:
        """The stored debates, the most recently run first."""
        with self._open() as database:
            query = "SELECT id, created, format, question, status, decision FROM debates ORDER BY touched DESC LIMIT ?"
            rows = database.execute(query, [limit or -1]).fetchall()
        return [
            Entry(key, datetime.fromisoformat(created), format_, question, self._true_status(key, status), decision)
            for key, created, format_, question, status, decision in rows
        ]

    def search(self, query: str) -> list[Entry]:
        """The debates whose brief, proposal or turns hold every word of `query`, as of their last stop."""
        with self._open() as database:
            excerpts = _search.matches(database, query)
        return [replace(entry, excerpt=excerpts[entry.id]) for entry in self.entries() if entry.id in excerpts]

    def report(self, debate: str) -> Report:
        return self._report(self._transcript(debate))

    def _transcript(self, debate: str) -> Transcript:
        return Transcript.load(self.state(debate)["transcript"])

    def _stored(self, key: str) -> Transcript | None:
        """By its whole id."""
        with self._open() as database:
            known = self._saved(database, key)
        return self._transcript(key) if known else None

    def _report(self, transcript: Transcript) -> Report:
        return build_report(transcript, running=transcript.ended is None and self._is_running(transcript.header.id))

    def state(self, debate: str) -> dict[str, Any]:
        """The whole record, with every prompt and reply, in the form that `DebateTeam.load_state` takes."""
        key = self._find(debate)
        with self._open() as database:
            query = "SELECT position, CAST(body AS BLOB) FROM records WHERE debate = ? ORDER BY position"
            rows = database.execute(query, [key]).fetchall()
        try:
            # Read around a gap, a record could lose an objection and keep its verdict.
            if not rows or rows[-1][0] != len(rows) - 1:
                raise ValueError("a part of it is missing")
            header, *events = (json.loads(body) for _, body in rows)
        except ValueError as error:
            raise StoreError(
                f"Debate {key} in {self.path} is damaged: {error}. Restore the file, or run `debate delete {key}`."
            ) from error
        return {"type": STATE_TYPE, "transcript": {"header": header, "events": events}}

    def delete(self, debate: str) -> str:
        """Erase a debate, and return its whole id."""
        key = self._find(debate)
        with self._locked(key), self._open() as database:
            database.execute("PRAGMA journal_mode = TRUNCATE")  # The journal would keep a copy of the pages.
            try:
                with _database.transaction(database):
                    for table in ("records", "texts", "notes", "deliveries"):
                        database.execute(f"DELETE FROM {table} WHERE debate = ?", [key])
                    database.execute("DELETE FROM debates WHERE id = ?", [key])
            finally:
                database.execute("PRAGMA journal_mode = PERSIST")
        with suppress(OSError):
            self._lock_path(key).unlink()
        return key

    def close(self) -> None:
        with self._guard:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def _claim(self, transcript: Transcript) -> Iterator[None]:
        """Be the only one to run this debate. The system frees the lock if the process dies."""
        key = transcript.header.id
        with self._locked(key):
            with self._open() as database:
                saved = self._saved(database, key)
                query = "SELECT body FROM records WHERE debate = ? AND position = ?"
                last = database.execute(query, [key, saved - 1]).fetchone() if saved > 1 else None
            ours = transcript.events[saved - 2 : saved - 1]
            if last and not (ours and _is_same_event(last[0], ours[0])):
                raise StoreError(f"Debate {key} has moved on in the store since it was loaded. Resume it from there.")
            yield

    def _save(self, transcript: Transcript, *also: tuple[str, Sequence[object]]) -> None:
        """Commit whatever the store does not have yet, and the statements in `also`, all or nothing."""
        header, ended = transcript.header, transcript.ended
        status = ended.status if ended else "running"
        decision = outcome_of(transcript).decision if status == "decided" else None
        with self._open() as database, _database.transaction(database):
            saved = self._saved(database, header.id)
            records = transcript.events[saved - 1 :] if saved else [header, *transcript.events]
            rows = [(header.id, place, record.model_dump_json()) for place, record in enumerate(records, saved)]
            database.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
            summary = (header.created.isoformat(), time.time(), header.format, header.brief.question[:500])
            database.execute(
                "REPLACE INTO debates VALUES (?, ?, ?, ?, ?, ?, ?)", [header.id, *summary, status, decision]
            )
            if ended or not saved:
                _search.index(database, transcript)
            for statement, values in also:
                database.execute(statement, values)

    def _reserve_room(self, wanted: int) -> None:
        with self._open() as database:
            _database.reserve_room(database, self.path, wanted)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._guard, _database.reported(self.path):
            self._connection = self._connection or _database.connect(self.path)
            yield self._connection

    @staticmethod
    def _saved(database: sqlite3.Connection, key: str) -> int:
        query = "SELECT coalesce(max(position) + 1, 0) FROM records WHERE debate = ?"
        return int(database.execute(query, [key]).fetchone()[0])

    def _find(self, debate: str) -> str:
        with self._open() as database:
            if debate == "last":
                rows = database.execute("SELECT id FROM debates ORDER BY touched DESC LIMIT 1").fetchall()
            else:
                query = "SELECT id FROM debates WHERE ?1 != '' AND id >= ?1 AND id < ?1 || char(1114111) LIMIT 2"
                rows = database.execute(query, [debate.encode(errors="replace").decode()]).fetchall()
        if len(rows) != 1:
            problem = "More than one debate starts with" if rows else "There is no debate"
            raise InputError(f"{problem} {debate!r} in {self.path}. `debate list` shows the ids.")
        return str(rows[0][0])

    def _lock_path(self, key: str) -> Path:
        return self.path.parent / "locks" / f"{key}.lock"

    @contextmanager
    def _gate(self) -> Iterator[None]:
        """Held to take or test a debate's lock, so that a reader who is only testing it never passes for a run."""
        folder = self.path.parent / "locks"
        with _database.reported(self.path):
            folder.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(folder / "gate", timeout=_database.BUSY_SECONDS):
                yield

    def _try_lock(self, key: str) -> filelock.BaseFileLock | None:
        lock = filelock.FileLock(self._lock_path(key), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return None
        return lock

    @contextmanager
    def _locked(self, key: str) -> Iterator[None]:
        with self._open(), self._gate():
            lock = self._try_lock(key)
        if lock is None:
            raise AlreadyRunning(f"Debate {key} is already running. Wait for it, or stop it first.")
        try:
            yield
        finally:
            lock.release()

    def _is_running(self, key: str) -> bool:
        with suppress(StoreError), self._gate():  # Nothing can run in a folder that cannot be written.
            if (lock := self._try_lock(key)) is None:
                return True
            lock.release()
        return False

    def _true_status(self, key: str, status: Status) -> Status:
        return "interrupted" if status == "running" and not self._is_running(key) else status


def _is_same_event(stored: str, event: Event) -> bool:
    """Parsed first, because an earlier release wrote none of the fields that were added since."""
    try:
        return EVENT.validate_json(stored).model_dump(mode="json") == event.model_dump(mode="json")
    except ValueError:
        return False


class AlreadyRunning(StoreError):
    """Another process, or another team in this one, holds the debate."""
