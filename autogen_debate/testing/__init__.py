"""Test an app that holds a panel, with no model."""

from ._client import ScriptedClient

__all__ = ["ScriptedClient"]
