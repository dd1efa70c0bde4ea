"""Reaching models: providers, the embedded model, retries and cost."""

from ._embedded import EmbeddedChatCompletionClient

__all__ = ["EmbeddedChatCompletionClient"]
