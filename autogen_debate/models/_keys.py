"""Keeping API keys out of everything that is stored or shown. Servers and proxies echo them, above all in errors."""

import os
from collections.abc import Iterable

from ._providers import providers

MASK = "[key]"
SHORTEST_KEY = 8
# What people give a server that needs no key. Masking an ordinary word would spoil quotes and edits.
_PLACEHOLDERS = {"placeholder", "anything", "whatever", "not-needed", "lm-studio", "llama.cpp", "llamacpp"}


def known_keys(own: str) -> list[str]:
    """This one and the providers' keys in the environment, which a user's own agent may be using. Longest first."""
    variables = (region.key for provider in providers().values() for region in provider.regions.values())
    keys = {own, *(os.environ.get(variable, "").strip() for variable in variables)}
    keys |= {key.replace("/", "\\/") for key in keys}  # As some JSON encoders write it.
    secret = (key for key in keys if len(key) >= SHORTEST_KEY and key.lower() not in _PLACEHOLDERS)
    return sorted(secret, key=len, reverse=True)


def redact(text: str, keys: Iterable[str]) -> str:
    """A reply that is still streaming, or was cut off, may end in the middle of a key."""
    for key in keys:
        text = text.replace(key, MASK)
        start = text.rfind(key[:SHORTEST_KEY])
        if start >= 0 and key.startswith(text[start:]):
            text = text[:start] + MASK
    return text
