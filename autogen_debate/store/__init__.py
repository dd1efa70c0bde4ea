"""Debates on disk."""

from ._locks import AlreadyRunning
from ._repository import ON_TEMPORAL, Entry, Repository, UnknownDebate
from ._search import search_patterns
from ._store import Store, repository_of

__all__ = ["Store"]
