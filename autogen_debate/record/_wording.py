"""The sentences that code writes, in the debate's language."""

import re
from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files

import yaml

_SCRIPTS = {
    "ja": re.compile(r"[\u3040-\u30ff]"),
    "ko": re.compile(r"[\uac00-\ud7af]"),
    "zh": re.compile(r"[\u3400-\u9fff]"),
}
_WORD = re.compile(r"[^\W\d_\u3040-\ud7af]+")
_ENGLISH = {
    "the", "should", "we", "this", "and", "of", "to", "is", "it", "our", "for", "with", "what", "how", "or", "why",
    "which", "when", "where", "who", "does", "can", "could", "would", "are", "be", "that", "from", "not", "my", "you",
}  # fmt: skip


@cache
def catalogue() -> dict[str, dict[str, str]]:
    texts = ((files(__package__) / "wording" / name).read_text("utf-8") for name in ("debate.yaml", "report.yaml"))
    entries: dict[str, dict[str, str]] = yaml.load("".join(texts), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return entries


@lru_cache(maxsize=64)
def base_language(code: str) -> str:
    return re.split("[-_]", code.lower())[0]


def say(language: str, key: str, **values: object) -> str:
    entry = catalogue()[key]
    return entry.get(base_language(language), entry["en"]).format(**values)


def label(language: str, value: str) -> str:
    """A ledger value or decision in the reader's language; a scenario's own values stay as they are."""
    return say(language, f"value_{value}") if f"value_{value}" in catalogue() else value


def detect_language(text: str) -> str:
    """A language code, or "und" when the script does not tell and the words are not English."""
    sample = text[:4000]
    counts = Counter({code: len(script.findall(sample)) for code, script in _SCRIPTS.items()})
    words = _WORD.findall(sample.lower())
    english = sum(word in _ENGLISH for word in words)
    # Chinese questions are full of English product names, but not of English grammar.
    if counts.total() > 3 * english and counts.total() * 2 >= len(words):
        return "ja" if counts["ja"] * 5 > counts["zh"] else counts.most_common(1)[0][0]
    return "en" if english or (len(words) < 4 and sample.isascii()) else "und"
