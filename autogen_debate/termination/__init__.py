"""Termination conditions. Each works in a `DebateTeam` and in AutoGen's own teams."""

from ._conditions import ConsensusTermination, RepetitionTermination, RoundLimitTermination, VerdictTermination
from ._edges import decision_is, no_verdict
from ._progress import ConvergenceTermination, DeadlockTermination, StanceTermination

__all__ = [
    "ConsensusTermination",
    "DeadlockTermination",
    "RepetitionTermination",
    "RoundLimitTermination",
    "VerdictTermination",
    "decision_is",
    "no_verdict",
]
