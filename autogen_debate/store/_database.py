"""Opening the SQLite file, migrating it, and keeping room in it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import StoreError

BUSY_SECONDS = 30
HEADROOM_BYTES = 1_000_000
JOURNAL_BYTES = 200_000

# Append only. The file's user_version counts the entries that it has had.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE debates (
            id TEXT PRIMARY KEY, created TEXT NOT NULL, touched REAL NOT NULL, format TEXT NOT NULL,
            question TEXT NOT NULL, status TEXT NOT NULL, decision TEXT
        )""",
        """CREATE TABLE records (
            debate TEXT NOT NULL, position INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (debate, position)
        )""",
        "CREATE TABLE texts (debate TEXT PRIMARY KEY, body TEXT NOT NULL)",
        "CREATE TABLE notes (debate TEXT NOT NULL, kind TEXT NOT NULL, body TEXT NOT NULL)",
        "CREATE INDEX notes_by_debate ON notes (debate, kind)",
        "CREATE TABLE deliveries (key TEXT PRIMARY KEY, digest TEXT NOT NULL, debate TEXT NOT NULL)",
        "CREATE TABLE ballast (bytes BLOB)",
    ),
]


@contextmanager
def reported(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"The store {path} cannot be used: {error}. {_remedy(error)}, then try again.") from error


def _remedy(error: Exception) -> str:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_IOERR) & 0xFF
    if code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
        return "Move it away, or set DEBATE_HOME"
    if code == sqlite3.SQLITE_BUSY:
        return "Close the program that holds it"
    return "Check that the disk has room and is writable"


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    try:
        yield
        database.execute("COMMIT")
    finally:
        if database.in_transaction:
            database.execute("ROLLBACK")


def connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not path.exists():
        path.touch(mode=0o600)
    database = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        # A journal that stays, unlike a growing write-ahead log, needs no new disk space for each commit.
        database.execute("PRAGMA journal_mode = PERSIST")
        # From the start: a row that is rewritten or moved would leave a copy that no later delete reaches.
        database.execute("PRAGMA secure_delete = ON")
        if _version(database, path) < len(MIGRATIONS):
            with transaction(database):
                for statements in MIGRATIONS[_version(database, path) :]:  # Another process may have been first.
                    for statement in statements:
                        database.execute(statement)
                database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    except BaseException:
        database.close()
        raise
    return database


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise StoreError(f"The store {path} was written by a newer autogen-debate. Upgrade to open it.")
    return version


def reserve_room(database: sqlite3.Connection, path: Path, wanted: int) -> None:
    """Grow the file and its journal ahead of need, so that a full disk stops a debate before a call, not after."""
    page, free = (database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_size", "freelist_count"))
    wanted, journal = wanted + HEADROOM_BYTES, path.with_name(f"{path.name}-journal")
    if page * free >= wanted and journal.exists() and journal.stat().st_size >= JOURNAL_BYTES:
        return
    database.execute("PRAGMA secure_delete = OFF")  # Wiping the ballast would copy all of it into the journal.
    try:
        database.execute("INSERT INTO ballast VALUES (zeroblob(?))", [JOURNAL_BYTES])
        # Rewriting pages is what grows the journal.
        database.execute("UPDATE ballast SET bytes = randomblob(?)", [JOURNAL_BYTES])
        database.execute("INSERT INTO ballast VALUES (zeroblob(?))", [2 * wanted])
    finally:
        try:
            database.execute("DELETE FROM ballast")
        finally:
            database.execute("PRAGMA secure_delete = ON")
