from enum import IntEnum


class Exit(IntEnum):
    DECIDED = 0
    NO_VERDICT = 1
    BAD_INPUT = 2
    WAITING = 3
    FAIL_ON_MET = 4
    CTRL_C = 130
