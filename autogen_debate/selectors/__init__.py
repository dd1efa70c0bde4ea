"""Who speaks next."""

from ._floor import Floor, Step
from ._group_chat import CandidateFunction, GroupChatSelector
from ._schedule import Slot, upcoming
from ._selectors import ModelSelector, PhaseSelector, RoundRobinSelector, SelectorFunction, as_selector
from ._work import allowance, cap, latest_turns, unwritten, waiting

__all__ = ["Floor", "ModelSelector", "PhaseSelector", "RoundRobinSelector", "Step"]
