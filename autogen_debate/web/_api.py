"""The HTTP API."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, StreamingResponse
from pydantic import BaseModel

from ..formats import _loading
from ..history._comparison import Comparison, compare
from ..history._measures import Measures, measure, record_incident
from ..record._events import Status
from ..record._report import Report
from ..reports._html import to_html
from ..reports._markdown import to_markdown
from ..store import _notes
from ..store._store import Entry
from ._desk import Desk
from ._requests import GateAnswer, NewDebate, Outcome, Resumption

POLL_SECONDS = 0.2
POLLS_PER_HEARTBEAT = 50

router = APIRouter(prefix="/api")


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


AtDesk = Annotated[Desk, Depends(_desk)]


class Receipt(BaseModel):
    id: str
    status: Status


def _receipt(desk: Desk, debate: str) -> Receipt:
    report = desk.report(desk.transcript(debate))
    return Receipt(id=report.id, status=report.status)


@router.post("/debates", status_code=202)
async def start_debate(
    request: NewDebate,
    response: Response,
    desk: AtDesk,
    idempotency_key: Annotated[str | None, Header(max_length=200)] = None,
) -> Receipt:
    """Start a debate. The same request with the same Idempotency-Key gives 200 and the first debate."""
    debate, new = await desk.start(request, idempotency_key or None)
    response.status_code, response.headers["location"] = 202 if new else 200, f"/api/debates/{debate}"
    return _receipt(desk, debate)


@router.get("/debates")
def list_debates(desk: AtDesk, q: str = "") -> list[Entry]:
    """The stored debates, the latest first; with q, those that hold all its words."""
    return desk.store.search(q) if q.strip() else desk.store.entries()


@router.get("/debates/{debate}")
def get_report(debate: str, desk: AtDesk) -> Report:
    """The report so far. Ask until its status is no longer `running`."""
    return desk.report(desk.transcript(debate))


@router.get("/debates/{debate}/report.md", response_class=PlainTextResponse)
def get_markdown(debate: str, desk: AtDesk) -> str:
    """The report as Markdown."""
    return to_markdown(desk.report(desk.transcript(debate)))


@router.get("/debates/{debate}/report.html", response_class=HTMLResponse)
def get_html(debate: str, desk: AtDesk) -> HTMLResponse:
    """The report as one self-contained file."""
    transcript = desk.transcript(debate)
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return HTMLResponse(to_html(transcript, desk.report(transcript)), headers={"content-security-policy": policy})


@router.get("/debates/{debate}/record")
def get_record(debate: str, desk: AtDesk) -> dict[str, Any]:
    """Every event, with each prompt and reply."""
    return desk.transcript(debate).dump()


@router.get("/debates/{debate}/events", response_class=StreamingResponse)
async def stream_events(
    debate: str, desk: AtDesk, after: int = 0, last_event_id: Annotated[int | None, Header()] = None
) -> StreamingResponse:
    """Server-sent events: `record` for each stored event after that position, `text` for words as they arrive, and
    `end` when the debate is no longer running."""
    position = min(after if last_event_id is None else last_event_id, 2**62)
    return StreamingResponse(_events(desk, desk.find(debate), position), media_type="text/event-stream")


async def _events(desk: Desk, debate: str, position: int) -> AsyncIterator[str]:
    """Read from the store, so that a debate in another process can be watched too."""
    shown: object = None
    polls = 0
    while True:
        running = desk.is_running(debate)
        for place, event in _notes.events_after(desk.store, debate, position):
            position = place
            yield f"id: {place}\nevent: record\ndata: {json.dumps(event)}\n\n"
        if not running:
            yield "event: end\ndata: {}\n\n"
            return
        if (speaking := desk.live_text(debate)) != shown or (polls := polls + 1) % POLLS_PER_HEARTBEAT == 0:
            shown = speaking
            yield f"event: text\ndata: {json.dumps(speaking)}\n\n"
        await asyncio.sleep(POLL_SECONDS)


@router.post("/debates/{debate}/answer")
async def answer_gate(debate: str, answer: GateAnswer, desk: AtDesk) -> Receipt:
    """Answer the gate at which a debate waits, and carry on."""
    await desk.resume(key := desk.find(debate), answer=answer)
    return _receipt(desk, key)


@router.post("/debates/{debate}/stop")
async def stop_debate(debate: str, desk: AtDesk) -> Receipt:
    """Stop a debate. Its finished turns are kept."""
    await desk.stop(key := desk.find(debate))
    return _receipt(desk, key)


@router.post("/debates/{debate}/resume")
async def resume_debate(debate: str, desk: AtDesk, request: Resumption | None = None) -> Receipt:
    """Carry on with a debate that stopped."""
    await desk.resume(key := desk.find(debate), request.model if request else None)
    return _receipt(desk, key)


@router.post("/debates/{debate}/outcomes")
def record_outcome(debate: str, outcome: Outcome, desk: AtDesk) -> Measures:
    """Record something that really went wrong."""
    record_incident(desk.store, key := desk.find(debate), outcome.text, outcome.objection)
    return measure(desk.store, [desk.transcript(key)])


@router.get("/compare")
def compare_debates(a: str, b: str, desk: AtDesk) -> Comparison:
    """Two debates side by side."""
    return compare(desk.store, desk.find(a), desk.find(b))


@router.get("/stats")
def get_stats(desk: AtDesk) -> Measures:
    """Measures over all debates."""
    return measure(desk.store, (desk.store._transcript(entry.id) for entry in desk.store.entries()))


@router.get("/formats")
def list_formats() -> dict[str, str]:
    """The YAML of each built-in format."""
    return {name: _loading.format_source(name) for name in _loading.format_names()}


@router.get("/models")
def list_models(desk: AtDesk) -> list[str]:
    """The models that a request may choose. The first is the default."""
    return desk.settings.choices()
