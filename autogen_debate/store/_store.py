"""The part of the repository that users may rely on."""

from pathlib import Path
from typing import Any

from ..record import Report
from ._repository import Entry, Repository


class Store:
    """A SQLite file that several processes can share. By default it is in DEBATE_HOME, or the user's data folder.

    Wherever an id is asked for, its first characters will do, and so will "last".
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self._repository = Repository(path)
        self.path = self._repository.path

    def entries(self, limit: int | None = None) -> list[Entry]:
        """The stored debates, the most recently run first."""
        return self._repository.entries(limit)

    def search(self, query: str) -> list[Entry]:
        """The debates whose brief, proposal or turns hold every word of `query`, as of their last stop."""
        return self._repository.search(query)

    def report(self, debate: str) -> Report:
        return self._repository.report(self._repository.transcript(debate))

    def state(self, debate: str) -> dict[str, Any]:
        """The whole record, with every prompt and reply, in the form that `DebateTeam.load_state` takes."""
        return self._repository.state(debate)

    def delete(self, debate: str) -> str:
        """Erase a debate, and return its whole id."""
        return self._repository.delete(debate)

    def close(self) -> None:
        self._repository.close()


def repository_of(store: Store) -> Repository:
    """Not a method, because users could then rely on it."""
    return store._repository  # noqa: SLF001
