"""A user's own functions and classes, which the dumped components name by their import path."""

from autogen_debate.selectors import PhaseSelector, Step


def last_candidate(messages, candidates):
    return candidates[-1]


def same_text(first, second):
    return float(first == second)


def no_rule(text):
    return None


class RiskFirst(PhaseSelector):
    async def next_step(self, floor):
        if "risk" in floor.candidates:
            return Step(floor.phase, ["risk"], instruction="Think of the night shift.")
        return await super().next_step(floor)
