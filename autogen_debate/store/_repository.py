"""Each debate's header and events as rows of JSON, and notes: what is known about a debate but is no part of it."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import platformdirs

from ..errors import InputError, StoreError
from ..record import (
    EVENT,
    STATE_TYPE,
    Event,
    Report,
    Status,
    Transcript,
    Waiver,
    build_report,
    outcome_of,
    say,
    with_waivers,
)
from . import _database, _locks, _search
from ._figures import FIGURES, Figures, figures_of

ON_TEMPORAL = "temporal"
"""The note that a debate was handed to the Temporal server at this address, and is resumed there."""
TITLE = "title"
"""The note that repeats the header's title, so that a list need not read every proposal."""
WAIVER = "waiver"
"""The note that a person accepts an objection's risk. It is no event, so the debate's record stays as it ended."""


class UnknownDebate(InputError):
    def __init__(self, message: str, debate: str = "") -> None:
        super().__init__(message)
        self.debate = debate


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
    title: str = ""
    """What the submitted proposal is called."""

    @property
    def subject(self) -> str:
        """What tells it from others in a list: the user's own question, else the title."""
        unasked = self.question in (say(language, "default_question") for language in ("en", "zh"))
        return self.title if self.title and unasked else self.question


class Repository:
    """What is behind a Store. A `debate` is an id, its first characters or "last"; a `key` is a whole id."""

    def __init__(self, path: str | Path | None = None) -> None:
        home = os.environ.get("DEBATE_HOME") or platformdirs.user_data_path("autogen-debate")
        self.path = Path(path or Path(home, "debates.sqlite")).expanduser().absolute()
        self._connection: sqlite3.Connection | None = None
        self._guard = threading.RLock()

    def entries(self, limit: int | None = None) -> list[Entry]:
        query = """
            SELECT id, created, format, question, status, decision,
                (SELECT body FROM notes WHERE debate = debates.id AND kind = ?)
            FROM debates ORDER BY touched DESC LIMIT ?"""
        entries = []
        for key, created, format_, question, status, decision, note in self._execute(query, TITLE, limit or -1):
            started, title = datetime.fromisoformat(created), json.loads(note)["title"] if note else ""
            entries.append(Entry(key, started, format_, question, self._true_status(key, status), decision, "", title))
        return entries

    def search(self, query: str) -> list[Entry]:
        with self._open() as database:
            excerpts = _search.matches(database, query)
        return [replace(entry, excerpt=excerpts[entry.id]) for entry in self.entries() if entry.id in excerpts]

    def find(self, debate: str) -> str:
        if debate == "last":
            rows = self._execute("SELECT id FROM debates ORDER BY touched DESC LIMIT 1")
        else:
            query = "SELECT id FROM debates WHERE ?1 != '' AND id >= ?1 AND id < ?1 || char(1114111) LIMIT 2"
            rows = self._execute(query, debate.encode(errors="replace").decode())
        if len(rows) != 1:
            problem = "More than one debate starts with" if rows else "There is no debate"
            raise UnknownDebate(f"{problem} {debate!r} in {self.path}. `debate list` shows the ids.", debate)
        return str(rows[0][0])

    def transcript(self, debate: str) -> Transcript:
        return Transcript.load(self.state(debate)["transcript"])

    def get(self, key: str) -> Transcript | None:
        return self.transcript(key) if self._saved(key) else None

    def report(self, transcript: Transcript) -> Report:
        running = transcript.ended is None and self.is_running(transcript.header.id)
        return self.with_waivers(build_report(transcript, running=running))

    def with_waivers(self, report: Report) -> Report:
        return with_waivers(report, self._waivers(report.id, [entry.id for entry in report.versions]))

    def _waivers(self, key: str, line: list[str]) -> dict[str, Waiver]:
        """Those of earlier versions count too, even if they were given after this one was reviewed."""
        notes = (note for debate in dict.fromkeys([*line, key]) for note in self.notes(debate, WAIVER))
        return {note["objection"]: Waiver.model_validate(note) for note in notes}

    def waive(self, key: str, waivers: dict[str, Waiver]) -> None:
        with self._open() as database, _database.transaction(database):
            for objection, waiver in waivers.items():
                self.add_note(key, WAIVER, {"objection": objection} | waiver.model_dump(mode="json"))

    def revisions(self, key: str) -> list[str]:
        """The debates that revise this one, the oldest first."""
        return self._with_header(f'"parent":{{"id":"{key}","relation":"revises"')

    def reviews_of(self, branch: str) -> list[str]:
        """The debates on a git branch of this name, in any repository, the oldest first."""
        return self._with_header(f'"git":{{"branch":{json.dumps(branch, ensure_ascii=False)}')

    def _with_header(self, fragment: str) -> list[str]:
        """Far quicker than parsing each header. No proposal can match, since its quotation marks are escaped."""
        query = """
            SELECT id FROM debates CROSS JOIN records ON debate = id AND position = 0
            WHERE instr(body, ?) ORDER BY created"""
        return [key for (key,) in self._execute(query, fragment)]

    def figures(self, key: str) -> Figures:
        for note in self.notes(key, FIGURES):
            if note["events"] == self._saved(key) - 1:
                return Figures(**note)
        transcript = self.transcript(key)
        figures = figures_of(transcript, build_report(transcript, running=self.is_running(key)))
        if transcript.ended:  # It was saved by a release that kept none.
            with suppress(StoreError), self._open() as database, _database.transaction(database):
                if self._saved(key):
                    self.remove_notes(key, FIGURES)
                    self.add_note(key, FIGURES, asdict(figures))
        return figures

    def is_running(self, key: str) -> bool:
        return _locks.is_held(self.path, key)

    def state(self, debate: str) -> dict[str, Any]:
        key = self.find(debate)
        rows = self._execute("SELECT position, CAST(body AS BLOB) FROM records WHERE debate = ? ORDER BY position", key)
        try:
            # Read around a gap, a record could lose an objection and keep its verdict.
            if not rows or rows[-1][0] != len(rows) - 1:
                raise ValueError("a part of it is missing")
            header, *events = (json.loads(body) for _, body in rows)
        except ValueError as error:
            raise StoreError(
                f"Debate {key} in {self.path} is damaged: {error}. Restore the file, or run `debate delete {key}`."
            ) from error
        state: dict[str, Any] = {"type": STATE_TYPE, "transcript": {"header": header, "events": events}}
        line = [entry["id"] for entry in (header.get("carried") or {}).get("versions", [])]
        if waivers := self._waivers(key, line):
            state["waivers"] = {objection: waiver.model_dump(mode="json") for objection, waiver in waivers.items()}
        return state

    def events_after(self, key: str, position: int) -> list[tuple[int, dict[str, Any]]]:
        query = "SELECT position, body FROM records WHERE debate = ? AND position > ? ORDER BY position"
        return [(place, json.loads(body)) for place, body in self._execute(query, key, max(position, 0))]

    def has_event(self, key: str, kind: str) -> bool:
        """Far quicker than parsing the record."""
        query = "SELECT 1 FROM records WHERE debate = ? AND position > 0 AND instr(substr(body, 1, 60), ?) LIMIT 1"
        return bool(self._execute(query, key, f'"type":"{kind}"'))

    def delete(self, debate: str) -> str:
        key = self.find(debate)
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
            _locks.lock_path(self.path, key).unlink()
        return key

    def close(self) -> None:
        with self._guard:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def claim(self, transcript: Transcript) -> Iterator[None]:
        """Be the only one to run this debate."""
        key = transcript.header.id
        with self._locked(key):
            saved = self._saved(key)
            last = self._execute("SELECT body FROM records WHERE debate = ? AND position = ?", key, saved - 1)
            ours = transcript.events[saved - 2 : saved - 1]
            if saved > 1 and not (ours and _is_same_event(last[0][0], ours[0])):
                raise StoreError(f"Debate {key} has moved on in the store since it was loaded. Resume it from there.")
            yield

    def save(
        self, transcript: Transcript, notes: dict[str, Any] | None = None, delivery: tuple[str, str] | None = None
    ) -> None:
        """Commit what is not stored yet, all or nothing. Each note replaces those of its kind.

        `delivery` is the idempotency key and the digest of the request that started the debate.
        """
        header, ended = transcript.header, transcript.ended
        status = ended.status if ended else "running"
        decision = outcome_of(transcript).decision if status == "decided" else None
        if ended:
            notes = (notes or {}) | {FIGURES: asdict(figures_of(transcript, build_report(transcript)))}
        with self._open() as database, _database.transaction(database):
            saved = self._saved(header.id)
            records = transcript.events[saved - 1 :] if saved else [header, *transcript.events]
            rows = [(header.id, place, record.model_dump_json()) for place, record in enumerate(records, saved)]
            database.executemany("INSERT INTO records VALUES (?, ?, ?)", rows)
            summary = (header.created.isoformat(), time.time(), header.format, header.brief.question[:500])
            database.execute(
                "REPLACE INTO debates VALUES (?, ?, ?, ?, ?, ?, ?)", [header.id, *summary, status, decision]
            )
            if ended or not saved:
                _search.index(database, transcript)
            if header.title and not saved:
                self.add_note(header.id, TITLE, {"title": header.title})
            if delivery:
                database.execute("INSERT INTO deliveries VALUES (?, ?, ?)", [*delivery, header.id])
            for kind, body in (notes or {}).items():
                self.remove_notes(header.id, kind)
                self.add_note(header.id, kind, body)

    def delivery(self, idempotency_key: str) -> tuple[str, str] | None:
        """The digest of the request that came with this key, and the debate that it started."""
        return next(iter(self._execute("SELECT digest, debate FROM deliveries WHERE key = ?", idempotency_key)), None)

    def notes(self, key: str, kind: str) -> list[dict[str, Any]]:
        rows = self._execute("SELECT body FROM notes WHERE debate = ? AND kind = ? ORDER BY rowid", key, kind)
        return [json.loads(body) for (body,) in rows]

    def add_note(self, key: str, kind: str, body: dict[str, Any]) -> None:
        self._execute("INSERT INTO notes VALUES (?, ?, ?)", key, kind, json.dumps(body))

    def set_note(self, key: str, kind: str, body: dict[str, Any]) -> None:
        """In place of those of its kind."""
        with self._open() as database, _database.transaction(database):
            self.remove_notes(key, kind)
            self.add_note(key, kind, body)

    def replace_note(self, key: str, kind: str, old: dict[str, Any], new: dict[str, Any]) -> None:
        statement = "UPDATE notes SET body = ? WHERE debate = ? AND kind = ? AND body = ?"
        self._execute(statement, json.dumps(new), key, kind, json.dumps(old))

    def remove_note(self, key: str, kind: str, body: dict[str, Any]) -> None:
        self._execute("DELETE FROM notes WHERE debate = ? AND kind = ? AND body = ?", key, kind, json.dumps(body))

    def remove_notes(self, key: str, kind: str) -> None:
        self._execute("DELETE FROM notes WHERE debate = ? AND kind = ?", key, kind)

    def with_note(self, kind: str) -> list[str]:
        return [key for (key,) in self._execute("SELECT DISTINCT debate FROM notes WHERE kind = ?", kind)]

    def reserve_room(self, wanted: int) -> None:
        with self._open() as database:
            _database.reserve_room(database, self.path, wanted)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with self._guard, _database.reported(self.path):
            self._connection = self._connection or _database.connect(self.path)
            yield self._connection

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._open() as database:
            return database.execute(statement, values).fetchall()

    def _saved(self, key: str) -> int:
        return int(self._execute("SELECT coalesce(max(position) + 1, 0) FROM records WHERE debate = ?", key)[0][0])

    @contextmanager
    def _locked(self, key: str) -> Iterator[None]:
        with self._open():
            lock = _locks.acquire(self.path, key)
        try:
            yield
        finally:
            lock.release()

    def _true_status(self, key: str, status: Status) -> Status:
        return "interrupted" if status == "running" and not self.is_running(key) else status


def _is_same_event(stored: str, event: Event) -> bool:
    """Parsed first, because an earlier release wrote none of the fields that were added since."""
    try:
        return EVENT.validate_json(stored).model_dump(mode="json") == event.model_dump(mode="json")
    except ValueError:
        return False
