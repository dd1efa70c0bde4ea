"""Choosing the background passages that a seat sees when the whole does not fit."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING

from ..record import Document, encodable
from ._passages import sections, terms
from ._snapshot import Snapshot

if TYPE_CHECKING:
    from autogen_core.memory import Memory

PASSAGE_CHARACTERS = 900
MAX_QUERY_TERMS = 300


def _split(document: Document) -> Iterator[Document]:
    line = 1
    for start, end in sections(document.text, PASSAGE_CHARACTERS):
        yield Document(name=f"{document.name}, from line {line}", text=document.text[start:end])
        line += document.text.count("\n", start, end)


class Background:
    def __init__(
        self, documents: Sequence[Document], memories: Sequence["Memory"] = (), code: Snapshot | None = None
    ) -> None:
        self.documents = documents
        self.memories = memories
        self.code = code
        self._recalled: dict[str, list[Document]] = {}
        self._ranked: dict[tuple[str, ...], list[Document]] = {}

    async def recall(self, query: str) -> list[Document]:
        """What the user's memory holds. One query keeps its answer, so that a seat's prompt prefix stays the same."""
        if self.memories and query not in self._recalled:
            results = [item for memory in self.memories for item in (await memory.query(query)).results]
            self._recalled[query] = [
                Document(name=str((item.metadata or {}).get("source", "memory")), text=encodable(str(item.content)))
                for item in results
            ]
        # In pieces, or one item that is larger than the room would keep out itself and all that follows.
        passages: list[Document] = []
        for item in self._recalled.get(query, []):
            passages += _split(item) if len(item.text) > PASSAGE_CHARACTERS else [item]
        return passages

    def search(self, *queries: str) -> list[Document]:
        """Every passage, best match first. The queries take turns, so that a long one cannot crowd out a short one."""
        if queries not in self._ranked:
            matches = (number for rank in zip_longest(*self._matches(queries)) for number in rank if number is not None)
            order = dict.fromkeys([*matches, *range(len(self._passages))])
            self._ranked[queries] = [self._passages[number] for number in order]
        return self._ranked[queries]

    @property
    def sources(self) -> list[Document]:
        """Everything that a quote may come from."""
        return [*self.documents, *(passage for found in self._recalled.values() for passage in found)]

    @cached_property
    def _passages(self) -> list[Document]:
        return [passage for document in self.documents for passage in _split(document)]

    def _matches(self, queries: Sequence[str]) -> list[list[int]]:
        # FTS5 takes a run of Chinese for one word, so both sides are split beforehand.
        with closing(sqlite3.connect(":memory:")) as index:
            index.execute("CREATE VIRTUAL TABLE passages USING fts5(terms, tokenize='porter unicode61')")
            rows = ((number, " ".join(terms(passage.text))) for number, passage in enumerate(self._passages))
            index.executemany("INSERT INTO passages(rowid, terms) VALUES (?, ?)", rows)
            select = "SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank"
            return [[number for (number,) in index.execute(select, [_any_term(query)])] for query in queries]


def _any_term(query: str) -> str:
    return " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms(query)))[:MAX_QUERY_TERMS]) or '""'
