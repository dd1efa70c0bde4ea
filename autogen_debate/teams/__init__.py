"""The group chat, and the agent that puts it into other AutoGen apps."""

from ._agent import DebateAgent
from ._engine import Engine, OnEvent
from ._execution import execute
from ._iteration import precedent
from ._options import assemble
from ._setup import Clients, Panel, Resources
from ._team import DebateTeam
from ._tool import DebateTool
