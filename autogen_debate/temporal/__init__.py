"""Debates as Temporal workflows."""

from ._remote import RemoteTeam
from ._worker import Host, serve
