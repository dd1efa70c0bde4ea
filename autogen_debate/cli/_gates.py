"""A person's answer at a gate: from the flags of `debate resume`, or asked on the terminal."""

import getpass
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ..errors import InputError
from ..record import Gate, Report, one_line
from ..reports import to_memo
from ._output import tell
from ._scenarios import STDIN, read_stdin

Answer = dict[str, Any]

MENU = "[a]pprove, [r]eject, [g]uide, one [m]ore round, [o]verrule, or answer [l]ater?"


def from_flags(answer: Answer, overrules: Sequence[str], say: str, by: str) -> Answer | None:
    answer = answer | {"overrule": _overrules(overrules), "say": read_stdin().text if say == STDIN else say}
    return answer | {"by": by or login()} if any(answer.values()) else None


def how_to_answer(report: Report) -> str:
    steering = "--approve, --reject, --guide TEXT, --grant-round or --overrule ID=RULING"
    return f"Answer with: debate resume {report.id} {'--say TEXT' if report.gate and report.gate.seat else steering}"


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask(report: Report, gate: Gate) -> Answer | None:
    """None leaves the debate waiting."""
    listing = (f"{item.id} [{item.severity}, {item.status}] {one_line(item.problem)}" for item in report.objections)
    memo = [to_memo(report)] if report.pending_verdict else []
    tell("\n".join(["", *memo, *([gate.view] if gate.seat else listing), gate.text]))
    try:
        answer = _turn() if gate.seat else _steering(gate)
    except EOFError:
        return None
    return answer and answer | {"by": login()}


def _turn() -> Answer | None:
    tell("End with a line that holds only a full stop. Write nothing to answer later.")
    words = "\n".join(
        takewhile(lambda line: line.strip() not in (".", "。"), (line.rstrip("\n") for line in sys.stdin))
    )
    return {"say": words} if words.strip() else None


def _steering(gate: Gate) -> Answer | None:
    while True:
        match _prompt(MENU).lower()[:1]:
            case "a" if all(_prompt(f"{item} [y/n]").lower().startswith("y") for item in gate.checklist):
                return {"approve": True}
            case "r":
                return {"reject": True, "reason": _prompt("Why?")}
            case "g":
                return {"guidance": _prompt("Guidance for the panel:")}
            case "m":
                return {"grant_round": True, "guidance": _prompt("Guidance for that round, if any:")}
            case "o":
                overrules = _overrules(_prompt("Such as O1=dismissed O2=upheld decision=revise:").split())
                return {"overrule": overrules, "reason": _prompt("Why?")}
            case "l":
                return None


def _prompt(question: str) -> str:
    tell(question)
    return input().strip()


def _overrules(pairs: Sequence[str]) -> dict[str, str]:
    if malformed := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"{malformed[0]!r} gives no ruling. Write it as O1=upheld or O1=dismissed.")
    return dict(pair.split("=", 1) for pair in pairs)


def login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "user"
