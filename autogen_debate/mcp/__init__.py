"""Reviews for a coding agent, over the Model Context Protocol."""

from ._server import create_server
