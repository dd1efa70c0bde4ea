"""Reaching models: providers, the embedded model, retries and cost."""

from ._embedded import EmbeddedChatCompletionClient
from ._named import client_for

__all__ = ["EmbeddedChatCompletionClient", "client_for"]
