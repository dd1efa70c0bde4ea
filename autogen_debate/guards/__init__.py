"""Guards that keep a debate honest. Each leaves an event when it steps in."""

from ._embeddings import load, require_extra
from ._inspector import ContentRule, TurnInspector
from ._referee import Referee
