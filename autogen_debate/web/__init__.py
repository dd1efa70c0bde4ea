"""The web page and the HTTP API under it."""

from ._app import create_app
from ._requests import NewDebate
from ._settings import Settings
