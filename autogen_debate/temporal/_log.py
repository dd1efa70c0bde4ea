"""A transcript as a chain of small signals, so that machines share it with no disk and no payload grows with it.

Each part names the one before, and the first part to do so wins. A worker that was given up for dead can therefore
add nothing once another has taken over. When a history has had its fill of parts, the chain goes on in a new volume.
"""

import json
import secrets
import struct
import zlib
from collections.abc import AsyncGenerator, Iterator, Sequence
from typing import Any

from pydantic import BaseModel
from temporalio.client import Client, WorkflowHandle

from ._workflows import DebateWorkflow, volume_id

# Temporal warns at 256 KB for a payload, and at 10 MB or 10,240 events for a history. A part makes about four events.
PART_BYTES = 200_000
VOLUME_BYTES = 4_000_000
VOLUME_PARTS = 1000

_VERSION = 1
_HEAD = struct.Struct("!B8s8s??")
"""The version, the part's id, that of the part before, and whether it starts and ends its records."""

Record = dict[str, Any]


class Log:
    """A place in the chain of one workflow run. It moves on by reading or by writing."""

    def __init__(self, client: Client, workflow_id: str, run_id: str) -> None:
        self.workflow: WorkflowHandle[Any, Any] = client.get_workflow_handle(workflow_id, run_id=run_id)
        self._client, self._run_id = client, run_id
        self.volume = 0
        self._last = bytes(8)
        self._bytes = self._parts = 0
        self._pieces: list[bytes] = []

    async def read(self, *, follow: bool = False) -> AsyncGenerator[list[Record], None]:
        """The records from here on, as they were committed. To follow is to wait for more until the workflow ends."""
        volume = -1
        while volume < self.volume:
            volume = self.volume
            async for event in self._handle().fetch_history_events(wait_new_event=follow):
                signal = event.workflow_execution_signaled_event_attributes
                data = self._accept(signal.input.payloads[0].data) if signal.signal_name == "part" else None
                if data:
                    yield json.loads(zlib.decompress(data))
                if volume < self.volume:
                    break

    async def read_all(self, *, settled: bool) -> list[Record]:
        """`settled` includes the parts that a dead worker's workflow task held back. It needs a live worker."""
        records: list[Record] = []
        volume = -1
        while volume < self.volume:
            volume = self.volume
            if settled:
                await self._handle().query(DebateWorkflow.settled)
            records += [record async for batch in self.read() for record in batch]
        return records

    async def append(self, records: Sequence[BaseModel]) -> None:
        """All of them or none."""
        data = zlib.compress(f"[{','.join(record.model_dump_json() for record in records)}]".encode())
        for part in self._parts_of(data):
            if self._fills_volume(part):  # First, so that no reader is sent to a volume that is not there.
                await self.workflow.execute_update(DebateWorkflow.open_volume, self.volume + 1)
            await self._handle().signal(DebateWorkflow.part, part)
            self._accept(part)

    def _parts_of(self, data: bytes) -> Iterator[bytes]:
        for start in range(0, len(data), PART_BYTES):
            end = start + PART_BYTES
            yield (
                _HEAD.pack(_VERSION, secrets.token_bytes(8), self._last, not start, end >= len(data)) + data[start:end]
            )

    def _fills_volume(self, part: bytes) -> bool:
        return self._bytes + len(part) >= VOLUME_BYTES or self._parts + 1 >= VOLUME_PARTS

    def _accept(self, part: bytes) -> bytes | None:
        """The whole data, if this part is the next and completes it."""
        _, own, before, starts, ends = _HEAD.unpack_from(part)
        if before != self._last:
            return None
        if self._fills_volume(part):
            self.volume, self._bytes, self._parts = self.volume + 1, 0, 0
        else:
            self._bytes, self._parts = self._bytes + len(part), self._parts + 1
        self._last = own
        pieces = [*([] if starts else self._pieces), part[_HEAD.size :]]
        self._pieces = [] if ends else pieces
        return b"".join(pieces) if ends else None

    def _handle(self) -> WorkflowHandle[Any, Any]:
        if not self.volume:
            return self.workflow
        return self._client.get_workflow_handle(volume_id(self.workflow.id, self._run_id, self.volume))
