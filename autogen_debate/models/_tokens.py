"""Token counts without a tokenizer: AutoGen's would download one, and would be wrong for most models anyway."""

import re

SMALLEST_CONTEXT_TOKENS = 1024

_HAN = re.compile(r"[\u3400-\u9fff]")
_WORD = re.compile(r"[A-Za-z]+")


def estimate_tokens(text: str) -> int:
    """A little high for prose. A server that finds it too low says so, and the prompt is then made smaller."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.6) + len(text) - plain


def fewest_tokens(text: str) -> int:
    """No tokenizer needs fewer than this, so a server that counts fewer has dropped part of the prompt."""
    return round(0.95 * len(_WORD.findall(text)) + 0.4 * len(_HAN.findall(text)))
