"""Reaching the Temporal server."""

import asyncio
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.service import RPCError

from ..errors import StoreError

CONNECT_SECONDS = 15

_CLIENTS: weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[asyncio.Lock, dict[str, Client]]]
_CLIENTS = weakref.WeakKeyDictionary()


class TemporalError(StoreError):
    """Like the store, Temporal holds the debate, and its failure is no debate's own."""


def task_queue() -> str:
    return os.environ.get("DEBATE_TASK_QUEUE", "").strip() or "autogen-debate"


async def client_at(address: str) -> Client:
    """The namespace, TLS and API key come from the SDK's own TEMPORAL_* variables and profile."""
    lock, clients = _CLIENTS.setdefault(asyncio.get_running_loop(), (asyncio.Lock(), {}))
    async with lock:
        if address not in clients:
            try:
                settings = ClientConfig.load_client_connect_config()
                settings["target_host"] = address
                clients[address] = await asyncio.wait_for(Client.connect(**settings), CONNECT_SECONDS)
            except (RuntimeError, ValueError, TimeoutError) as error:
                raise TemporalError(
                    f"No Temporal server answers at {address} ({str(error)[:200] or 'timed out'}). Give it as "
                    "HOST:PORT. To try one out, run: temporal server start-dev"
                ) from None
    return clients[address]


@contextmanager
def reported(address: str) -> Iterator[None]:
    try:
        yield
    except RPCError as error:
        raise TemporalError(
            f"Temporal at {address} failed: {error.message.rstrip('.')}. Check the server and TEMPORAL_NAMESPACE, "
            "then try again."
        ) from None


async def has_workers(address: str) -> bool:
    client = await client_at(address)
    request = DescribeTaskQueueRequest(
        namespace=client.namespace,
        task_queue=TaskQueue(name=task_queue()),
        task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
    )
    with reported(address):
        return bool((await client.workflow_service.describe_task_queue(request)).pollers)
