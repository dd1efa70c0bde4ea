"""The submitter's side: an engine that hands its transcript to the workers, and copies theirs into the store."""

from collections.abc import Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from temporalio.client import Client, WorkflowExecutionStatus
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.service import RPCError, RPCStatusCode

from ..formats import Role
from ..models import Model, named_default
from ..record import EVENT, Event, Note, RunEnded, RunStarted, Transcript
from ..store import ON_TEMPORAL, Repository
from ..teams import Engine, OnEvent, Panel
from ._connection import client_at, reported, task_queue
from ._log import Log, Record
from ._workflows import DebateWorkflow


class RemotePanel(Panel):
    """Reads the documents. Models, addresses and keys are for the worker to settle."""

    def models_for(self, seat: str, role: Role) -> list[Model]:
        return []

    def settle_scenario(self) -> None:
        self.scenario.model = self.scenario.model or named_default()
        self.models["clerk"] = []

    def seating(self) -> dict[str, str]:
        def holder(role: Role) -> str:
            spec = role.model or self.scenario.model
            return "a person" if role.person else f"{spec.name if spec else 'the default model'} on a worker"

        return {seat: holder(role) for seat, role in self.scenario.roles.items()}

    def run_started(self) -> RunStarted:
        started = super().run_started()
        if "concurrency" in self.scenario.model_fields_set:
            started.scenario["concurrency"] = self.scenario.concurrency
        return started


class RemoteEngine(Engine):
    """Cancelling its run only stops the copying. The debate goes on, and a later run catches up."""

    address: str
    panel_type = RemotePanel
    _answered = False
    _on_event: OnEvent = None

    @property
    def _repository(self) -> Repository:
        assert self.options.store is not None
        return self.options.store

    async def answer(self, **answer: Any) -> None:
        await super().answer(**answer)
        self._answered = True

    def note_run(self) -> None:
        # Otherwise the workers may be ahead of this copy, and an event here would fork the debate.
        if self._answered or self.transcript.ended or not self.transcript.runs:
            self._answered = False
            super().note_run()

    async def abandon(self) -> None:
        client, transcript = await client_at(self.address), self.transcript
        with reported(self.address), self._repository.claim(transcript):
            log = await _latest_log(client, transcript)
            if log:
                with suppress(RPCError):  # It has ended already.
                    await log.workflow.terminate("Stopped by a user.")
                self._catch_up(await log.read_all(settled=False))
            if transcript.ended is None:
                self._record([RunEnded(status="interrupted", reason=transcript.say("cancelled"))])

    async def run(self, on_event: OnEvent = None, *, live: bool = False) -> None:
        """Workers send whole events only, so `live` adds nothing."""
        if self.transcript.finished:
            return
        client, self._on_event = await client_at(self.address), on_event
        with reported(self.address), self._repository.claim(self.transcript):
            log = await self._hand_in(client)
            if log:
                await self._follow(log)

    async def _hand_in(self, client: Client) -> Log | None:
        """The log to follow, or None if the workers had finished."""
        transcript = self.transcript
        self.note_run()
        if not transcript.steps and len(transcript.events) == 1:
            for cause in self.panel.skipped:
                transcript.append(Note(text=transcript.say("file_skipped", cause=cause)))
        self._repository.save(transcript, notes={ON_TEMPORAL: {"address": self.address}})
        log = await _latest_log(client, transcript)
        theirs = await log.read_all(settled=False) if log else []
        agrees = self._catch_up(theirs)
        if log and transcript.ended:
            await _release(log, transcript)
            return None
        in_step = len(theirs) == len(transcript.events) + 1
        resting = not theirs or theirs[-1].get("type") == "run_ended"
        if log and agrees and (in_step or resting):
            with _unless_gone():
                return await _send(log, transcript, len(theirs))
        if not isinstance(transcript.events[-1], RunStarted | Note):
            self._record([self.panel.run_started()])
        handle = await client.start_workflow(
            DebateWorkflow.run,
            id=_workflow_id(transcript),
            task_queue=task_queue(),
            id_conflict_policy=WorkflowIDConflictPolicy.TERMINATE_EXISTING,
        )
        return await _send(Log(client, handle.id, handle.result_run_id or ""), transcript, 0)

    async def _follow(self, log: Log) -> None:
        transcript = self.transcript
        if self._on_event:
            self._on_event(transcript.runs[-1])
        async with aclosing(log.read(follow=True)) as batches:
            async for records in batches:
                self._record(list(map(EVENT.validate_python, records)))
                if transcript.ended:
                    return await _release(log, transcript)
        status = (await log.workflow.describe()).status or WorkflowExecutionStatus.FAILED
        reason = transcript.say("workflow_ended", status=status.name.lower())
        return self._record([RunEnded(status="interrupted", reason=reason)])

    def _catch_up(self, theirs: list[Record]) -> bool:
        """Whether the two copies are of one course of events. If so, ours gets what it lacks."""
        ours = self.transcript.events
        common = min(len(theirs) - 1, len(ours))
        if common > 0 and EVENT.validate_python(theirs[common]) != ours[common - 1]:
            return False
        missed = theirs[len(ours) + 1 :]
        if missed:
            self._record(list(map(EVENT.validate_python, missed)))
        return True

    def _record(self, events: list[Event]) -> None:
        for event in events:
            self.transcript.append(event)
        self._repository.save(self.transcript)
        if self._on_event:
            for event in events:
                self._on_event(event)


def _workflow_id(transcript: Transcript) -> str:
    """With its time, because two stores give the same row of a batch the same id."""
    return f"debate-{transcript.header.id}-{transcript.header.created:%Y%m%d%H%M%S%f}"


@contextmanager
def _unless_gone() -> Iterator[None]:
    """A workflow that never began, or has ended, is no failure: the debate gets a new one."""
    try:
        yield
    except RPCError as error:
        if error.status != RPCStatusCode.NOT_FOUND:
            raise


async def _latest_log(client: Client, transcript: Transcript) -> Log | None:
    with _unless_gone():
        found = await client.get_workflow_handle(_workflow_id(transcript)).describe()
        return Log(client, found.id, found.run_id)
    return None


async def _send(log: Log, transcript: Transcript, known: int) -> Log:
    unsent = [transcript.header, *transcript.events][known:]
    if unsent:
        await log.append(unsent)
    await log.workflow.signal(DebateWorkflow.proceed)
    return log


async def _release(log: Log, transcript: Transcript) -> None:
    """The result is in the store, so the workflow may end, unless it waits at a gate."""
    if not transcript.gate:
        with suppress(RPCError):
            await log.workflow.signal(DebateWorkflow.collected)
