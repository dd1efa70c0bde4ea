"""The debates that a server runs in the background. They belong to no request, so a closed tab stops nothing."""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import DebateError, InputError
from ..formats import Scenario
from ..record import Document, Report, Transcript, build_report
from ..teams import Engine
from ._branch import last_review
from ._service import Service

SERVED = "served"
"""The note that a server is running this debate, and is to carry on with it after a restart."""
STARTED_BY_SERVER = "started_by_server"
"""The note that a debate's models and their address were a server's choice, and not its author's."""

ResumeKeywords = Callable[[str | None, Transcript | None], Mapping[str, Any]]

_log = logging.getLogger(__name__)


class Conflict(DebateError):
    """The request does not fit the state that the debate is in."""


class _Job(NamedTuple):
    engine: Engine
    task: asyncio.Task[None]


class JobManager:
    def __init__(self, service: Service, resume_keywords: ResumeKeywords, *, outlive: bool = True) -> None:
        """`resume_keywords` gives those of `Service.resume`, for the model that a request names, if it names one,
        and for the debate, if a server started it.

        With `outlive`, the next server to open carries on with the debates that this one leaves running.
        """
        self.repository = service.repository
        self.service, self._resume_keywords = service, resume_keywords
        self._jobs: dict[str, _Job] = {}
        self._closing, self._outlive = False, outlive
        self._one_change = asyncio.Lock()

    def report(self, transcript: Transcript) -> Report:
        if transcript.header.id not in self._jobs:
            return self.repository.report(transcript)
        return build_report(transcript, running=True)

    def is_running(self, debate: str) -> bool:
        return debate in self._jobs or self.repository.is_running(debate)

    def live_text(self, debate: str) -> list[dict[str, str]]:
        if debate not in self._jobs:
            return []
        engine = self._jobs[debate].engine
        return [{"name": engine.transcript.name(seat), "text": text} for seat, text in engine.speaking().items()]

    async def start(
        self, read: Callable[[list[str]], Scenario], precedents: Sequence[str], delivery: tuple[str, str] | None
    ) -> tuple[str, bool]:
        """The debate's id, and whether it is new. The same `delivery`, a key and a digest, starts only one.

        `read` builds the scenario, in a thread, and lists the files that it skips.
        """
        earlier, skipped = self._delivered(delivery), list[str]()
        if earlier is None:
            scenario = await asyncio.to_thread(read, skipped)
            earlier = self._delivered(delivery)  # A second one may have arrived while the files were read.
        if earlier is not None:
            return earlier, False
        revises = last_review(self.repository, scenario)
        engine = self.service.start(scenario, revises=revises, precedents=precedents, skipped=skipped)
        self._launch(engine, delivery, STARTED_BY_SERVER)
        return engine.transcript.header.id, True

    def revise(self, earlier: Transcript, proposal: Document) -> str:
        """Have the panel of a decided debate review the next version. Returns the new debate's id."""
        header = earlier.header
        if header.git:
            raise InputError(f"Debate {header.id} reviewed a branch. Review the branch again, where its repository is.")
        scenario = self.service.rerun(header.id, **self._keywords(earlier, None))
        # The earlier debate passes its documents on itself.
        engine = self.service.start(scenario.model_copy(update={"proposal": proposal, "files": []}), revises=header.id)
        self._launch(engine, None, *[STARTED_BY_SERVER] if self._is_ours(earlier) else [])
        return engine.transcript.header.id

    async def resume(
        self, debate: str, model: str | None = None, answer: Mapping[str, Any] | None = None, gate: str | None = None
    ) -> None:
        """An answer is taken only if the debate waits at a gate: at the one with the key `gate`, if that is given."""
        async with self._one_change:
            transcript = self.repository.transcript(debate)
            key = transcript.header.id
            if self.is_running(key):
                raise Conflict(f"Debate {key} is running. Stop it first, or wait.")
            if answer and (transcript.gate is None or gate not in (None, transcript.gate.key)):
                raise Conflict(f"Debate {key} is not waiting at that gate. Look at it again.")
            if transcript.finished:
                return
            engine = self.service.resume(transcript, **self._keywords(transcript, model))
            if answer:
                await engine.answer(**answer)
            self._launch(engine)

    async def stop(self, debate: str) -> None:
        key = self.repository.find(debate)
        job = self._jobs.get(key)
        if job:
            job.task.cancel()
            await asyncio.wait([job.task])
            if not self._closing:
                await job.engine.abandon()
        elif self.is_running(key):
            raise Conflict(f"Debate {key} is running in another program. Stop it there.")

    async def open(self) -> None:
        """Carry on with whatever a server was running when it last stopped."""
        for debate in self.repository.with_note(SERVED):
            try:
                await self.resume(debate)
            except DebateError as error:
                _log.warning("Debate %s was not resumed: %s", debate, error)

    async def close(self) -> None:
        self._closing = True
        for debate in list(self._jobs):
            await self.stop(debate)

    def _keywords(self, transcript: Transcript, model: str | None) -> Mapping[str, Any]:
        return self._resume_keywords(model, transcript if self._is_ours(transcript) else None)

    def _is_ours(self, transcript: Transcript) -> bool:
        return bool(self.repository.notes(transcript.header.id, STARTED_BY_SERVER))

    def _delivered(self, delivery: tuple[str, str] | None) -> str | None:
        earlier = delivery and self.repository.delivery(delivery[0])
        if delivery is None or earlier is None:
            return None
        if earlier[0] != delivery[1]:
            raise Conflict("This Idempotency-Key came with another request before. Use a new key.")
        return earlier[1]

    def _launch(self, engine: Engine, delivery: tuple[str, str] | None = None, *notes: str) -> None:
        debate = engine.transcript.header.id
        # Stored before the model is loaded, so that the debate exists from the moment that its id is given out, and
        # in one commit with its key, so that no crash can let the same delivery start a second.
        engine.note_run()
        self.repository.save(
            engine.transcript, {kind: {} for kind in (SERVED, *notes)} if self._outlive else {}, delivery
        )

        def finished(task: asyncio.Task[None]) -> None:
            del self._jobs[debate]
            if not task.cancelled() and task.exception():
                _log.error("Debate %s stopped: %s", debate, task.exception())
            if not self._closing:
                self.repository.remove_notes(debate, SERVED)

        task = asyncio.create_task(engine.run(live=True))
        task.add_done_callback(finished)
        self._jobs[debate] = _Job(engine, task)
