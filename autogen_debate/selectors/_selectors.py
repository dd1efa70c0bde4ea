"""The built-in selectors."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_core import Component, ComponentBase
from pydantic import BaseModel

from ..errors import SelectorError
from ..formats import DEFAULT_FORMAT, Scenario, changed, from_format
from ..interop import import_path, imported
from ._floor import Floor, Step

Choice = str | Step | None
SelectorFunction = Callable[..., Choice | Awaitable[Choice]]


class SelectorConfig(BaseModel):
    scenario: dict[str, Any] | None = None


class PhaseSelector(ComponentBase[BaseModel], Component[SelectorConfig]):
    """Follows the phases. Subclass it and override `next_step` to choose differently.

    A `DebateTeam` gives it the team's own phases. The arguments are for a stock `SelectorGroupChat`, which takes an
    instance as its `selector_func`.
    """

    component_type = "selector"
    component_config_schema = SelectorConfig
    component_provider_override: ClassVar[str | None] = "autogen_debate.selectors.PhaseSelector"
    _scenario: Scenario | None = None

    def __init__(self, scenario: Scenario | str | None = None, **fields: Any) -> None:
        if isinstance(scenario, Scenario):
            self._scenario = changed(scenario, **fields)
        elif scenario or fields:
            self._scenario = from_format(scenario or DEFAULT_FORMAT, **fields)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "component_provider_override" not in vars(cls):  # Else a user's subclass would reload as its parent.
            cls.component_provider_override = None

    async def next_step(self, floor: Floor) -> Step | None:
        """The next step, or None to end the debate."""
        return Step(floor.phase, floor.candidates if floor.parallel else floor.candidates[:1])

    async def save_state(self) -> Mapping[str, Any]:
        """What this selector must remember, as JSON data. It is recorded with each step."""
        return {}

    async def load_state(self, state: Mapping[str, Any]) -> None:
        """Called by the team's `load_state`, with what `save_state` returned at the latest step."""

    def __call__(self, messages: Sequence[BaseAgentEvent | BaseChatMessage]) -> str:
        """The next speaker in a stock team: one at a time, and the last one again until a condition stops the chat."""
        order, position, finished = self._order, 0, False
        for message in messages:
            if not isinstance(message, BaseChatMessage):
                continue
            if message.source == "user" and finished:
                position, finished = 0, False
            elif message.source == order[position]:
                position, finished = min(position + 1, len(order) - 1), position == len(order) - 1
        return order[position]

    @cached_property
    def _order(self) -> list[str]:
        scenario = self._scenario or from_format(DEFAULT_FORMAT)
        skipped = scenario.phases_that("propose") if scenario.proposal else []
        opening = [phase for phase in scenario.stage("opening") if phase not in skipped]
        order: list[str] = []
        for phase in opening + scenario.stage("argument") * scenario.rounds + scenario.stage("closing"):
            seats = scenario.speakers(phase)
            order += [seats[turn % len(seats)] for turn in range(phase.turns or len(seats))]
        return order

    def _to_config(self) -> Any:
        scenario = self._scenario
        return SelectorConfig(scenario=scenario.model_dump(mode="json", exclude_defaults=True) if scenario else None)

    @classmethod
    def _from_config(cls, config: Any) -> Self:
        return cls(Scenario.model_validate(config.scenario)) if config.scenario else cls()


class RoundRobinSelector(PhaseSelector):
    """One speaker at a time, so that each sees what the earlier ones said."""

    component_provider_override = "autogen_debate.selectors.RoundRobinSelector"

    async def next_step(self, floor: Floor) -> Step | None:
        return Step(floor.phase, floor.candidates[:1])


class ModelSelector(PhaseSelector):
    """A model picks one speaker at a time among those that the phase allows."""

    component_provider_override = "autogen_debate.selectors.ModelSelector"

    async def next_step(self, floor: Floor) -> Step | None:
        picked = await floor.ask_model() if len(floor.candidates) > 1 else None
        return Step(floor.phase, [picked or floor.candidates[0]])


class FunctionConfig(BaseModel):
    function: str


class FunctionSelector(PhaseSelector):
    """A function with the signature of AutoGen's `selector_func`."""

    component_config_schema: Any = FunctionConfig
    component_provider_override = "autogen_debate.selectors._selectors.FunctionSelector"

    def __init__(self, function: SelectorFunction) -> None:
        self.function = function
        self._takes_candidates = "candidates" in inspect.signature(function).parameters

    async def next_step(self, floor: Floor) -> Step | None:
        return await self.chosen(floor) or await super().next_step(floor)

    async def chosen(self, floor: Floor) -> Step | None:
        extra = {"candidates": floor.candidates} if self._takes_candidates else {}
        choice = self.function(floor.messages(), **extra)
        if inspect.isawaitable(choice):
            choice = await choice
        return choice if choice is None or isinstance(choice, Step) else Step(floor.phase, [choice])

    async def save_state(self) -> Mapping[str, Any]:
        """A callable object keeps its state by having these two methods."""
        return await self.function.save_state() if hasattr(self.function, "save_state") else {}

    async def load_state(self, state: Mapping[str, Any]) -> None:
        if hasattr(self.function, "load_state"):
            await self.function.load_state(state)

    def _to_config(self) -> FunctionConfig:
        return FunctionConfig(function=import_path(self.function))

    @classmethod
    def _from_config(cls, config: Any) -> Self:
        return cls(imported(config.function))


_BY_NAME = {"phase": PhaseSelector, "round_robin": RoundRobinSelector, "model": ModelSelector}


def as_selector(selector: PhaseSelector | SelectorFunction | str) -> PhaseSelector:
    if isinstance(selector, PhaseSelector):
        return selector
    if isinstance(selector, type) and issubclass(selector, PhaseSelector):
        return selector()
    if isinstance(selector, str) and selector in _BY_NAME:
        return _BY_NAME[selector]()
    if callable(selector) and not isinstance(selector, type):
        return FunctionSelector(selector)
    raise SelectorError(f"{selector!r} is no selector. Give a PhaseSelector, a function, or: {', '.join(_BY_NAME)}.")
