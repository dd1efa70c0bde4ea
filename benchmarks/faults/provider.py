"""A provider that argues at random, fails a fifth of its calls, and logs all that it sends."""

import random
import re
import threading
import time
from dataclasses import dataclass
from typing import Any

from tests.support.server import HANG, Request

from .failures import failures

FAILURE_RATE = 0.2
HELD = "held for a kill"
SEVERITIES = ("high", "medium", "low", "low")
GRAVE = ("high", "critical")
CLAUSES = {
    "English": "step {0} of the plan moves one more part of the orders.",
    "Russian": "шаг {0} плана переносит ещё одну часть заказов.",
    "code": "move(orders[{0}], to=shards[{0} % 7], check=True)",
}


def proposal(clauses: int, script: str) -> str:
    return "\n".join(f"Clause {n}: {CLAUSES[script].format(n)}" for n in range(clauses))


@dataclass(frozen=True)
class Sent:
    """One line of the log. `mark` is written into the reply, so a stored turn shows which reply it came from."""

    mark: str
    process: str
    seat: str
    streamed: bool
    clauses: frozenset[str]
    reply: dict[str, Any]
    objections: list[dict[str, Any]]
    """Those that went out, in a good reply or a failed one."""
    failure: str | None
    at: float


class Provider:
    def __init__(self, seed: str, text: str) -> None:
        self.log: list[Sent] = []
        self.reached = threading.Event()
        self._seed, self._text = seed, text
        self._lock = threading.Lock()
        self._process, self._countdown, self._hold = "", 0, False

    def watch(self, process: str, requests: int, *, hold: bool) -> None:
        """Set `reached` at that request of the process. With `hold`, answer neither it nor any after it."""
        with self._lock:
            self._process, self._countdown, self._hold = process, requests, hold
            self.reached.clear()

    def __call__(self, request: Request) -> object:
        with self._lock:
            watched = request.model == self._process
            self._countdown -= watched
            reached = watched and self._countdown <= 0
            # By seat, so that the order in which parallel requests arrive changes nothing.
            mark = f"<{request.seat} {sum(sent.seat == request.seat for sent in self.log)}>"
            rng = random.Random(f"{self._seed} {mark}")
            fails = rng.random() < FAILURE_RATE
            approving = fails and ("objections" not in request.keys or rng.random() < 0.3)
            reply = self._reply(request, rng, mark, approving=approving)
            failure, response = rng.choice(list(failures(request, reply).items())) if fails else (None, reply)
            if reached and self._hold:
                failure, response = HELD, HANG
            clauses = frozenset(re.findall(r"Clause (\d+):", request.prompt))
            streamed = bool(request.body.get("stream"))
            objections = [item for item in reply.get("objections", []) if item["problem"] in repr(response)]
            self.log.append(
                Sent(mark, request.model, request.seat, streamed, clauses, reply, objections, failure, time.monotonic())
            )
            if reached:
                self.reached.set()
        return response

    def _reply(self, request: Request, rng: random.Random, mark: str, *, approving: bool) -> dict[str, Any]:
        if "objections" in request.keys:
            return _challenge(request, rng, mark, approving)
        if "answers" in request.keys:
            return {"answers": {key: _answer(key, rng, mark) for key in request.ids("answers")}}
        if "text" in request.keys:
            return {"text": self._text, "missing_information": [mark]}
        return _judgement(request, rng, mark, approving)


def _challenge(request: Request, rng: random.Random, mark: str, approving: bool) -> dict[str, Any]:
    form = request.schema["properties"]["objections"]
    known = form["items"]["properties"].get("repeats", {}).get("anyOf", [{}])[0].get("enum", [])
    passages = re.findall(r"Clause \d+: [^\n\"]{12}", request.prompt) or [""]
    objections = [
        {
            "quote": rng.choice(passages),
            "problem": " ".join(f"flaw{rng.getrandbits(32):x}" for _ in range(4)),
            "severity": rng.choice((rng.choice(GRAVE), *SEVERITIES[1:])),
            "repeats": rng.choice(known) if known and rng.random() < 0.2 else None,
        }
        for _ in range(0 if approving else min(rng.choice((0, 1, 1, 2)), form.get("maxItems", 1)))
    ]
    statuses = ("resolved",) if approving else ("resolved", "open")
    return {
        "follow_ups": {key: {"reason": mark, "status": rng.choice(statuses)} for key in request.ids("follow_ups")},
        "objections": objections,
        "satisfied": not objections,
        "missing_information": [mark],
    }


def _answer(key: str, rng: random.Random, mark: str) -> dict[str, Any]:
    stance = rng.choice(("fixed", "disputed", "disputed", "accepted"))
    edit = {"find": "", "replace": f"A safeguard is added for {key}."} if stance == "fixed" else None
    return {"reason": mark, "stance": stance, "edit": edit}


def _judgement(request: Request, rng: random.Random, mark: str, approving: bool) -> dict[str, Any]:
    rulings = {
        key: {
            "reason": mark,
            "ruling": "dismissed" if approving else rng.choice(("upheld", "dismissed")),
            "severity": rng.choice((None, None, *SEVERITIES)),
        }
        for key in request.ids("rulings")
    }
    if "decision" not in request.keys:
        return {"rulings": rulings}
    # A careless judge: it approves whatever it has upheld, and whoever went unheard.
    decision = "approve" if approving else rng.choice(("approve", "approve", "approve", "revise", "reject"))
    if decision == "reject" and not any(item["ruling"] == "upheld" for item in rulings.values()):
        decision = "revise"  # It might have no grounds, and then no resume would bring a verdict.
    return {"rulings": rulings, "reason": mark, "decision": decision}
