"""Debates on disk."""

from ._store import AlreadyRunning, Entry, Store

__all__ = ["Store"]
