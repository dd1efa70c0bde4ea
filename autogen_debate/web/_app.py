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
from . import _api, _editor, _pages, _versions
from ._rendering import page, words_for
from ._security import SecurityMiddleware
from ._settings import Settings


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
    app.include_router(_editor.router)
    app.include_router(_pages.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    app.add_middleware(SecurityMiddleware, settings=settings)
    for kind in (DebateError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    """Every error is one sentence under `detail`."""
    words = words_for(request)
    status, message = 422, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problems = (words.error(f"{'.'.join(map(str, item['loc']))}: {item['msg']}.") for item in error.errors()[:5])
        message = words("{problems} Send JSON as /docs describes it.", problems=" ".join(problems))
    elif isinstance(error, UnknownDebate):  # Its own message names a path on the server.
        status, message = 404, words("There is no one debate {id}.", id=repr(error.debate))
    elif isinstance(error, AlreadyRunning | Conflict):
        status = 409
    elif isinstance(error, StoreError):
        status = 503
    if request.method == "GET" and not request.scope["path"].startswith("/api/"):
        return page(request, "error.html", status, message=words.error(message))
    return JSONResponse({"detail": encodable(words.error(message))}, status)
