"""Random debates, played into a transcript and into the oracle at once."""

from itertools import count

from autogen_debate.record._events import EVENT, Brief, Document, Header
from autogen_debate.record._report import build_report
from autogen_debate.record._transcript import Transcript
from autogen_debate.record._verdict import outcome_of

from .ledger_oracle import CHALLENGERS, RANK, Oracle
from .replies import PROPOSAL, QUESTION

SECTION_END = PROPOSAL.index("\n")


class Game:
    """Moves also name objections that are not theirs to touch, or that do not exist."""

    def __init__(self, rng, after_event=lambda transcript: None):
        self.rng, self._after_event, self._serial = rng, after_event, count()
        self.oracle = Oracle(submitted=rng.random() < 0.5)
        self.failure_rate = rng.choice((0, 0, 0.15, 0.6))
        self._severities = rng.choice((list(RANK), ["low", "medium"]))
        proposal = Document(name="plan.md", text=PROPOSAL) if self.oracle.submitted else None
        names = {seat: seat for seat in ("proposer", *CHALLENGERS, "judge")}
        brief = Brief(question=QUESTION, proposal=proposal)
        self.transcript = Transcript(
            Header(format="review", language="en", brief=brief, names=names, challengers=CHALLENGERS)
        )
        self.add("run_started", scenario={}, models={})
        if not proposal:
            self.step("propose", "propose", 0, {"proposer": {"text": PROPOSAL}})

    def add(self, type, **fields):
        self.transcript.append(EVENT.validate_python({"type": type, **fields}))
        self._after_event(self.transcript)

    def step(self, phase, kind, round, moves, partial=()):
        place = {"step": len(self.transcript.steps) + 1, "phase": phase, "round": round, "kind": kind}
        self.add("step_started", **place, speakers=list(moves))
        for seat in self.rng.sample(list(moves), len(moves)):  # They arrive in any order.
            if moves[seat] is None:
                self.add("absence", **place, speaker=seat, cause="temporary", message="HTTP 500")
            else:
                move = {"kind": kind, **moves[seat]}
                self.add("turn", **place, speaker=seat, move=move, text="", partial=seat in partial)
        self.add("step_ended", step=place["step"])

    def play(self, steps):
        """Any kind of step may follow any other, since a selector or a scenario may order them so."""
        for _ in range(steps):
            self.rng.choice((self.challenge, self.challenge, self.challenge, self.answer, self.answer, self.rule))()
            yield self

    def _some_ids(self):
        return [key for key in [*self.oracle.items, "O999"] if self.rng.random() < 0.85]

    def challenge(self, seats=None, round=1, sections=True):
        rng = self.rng
        seats = seats or rng.sample(CHALLENGERS, rng.choice((1, 2, 3, 3)))
        moves = {seat: None if rng.random() < self.failure_rate else self._challenge(sections) for seat in seats}
        self.step("challenge", "challenge", round, moves)
        self.oracle.challenge(moves)

    def _challenge(self, sections):
        rng, end = self.rng, len(self.transcript.ledger.draft.text)
        objections = [
            {
                "problem": f"Problem {next(self._serial)}.",
                "quote": rng.choice(PROPOSAL.splitlines()),
                "severity": rng.choice(self._severities),
                "repeats": rng.choice([*self.oracle.items, "O999"]) if rng.random() < 0.3 else None,
            }
            for _ in range(rng.choice((0, 0, 1, 2)))
        ]
        follow_ups = {key: {"reason": "So.", "status": rng.choice(("resolved", "open"))} for key in self._some_ids()}
        span = rng.choice((None, None, None, (0, SECTION_END), (SECTION_END, end))) if sections else None
        return {"objections": objections, "follow_ups": follow_ups, "span": span}

    def answer(self, ids=None, round=1):
        answers = {
            key: {
                "reason": "So.",
                "stance": self.rng.choice(("fixed", "disputed", "disputed", "accepted")),
                "edit": {"find": "", "replace": f"Edit {next(self._serial)}."},
            }
            for key in ids or self._some_ids()
        }
        self.step("answer", "answer", round, {"proposer": {"answers": answers}})
        self.oracle.answer({"answers": answers})

    def rule(self, ids=None, decides=None):
        rng = self.rng
        rulings = {
            key: {
                "reason": "So.",
                "ruling": rng.choice(("upheld", "dismissed")),
                "severity": rng.choice((None, None, *self._severities)),
                "change": f"Change {key}.",
            }
            for key in (self._some_ids() if ids is None else ids)
        }
        decision = {"reason": "So.", "decision": rng.choice(("approve", "approve", "approve", "revise", "reject"))}
        decides = rng.random() < 0.85 if decides is None else decides
        move = {"rulings": rulings, "decision": decision if decides else None}
        self.step("verdict", "rule", 0, {"judge": move}, partial=() if decides else ("judge",))
        self.oracle.rule(move)

    def report(self):
        """The report that the debate would have if it ended here."""
        outcome = outcome_of(self.transcript)
        self.add("run_ended", status="decided" if outcome.decision else "no_verdict", reason=outcome.reason)
        return build_report(self.transcript)
