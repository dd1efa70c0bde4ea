"""Putting the server together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ..errors import DebateError, StoreError
from ..record import encodable
from ..service import Conflict, JobManager, Service
from ..store import AlreadyRunning, UnknownDebate
from . import _api, _pages, _versions
from ._security import SecurityMiddleware
from ._settings import Settings

# The errors that a request can cause, and whose advice is written for the command.
_INSTEAD_OF_FLAGS = {
    ", with --say (in Python, say=)": "",
    " with --option (elsewhere, options)": " options",
    "as --proposal": "as the proposal",
    "Name a model with --model": "Choose a model",
    "Use --follow-up in place of --revise": "Start a new debate",
}


def create_app(service: Service, settings: Settings, is_stopping: Callable[[], bool] = lambda: False) -> FastAPI:
    """`is_stopping` lets the event streams end by themselves, before the server has to cancel them."""
    jobs = JobManager(service, settings.resume_keywords)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await jobs.open()
        yield
        await jobs.close()

    app = FastAPI(
        title="autogen-debate", version=version("autogen-debate"), lifespan=lifespan, docs_url=None, redoc_url=None
    )
    app.state.jobs, app.state.settings, app.state.is_stopping = jobs, settings, is_stopping
    app.include_router(_api.router)
    app.include_router(_versions.router)
    app.include_router(_pages.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.add_middleware(SecurityMiddleware, settings=settings)
    for kind in (DebateError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    """Every error is one sentence under `detail`."""
    status, message = 422, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, item['loc']))}: {item['msg']}." for item in error.errors()[:5])
        message = f"{' '.join(problems)} Send JSON as /docs describes it."
    elif isinstance(error, UnknownDebate):  # Its own message names a path on the server.
        status, message = 404, f"There is no one debate {error.debate!r}."
    elif isinstance(error, AlreadyRunning | Conflict):
        status = 409
    elif isinstance(error, StoreError):
        status = 503
    for advice, instead in _INSTEAD_OF_FLAGS.items():
        message = message.replace(advice, instead)
    if request.method == "GET" and not request.scope["path"].startswith("/api/"):
        return _pages.page("error.html", status, message=message)
    return JSONResponse({"detail": encodable(message)}, status)
