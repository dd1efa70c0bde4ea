"""What a selector is given, and what it returns."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from autogen_agentchat.messages import BaseChatMessage

from ..record import Objection


@dataclass(frozen=True)
class Step:
    """The speakers of one step run at once, blind to each other."""

    phase: str
    speakers: Sequence[str]
    instruction: str = ""


@dataclass(frozen=True)
class Floor:
    """The debate so far, and who may speak now."""

    phase: str
    round: int
    candidates: tuple[str, ...]
    parallel: bool
    objections: Sequence[Objection]
    messages: Callable[[], Sequence[BaseChatMessage]] = field(repr=False)
    """Returns the task and the turns so far."""
    ask_model: Callable[..., Awaitable[str | None]] = field(repr=False)
    """Returns the candidate that the debate's model picks, or None if it could not."""
    roles: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Every seat, and what it is for."""
