"""What the store says, checked against what the provider sent. It uses none of the package's own logic."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .provider import GRAVE, Sent

CHALLENGERS = ("correctness", "risk", "operations")

Json = dict[str, Any]


def mark_of(turn: Json) -> str:
    found = re.search(r"<\w+ \d+>", json.dumps(turn["move"]))
    return found[0] if found else "no mark"


def _raised(replies: list[Sent]) -> Counter[tuple[str, str]]:
    return Counter({(sent.seat, item["problem"]) for sent in replies for item in sent.objections})


@dataclass(frozen=True)
class Kill:
    at: float
    settled: bool
    """The provider had stopped answering, and the process had been given time to commit all that it was sent."""


@dataclass
class Audit:
    log: list[Sent]
    kills: dict[str, Kill]
    clauses: int
    parallel: bool
    submitted: bool
    events: list[Json] = field(default_factory=list)
    report: Json | None = None

    def violations(self) -> list[str]:
        found = [*self._turns_are_good_replies(), *self._nothing_is_lost(), *self._nothing_is_asked_twice()]
        if self.report:
            found += self._objections_are_all_there(self.report)
        if self.report and self.report["verdict"]:
            found += self._verdict_is_true(self.report)
        return found

    @cached_property
    def turns(self) -> list[Json]:
        return [event for event in self.events if event["type"] == "turn"]

    @cached_property
    def stored(self) -> list[Sent]:
        """The good replies that became turns, in the order of their commits."""
        good = {sent.mark: sent for sent in self.log if not sent.failure}
        return [good[mark] for mark in map(mark_of, self.turns) if mark in good]

    @cached_property
    def unstored(self) -> list[Sent]:
        return [sent for sent in self.log if not sent.failure and sent not in self.stored]

    def in_flight(self, sent: Sent) -> bool:
        """The window: the process was killed after this reply left, and before it did anything that follows it."""
        kill = self.kills.get(sent.process)
        waited_for = kill is not None and kill.settled and not sent.failure
        later = [other for other in self.log[self.log.index(sent) + 1 :] if other.process == sent.process]
        beside = set(CHALLENGERS) - {sent.seat} if self.parallel and sent.seat in CHALLENGERS else set()
        return kill is not None and not waited_for and all(other.seat in beside for other in later)

    @cached_property
    def late(self) -> list[Sent]:
        """Replies that missed the deadline, as one can on a busy machine. Each needs a stored timeout."""
        timeouts = Counter(
            (event["model"].partition(":")[2], event["speaker"])
            for event in self.events
            if event["type"] == "call" and "timed out" in (event["error"] or "")
        )
        timeouts -= Counter((s.process, s.seat) for s in self.log if s.failure == "hang" and not self._ends_seat(s))
        late = []
        for sent in [*self.unstored, *filter(self._left_no_trace, self.log)]:
            if not self.in_flight(sent) and timeouts[sent.process, sent.seat] > 0:
                timeouts[sent.process, sent.seat] -= 1
                late.append(sent)
        return late

    def _left_no_trace(self, sent: Sent) -> bool:
        """A failed reply with objections, of which no stored call has the end."""
        replies = (event["reply"] or "" for event in self.events if event["type"] == "call")
        return bool(sent.failure and sent.objections) and not any(sent.mark in reply for reply in replies)

    def _ends_seat(self, sent: Sent) -> bool:
        """Whether a kill may have come before this call's deadline."""
        same = [other for other in self.log if (other.process, other.seat) == (sent.process, sent.seat)]
        return sent.process in self.kills and same[-1] is sent

    def _turns_are_good_replies(self) -> Iterator[str]:
        good = {sent.mark for sent in self.stored}
        yield from (f"a failure became a turn: {mark}" for mark in map(mark_of, self.turns) if mark not in good)

    def _nothing_is_lost(self) -> Iterator[str]:
        for sent in self.unstored:
            if not self.in_flight(sent) and sent not in self.late:
                yield f"a finished turn is lost: {sent.mark}"

    def _nothing_is_asked_twice(self) -> Iterator[str]:
        """Every good reply is stored, so work that was asked for twice shows as two turns that do the same."""
        work: Counter[tuple[object, ...]] = Counter()
        followed_up: Counter[str] = Counter()
        heard = 0
        for turn in self.turns:
            move, place = turn["move"], (turn["speaker"], turn["round"])
            heard += turn["kind"] != "rule"
            if turn["kind"] == "rule":  # The judge goes back to work only after hearing more.
                work.update(("ruling", key, heard) for key in move["rulings"])
                work["decision", heard] += move["decision"] is not None
            elif turn["kind"] == "answer":  # A turn that is made up can hold an objection open within its round.
                work.update(("answer", key, followed_up[key], *place) for key in move["answers"])
            else:
                followed_up.update(list(move.get("follow_ups", {})))
                work["last section", *place] += not turn["partial"]
            work["step", turn["step"], turn["speaker"]] += 1
        yield from (f"asked for twice: {key}" for key, times in work.items() if times > 1)

    def _objections_are_all_there(self, report: Json) -> Iterator[str]:
        """Those of a failed reply enter the report when their turn ends, so a killed process may still owe them."""
        failed = [sent for sent in self.log if sent.failure]
        owed = [
            sent for sent in failed if not (self._left_no_trace(sent) and (self.in_flight(sent) or sent in self.late))
        ]
        due = self.stored if report["status"] == "interrupted" else self.stored + owed
        reported = Counter((item["raised_by"], item["problem"]) for item in report["objections"])
        yield from (f"an objection is missing: {key}" for key in _raised(due) - reported)
        yield from (f"an objection is invented: {key}" for key in reported - _raised(self.stored + failed + self.late))

    def _verdict_is_true(self, report: Json) -> Iterator[str]:
        decision, last = report["verdict"]["decision"], self.stored[-1].reply if self.stored else {}
        given = last.get("decision")
        if decision != given and (given, decision) != ("approve", "revise"):
            yield f"false verdict: {decision}, where the judge's last word was {given}"
        rulings = {key: ruling for sent in self.stored for key, ruling in sent.reply.get("rulings", {}).items()}
        follow_ups = {key: item for sent in self.stored for key, item in sent.reply.get("follow_ups", {}).items()}
        severities = {item["problem"]: item["severity"] for sent in self.log for item in sent.objections}
        for item in report["objections"]:
            key = item["repeats"] or item["id"]
            ruling, resolved = rulings.get(key, {}), follow_ups.get(key, {}).get("status") == "resolved"
            if item["status"] != ruling.get("ruling") and not (item["status"] == "resolved" and resolved):
                yield f"false verdict: {item['id']} is {item['status']}, which nobody said"
            grave = (ruling.get("severity") or severities.get(item["problem"])) in GRAVE
            if self.submitted and grave and not ruling:
                yield f"false verdict: {item['id']} is high and the text is unchanged, but it has no ruling"
            if decision == "approve" and ruling.get("ruling") == "upheld" and grave:
                yield f"false verdict: approve beside {item['id']}, which is upheld and high"
        if decision == "approve":
            yield from (f"false verdict: approve with {seat} unheard" for seat in CHALLENGERS if not self._heard(seat))

    def _heard(self, seat: str) -> bool:
        read = {clause for sent in self.stored if sent.seat == seat for clause in sent.clauses}
        asked = [sent for sent in self.log if sent.seat == seat and sent not in self.late]
        return len(read) == self.clauses and max(asked, key=lambda sent: (sent.process, sent.at)) in self.stored
