"""A worker: it loads a transcript, runs the ordinary team on it, and sends each event back as it happens."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from temporalio import activity
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory
from temporalio.service import RPCError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from ..errors import DebateError, ScenarioError
from ..formats import DEFAULT_FORMAT, Scenario, from_format
from ..models import (
    Connect,
    Model,
    ModelSpec,
    address_of,
    debates_for,
    is_loopback,
    known_keys,
    providers,
    redact,
    sharing_clients,
)
from ..record import Event, RunEnded, Transcript, encodable
from ..teams import Engine
from ._connection import client_at, reported, task_queue
from ._log import Log
from ._workflows import ADVANCE, DebateWorkflow, Volume

HEARTBEAT = timedelta(seconds=2)


@dataclass
class Host:
    """This machine's models. A debate may choose among them, but not send their keys somewhere new."""

    model: ModelSpec
    base_url: str | None
    concurrency: int
    tell: Callable[[str], None]
    _shared: Connect = field(default_factory=sharing_clients)

    def check(self) -> None:
        if not self.model.embedded:  # A worker for hosted models need not have the embedded one installed.
            Engine.checked_panel(self._scenario(from_format(DEFAULT_FORMAT).settings()), self._connect)

    def engine(self, transcript: Transcript) -> Engine:
        return Engine(self._scenario(transcript.runs[-1].scenario), transcript, self._connect)

    def _scenario(self, settings: dict[str, Any]) -> Scenario:
        scenario = Scenario.model_validate(settings | {"proposal": None, "files": []})
        scenario.model = scenario.model or self.model.model_copy()
        scenario.concurrency = min(settings.get("concurrency", self.concurrency), self.concurrency)
        seated = (spec for role in scenario.roles.values() for spec in (role.model, *role.fallback))
        for spec in (scenario.model, scenario.clerk, *scenario.fallback, *seated):
            if spec and not spec.embedded:
                spec.base_url = spec.base_url or self.base_url
        return scenario

    def _connect(self, spec: ModelSpec) -> Model:
        if not spec.embedded and not is_loopback(address_of(spec)):
            address = address_of(spec)
            known = [self.base_url, *(region.url for region in providers()[spec.provider].regions.values())]
            with suppress(ScenarioError):
                known.append(address_of(spec.model_copy(update={"base_url": None})))
            if address not in known:
                raise ScenarioError(f"The worker sends nothing to {address}. To allow it, start it with --base-url.")
        return self._shared(spec)

    @activity.defn(name=ADVANCE)
    async def advance(self) -> None:
        info = activity.info()
        log = Log(activity.client(), info.workflow_id or "", info.workflow_run_id or "")
        beating, name = asyncio.create_task(_beat()), info.workflow_id
        try:
            records = await log.read_all(settled=info.attempt > 1)
            records += await log.read_all(settled=True) if log.volume else []
            transcript = Transcript.load({"header": records[0], "events": records[1:]})
            name = transcript.header.id
            if transcript.ended is None:
                self.tell(f"{name}  taken" + (" over" if info.attempt > 1 else ""))
                ended = await _WorkerRun(transcript, log).run(self)
                self.tell(f"{name}  {ended.status}: {ended.reason}")
        except asyncio.CancelledError:
            why = activity.cancellation_details()
            if not (why and (why.not_found or why.timed_out)):
                raise
            # That is no fault of this worker, and the SDK would log it with a traceback.
            self.tell(f"{name}  dropped: it was stopped, or given to another worker")
            raise ApplicationError("Dropped", category=ApplicationErrorCategory.BENIGN) from None
        finally:
            beating.cancel()


async def _beat() -> None:
    while True:
        activity.heartbeat()
        await asyncio.sleep(HEARTBEAT.total_seconds())


class _WorkerRun:
    """One run of one debate on this worker."""

    def __init__(self, transcript: Transcript, log: Log) -> None:
        self._transcript, self._log = transcript, log
        self._sent = len(transcript.events)
        self._sending, self._news = asyncio.Lock(), asyncio.Event()
        self._failure: RPCError | None = None

    async def run(self, host: Host) -> RunEnded:
        """If it is cancelled, the team's note of that is not sent: another worker carries on."""
        transcript, sender = self._transcript, asyncio.create_task(self._keep_sending())
        try:
            async with aclosing(host.engine(transcript).chat(on_event=self._on_event).run_stream()) as messages:
                async for _ in messages:  # The team starts no step until its reader asks for more.
                    await self._send()
        except RPCError:
            raise
        except Exception as error:
            cause = str(error) if isinstance(error, DebateError) else f"The worker failed: {error!r}"
            transcript.append(RunEnded(status="no_verdict", reason=redact(encodable(cause), known_keys(""))))
        finally:
            async with self._sending:  # Cut off in mid-signal, it would not know whether its part had arrived.
                sender.cancel()
        await self._send()
        assert transcript.ended is not None
        return transcript.ended

    def _on_event(self, event: Event) -> None:
        if not (isinstance(event, RunEnded) and event.status == "interrupted"):
            self._news.set()

    async def _keep_sending(self) -> None:
        """A seat's turn is sent while the others of its step still speak."""
        while await self._news.wait():
            self._news.clear()
            with suppress(RPCError):  # The reader's next send meets it again, and raises.
                await self._send()

    async def _send(self) -> None:
        async with self._sending:
            if self._failure:
                raise self._failure
            events = self._transcript.events[self._sent :]
            if activity.is_cancelled() or not events:
                return
            try:
                await self._log.append(events)
            except RPCError as error:  # The part may have arrived, so only a fresh reading can find the chain's end.
                self._failure = error
                raise
            self._sent += len(events)


async def serve(address: str, host: Host, stop: asyncio.Event) -> None:
    client = await client_at(address)
    with reported(address):
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    worker = Worker(
        client,
        task_queue=task_queue(),
        workflows=[DebateWorkflow, Volume],
        activities=[host.advance],
        # The workflows are a few lines that touch nothing, and the sandbox would import them anew for each debate.
        workflow_runner=UnsandboxedWorkflowRunner(),
        max_concurrent_activities=debates_for(host.concurrency),
        max_heartbeat_throttle_interval=HEARTBEAT * 2,
        sticky_queue_schedule_to_start_timeout=HEARTBEAT,
    )
    async with worker:
        host.tell(f"Working on {task_queue()} at {address}. Default model: {host.model.name}")
        await stop.wait()
