from collections.abc import Iterable
from enum import IntEnum


class Exit(IntEnum):
    DECIDED = 0
    NO_VERDICT = 1
    BAD_INPUT = 2
    WAITING = 3
    FAIL_ON_MET = 4
    CTRL_C = 130


def gravest(statuses: Iterable[Exit]) -> Exit:
    """Of several debates, the status that a CI step most needs to hear about."""
    order = (Exit.CTRL_C, Exit.FAIL_ON_MET, Exit.BAD_INPUT, Exit.NO_VERDICT, Exit.WAITING, Exit.DECIDED)
    return min(statuses, key=order.index, default=Exit.DECIDED)
