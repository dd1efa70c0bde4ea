"""Every objection, from the turn that raised it to the ruling on it."""

import copy
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ._carried import Carried, Origin, Waiver
from ._draft import Draft, find_passage
from ._events import Absence, Intervention, Turn
from ._moves import (
    Answer,
    Ballot,
    Challenge,
    Decision,
    Edit,
    Fields,
    FollowUp,
    Group,
    Judgement,
    Mend,
    Progress,
    Proposal,
    Raise,
    Reply,
    Ruling,
    Severity,
    Task,
    Weighing,
    graver,
)

ANSWERS_BEFORE_FREEZE = 2


class AnswerEntry(Reply):
    by: str
    round: int
    applied: bool = False
    """Whether code could make the edit."""
    follow_up: FollowUp | None = None
    after_ruling: Ruling | None = None
    """The ruling of an earlier round that this answers."""


class Overruling(BaseModel):
    by: str
    ruling: Literal["upheld", "dismissed"]
    reason: str


class Objection(Raise):
    id: str
    raised_by: str
    phase: str
    round: int
    raised_severity: Severity
    status: Literal["open", "frozen", "resolved", "upheld", "dismissed"] = "open"
    answers: list[AnswerEntry] = []
    ruling: Ruling | None = None
    overruled: Overruling | None = None
    """A person's ruling. It is final, and the judge's stays beside it."""
    origin: Origin | None = None
    """Set if it was carried over from an earlier version."""
    progress: Progress | None = None
    mend: Mend | None = None
    waiver: Waiver | None = None
    offset: int = Field(default=0, exclude=True)
    answerable: bool = Field(default=False, exclude=True)
    """Upheld while the argument goes on, so the proposer may revise."""

    @property
    def stands(self) -> bool:
        """Upheld, or never ruled on and so weighing as upheld; and not waived."""
        return self.waiver is None and self.status in ("open", "frozen", "upheld")

    @property
    def awaits_follow_up(self) -> bool:
        return self.status == "open" and bool(self.answers) and self.answers[-1].follow_up is None

    @property
    def needs_answer(self) -> bool:
        if self.repeats is not None or self.origin:  # The new version is the answer to an earlier objection.
            return False
        return self.answerable or (self.status == "open" and not (self.answers and self.answers[-1].follow_up is None))

    def position(self, text: str) -> int:
        found = find_passage(text, self.quote, self.offset)
        return found[0] if found else min(self.offset, max(len(text) - 1, 0))

    def undoing(self, draft: Draft, edit: Edit) -> str | None:
        """The other objection whose edit would be undone by making this one."""
        undone = draft.undone_by(edit, self.quote, self.position(draft.text))
        return next((change.objection for change in undone if change.objection != self.id), None)


class Ledger:
    def __init__(self, submitted: str | None, rules: int, carried: Carried | None = None) -> None:
        self.submitted, self.rules, self.carried = submitted, rules, carried
        self.draft = Draft(submitted or "")
        self.objections: dict[str, Objection] = {}
        self._repeats: dict[str, tuple[str, ...]] = {}
        self.satisfied: set[str] = set()
        self.decision: Decision | None = None
        self.fields: Fields = {}
        self.tasks: list[Task] = []
        self.groups: list[Group] = []
        self.extra_objections = 0
        self._last_number = carried.last_number if carried else 0
        if carried:
            self._take_over(carried)

    def _take_over(self, carried: Carried) -> None:
        for item in carried.objections:
            objection = Objection(**dict(item), raised_severity=item.severity, progress="standing")
            if item.waiver:
                objection.status, objection.progress = "upheld", "waived"
            elif not self.draft.text.strip():  # The whole change was taken back.
                objection.status, objection.progress = "resolved", "mended"
            self.objections[item.id] = objection
            if item.repeats:
                self._repeats[item.repeats] = (*self._repeats.get(item.repeats, ()), item.id)

    def rereads(self, seat: str) -> bool:
        """The seat has searched the last version, so it now looks at what changed."""
        return self.carried is not None and seat in self.carried.readers

    def copy(self) -> "Ledger":
        """Only what a turn can change is copied: a deep copy would be most of a long debate's overhead."""
        other = copy.copy(self)
        other.draft, other.satisfied = self.draft.copy(), set(self.satisfied)
        other._repeats = dict(self._repeats)  # noqa: SLF001
        other.objections = {
            key: item.model_copy(update={"answers": [answer.model_copy() for answer in item.answers]})
            for key, item in self.objections.items()
        }
        return other

    @property
    def originals(self) -> list[Objection]:
        return [objection for objection in self.objections.values() if objection.repeats is None]

    def repeats_of(self, original: Objection) -> list[Objection]:
        return [self.objections[key] for key in self._repeats.get(original.id, ())]

    def raised_by(self, seat: str) -> list[Objection]:
        return [item for item in self.objections.values() if item.raised_by == seat and not item.origin]

    def still_open(self) -> list[Objection]:
        return [objection for objection in self.originals if objection.status == "open"]

    def to_answer(self) -> list[Objection]:
        return [objection for objection in self.objections.values() if objection.needs_answer]

    def to_follow_up(self, seat: str) -> list[Objection]:
        return [item for item in self.raised_by(seat) if item.repeats is None and item.awaits_follow_up]

    def to_rule(self) -> list[Objection]:
        return [objection for objection in self.originals if self._needs_ruling(objection)]

    def _needs_ruling(self, objection: Objection) -> bool:
        if objection.status != "resolved" or objection.origin:
            return objection.status in ("open", "frozen")
        stances = {answer.stance for answer in objection.answers}
        if "accepted" in stances:
            return True
        # Models give way too easily, so a challenger's word alone settles nothing of weight.
        unmended = self.submitted is not None or (objection.severity == "high" and "fixed" not in stances)
        if self.rules >= 2 and unmended:
            return True
        if self.submitted is None:
            return "fixed" in stances and not any(answer.applied for answer in objection.answers)
        # The user's text still has the flaw, even if it was another objection's edit that removed the passage.
        quote = objection.quote
        edited_away = find_passage(self.submitted, quote) is not None and find_passage(self.draft.text, quote) is None
        return "fixed" in stances or edited_away

    def numbered(self, turns: Sequence[Turn | Absence]) -> Iterator[Objection]:
        """The objections of a step, with the ids that they get when it ends."""
        number = self._last_number
        for turn in turns:
            if isinstance(turn.move, Challenge):
                for raised in turn.move.objections:
                    number += 1
                    start = turn.move.span[0] if turn.move.span else 0
                    meant = raised.location.offset if raised.location else None
                    found = find_passage(self.draft.text, raised.quote, start if meant is None else meant)
                    yield Objection(
                        **raised.model_dump(),
                        id=f"O{number}",
                        raised_by=turn.speaker,
                        phase=turn.phase,
                        round=turn.round,
                        raised_severity=raised.severity,
                        offset=found[0] if found else start,
                    )

    def enter(self, turns: Sequence[Turn | Absence], near_copies: Mapping[str, str]) -> None:
        """Apply the turns of one step."""
        for turn in (entry for entry in turns if isinstance(entry, Turn)):
            match turn.move:
                case Proposal(text=text):
                    self.draft = Draft(text)
                case Challenge() as challenge:
                    self._follow_up(turn.speaker, challenge)
                case Answer() as answer:
                    self._answer(turn, answer)
                case Judgement() as judgement:
                    self.rule(judgement, in_argument=turn.round > 0)
                case Ballot(weighing=Weighing(rulings=rulings)):
                    self.rule(Judgement(rulings=rulings), in_argument=False)
        # After the follow-ups, so that one seat's "resolved" cannot bury another's repeat.
        for objection in list(self.numbered(turns)):
            self._raise(objection, objection.repeats or near_copies.get(objection.id))
            self._last_number += 1
        self._share_with_repeats()

    def intervene(self, answer: Intervention) -> None:
        if answer.until_round:  # A granted round would be empty if everyone had used up their turns.
            self.satisfied.clear()
            self.extra_objections += 1
            for objection in self.originals:
                objection.answerable = objection.status == "upheld" and not objection.overruled
        for key, ruling in answer.overrules.items():
            objection = self.objections[self.objections[key].repeats or key]
            objection.overruled = Overruling(by=answer.by, ruling=ruling, reason=answer.reason)
            objection.status, objection.answerable = ruling, False
        self._share_with_repeats()

    def _share_with_repeats(self) -> None:
        for key in self._repeats:
            original = self.objections[key]
            for repeat in self.repeats_of(original):
                repeat.status, repeat.severity = original.status, original.severity
                repeat.progress, repeat.waiver = original.progress, original.waiver

    def _follow_up(self, seat: str, challenge: Challenge) -> None:
        self.draft.mark_read(seat, challenge.span)
        (self.satisfied.add if challenge.satisfied else self.satisfied.discard)(seat)
        for objection in self.to_follow_up(seat):
            if follow_up := challenge.follow_ups.get(objection.id):
                objection.answers[-1].follow_up = follow_up
                if follow_up.status == "resolved":
                    objection.status = "resolved"
                elif len(objection.answers) >= ANSWERS_BEFORE_FREEZE:
                    objection.status = "frozen"

    def _raise(self, objection: Objection, repeated: str | None) -> None:
        original = self.objections.get(repeated or "")
        if original and original.repeats:
            original = self.objections[original.repeats]
        if original and original.against != objection.against:
            original = None
        if self.rules >= 2 and original and (original.waiver or (original.overruled and not original.stands)):
            is_graver = graver(original.severity, objection.severity) != original.severity
            original = None if is_graver else original  # The person dismissed or waived a lesser point.
        objection.repeats = original.id if original else None
        self.objections[objection.id] = objection
        if original is None:
            return
        self._repeats[original.id] = (*self._repeats.get(original.id, ()), objection.id)
        original.severity = graver(original.severity, objection.severity)
        if original.overruled:
            return
        if original.status == "dismissed":
            original.status, original.ruling = "open", None
        elif original.progress == "mended":
            original.status, original.progress, original.mend = "open", "standing", None
        elif original.status != "upheld" and original.answers:
            original.status = "frozen"

    def _named(self, keys: Container[str]) -> list[Objection]:
        """In the order in which they were raised."""
        return [objection for key, objection in self.objections.items() if key in keys]

    def _answer(self, turn: Turn, answer: Answer) -> None:
        for objection in self._named(answer.answers):
            reply = answer.answers[objection.id]
            if objection.needs_answer:
                entry = AnswerEntry(**reply.model_dump(), by=turn.speaker, round=turn.round)
                if objection.answerable:
                    entry.after_ruling, objection.ruling = objection.ruling, None
                    objection.status, objection.answerable = "open", False
                if (
                    reply.stance == "fixed"
                    and reply.edit
                    and not (self.rules >= 2 and objection.undoing(self.draft, reply.edit))
                ):
                    entry.applied = self.draft.apply(objection.id, reply.edit, objection.position(self.draft.text))
                objection.answers.append(entry)

    def rule(self, judgement: Judgement, *, in_argument: bool) -> None:
        for objection in self._named(judgement.earlier):
            if objection.repeats is None and objection.origin and self._needs_ruling(objection):
                _enter_mend(objection, objection.origin, judgement.earlier[objection.id])
        for objection in self._named(judgement.rulings):
            ruling = judgement.rulings[objection.id]
            if objection.repeats is None and not objection.origin and self._needs_ruling(objection):
                objection.ruling, objection.status = ruling, ruling.ruling
                objection.answerable = in_argument and ruling.ruling == "upheld"
                if ruling.ruling == "upheld" and ruling.severity:
                    objection.severity = ruling.severity
        self.decision, self.fields, self.tasks = judgement.decision, judgement.fields, judgement.actions
        self.groups = judgement.groups

    def final_draft(self) -> Draft:
        """The version that the verdict is about. A submitted text takes no edit whose objection was dismissed."""
        if self.submitted is None or not self.draft.changes:
            return self.draft
        final = Draft(self.submitted)
        for change in self.draft.changes:
            dismissed = self.objections[change.objection].status == "dismissed"
            if not dismissed and final.apply(change.objection, change.edit, change.start):
                final.changes[-1].seen_by = change.seen_by
        return final


def _enter_mend(objection: Objection, origin: Origin, mend: Mend) -> None:
    objection.mend = mend
    if mend.result == "mended":
        objection.status, objection.progress = "resolved", "mended"
        return
    objection.status, severity = "upheld", mend.severity or objection.severity
    if mend.result == "partly":
        objection.progress, objection.severity = "partly", severity
    else:  # Asking again must not make the same flaw a lighter one.
        objection.severity = graver(severity, origin.severity)
    earlier = objection.ruling or Ruling(reason="", ruling="upheld")
    update = {"reason": mend.reason, "severity": objection.severity, "change": mend.change or earlier.change}
    objection.ruling = earlier.model_copy(update=update)
