"""Termination conditions. Each works in a `DebateTeam` and in AutoGen's own teams."""

from ._conditions import ConsensusTermination, RepetitionTermination, RoundLimitTermination, VerdictTermination
from ._progress import ConvergenceTermination, DeadlockTermination, StanceTermination

__all__ = [
    "ConsensusTermination",
    "DeadlockTermination",
    "RepetitionTermination",
    "RoundLimitTermination",
    "VerdictTermination",
]
