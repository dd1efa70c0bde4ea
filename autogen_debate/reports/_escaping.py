"""Other people's text in Markdown and HTML: code in backticks stays code, and all else stays text."""

import re
from functools import lru_cache

from markupsafe import Markup

from ..record import one_line, printable

_CODE = r"(?<!`)(?P<fence>`{1,3})(?!`)(?P<code>.+?)(?<!`)(?P=fence)(?!`)"
# Viewers make a link of a bare address, but none does inside a code span.
_WEB = r"(?:(?:https?|ftp)://|www\.)(?:[\w./?&=%#:@+~-]*[\w/])?"
_MAIL = r"[\w.+-]{0,64}@[\w-]*(?:\.[\w-]+)+"
_CODE_SPAN = re.compile(_CODE, re.DOTALL)
_CODE_OR_ADDRESS = re.compile(f"{_CODE}|{_WEB}|{_MAIL}", re.IGNORECASE | re.ASCII)

# Anything may stand before or after a text on its line, so at either end a character counts as markup if it could be.
_INLINE = re.compile(
    r"""
      `
    | \\(?![^\W_]|[ ])              # Before a letter or a space, it escapes nothing.
    | (?<![ ])\* | \*(?![ ])
    | _(?!_{0,8}[^\W_])             # With none that can close, none opens.
    | (?<![ ])~ | ~$                # Likewise.
    | \](?=[ ]?\(|$)                # No link is defined, so only [text](address) makes one.
    | <(?![ ]|[=\d][\w.%]*[ ,;)])
    | &(?=\#?\w+;)
    """,
    re.VERBOSE,
)
_BLOCK_START = re.compile(r"[>\[]|[-+](?: |$)|#{1,6}(?: |$)|[-=:| ]+$")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_HEADING_END = re.compile(r"( #*)#$")


@lru_cache(maxsize=256)  # Names and labels come back with every objection.
def escape(text: str) -> str:
    """As one line of Markdown. Set two texts apart by a space or punctuation; `table` looks after pipes."""
    text, done = printable(one_line(text)), 0
    pieces: list[str] = []
    worth_searching = any(sign in text.lower() for sign in ("`", "://", "www.", "@"))
    for match in _CODE_OR_ADDRESS.finditer(text) if worth_searching else ():
        before = _INLINE.sub(r"\\\g<0>", text[done : match.start()])
        if before.endswith("`") or (pieces and not before):  # Backticks that touch would be read as one run.
            before += " "
        pieces += [before, match[0] if match["fence"] else f"`{match[0]}`"]
        done = match.end()
    escaped = "".join(pieces) + _INLINE.sub(r"\\\g<0>", text[done:])
    if _BLOCK_START.match(escaped):
        escaped = f"\\{escaped}"
    return _HEADING_END.sub(r"\1\\#", _NUMBERED.sub(r"\1\\\2", escaped))


def prose(text: str) -> Markup:
    """As HTML."""
    text, pieces, done = printable(text), [], 0
    for match in _CODE_SPAN.finditer(text):
        pieces += [text[done : match.start()], Markup("<code>{}</code>").format(match["code"].strip(" "))]
        done = match.end()
    return Markup().join([*pieces, text[done:]])
