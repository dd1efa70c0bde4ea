"""The pages. The server renders them; a small script only posts forms and swaps fragments in."""

import re
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from ..formats import DEFAULT_FORMAT, format_names
from ..history import compare, described, measure, with_versions
from ..record import Call
from ..reports import environment
from . import _notices
from ._api import Jobs, ServerSettings, get_stats
from ._history import HistoryQuery, history_values
from ._rendering import page, words_for
from ._requests import MAX_REQUEST_BYTES
from ._rewording import compared, page_values
from ._security import COOKIE, matches, session_for
from ._versions import revised_text

# A browser reads //host and /\host as another site, and drops tabs and line breaks first.
_OWN_PAGE = re.compile(r"/\w")

Back = Annotated[str, Query(alias="next")]

router = APIRouter(include_in_schema=False)


@router.get("/")
def new_debate(request: Request, settings: ServerSettings) -> HTMLResponse:
    formats = sorted(format_names(), key=lambda name: name != DEFAULT_FORMAT)
    return page(request, "new.html", formats=formats, models=settings.choices(), limit=MAX_REQUEST_BYTES)


@router.get("/debates")
def history(request: Request, jobs: Jobs, query: Annotated[HistoryQuery, Query()]) -> HTMLResponse:
    return page(request, "history.html", **history_values(jobs.repository, query, words_for(request).language))


@router.get("/stats")
def stats(request: Request, jobs: Jobs) -> HTMLResponse:
    words = words_for(request)
    return page(request, "stats.html", measures=described(get_stats(jobs), words, words.value))


@router.get("/compare")
def comparison(
    request: Request, jobs: Jobs, ids: Annotated[list[str] | None, Query(alias="id")] = None
) -> HTMLResponse:
    if ids is None or len(ids) != 2:
        raise HTTPException(400, "Tick exactly two debates to compare.")
    pair = compare(jobs.repository, *ids)
    return page(request, "compare.html", ids=pair.ids, sections=compared(jobs.repository, pair, words_for(request)))


@router.get("/debates/{debate}")
def debate_page(
    request: Request, debate: str, jobs: Jobs, settings: ServerSettings, seen: int | None = None
) -> HTMLResponse:
    """`seen` is how many answers there were on a page whose own answer was refused."""
    transcript = jobs.repository.transcript(debate)
    words = words_for(request)
    report = with_versions(jobs.repository, jobs.report(transcript))
    measures = measure(jobs.repository, [transcript.header.id])
    return page(
        request,
        "debate.html",
        **page_values(transcript, report),
        position=len(transcript.events),
        seen=seen,
        has_revised=bool(revised_text(transcript, report)),
        retries=_notices.retries(transcript, words),
        remedies=_notices.remedies(transcript, report, words),
        unheard=_notices.unheard(transcript, report),
        decisions=transcript.runs[-1].scenario.get("decisions", {}) if transcript.ledger.decision else {},
        finished=transcript.finished,
        models=settings.choices(),
        measures=described(measures, words, words.value),
        incidents=measures.incidents,
    )


@router.get("/debates/{debate}/progress")
async def progress(debate: str, jobs: Jobs, after: Annotated[int, Query(le=2**62)] = 0) -> dict[str, Any]:
    """The page polls this. A stream would hold one of the six connections that a browser has to a server."""
    key = jobs.repository.find(debate)
    running, events = jobs.is_running(key), jobs.repository.events_after(key, after)
    return {"running": running, "position": events[-1][0] if events else after, "speaking": jobs.live_text(key)}


@router.get("/debates/{debate}/turns/{step}/{seat}")
def turn_page(request: Request, debate: str, step: int, seat: str, jobs: Jobs) -> HTMLResponse:
    transcript = jobs.repository.transcript(debate)
    calls: list[Call] = transcript.calls_by_turn.get((step, seat), [])
    return page(request, "turn.html", debate=transcript.header, name=transcript.name(seat), calls=calls)


@router.get("/docs")
def api_docs(request: Request) -> HTMLResponse:
    """FastAPI's own viewer loads its script from another site."""
    return page(request, "docs.html", api=request.app.openapi(), address=str(request.base_url).rstrip("/"))


@router.get("/login")
def login_page(request: Request, back: Back = "/") -> HTMLResponse:
    return page(request, "login.html", wrong=False, back=back)


@router.post("/login")
async def login(request: Request, settings: ServerSettings, back: Back = "/") -> Response:
    given = parse_qs((await request.body()).decode(errors="replace")).get("token", [""])[0]
    if settings.token is None or not matches(given.strip(), settings.token):
        return page(request, "login.html", 401, wrong=True, back=back)
    response = RedirectResponse(back if _OWN_PAGE.match(back) else "/", 303)
    response.set_cookie(
        COOKIE, session_for(settings.token), httponly=True, samesite="lax", secure=request.url.scheme == "https"
    )
    return response


@router.get("/static/report.css")
def report_style() -> Response:
    return Response(environment().get_template("report.css").render(), media_type="text/css")
