"""Termination conditions. Each works in a `DebateTeam` and in AutoGen's own teams."""

from ._conditions import ConsensusTermination, RepetitionTermination, RoundLimitTermination, VerdictTermination

__all__ = ["ConsensusTermination", "RepetitionTermination", "RoundLimitTermination", "VerdictTermination"]
