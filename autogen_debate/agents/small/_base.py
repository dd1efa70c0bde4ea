"""What changes for a small model in every kind of turn."""

from typing import Any

from ...formats import Asked, default_prompts
from ...models import LEAD_IN, OPENINGS, Schema, listed, text
from ...record import Turn, base_language
from .._context import Task
from .._history import unsummarised
from ..kinds._base import Handler

STEADY = 0.1
"""A temperature."""

_VERBS = ["Use", "Add", "Require", "Remove", "Limit", "Replace", "Set", "Make", "Define", "Test", "Keep", "Generate"]
# Left to start as it likes, it copies the sentence before. These make it go on from there.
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


class SmallHandler(Handler[Any]):
    """It comes first among the bases of a small model's handler."""

    list_length = 1
    trusts_numbers = False

    @property
    def english(self) -> bool:
        return base_language(self.header.language) == "en"

    def sentence(self, name: str = "", count: int = 1) -> Schema:
        return text(count) | (_STARTS.get(name, {}) if self.english else {})

    def starting(self, schema: Schema, opening: str) -> Schema:
        return schema | {OPENINGS: [opening]} if opening and self.english else schema

    def gaps(self) -> dict[str, Schema]:
        """It names a gap whenever it may, so it is asked only where it reviews."""
        return {}

    def field(self, asked: Asked) -> Schema:
        item = self.starting(text(1), asked.starts)
        return listed(item, 1, 1) if asked.many else item

    def talk(self) -> list[Turn]:
        if self.role.side:  # Shown its own words, it says them again.
            return [turn for turn in unsummarised(self) if turn.speaker != self.seat][-1:]
        return super().talk()

    def procedure(self, task: Task) -> list[str]:
        """It would recite the steps."""
        return []

    @property
    def preface(self) -> str:
        return ""

    def whole_proposal(self) -> str:
        return self.proposal

    def prompt_key(self, key: str) -> str:
        return f"small_{key}" if key not in self.scenario.prompts and f"small_{key}" in default_prompts() else key

    def language_line(self, language: str) -> str:
        return "" if self.english else f"Write in {language}."
