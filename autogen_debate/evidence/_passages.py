"""Cutting text into sections, passages and search terms, in English and Chinese alike."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..record import Span
from ._diffs import DiffLine, diff_lines

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TERM = re.compile(rf"([{_CJK}]+)|[^\W{_CJK}]+")
_BREAKS = ("\n\n", "\n", "。", ". ", " ")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])|\n(?=\s*(?:[-*+]|\d+\.) )")
_HEADING = re.compile(r"^#+ .*$|^.*\n[=~^-]{3,}$", re.MULTILINE)
# A full line that breaks off in mid-sentence.
_WRAPPED = re.compile(rf".{{50,130}}[a-z,]|.{{24,130}}[{_CJK}，、]")
# A bullet, or a number such as "2." or "Step 2:".
_ITEM = r" *(?:[-*+]|(?:\w+ )?\d+[.):]) "
LONGEST_ITEM = 600


@dataclass(frozen=True)
class Part:
    text: str
    passages: dict[str, str]
    """Each with its file and line, if it is a line of a diff that can be told from the others."""
    is_code: bool


def terms(text: str) -> list[str]:
    """Words; and pairs of characters for the scripts that have no spaces."""
    found: list[str] = []
    for match in _TERM.finditer(text.casefold()):
        found += map("".join, pairwise(match[1])) if match[1] and len(match[1]) > 1 else [match[0]]
    return found


def section(text: str, offset: int, length: int) -> Span:
    """At most `length` characters around `offset`, from the start of its paragraph to a natural break."""
    paragraph = text.rfind("\n\n", max(offset - length // 4, 0), offset)
    start = offset if paragraph < 0 else paragraph + 2
    return start, _end(text, start, length)


def sections(text: str, length: int) -> Iterator[Span]:
    start = 0
    while start < len(text):
        end = _end(text, start, length)
        yield start, end
        start = end


def _end(text: str, start: int, length: int) -> int:
    if start + length >= len(text):
        return len(text)
    for mark in _BREAKS:
        found = text.rfind(mark, start + length // 2, start + length)
        if found >= 0:
            return found + len(mark)
    return start + length


def sentences(text: str) -> list[str]:
    """The statements of `text` that are worth quoting, each on one line."""
    added = [" ".join(line.text.split()) for line in diff_lines(text).values() if line.mark == "+"]
    found = added or statements(text)
    return list(dict.fromkeys(sentence for sentence in found if len(terms(sentence)) >= 4 and len(sentence) <= 400))


def statements(text: str) -> list[str]:
    """Every sentence outside the headings."""
    return split_sentences(_HEADING.sub("", text))


def passages(text: str) -> dict[str, str]:
    """What can be judged by itself: a sentence of prose, an item of a list, a numbered step or a line of code."""
    return next((part.passages for part in with_passages(text, len(text))), {})


def with_passages(text: str, length: int) -> Iterator[Part]:
    """The sections of `text`. A diff is read whole, since a piece of one is no diff. In a fence it counts as prose."""
    diff = {} if "\n```" in f"\n{text}" else diff_lines(text)
    for start, end in sections(text, length):
        first, last = (text.count("\n", 0, offset) + 1 for offset in (start, end - 1))
        lines = [diff[number] for number in range(first, last + 1) if number in diff]
        yield Part(text[start:end], _changed(lines) if lines else _prose(text[start:end]), bool(lines))


def _changed(lines: list[DiffLine]) -> dict[str, str]:
    """A removed line is mostly the old form of an added one, so it counts only where its file gains nothing."""
    gaining = {line.path for line in lines if line.mark == "+" and terms(line.text)}
    changed = [line for line in lines if line.mark == ("+" if line.path in gaining else "-") and terms(line.text)]
    words = [" ".join(line.text.split()) for line in changed]
    copies = Counter(words)
    return {
        part: f"{line.path}:{line.number}" if copies[part] == 1 else ""
        for part, line in zip(words, changed, strict=True)
    }


def _prose(text: str) -> dict[str, str]:
    blocks = re.split(rf"\n\s*\n|\n(?={_ITEM})", _HEADING.sub("", text))
    return {" ".join(part.split()): "" for block in blocks for part in _parts(block.strip("\n")) if terms(part)}


def _parts(block: str) -> list[str]:
    if re.match(_ITEM, block) and len(block) <= LONGEST_ITEM:
        return [block]
    lines = block.split("\n")
    indented = 2 * sum(line[:1].isspace() for line in lines) > len(lines)
    if not indented and any(map(_WRAPPED.fullmatch, lines[:-1])):
        return split_sentences(block)
    return [part for line in lines for part in split_sentences(line)]


def title(text: str) -> str:
    found = _HEADING.match(text.lstrip())
    return found[0].splitlines()[0].strip("# ")[:100] if found else ""


def split_sentences(text: str) -> list[str]:
    parts = (part for paragraph in re.split(r"\n\s*\n", text) for part in _SENTENCE_END.split(paragraph))
    return [" ".join(part.split()) for part in parts if part.strip()]
