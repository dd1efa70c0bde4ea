"""What a proposal is called, for lists and headings."""

import re
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from pathlib import PurePosixPath

from ..record import Document, encodable, one_line
from ._diffs import diff_lines

MOST_CHARACTERS = 100
OPENING_CHARACTERS = 20_000
FILES_NAMED = 3

# In source code, # starts a comment.
_PROSE_SUFFIXES = {
    "", ".md", ".markdown", ".mdx", ".rst", ".txt", ".text", ".adoc", ".org", ".docx", ".pdf", ".pptx", ".html", ".htm",
    ".ipynb",
}  # fmt: skip
_NO_FILE = ("stdin", "proposal", "方案")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(?=[\w#-])(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_FIELD = re.compile(
    r"(?im)^(?: {0,2}|[-*] |:|#\+)(?:title|标题|题目) *[:：=][ \t]*(\S.*(?:\n {2,}(?!\w+: )\S.*)*|\n +\S.*)"
)
_SUBJECT = re.compile(r"(?m)^Subject: (.+(?:\n[ \t].+)*)|^commit [0-9a-f]{7,}.*\n(?:\w.*\n)+\n {4}(.+)")
_NOT_SHOWN = re.compile(
    r"<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)|^\.\. [^\n]*(?:\n[ \t][^\n]*)*", re.DOTALL | re.MULTILINE
)
_HEADING = re.compile(
    r"(?m)^ {0,3}(?:#{1,6}[ \t\u3000]+|#(?=[^\x00-\x7f])|= )(.+)|^(.*\w.*)\n[=~^*#-]{3,}[ \t]*$|<h1\b[^<>]*>(.+?)</h1>"
)
_PICTURE_OR_TAG = re.compile(r"!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])|</?(?:a|p|div|img|br|b|center|pre)\b[^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_SECTION = re.compile(
    r"(?i)(?:\d[.、]|一、).*|(?:1 )?(?:summary|abstract|overview|introduction|background|context|motivation|status|"
    r"problem|goals?|(?:table of )?contents|摘要|概述|简介|引言|背景|目标|目录)"
)


def proposal_title(document: Document) -> str:
    """The title that the text gives itself, else its file's name."""
    path, text = PurePosixPath(document.name), document.text
    found = ""
    if not document.joined:
        found = _of_diff(text)
        if not found and path.suffix.lower() in _PROSE_SUFFIXES:
            found = _of_prose(text[:OPENING_CHARACTERS].replace("\r\n", "\n").lstrip("\ufeff"))
    if not found:
        found = text.strip().partition("\n")[0] if document.name in _NO_FILE else path.name
    found = encodable(one_line(found or document.name))
    return found if len(found) <= MOST_CHARACTERS else f"{found[: MOST_CHARACTERS - 1].rstrip()}…"


def _of_diff(text: str) -> str:
    paths = list(dict.fromkeys(line.path for line in diff_lines(text).values()))
    if not paths:
        return ""
    preamble = re.split(r"(?m)^(?:diff |--- )", text, maxsplit=1)[0]
    subject = _SUBJECT.search(preamble)
    if subject:
        return re.sub(r"^\[[^\]]*(?:PATCH|RFC)[^\]]*\]", "", _unencoded(one_line(subject[1] or subject[2])))
    if _HEADING.search(preamble):  # A document that shows a diff.
        return ""
    more = f" (+{len(paths) - FILES_NAMED})" if len(paths) > FILES_NAMED else ""
    return ", ".join(paths[:FILES_NAMED]) + more


def _unencoded(subject: str) -> str:
    """Git writes a subject outside ASCII as a mail header."""
    try:
        return str(make_header(decode_header(subject)))
    except (HeaderParseError, LookupError, ValueError):
        return subject


def _of_prose(text: str) -> str:
    text = _NOT_SHOWN.sub("", text)
    fields = ""
    front_matter = _FRONT_MATTER.match(text)
    if front_matter:
        fields, text = front_matter[2], text[front_matter.end() :]
    text = "\n".join(line if _plain(line) or "<" not in line else "" for line in text.split("\n")).lstrip()
    heading = _HEADING.search(text)
    opening = text[: heading.start()] if heading else text
    first_block = opening.partition("\n\n")[0]
    field = _FIELD.search(f"{fields}\n{first_block}")
    if field:
        return _plain(re.sub(r"""^(["'])(.*)\1$|^[>|]-? """, r"\2", one_line(field[1])))
    lines = [line for line in map(_plain, opening.split("\n")) if re.search(r"\w", line)]
    if heading:
        words = _plain(heading[1] or heading[2] or heading[3])
        if words and len(lines) < 10 and not _SECTION.fullmatch(words):
            return words
    return lines[0] if lines and _stands_alone(lines[0], lines[1:]) else ""


def _stands_alone(line: str, following: list[str]) -> bool:
    """In plain text, Word and PDF, a title is a short first line that is no sentence, nor the start of one."""
    runs_on = bool(following) and following[0][0].islower()
    unlike_title = re.search(r"[.,;:。，；：]$|[。；]|\. [A-Z]|^[-*+|>{\[]", line) or _SECTION.fullmatch(line)
    return len(line) <= MOST_CHARACTERS and not runs_on and not unlike_title


def _plain(line: str) -> str:
    line = _LINK.sub(r"\1", _PICTURE_OR_TAG.sub("", one_line(line)))
    return re.sub(r"\*\*|`| #+$| \{#[\w-]+\}$", "", line).strip()
