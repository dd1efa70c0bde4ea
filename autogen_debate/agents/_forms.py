"""The schema of each kind of turn, built for that turn: the ids to deal with are its required keys.

Reasons come before decisions in key order, because a model writes from left to right.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..models._schemas import (
    ITEMS,
    LEAD_IN,
    MAY_BE_EMPTY,
    OPENINGS,
    Schema,
    listed,
    nullable,
    one_of,
    optional,
    record,
    text,
)
from ..record._moves import SEVERITIES

LIST_LENGTH = 5
WORDS_PER_SENTENCE = 25

# Left to start as it likes, a small model copies the sentence before. These make it go on from there.
_VERBS = ["Use", "Add", "Require", "Remove", "Limit", "Replace", "Set", "Make", "Define", "Test", "Keep", "Generate"]
_STARTS: dict[str, Schema] = {
    "problem": {LEAD_IN: "This means that"},
    "scenario": {OPENINGS: ["If", "When"]},
    "fix": {OPENINGS: _VERBS},
    "change": {OPENINGS: _VERBS},
    "check": {OPENINGS: ["Verify that", "Check that", "Confirm that"]},
    "answer": {LEAD_IN: "In response to the reviewer,"},
    "replace": {LEAD_IN: "After the change,"},
    "key_decisions": {LEAD_IN: "The most important choice is that"},
    "assumptions": {LEAD_IN: "The proposal assumes that"},
    "risks": {LEAD_IN: "Even after the changes, there is a risk that"},
    "missing_information": {OPENINGS: ["The proposal does not say"]},
}


@dataclass(frozen=True)
class Forms:
    small: bool = False
    english: bool = False

    def _sentence(self, name: str = "") -> Schema:
        return text(1) | (_STARTS.get(name, {}) if self.small and self.english else {})

    def _notes(self, name: str) -> dict[str, Schema]:
        return {name: optional(listed(self._sentence(name), 1 if self.small else LIST_LENGTH))}

    def speech(self, words: int) -> Schema:
        return record(text=text(max(words // WORDS_PER_SENTENCE, 2)), **self._notes("missing_information"))

    def challenge(
        self, follow_ups: Iterable[str], allowance: int, known: Sequence[str], quotable: Sequence[list[str]]
    ) -> Schema:
        """`quotable` holds, for each objection, the sentences that a small model may choose from."""

        def objection(quote: Schema) -> Schema:
            return record(
                quote=optional(quote),
                problem=self._sentence("problem"),
                **{name: optional(self._sentence(name)) for name in ("scenario", "impact", "fix")},
                severity=one_of(SEVERITIES),
                **({"repeats": nullable(one_of(known))} if known else {}),
            )

        objections = listed(objection(text(1)), allowance)
        if quotable:
            objections[ITEMS] = [objection(text(choices=sentences)) for sentences in quotable]
        due = dict.fromkeys(follow_ups, record(reason=text(1), status=one_of(("resolved", "open"))))
        return record(
            **({"follow_ups": record(**due)} if due else {}),
            objections=objections,
            **self._notes("missing_information"),
            satisfied=optional({"type": "boolean"}),
        )

    def answer(self, passages: dict[str, str]) -> Schema:
        """`passages` maps each objection to the text that it quotes, where that is still in the proposal."""

        def reply(passage: str) -> Schema:
            replacement = self._sentence("replace") | {MAY_BE_EMPTY: True}
            edit = record(find=text(choices=[passage]) | {MAY_BE_EMPTY: True}, replace=replacement)
            stance = one_of(("fixed", "disputed", "accepted"))
            return record(reason=self._sentence("answer"), stance=stance, edit=nullable(edit))

        answers = record(**{key: reply(passage) for key, passage in passages.items()})
        return record(answers=answers, **({} if self.small else self._notes("missing_information")))

    def judgement(self, ids: Iterable[str], decisions: Iterable[str] | None) -> Schema:
        ruling = record(
            reason=text(1),
            ruling=one_of(("upheld", "dismissed")),
            severity=optional(one_of(SEVERITIES)),
            # A small model only copies the challenger's fix, which stands in for a missing change, and invents names.
            **({} if self.small else {"change": nullable(text())}),
            check=nullable(self._sentence("check")),
            **({} if self.small else {"owner": nullable(text()), "due": nullable(text())}),
        )
        due = dict.fromkeys(ids, ruling)
        properties = {"rulings": record(**due)} if due else {}
        if decisions is not None:
            for name in ("key_decisions", "assumptions", "risks", "missing_information"):
                properties |= self._notes(name)
            properties |= {"reason": text(2), "decision": one_of(decisions)}
        return record(**properties)

    def pick(self, candidates: Iterable[str]) -> Schema:
        return record(reason=optional(text(1)), speaker=one_of(candidates))
