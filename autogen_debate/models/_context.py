"""What the calls of one turn share: the question, the debate's limits, and where records, warnings and text go."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..interop import trace_call
from ..record import Call
from ._budget import Budget
from ._cache import PendingStore
from ._failures import ModelFailure
from ._model import Model
from ._parameters import Request


@dataclass(frozen=True)
class Policy:
    timeout: float | None = None
    retries: int = 3
    backoff: float = 1
    concurrency: int = 8
    asks: int = 3


@dataclass
class CallContext:
    step: int
    seat: str
    policy: Policy
    budget: Budget
    save: Callable[[Call], None]
    warn: Callable[..., None]
    on_text: Callable[[str], None] | None = None
    unsaved: list[Call] = field(default_factory=list)
    """Good replies wait here and are saved together with their turn, so that a crash cannot part the two."""
    replies: int = 0
    pending_cache: PendingStore | None = None

    def flush(self, error: str | None = None, *, unreadable: bool = False) -> None:
        calls, self.unsaved = self.unsaved, []
        if calls and error:
            calls[-1].error, calls[-1].unreadable = error, unreadable
        for call in calls:
            self.save(call)

    def add(self, call: Call) -> None:
        self.budget.charge(call)
        trace_call(call)
        self.unsaved.append(call)
        if call.error:
            self.flush()
        else:
            self.replies += 1


@dataclass
class Question:
    """A fixed view, which any reply that fits the schema answers. A turn overrides the methods."""

    name: str
    view: str = ""
    request: Request = field(default_factory=Request)
    correction: str = ""
    shrinkable_tokens: int = 0
    """The size of the prompt and its reply, if `prepare` can make them smaller."""
    has_draft: bool = False
    """A reply was sent back, and can stand if no better one comes."""
    known_reply: dict[str, Any] | None = None
    """Set by `prepare` if scores have settled it, and no words are needed."""

    async def prepare(self, model: Model) -> None:
        """Fit the view and the request to the model."""

    async def accept(self, reply: dict[str, Any]) -> None:
        """Keep the answer, or raise ModelFailure."""
        self.answer = reply

    def correct(self, failure: ModelFailure) -> None:
        self.correction = f"Your last reply could not be used: {failure}. Reply again, whole, with one JSON object."
