"""One lock file for each running debate. The system frees a lock if its process dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from ..errors import StoreError
from ._database import BUSY_SECONDS, reported


class AlreadyRunning(StoreError):
    """Another process, or another team in this one, holds the debate."""


def lock_path(store: Path, key: str) -> Path:
    return store.parent / "locks" / f"{key}.lock"


def acquire(store: Path, key: str) -> filelock.BaseFileLock:
    with _gate(store):
        lock = _try_lock(store, key)
    if lock is None:
        raise AlreadyRunning(f"Debate {key} is already running. Wait for it, or stop it first.")
    return lock


def is_held(store: Path, key: str) -> bool:
    with suppress(StoreError), _gate(store):  # Nothing can run in a folder that cannot be written.
        lock = _try_lock(store, key)
        if lock is None:
            return True
        lock.release()
    return False


@contextmanager
def _gate(store: Path) -> Iterator[None]:
    """Held to take or test a debate's lock, so that a reader who is only testing it never passes for a run."""
    folder = store.parent / "locks"
    with reported(store):
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / "gate", timeout=BUSY_SECONDS):
            yield


def _try_lock(store: Path, key: str) -> filelock.BaseFileLock | None:
    lock = filelock.FileLock(lock_path(store, key), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        return None
    return lock
