"""Token counts without a tokenizer: AutoGen's would download one, and would be wrong for most models anyway."""

import re

SMALLEST_CONTEXT_TOKENS = 1024

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_OTHER_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_LETTER = rf"(?:[^\W\d_{_HAN_AND_KANA}{_OTHER_UNSPACED}]|[\u0300-\u036f\u0590-\u0dff])"
# No token crosses from one of these to the next: a word, three digits, or punctuation that does not lead into a word.
_PIECE = re.compile(rf"{_LETTER}+|\d{{1,3}}|[!-/:-@\[-`{{-~]+(?![^\W\d_])")
_FEWEST_PER_MATCH = (
    (_PIECE, 0.9),
    (re.compile(f"[{_HAN_AND_KANA}]"), 0.35),
    (re.compile(f"[{_OTHER_UNSPACED}]"), 0.12),
)


def estimate_tokens(text: str) -> int:
    """A little high for prose. A server that finds it too low says so, and the prompt is then made smaller."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.6) + len(text) - plain


def is_too_few(tokens: int, text: str) -> bool:
    """Whether any tokenizer needs more. A server that counts so few has dropped part of the prompt."""
    with_margin = tokens + SMALLEST_CONTEXT_TOKENS // 4
    if with_margin >= 0.8 * estimate_tokens(text):  # Some gateways only count characters.
        return False
    return with_margin < sum(share * len(pattern.findall(text)) for pattern, share in _FEWEST_PER_MATCH)


def looks_like_a_limit(tokens: int) -> bool:
    """A prompt that was cut is as long as the context or half of it, give or take a few tokens."""
    return any((tokens + 4) % unit <= 8 for unit in (500, 512))
