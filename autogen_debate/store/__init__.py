"""Debates on disk."""

from ._locks import AlreadyRunning
from ._panels import delete_panel, save_panel, saved_panels
from ._repository import ON_TEMPORAL, Entry, Repository, UnknownDebate
from ._search import search_patterns
from ._store import Store, repository_of

__all__ = ["Store"]
