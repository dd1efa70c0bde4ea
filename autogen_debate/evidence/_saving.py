"""A new version of a text file, saved the way that the old one was."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

from ..errors import InputError
from ._text import decode, normalize

_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "gb18030", "cp1252")
_LINE_END = re.compile("(\r+\n|\r|\n)")


@dataclass(frozen=True)
class TextFile:
    text: str
    """As a debate reads it."""
    exact: str
    """With its byte order mark, its line ends and the white space at its end."""
    encoding: str

    @classmethod
    def of(cls, data: bytes, name: str) -> Self:
        text = decode(data, name)
        for encoding in _CODECS:  # Decoding does not say which it took, nor in which byte order.
            try:
                exact = data.decode(encoding)
                if normalize(exact, name) == text:
                    return cls(text.rstrip(), exact, encoding)
            except (UnicodeError, InputError):
                continue
        raise InputError(f"{name} is in an encoding that cannot be written. Save it as UTF-8.")

    def with_text(self, text: str) -> str:
        """The exact form of `text`. A line that did not change keeps every character."""
        body = self.exact.lstrip("\ufeff")
        mark, content = self.exact.removesuffix(body), body.rstrip("\x1a").rstrip()
        usual = Counter(_LINE_END.findall(body) or ["\n"]).most_common(1)[0][0]
        pieces = _LINE_END.split(content)
        old = list(zip(pieces[::2], [*pieces[1::2], usual], strict=True))
        before = [unicodedata.normalize("NFC", line) for line, _ in old]
        after = _LINE_END.split(text.rstrip())[::2]
        new = [(line, usual) for line in after]
        for was, now, count in SequenceMatcher(None, before, after).get_matching_blocks():
            new[now : now + count] = old[was : was + count]
        return mark + "".join(line + end for line, end in new[:-1]) + new[-1][0] + body[len(content) :]
