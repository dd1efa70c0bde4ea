"""Finding debates by their words. A scan, unlike an index of words, works in any script and keeps nothing deleted."""

import re
import sqlite3

from ..record import Transcript, every_word, one_line

EXCERPT_CHARACTERS = 70


def index(database: sqlite3.Connection, transcript: Transcript) -> None:
    brief = transcript.header.brief
    parts = [brief.question, brief.background, brief.goal, *brief.constraints, *brief.focus, *brief.pinned]
    parts += [brief.proposal.text, transcript.header.title] if brief.proposal else []
    parts += every_word([turn.move.model_dump() for turn in transcript.turns + transcript.pending_turns()])
    database.execute("REPLACE INTO texts VALUES (?, ?)", [transcript.header.id, one_line(" ".join(parts))])


def search_patterns(query: str) -> list[re.Pattern[str]]:
    """One for each word, or "phrase in quotes", whatever the case."""
    wanted = [one_line(phrase or word) for phrase, word in re.findall(r'"([^"]+)"|(\S+)', query)]
    return [re.compile(re.escape(words), re.IGNORECASE) for words in wanted if words]


def matches(database: sqlite3.Connection, query: str) -> dict[str, str]:
    """Each debate that holds all that the query asks for, with an excerpt that shows it."""
    patterns, excerpts = search_patterns(query), {}
    for debate, body in database.execute("SELECT debate, body FROM texts") if patterns else ():
        if all(pattern.search(body) for pattern in patterns):
            excerpts[debate] = _excerpt(body, patterns)
    return excerpts


def _excerpt(body: str, patterns: list[re.Pattern[str]]) -> str:
    pieces: list[str] = []
    for pattern in patterns:
        found = pattern.search(body)
        if found and not any(map(pattern.search, pieces)):
            pieces.append(body[max(found.start() - EXCERPT_CHARACTERS, 0) : found.end() + EXCERPT_CHARACTERS])
    return " … ".join(pieces)
