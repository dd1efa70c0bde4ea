"""The schema of each kind of turn, built for that turn: the ids to deal with are its required keys.

Reasons come before decisions in key order, because a model writes from left to right.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from ..formats import Asked
from ..models import (
    ITEMS,
    LEAD_IN,
    MAY_BE_EMPTY,
    OPENINGS,
    PATTERN,
    RANKED_ABOVE,
    SHAPES,
    Schema,
    listed,
    nullable,
    one_of,
    optional,
    record,
    text,
    whole_number,
)
from ..record import SEVERITIES

LIST_LENGTH = 5
WORDS_PER_SENTENCE = 25
MOST_FILES = 12
MOST_RANKINGS_LISTED = 4

BOOLEAN: Schema = {"type": "boolean"}

# Left to start as it likes, a small model copies the sentence before. These make it go on from there.
_VERBS = ["Use", "Add", "Require", "Remove", "Limit", "Replace", "Set", "Make", "Define", "Test", "Keep", "Generate"]
_STARTS: dict[str, Schema] = {
    "problem": {LEAD_IN: "This means that"},
    "scenario": {OPENINGS: ["If", "When"]},
    "fix": {OPENINGS: _VERBS},
    "what": {OPENINGS: [*_VERBS, "Write", "Ask", "Run"]},
    "check": {OPENINGS: ["After the change, verify that"]},
    "replace": {LEAD_IN: "After the change,"},
    "answer": {LEAD_IN: "In a few words, the answer is"},
    "reasons": {OPENINGS: ["This is because"]},
    "prose": {OPENINGS: ["The program must"]},
    "about": {OPENINGS: ["This cause explains why"]},
    "key_decisions": {OPENINGS: ["Before going ahead, we must decide whether"]},
    "assumptions": {LEAD_IN: "The proposal assumes that"},
    "risks": {LEAD_IN: "Even after the changes, there is a risk that"},
    "missing_information": {OPENINGS: ["The proposal does not say"]},
}


@dataclass(frozen=True)
class ReplySchemas:
    small: bool = False
    english: bool = False
    asked: Mapping[str, Asked] = field(default_factory=dict)

    def _sentence(self, name: str = "", count: int = 1) -> Schema:
        return text(count) | (_STARTS.get(name, {}) if self.small and self.english else {})

    def _notes(self, name: str) -> dict[str, Schema]:
        return {name: optional(listed(self._sentence(name), 1 if self.small else LIST_LENGTH))}

    def _gaps(self) -> dict[str, Schema]:
        """A small model names a gap whenever it may, so it is asked only where it reviews."""
        return {} if self.small else self._notes("missing_information")

    def _settled(self, schema: Schema, key: str, openings: dict[str, str], detail: str) -> Schema:
        """A small model picks a value at random, even against its own reason. So the reason's first words pick it.

        `detail` goes with the first value only.
        """
        if not (self.small and self.english):
            return schema
        shapes = []
        for place, (value, opening) in enumerate(openings.items()):
            keys = {"reason": text(1) | {OPENINGS: [opening]}, key: one_of([value])}
            if not place and detail in schema["properties"]:
                keys[detail] = schema["properties"][detail]["anyOf"][0]
            shapes.append(record(**keys))
        return schema | {SHAPES: shapes}

    def _fields(self) -> dict[str, Schema]:
        fields = {}
        for key, asked in self.asked.items():
            item = text(1) | ({OPENINGS: [asked.starts]} if asked.starts and self.english else {})
            fields[key] = (listed(item, 1, 1) if self.small else listed(item, LIST_LENGTH)) if asked.many else item
        return fields

    def speech(self, words: int, *, opening: str = "", sided: bool = False, floor: bool = False) -> Schema:
        start = {OPENINGS: [opening]} if opening and self.english else {}
        return record(
            text=text(max(words // WORDS_PER_SENTENCE, 2)) | start,
            **({"support": optional(whole_number(0, 100))} if sided else {}),
            **({"wants_floor": optional(BOOLEAN)} if floor else {}),
            **self._gaps(),
        )

    def filled(self, others: Sequence[str]) -> Schema:
        about = dict.fromkeys(others, self._sentence("about"))
        return record(**({"about": record(**about)} if about else {}), **self._fields(), **self._gaps())

    def position(self) -> Schema:
        reasons, answer = {"text": self._sentence("reasons", 2)}, {"answer": self._sentence("answer")}
        # After its reasons, a small model gives them once more as its answer.
        return record(**(answer | reasons if self.small else reasons | answer), **self._fields(), **self._gaps())

    def ballot(self, method: str, labels: Sequence[str]) -> Schema:
        choice = {"choice": one_of(labels)}
        if method == "ranked" and len(labels) <= MOST_RANKINGS_LISTED:  # So that no schema allows a label twice.
            choice = {"ranking": one_of(map(RANKED_ABOVE.join, permutations(labels)))}
        elif method == "ranked":
            choice = {"ranking": listed(one_of(labels), len(labels), len(labels))}
        elif method == "scored":
            choice = {"scores": record(**dict.fromkeys(labels, whole_number(1, 10)))} | choice
        return record(reason=text(2), **choice, **self._fields())

    def plan(self) -> Schema:
        path = text() | {PATTERN: r"^[a-z][a-z_]{2,20}\.[a-z]{1,4}$"}
        return record(
            files=listed(record(path=path, purpose=text(1)), 2 if self.small else MOST_FILES, 1), **self._gaps()
        )

    def work(self, path: str) -> Schema:
        """Left free, a small model describes the file instead of writing it, and never stops."""
        content = text() | ({PATTERN: r"^(import|from|def|class) (.|\n)*$"} if path.endswith(".py") else {})
        if self.small and path.endswith((".md", ".txt")):
            content = self._sentence("prose", 4)
        return record(content=content, **self._gaps())

    def challenge(
        self, follow_ups: Iterable[str], least: int, most: int, known: Sequence[str], quotable: Sequence[list[str]]
    ) -> Schema:
        """`quotable` holds, for each objection, the sentences that a small model may choose from."""
        details = ("scenario", "fix") if self.small else ("scenario", "impact", "fix")  # Its scenario holds the impact.

        def objection(quote: Schema) -> Schema:
            return record(
                quote=optional(quote),
                problem=self._sentence("problem"),
                **{name: optional(self._sentence(name)) for name in details},
                severity=one_of(SEVERITIES),
                **({"repeats": nullable(one_of(known))} if known and not self.small else {}),
            )

        objections = listed(objection(text(1)), most, min(least, len(quotable) or least))
        if quotable:
            objections[ITEMS] = [objection(text(choices=sentences)) for sentences in quotable]
        due = dict.fromkeys(follow_ups, record(reason=text(1), status=one_of(("resolved", "open"))))
        return record(
            **({"follow_ups": record(**due)} if due else {}),
            objections=objections,
            **self._notes("missing_information"),
            satisfied=optional(BOOLEAN),
        )

    def answer(self, passages: dict[str, str], *, edits: bool) -> Schema:
        """`passages` maps each objection to the text that it quotes, where that is still in the proposal."""
        stances = ("fixed", "disputed", "accepted") if edits else ("disputed", "accepted")
        openings = {stances[0 if edits else 1]: "I agree, because", "disputed": "I disagree, because"}

        def reply(passage: str) -> Schema:
            replacement = self._sentence("replace") | {MAY_BE_EMPTY: True}
            edit = record(find=text(choices=[passage]) | {MAY_BE_EMPTY: True}, replace=replacement)
            entry = record(reason=text(1), stance=one_of(stances), **({"edit": nullable(edit)} if edits else {}))
            return self._settled(entry, "stance", openings, "edit")

        return record(answers=record(**{key: reply(passage) for key, passage in passages.items()}), **self._gaps())

    def judgement(self, ids: Iterable[str], decisions: Iterable[str] | None, *, actions: bool = False) -> Schema:
        # A small model invents names and dates, and only copies the fix, which stands in for a missing change.
        assignment = {} if self.small else {"owner": nullable(text()), "due": nullable(text())}
        ruling = record(
            reason=text(1),
            ruling=one_of(("upheld", "dismissed")),
            **({} if self.small else {"severity": optional(one_of(SEVERITIES)), "change": nullable(text())}),
            check=nullable(self._sentence("check")),
            **assignment,
        )
        openings = {"upheld": "It is real, because", "dismissed": "It is made up, because"}
        due = dict.fromkeys(ids, self._settled(ruling, "ruling", openings, "check"))
        properties = {"rulings": record(**due)} if due else {}
        if decisions is not None:
            for name in ("key_decisions", "assumptions", "risks"):
                properties |= self._notes(name)
            if actions:
                task = record(what=self._sentence("what"), check=nullable(self._sentence("check")), **assignment)
                properties["actions"] = optional(listed(task, 1 if self.small else LIST_LENGTH))
            properties |= self._gaps() | {"reason": text(2)} | self._fields() | {"decision": one_of(decisions)}
        return record(**properties)
