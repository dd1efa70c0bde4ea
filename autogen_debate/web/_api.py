"""The HTTP API."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, StreamingResponse
from pydantic import BaseModel

from ..formats import format_names, format_source
from ..history import Comparison, Measures, compare, correct_incident, measure, record_incident, remove_incident
from ..record import Report, Status
from ..reports import to_markdown
from ..service import JobManager
from ..store import Entry
from ._requests import GateAnswer, NewDebate, Outcome, Resumption
from ._rewording import saved_page
from ._settings import Settings

POLL_SECONDS = 0.2
POLLS_PER_HEARTBEAT = 50

router = APIRouter(prefix="/api")


async def _jobs(request: Request) -> JobManager:
    jobs: JobManager = request.app.state.jobs
    return jobs


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


Jobs = Annotated[JobManager, Depends(_jobs)]
ServerSettings = Annotated[Settings, Depends(_settings)]


class Receipt(BaseModel):
    id: str
    status: Status


def _receipt(jobs: JobManager, debate: str) -> Receipt:
    report = jobs.report(jobs.repository.transcript(debate))
    return Receipt(id=report.id, status=report.status)


@router.post("/debates", status_code=202)
async def start_debate(
    request: NewDebate,
    response: Response,
    jobs: Jobs,
    settings: ServerSettings,
    idempotency_key: Annotated[str | None, Header(max_length=200)] = None,
) -> Receipt:
    """Start a debate. The same request with the same Idempotency-Key gives 200 and the first debate."""
    digest = hashlib.sha256(request.model_dump_json().encode()).hexdigest()
    delivery = (idempotency_key, digest) if idempotency_key else None
    debate, new = await jobs.start(partial(settings.scenario, request), request.precedents, delivery)
    response.status_code, response.headers["location"] = 202 if new else 200, f"/api/debates/{debate}"
    return _receipt(jobs, debate)


@router.get("/debates")
def list_debates(jobs: Jobs, q: str = "") -> list[Entry]:
    """The stored debates, the latest first; with q, those that hold all its words."""
    return jobs.repository.search(q) if q.strip() else jobs.repository.entries()


@router.get("/debates/{debate}")
def get_report(debate: str, jobs: Jobs) -> Report:
    """The report so far. Ask until its status is no longer `running`."""
    return jobs.report(jobs.repository.transcript(debate))


@router.get("/debates/{debate}/report.md", response_class=PlainTextResponse)
def get_markdown(debate: str, jobs: Jobs) -> str:
    """The report as Markdown."""
    return to_markdown(jobs.report(jobs.repository.transcript(debate)))


@router.get("/debates/{debate}/report.html", response_class=HTMLResponse)
def get_html(debate: str, jobs: Jobs) -> HTMLResponse:
    """The report as one self-contained file."""
    transcript = jobs.repository.transcript(debate)
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return HTMLResponse(saved_page(transcript, jobs.report(transcript)), headers={"content-security-policy": policy})


@router.get("/debates/{debate}/record")
def get_record(debate: str, jobs: Jobs) -> dict[str, Any]:
    """Every event, with each prompt and reply."""
    return jobs.repository.transcript(debate).dump()


@router.get("/debates/{debate}/events", response_class=StreamingResponse)
async def stream_events(
    debate: str, request: Request, jobs: Jobs, after: int = 0, last_event_id: Annotated[int | None, Header()] = None
) -> StreamingResponse:
    """Server-sent events: `record` for each stored event after that position, `text` for words as they arrive, and
    `end` when the debate is no longer running."""
    position = min(after if last_event_id is None else last_event_id, 2**62)
    events = _events(jobs, jobs.repository.find(debate), position, request.app.state.is_stopping)
    return StreamingResponse(events, media_type="text/event-stream")


async def _events(jobs: JobManager, debate: str, position: int, is_stopping: Callable[[], bool]) -> AsyncIterator[str]:
    """Read from the store, so that a debate in another process can be watched too."""
    shown: object = None
    polls = 0
    while not is_stopping():
        running = jobs.is_running(debate)
        for place, event in jobs.repository.events_after(debate, position):
            position = place
            yield f"id: {place}\nevent: record\ndata: {json.dumps(event)}\n\n"
        if not running:
            yield "event: end\ndata: {}\n\n"
            return
        speaking, polls = jobs.live_text(debate), polls + 1
        if speaking != shown or polls % POLLS_PER_HEARTBEAT == 0:
            shown = speaking
            yield f"event: text\ndata: {json.dumps(speaking)}\n\n"
        await asyncio.sleep(POLL_SECONDS)


@router.post("/debates/{debate}/answer")
async def answer_gate(debate: str, answer: GateAnswer, jobs: Jobs) -> Receipt:
    """Answer the gate at which a debate waits, and carry on."""
    key = jobs.repository.find(debate)
    await jobs.resume(key, answer=answer.model_dump(exclude={"gate"}), gate=answer.gate)
    return _receipt(jobs, key)


@router.post("/debates/{debate}/stop")
async def stop_debate(debate: str, jobs: Jobs) -> Receipt:
    """Stop a debate. Its finished turns are kept."""
    key = jobs.repository.find(debate)
    await jobs.stop(key)
    return _receipt(jobs, key)


@router.post("/debates/{debate}/resume")
async def resume_debate(debate: str, jobs: Jobs, request: Resumption | None = None) -> Receipt:
    """Carry on with a debate that stopped."""
    key = jobs.repository.find(debate)
    await jobs.resume(key, request.model if request else None)
    return _receipt(jobs, key)


@router.post("/debates/{debate}/outcomes")
def record_outcome(debate: str, outcome: Outcome, jobs: Jobs) -> Measures:
    """Record something that really went wrong."""
    key = jobs.repository.find(debate)
    record_incident(jobs.repository, key, outcome.text, outcome.objection)
    return measure(jobs.repository, [key])


@router.put("/debates/{debate}/outcomes/{incident}")
def correct_outcome(debate: str, incident: str, outcome: Outcome, jobs: Jobs) -> Measures:
    """Correct a recorded outcome, named by its `id`."""
    key = jobs.repository.find(debate)
    correct_incident(jobs.repository, key, incident, outcome.text, outcome.objection)
    return measure(jobs.repository, [key])


@router.delete("/debates/{debate}/outcomes/{incident}")
def remove_outcome(debate: str, incident: str, jobs: Jobs) -> Measures:
    """Remove a recorded outcome."""
    key = jobs.repository.find(debate)
    remove_incident(jobs.repository, key, incident)
    return measure(jobs.repository, [key])


@router.get("/compare")
def compare_debates(a: str, b: str, jobs: Jobs) -> Comparison:
    """Two debates side by side."""
    return compare(jobs.repository, a, b)


@router.get("/stats")
def get_stats(jobs: Jobs) -> Measures:
    """Measures over all debates."""
    return measure(jobs.repository, [entry.id for entry in jobs.repository.entries()])


@router.get("/formats")
def list_formats() -> dict[str, str]:
    """The YAML of each built-in format."""
    return {name: format_source(name) for name in format_names()}


@router.get("/models")
def list_models(settings: ServerSettings) -> list[str]:
    """The models that a request may choose. The first is the default."""
    return settings.choices()
