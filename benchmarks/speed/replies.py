"""Scripted replies of a set length. Each round, a challenger raises a point and closes its last as fixed."""

import json
import random
import re
from typing import Any

from tests.support.server import resolved

WORDS = 150

_VOCABULARY = """
order card balance server charge customer payment request record backup launch limit retry refund account review support
report number total check change delay error fraud audit queue alert stock price staff week plan cost risk test data the
of to in and with when may will not each before after without because
"""
_UNWORDED = ("missing_information", "owner", "due", "repeats", "actions")


def count_tokens(text: str) -> int:
    return len(text) // 4


class Writer:
    def __init__(self, words: int = WORDS) -> None:
        self._words, self._lot, self._vocabulary = words, random.Random(1), _VOCABULARY.split()

    def reply(self, prompt: str, schema: dict[str, Any] | None) -> str:
        if schema is None:
            return _next_speaker(prompt) if "select the next role" in prompt else self._prose(self._words)
        sentences, schema = _sentences(prompt), resolved(schema)
        blank = self._value(schema, "", sentences, 0)
        texts = max(json.dumps(blank).count('""'), 1)
        quoted = sum(len(quote.split()) for quote in re.findall(r'"(?:quote|find)": "(.*?)"', json.dumps(blank)))
        return json.dumps(self._value(schema, "", sentences, max((self._words - quoted) // texts, 3)))

    def _prose(self, words: int) -> str:
        return " ".join(self._lot.choices(self._vocabulary, k=words)).capitalize() + "." * bool(words)

    def _value(self, schema: dict[str, Any], key: str, sentences: list[str], words: int) -> Any:
        kind = schema.get("type")
        if key in _UNWORDED:
            return [] if kind == "array" else None
        if "anyOf" in schema:
            return self._value(schema["anyOf"][0], key, sentences, words)
        if "enum" in schema:
            return "revise" if "revise" in schema["enum"] else schema["enum"][0]
        if kind == "object":
            value = {name: self._value(part, name, sentences, words) for name, part in schema["properties"].items()}
            if key == "edit":  # It keeps what earlier edits put in: one that undid them would be sent back.
                value["replace"] = f"{self._lot.choice(self._vocabulary)} {value['find']}"
            return value
        if kind == "array":
            count = min(max(schema.get("minItems", 1), 1), schema.get("maxItems", 1))
            return [self._value(schema["items"], "", sentences, words) for _ in range(count)]
        if key == "quote":
            return self._lot.choice(sentences)
        if key == "find":
            return sentences.pop(self._lot.randrange(len(sentences))) if words and sentences[1:] else sentences[0]
        if key == "text":
            return " ".join(self._prose(min(15, words - start)) for start in range(0, words, 15))
        return {"boolean": False, "integer": 5}.get(str(kind), self._prose(words))


def _sentences(prompt: str) -> list[str]:
    found = re.search(r'<material name="proposal">\n(.*?)\n</material>', prompt, re.DOTALL)
    text = " ".join(re.sub(r"(?m)^#.*", "", found[1]).split()) if found else ""
    return [sentence.strip() for sentence in re.findall(r"[^.]+\.", text)] or ["None."]


def _next_speaker(prompt: str) -> str:
    """A model that always picks well, and says no more than the name. The judge's turn would cost the same."""
    order = ("correctness", "risk", "operations", "proposer")
    history = prompt.split("Only return the role.")[1]
    return order[len(re.findall(rf"(?m)^(?:{'|'.join(order)}): ", history)) % len(order)]
