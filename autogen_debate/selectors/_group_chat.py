"""Choosing speakers by the arguments of AutoGen's SelectorGroupChat."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Self

from autogen_agentchat.messages import BaseChatMessage
from pydantic import BaseModel

from ..errors import SelectorError
from ..interop import import_path, imported
from ..record import one_line
from ._floor import Floor, Step
from ._selectors import FunctionSelector, ModelSelector, PhaseSelector, SelectorFunction, as_selector

CandidateFunction = Callable[[Sequence[BaseChatMessage]], Sequence[str] | Awaitable[Sequence[str]]]


class GroupChatConfig(BaseModel):
    selector_func: str | None = None
    selector_prompt: str | None = None
    candidate_func: str | None = None
    allow_repeated_speaker: bool = False


class GroupChatSelector(PhaseSelector):
    """The function chooses if it will, and else a model does. The phase has the last word on who may speak."""

    component_config_schema: Any = GroupChatConfig
    component_provider_override = "autogen_debate.selectors._group_chat.GroupChatSelector"

    def __init__(
        self,
        selector: PhaseSelector | SelectorFunction | str | None = None,
        selector_prompt: str | None = None,
        candidate_func: CandidateFunction | None = None,
        allow_repeated_speaker: bool = False,
    ) -> None:
        first = as_selector(selector or "model")
        if type(first) not in (FunctionSelector, ModelSelector):
            raise SelectorError(
                "selector_prompt, candidate_func and allow_repeated_speaker are for a model that picks the speakers. "
                "Leave out selector=, or give it a function."
            )
        try:
            (selector_prompt or "").format(roles="", participants="", history="")
        except (AttributeError, KeyError, IndexError, ValueError) as error:
            raise SelectorError(
                f"selector_prompt cannot be filled ({error}). Its fields are {{roles}}, {{participants}} and "
                "{history}; double any other brace."
            ) from None
        self._first = first if isinstance(first, FunctionSelector) else None
        self._prompt, self._candidate_func, self._may_repeat = selector_prompt, candidate_func, allow_repeated_speaker

    async def next_step(self, floor: Floor) -> Step | None:
        if self._first and (step := await self._first.chosen(floor)):
            return step
        thread = floor.messages()
        wanted = await self._wanted(thread, floor)
        candidates = [seat for seat in wanted if seat in floor.candidates] or list(floor.candidates)
        picked = None
        if len(candidates) > 1:
            picked = await floor.ask_model(candidates, self._filled(floor.roles, candidates, thread))
        return Step(floor.phase, [picked or candidates[0]])

    async def _wanted(self, thread: Sequence[BaseChatMessage], floor: Floor) -> Sequence[str]:
        if self._candidate_func is None:
            return [seat for seat in floor.candidates if self._may_repeat or seat != thread[-1].source]
        names = self._candidate_func(thread)
        names = await names if inspect.isawaitable(names) else names
        if not names or any(name not in floor.roles for name in names):
            raise SelectorError(f"candidate_func returned {names!r}. Return a list from: {', '.join(floor.roles)}.")
        return list(dict.fromkeys(names))

    def _filled(self, roles: Mapping[str, str], candidates: list[str], thread: Sequence[BaseChatMessage]) -> str:
        return (self._prompt or "").format(
            roles="\n".join(one_line(f"{seat}: {description}") for seat, description in roles.items()),
            participants=str(candidates),
            history="\n\n".join(f"{message.source}: {one_line(message.to_text())}" for message in thread),
        )

    async def save_state(self) -> Mapping[str, Any]:
        return await self._first.save_state() if self._first else {}

    async def load_state(self, state: Mapping[str, Any]) -> None:
        if self._first:
            await self._first.load_state(state)

    def _to_config(self) -> GroupChatConfig:
        return GroupChatConfig(
            selector_func=import_path(self._first.function) if self._first else None,
            selector_prompt=self._prompt,
            candidate_func=import_path(self._candidate_func) if self._candidate_func else None,
            allow_repeated_speaker=self._may_repeat,
        )

    @classmethod
    def _from_config(cls, config: Any) -> Self:
        first, candidates = (path and imported(path) for path in (config.selector_func, config.candidate_func))
        return cls(first, config.selector_prompt, candidates, config.allow_repeated_speaker)
