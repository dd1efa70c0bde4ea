"""Debates as Temporal workflows."""

from ._connection import has_workers
from ._remote import RemoteEngine
from ._worker import Host, serve
