"""A seat's read-only tools over the reviewed commit. Each round of them resends the prompt, so results are generous
and rounds are few."""

import asyncio
import posixpath
from collections import Counter
from collections.abc import Callable
from typing import Any

from autogen_core.tools import BaseTool, FunctionTool

from ..errors import InputError
from ..evidence import Snapshot
from ..models import estimate_tokens
from ._chunks import leading
from ._material import material

MOST_CALLS = 12
MOST_TOKENS = 12_000
MOST_LINES = 200
DEFAULT_LINES = 80
MOST_MATCHES = 30
MATCHES_WITH_CONTEXT = 6
CONTEXT_LINES = 5
MOST_NAMES = 100
LONGEST_LINE = 300

USED_UP = "You have read all that one turn may. Reply now."


class CodeTools:
    """The advice on using them is in their descriptions, so that a model without tools is never given it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._calls_left = self._tokens_left = 0
        self._one_at_a_time = asyncio.Lock()

    def start_turn(self, context_tokens: int) -> None:
        self._calls_left, self._tokens_left = MOST_CALLS, min(MOST_TOKENS, context_tokens // 8)

    def tools(self) -> list[BaseTool[Any, Any]]:
        async def search(text: str, path: str = "") -> str:
            """Find exact text (no regex) in the repository, such as a function's callers. Use tools only for what
            your task needs and the diff lacks, and make all your calls at once: you get few rounds."""
            return await self._run(lambda: self._search(text, _relative(path)))

        async def read_file(path: str, start: int = 1, end: int = 0) -> str:
            """Read lines of a file as the change leaves it. You may quote them, if no changed line is at fault."""
            return await self._run(lambda: self._read(_relative(path), start, end))

        async def list_files(path: str = "") -> str:
            """List a folder."""
            return await self._run(lambda: self._list(_relative(path)))

        return [FunctionTool(tool, " ".join(str(tool.__doc__).split())) for tool in (search, read_file, list_files)]

    async def _run(self, look_up: Callable[[], list[str]]) -> str:
        async with self._one_at_a_time:
            if self._calls_left <= 0 or self._tokens_left <= 0:
                return USED_UP
            self._calls_left -= 1
            try:
                lines = await asyncio.to_thread(look_up)
            except InputError as error:
                lines = [str(error)]
            lines = [line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in lines]
            fitting = leading(lines, _tokens, self._tokens_left)
            self._tokens_left -= sum(map(_tokens, lines))
            result = material("repository", "\n".join(fitting))
            return result if fitting == lines else f"{result}\nThe rest is cut. {USED_UP}"

    def _read(self, path: str, start: int, end: int) -> list[str]:
        lines = self._snapshot.document(path).text.removesuffix("\n").split("\n")
        start = max(start, 1)
        if start > len(lines):
            return [f"{path} has only {len(lines)} lines."]
        end = min(end if end >= start else start + DEFAULT_LINES - 1, start + MOST_LINES - 1, len(lines))
        self._snapshot.note_shown(path)
        # No number on each line: a model would copy it into its quote.
        return [f"==> {path}, lines {start} to {end} of {len(lines)}", *lines[start - 1 : end]]

    def _search(self, text: str, folder: str) -> list[str]:
        if not text.strip() or "\n" in text:
            return ["Give some text from one line."]
        matches = self._snapshot.search(text, folder)
        if not matches:
            return [f"No tracked file in {folder or 'the repository'} holds exactly that text."]
        if len(matches) <= MATCHES_WITH_CONTEXT:
            try:
                return self._in_context(matches)
            except InputError:  # One of the files cannot be read whole.
                pass
        # The files take turns, so that a long test file cannot crowd out the one caller.
        seen, ranks = Counter[str](), []
        for path, _, _ in matches:
            seen[path] += 1
            ranks.append(seen[path])
        shown = sorted(match for _, match in sorted(zip(ranks, matches, strict=True))[:MOST_MATCHES])
        for path, _, _ in shown:
            self._snapshot.note_shown(path)
        lines = [f"{path}:{number}: {line.strip()}" for path, number, line in shown]
        return lines + _more(len(matches) - len(shown))

    def _in_context(self, matches: list[tuple[str, int, str]]) -> list[str]:
        ranges: list[tuple[str, int, int]] = []
        for path, number, _ in matches:
            start = number - CONTEXT_LINES
            if ranges and ranges[-1][0] == path and start <= ranges[-1][2] + 1:
                start = ranges.pop()[1]
            ranges.append((path, start, number + CONTEXT_LINES))
        return [line for found in ranges for line in self._read(*found)]

    def _list(self, folder: str) -> list[str]:
        inside = (path.removeprefix(f"{folder}/").partition("/") for path in self._snapshot.under(folder))
        names = list(dict.fromkeys(name + slash for name, slash, _ in inside))
        return (names[:MOST_NAMES] + _more(len(names) - MOST_NAMES)) or [f"{folder} holds no tracked file."]


def _relative(path: str) -> str:
    """Only tidied: it is looked up among the commit's names, and never on the disk."""
    tidy = posixpath.normpath(path.strip())
    return "" if tidy in (".", "/") else tidy


def _tokens(line: str) -> int:
    return estimate_tokens(line) + 1


def _more(count: int) -> list[str]:
    return [f"… and {count} more. Narrow it down."] if count > 0 else []
