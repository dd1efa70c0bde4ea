"""AutoGen's ChatCompletionCache keeps every reply, so a retry would be handed the same bad one for ever."""

from typing import Any

from autogen_core import CacheStore
from autogen_core.models import ChatCompletionClient


class PendingStore(CacheStore[Any]):
    """Reads from the user's store, and writes to it only once the reply has been accepted."""

    def __init__(self, store: CacheStore[Any]) -> None:
        self._store, self._pending = store, dict[str, Any]()

    def around(self, client: ChatCompletionClient) -> ChatCompletionClient:
        from autogen_ext.models.cache import ChatCompletionCache

        return ChatCompletionCache(client, self)

    def get(self, key: str, default: Any = None) -> Any:
        return self._store.get(key, default)

    def set(self, key: str, value: Any) -> None:
        self._pending[key] = value

    def commit(self) -> None:
        for key, value in self._pending.items():
            self._store.set(key, value)
