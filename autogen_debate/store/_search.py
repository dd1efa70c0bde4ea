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


def matches(database: sqlite3.Connection, query: str) -> dict[str, str]:
    """An excerpt of each debate that holds every word, or "phrase in quotes", whatever the case."""
    wanted = [one_line(phrase or word) for phrase, word in re.findall(r'"([^"]+)"|(\S+)', query)]
    patterns = [re.compile(re.escape(words), re.IGNORECASE) for words in wanted if words]
    excerpts = {}
    for debate, body in database.execute("SELECT debate, body FROM texts") if patterns else ():
        found = patterns[0].search(body)
        if found and all(pattern.search(body) for pattern in patterns[1:]):
            excerpts[debate] = body[max(found.start() - EXCERPT_CHARACTERS, 0) : found.end() + EXCERPT_CHARACTERS]
    return excerpts
