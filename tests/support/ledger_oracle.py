"""The ledger's rules as the design states them, on plain data. It imports nothing of the package."""

from dataclasses import dataclass, field

CHALLENGERS = ["correctness", "risk", "operations"]
RANK = {"low": 0, "medium": 1, "high": 2}


@dataclass
class Item:
    by: str
    problem: str
    severity: str
    repeats: str | None = None
    status: str = "open"
    stances: list = field(default_factory=list)
    proposers_move: bool = True


@dataclass
class Oracle:
    submitted: bool
    items: dict = field(default_factory=dict)
    edits: list = field(default_factory=list)
    """Each is (objection, text)."""
    edits_seen: int = 0
    sections_read: dict = field(default_factory=dict)
    failed: set = field(default_factory=set)
    decision: str | None = None

    def root(self, key):
        return self.items[self.items[key].repeats or key]

    def originals(self):
        return {key: item for key, item in self.items.items() if not item.repeats}

    def challenge(self, moves):
        """One step: each seat's move in the selector's order, None for a failure. The proposal has two sections."""
        for seat, move in moves.items():
            (self.failed.add if move is None else self.failed.discard)(seat)
        moves = {seat: move for seat, move in moves.items() if move}
        for seat, move in moves.items():
            self._read(seat, move["span"])
            for key, follow_up in move["follow_ups"].items():
                item = self.originals().get(key)
                if item and item.by == seat and item.status == "open" and not item.proposers_move:
                    still_open = "frozen" if len(item.stances) >= 2 else "open"
                    item.status = "resolved" if follow_up["status"] == "resolved" else still_open
                    item.proposers_move = True
        for seat, move in moves.items():
            for raised in move["objections"]:
                self._raise(seat, raised)

    def _read(self, seat, span):
        read = self.sections_read.get(seat, 0)
        first, second = span is None or span[0] == 0, span is None or span[0] > 0
        read = max(read, first)
        self.sections_read[seat] = 2 if second and read else read
        if second:  # Edits are appended, so they lie in the second section.
            self.edits_seen = len(self.edits)

    def _raise(self, seat, raised):
        item = Item(seat, raised["problem"], raised["severity"])
        if raised["repeats"] in self.items:
            item.repeats = self.items[raised["repeats"]].repeats or raised["repeats"]
            original = self.items[item.repeats]
            original.severity = max(original.severity, item.severity, key=RANK.get)
            if original.status == "dismissed":  # Raised after the last ruling.
                original.status = "open"
            elif original.status != "upheld" and original.stances:
                original.status = "frozen"
        self.items[f"O{len(self.items) + 1}"] = item

    def due_an_answer(self):
        return [key for key, item in self.originals().items() if item.status == "open" and item.proposers_move]

    def answer(self, move):
        for key in self.due_an_answer():
            if reply := move["answers"].get(key):
                self.items[key].stances.append(reply["stance"])
                self.items[key].proposers_move = False
                if reply["stance"] == "fixed":
                    self.edits.append((key, reply["edit"]["replace"]))

    def due_a_ruling(self):
        def due(item):
            given_up = item.severity == "high" and "fixed" not in item.stances
            unsettled = self.submitted or given_up or "accepted" in item.stances
            return item.status in ("open", "frozen") or (item.status == "resolved" and unsettled)

        return [key for key, item in self.originals().items() if due(item)]

    def rule(self, move):
        for key in self.due_a_ruling():
            if ruling := move["rulings"].get(key):
                item = self.items[key]
                item.status = ruling["ruling"]
                if item.status == "upheld":
                    item.severity = ruling["severity"] or item.severity
        self.decision = move["decision"] and move["decision"]["decision"]

    def unheard(self):
        return [seat for seat in CHALLENGERS if seat in self.failed or self.sections_read.get(seat, 0) < 2]

    def standing(self):
        return {key: item for key, item in self.originals().items() if item.status not in ("resolved", "dismissed")}

    def kept(self, edits):
        """The user is asked for no edit whose objection was dismissed."""
        return [(key, text) for key, text in edits if not (self.submitted and self.items[key].status == "dismissed")]

    def against_approval(self):
        grave = [key for key, item in self.standing().items() if item.severity == "high"]
        return grave + [key for key, _ in self.edits[self.edits_seen :] if not self.submitted]

    def verdict(self):
        if not self.sections_read or (self.decision == "approve" and self.unheard()):
            return None
        if self.decision == "reject" and not self.standing():
            return None
        return "revise" if self.decision == "approve" and self.against_approval() else self.decision
