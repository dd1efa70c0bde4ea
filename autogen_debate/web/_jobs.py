"""The debates that this server runs. They belong to no request, so a closed tab stops nothing."""

import asyncio
import hashlib
import logging
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException

from ..errors import DebateError, InputError
from ..formats import Scenario
from ..record import Absence, Call, Event, Report, Transcript, Turn, build_report, readable
from ..service import team_for
from ..store import Store, _notes
from ..teams import DebateTeam, precedent
from ._requests import GateAnswer, NewDebate
from ._settings import Settings

_log = logging.getLogger(__name__)


@dataclass
class _Job:
    team: DebateTeam = field(init=False)
    task: asyncio.Task[None] = field(init=False)
    replies: dict[str, str] = field(default_factory=dict)

    def on_event(self, event: Event) -> None:
        if isinstance(event, Call | Turn | Absence):
            self.replies.pop(event.speaker, None)


class JobManager:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self._jobs: dict[str, _Job] = {}
        self._closing = False
        self._one_change = asyncio.Lock()

    def find(self, debate: str) -> str:
        try:
            return self.store._find(debate)
        except InputError:
            raise HTTPException(404, f"There is no one debate {debate!r}.") from None

    def transcript(self, debate: str) -> Transcript:
        return self.store._transcript(self.find(debate))

    def report(self, transcript: Transcript) -> Report:
        if transcript.header.id not in self._jobs:
            return self.store._report(transcript)
        return build_report(transcript, running=True)

    def is_running(self, debate: str) -> bool:
        return debate in self._jobs or self.store._is_running(debate)

    def live_text(self, debate: str) -> list[dict[str, str]]:
        """The seats that are speaking now, and their words so far."""
        job = self._jobs.get(debate)
        if job is None or (transcript := job.team._transcript) is None or transcript.open_step is None:
            return []
        speaking = (seat for seat in transcript.open_step.speakers if seat not in transcript.arrived)
        return [{"name": transcript.name(seat), "text": readable(job.replies.get(seat, ""))} for seat in speaking]

    async def start(self, request: NewDebate, key: str | None) -> tuple[str, bool]:
        """The debate's id, and whether it is new."""
        digest = hashlib.sha256(request.model_dump_json().encode()).hexdigest()
        if debate := self._delivered(key, digest):
            return debate, False
        background, skipped = [precedent(self.transcript(debate)) for debate in request.precedents], list[str]()
        job = self._job(
            await asyncio.to_thread(self.settings.scenario, request, background, skipped), self.settings.temporal
        )
        panel = job.team._panel
        panel.skipped += skipped
        transcript = job.team._transcript = Transcript(panel.header(""))
        # Stored before the model is loaded, so that the debate exists from the moment that its id is given out.
        job.team._note_run()
        if debate := self._delivered(key, digest):  # A second delivery arrived while the files were read.
            return debate, False
        _notes.accept(self.store, transcript, key, digest)
        self._launch(job, transcript.header.id)
        return transcript.header.id, True

    async def resume(self, debate: str, model: str | None = None, answer: GateAnswer | None = None) -> None:
        async with self._one_change:
            transcript = self.transcript(debate)
            key, gate = transcript.header.id, transcript.gate
            if self.is_running(key):
                raise HTTPException(409, f"Debate {key} is running. Stop it first, or wait.")
            if answer and (gate is None or answer.gate not in (None, gate.key)):
                raise HTTPException(409, f"Debate {key} is not waiting at that gate. Look at it again.")
            if transcript.finished:
                return
            temporal = self.settings.temporal or _notes.place(self.store, key)
            job = self._job(self.settings.resumed(transcript.runs[-1].scenario, model, bool(temporal)), temporal)
            job.team._transcript = transcript
            if answer:
                await job.team.answer(**answer.model_dump(exclude={"gate"}))
            job.team._note_run()
            _notes.accept(self.store, transcript, None, "")
            self._launch(job, key)

    async def stop(self, debate: str) -> None:
        key = self.find(debate)
        if job := self._jobs.get(key):
            job.task.cancel()
            await asyncio.wait([job.task])
            if not self._closing:
                await job.team._abandon()
        elif self.is_running(key):
            raise HTTPException(409, f"Debate {key} is running in another program. Stop it there.")

    async def open(self) -> None:
        """Carry on with whatever a server was running when it last stopped."""
        for debate in _notes.served(self.store):
            try:
                await self.resume(debate)
            except (DebateError, HTTPException) as error:
                _log.warning("Debate %s was not resumed: %s", debate, error)

    async def close(self) -> None:
        self._closing = True
        for debate in list(self._jobs):
            await self.stop(debate)

    def _delivered(self, key: str | None, digest: str) -> str | None:
        if key is None or (earlier := _notes.delivery(self.store, key)) is None:
            return None
        if earlier[0] != digest:
            raise HTTPException(409, "This Idempotency-Key came with another request before. Use a new key.")
        return earlier[1]

    def _job(self, scenario: Scenario, temporal: str | None) -> _Job:
        job = _Job()
        job.team = team_for(
            scenario, temporal, store=self.store, on_event=job.on_event, on_text=job.replies.__setitem__
        )
        return job

    def _launch(self, job: _Job, debate: str) -> None:
        async def run() -> None:
            await job.team.run()

        def finished(task: asyncio.Task[None]) -> None:
            del self._jobs[debate]
            if not task.cancelled() and (error := task.exception()):
                _log.error("Debate %s stopped: %s", debate, error)
            if not self._closing:
                _notes.remove(self.store, debate, _notes.SERVED)

        job.task, self._jobs[debate] = asyncio.create_task(run()), job
        job.task.add_done_callback(finished)
