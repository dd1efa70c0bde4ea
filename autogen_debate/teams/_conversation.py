"""What a panel has heard in an outer chat, and which of it is the question and which the proposal."""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Self

from autogen_agentchat.base import Handoff
from autogen_agentchat.messages import (
    BaseChatMessage,
    HandoffMessage,
    MessageFactory,
    MultiModalMessage,
    TextMessage,
    ToolCallSummaryMessage,
)
from autogen_core import CancellationToken, Image
from autogen_core.models import AssistantMessage

from ..errors import InputError
from ..evidence import Reader, joined_text
from ..record import Document, Picture, encodable

Chosen = str | BaseChatMessage | Sequence[BaseChatMessage] | None
ProposalFrom = str | Sequence[str] | Callable[[Sequence[BaseChatMessage]], Chosen | Awaitable[Chosen]]

USER = "user"
LONGEST_REMARK = 500
_MESSAGES = MessageFactory()


@dataclass
class Submission:
    """What one debate is about."""

    question: str = ""
    proposal: Document | None = None
    authors: list[str] = field(default_factory=list)
    remarks: list[Document] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)


@dataclass(frozen=True)
class Conversation:
    """An outer team sends each message only once. Never changed in place, since debates can run side by side."""

    heard: Sequence[BaseChatMessage] = ()
    """The task, and all that followed it. An empty message with a `debate_id` stands for each debate."""
    run: CancellationToken | None = None
    """Each run of an outer team has a token of its own."""

    def hear(self, messages: Sequence[BaseChatMessage], run: CancellationToken | None) -> Self:
        fresh = [_debate_mark() if _is_debate(message) else message for message in messages]
        heard = [*self.heard, _debate_mark(), *fresh] if self.heard else fresh
        tasks = [place for place, message in enumerate(fresh) if message.source == USER]
        if self.heard:
            tasks = [place for place in tasks if self._is_new_task(fresh, place, run)]
            heard = fresh[tasks[-1] :] if tasks else heard
        elif first := tasks[:1] or [place for place, message in enumerate(fresh) if not _is_debate(message)][:1]:
            heard = [fresh[first[0]], *fresh[: first[0]], *fresh[first[0] + 1 :]]
        else:
            heard = []
        return replace(self, heard=heard, run=run)

    def _is_new_task(self, fresh: Sequence[BaseChatMessage], place: int, run: CancellationToken | None) -> bool:
        """A person in the chat may be called "user" too, and then answers a handoff or follows the work."""
        if isinstance(fresh[place], HandoffMessage):
            return False
        others = [index for index, message in enumerate(fresh) if message.source != USER]
        takes_turns = (run is not None and run is self.run) or any(item.source == USER for item in self.heard[1:])
        return not (takes_turns and others and others[-1] < place)

    async def submission(self, proposal_from: ProposalFrom | None) -> Submission:
        if not self.heard:
            return Submission()
        task, *rest = self.heard
        work = await self._chosen(proposal_from)
        latest = _batches(rest)[-1:] or [[]]
        # The work is to be judged. What else was said since the last debate helps to judge it.
        authors = list(dict.fromkeys(message.source for message in work))
        remarks = [
            message
            for message in latest[0]
            if (message.source not in authors or isinstance(message, ToolCallSummaryMessage)) and message not in work
        ]
        result = Submission(authors=authors)
        result.question = _words(task, result.pictures)
        parts = [
            Reader().verbatim("\n\n".join(_words(item, result.pictures) for item in work if item.source == name), name)
            for name in authors
        ]
        result.proposal = _as_one(parts) if parts else None
        said = ((message.source, _words(message, result.pictures)) for message in remarks)
        result.remarks = [Document(name=source, text=text) for source, text in said if text.strip()]
        return result

    async def _chosen(self, proposal_from: ProposalFrom | None) -> list[BaseChatMessage]:
        rest, spoken = self.heard[1:], [message for message in self.heard if not _is_debate(message)]
        if callable(proposal_from):
            chosen = proposal_from(spoken)
            chosen = await chosen if inspect.isawaitable(chosen) else chosen
            return _default_work(rest) if chosen is None else _checked(chosen)
        if not proposal_from:
            return _default_work(rest)
        names = [proposal_from] if isinstance(proposal_from, str) else proposal_from
        work = [item for name in names for item in _work_of(name, self.heard if name == USER else rest)]
        if silent := [name for name in names if all(message.source != name for message in work)]:
            sources = ", ".join(dict.fromkeys(message.source for message in spoken))
            raise InputError(
                f"proposal_from names {silent[0]!r}, who has written nothing to review. The panel has heard: "
                f"{sources}. Correct the name, or let that agent speak first."
            )
        return work

    def dump(self) -> list[Mapping[str, Any]]:
        """Only its own team could load a structured message again, so it is kept as text."""
        return [_loadable(message).model_dump(mode="json") for message in self.heard]

    @classmethod
    def load(cls, heard: Iterable[Mapping[str, Any]]) -> Self:
        messages = map(_MESSAGES.create, heard)
        return cls([message for message in messages if isinstance(message, BaseChatMessage)])


def _debate_mark() -> TextMessage:
    return TextMessage(content="", source="debate", metadata={"debate_id": ""})


def _is_debate(message: BaseChatMessage) -> bool:
    return "debate_id" in message.metadata


def _loadable(message: BaseChatMessage) -> BaseChatMessage:
    if _MESSAGES.is_registered(type(message)):
        return message
    return TextMessage(content=message.to_text(), source=message.source, models_usage=message.models_usage)


def _batches(messages: Iterable[BaseChatMessage]) -> list[list[BaseChatMessage]]:
    """What was said between one debate and the next."""
    return [list(batch) for is_debate, batch in groupby(messages, _is_debate) if not is_debate]


def _default_work(messages: Sequence[BaseChatMessage]) -> list[BaseChatMessage]:
    """Each agent's latest work since the last debate or, if there is none, what was reviewed last."""
    by_models = {message.source for message in messages if message.models_usage or _beside_handoff(message)}

    def is_remark(message: BaseChatMessage) -> bool:
        # A UserProxyAgent's message differs from a model's only in having no usage.
        typed = bool(by_models) and message.source not in by_models and isinstance(message, TextMessage)
        return message.source == USER or (typed and len(message.to_text()) <= LONGEST_REMARK)

    for says in (_text, _words):
        for batch in reversed(_batches(messages)):
            names = dict.fromkeys(item.source for item in batch if not is_remark(item) and says(item, []).strip())
            if names:
                return [message for name in names for message in _work_of(name, batch)]
    return []


def _work_of(name: str, messages: Sequence[BaseChatMessage]) -> list[BaseChatMessage]:
    """The messages that it last sent in a row. Those before someone else spoke were an earlier draft."""
    runs = [list(run) for source, run in groupby(messages, lambda message: message.source) if source == name]
    for says in (_text, _words):
        for run in reversed(runs):
            if said := [message for message in run if says(message, []).strip()]:
                return [message for message in said if not isinstance(message, ToolCallSummaryMessage)] or said
    return []


def _checked(chosen: object) -> list[BaseChatMessage]:
    if isinstance(chosen, str):
        chosen = TextMessage(content=chosen, source="proposal")
    work: list[Any] = list(chosen) if isinstance(chosen, list | tuple) else [chosen]
    if not all(isinstance(item, BaseChatMessage) for item in work) or not any(_words(x, []).strip() for x in work):
        raise InputError(
            f"proposal_from returned {chosen!r:.200}, which holds nothing to review. "
            "Return a text, a message, a list of messages, or None for the default."
        )
    return work


def _beside_handoff(message: BaseChatMessage) -> str:
    """What a model wrote in the same reply as its call of the handoff."""
    context = message.context if isinstance(message, HandoffMessage) else []
    replies = (item for item in context if isinstance(item, AssistantMessage))
    return "\n\n".join(item.content if isinstance(item.content, str) else item.thought or "" for item in replies)


def _addressed(message: BaseChatMessage) -> str:
    """A handoff's own words, unless they are AutoGen's notice."""
    if isinstance(message, HandoffMessage) and not message.content.startswith(_notice_start(message.target)):
        return encodable(message.content)
    return ""


def _notice_start(target: str) -> str:
    return Handoff(target=target, name="handoff").message.partition(",")[0] + ","


def _text(message: BaseChatMessage, pictures: list[Picture]) -> str:
    """Each picture joins `pictures`, and leaves its name in the text."""
    if isinstance(message, HandoffMessage) and message.source != USER:
        return encodable(_beside_handoff(message))
    if not isinstance(message, MultiModalMessage):
        return encodable(message.to_text())
    lines = []
    for part in message.content:
        if isinstance(part, Image):
            pictures.append(Picture(name=f"picture {len(pictures) + 1}", source=message.source, png=part.to_base64()))
        lines.append(part if isinstance(part, str) else f"[{pictures[-1].name}]")
    return encodable("\n".join(lines))


def _words(message: BaseChatMessage, pictures: list[Picture]) -> str:
    """An agent that only ever hands off may have put its work in the handoff itself."""
    return _text(message, pictures) or _addressed(message)


def _as_one(parts: Sequence[Document]) -> Document:
    if len(parts) == 1:
        return parts[0]
    name, unread = ", ".join(part.name for part in parts), [cause for part in parts for cause in part.unread]
    return Document(name=name, text=joined_text(parts), joined=True, unread=unread)
