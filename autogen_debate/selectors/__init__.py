"""Who speaks next."""

from ._floor import Floor, Step
from ._selectors import ModelSelector, PhaseSelector, RoundRobinSelector

__all__ = ["Floor", "ModelSelector", "PhaseSelector", "RoundRobinSelector", "Step"]
