"""Choosing the background passages that a seat sees when the whole does not fit."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property

from autogen_core.memory import Memory

from ..record._events import Document
from ._passages import sections, terms

PASSAGE_CHARACTERS = 900
MAX_QUERY_TERMS = 300


class Background:
    def __init__(self, documents: Sequence[Document], memory: Memory | None = None) -> None:
        self.documents = documents
        self.memory = memory
        self._recalled: dict[str, list[Document]] = {}
        self._ranked: dict[str, list[Document]] = {}

    async def recall(self, query: str) -> list[Document]:
        """What the user's memory holds. One query keeps its answer, so that a seat's prompt prefix stays the same."""
        if self.memory is not None and query not in self._recalled:
            results = (await self.memory.query(query)).results
            self._recalled[query] = [
                Document(name=str((item.metadata or {}).get("source", "memory")), text=str(item.content))
                for item in results
            ]
        return self._recalled.get(query, [])

    def search(self, query: str) -> list[Document]:
        """Every passage of the documents, best match first."""
        if query not in self._ranked:
            self._ranked[query] = self._rank(query)
        return self._ranked[query]

    @property
    def sources(self) -> list[Document]:
        """Everything that a quote may come from."""
        return [*self.documents, *(passage for found in self._recalled.values() for passage in found)]

    @cached_property
    def _passages(self) -> list[Document]:
        passages = []
        for document in self.documents:
            line = 1
            for start, end in sections(document.text, PASSAGE_CHARACTERS):
                passages.append(Document(name=f"{document.name}, from line {line}", text=document.text[start:end]))
                line += document.text.count("\n", start, end)
        return passages

    def _rank(self, query: str) -> list[Document]:
        # FTS5 takes a run of Chinese for one word, so both sides are split beforehand.
        wanted = " OR ".join(f'"{term}"' for term in list(dict.fromkeys(terms(query)))[:MAX_QUERY_TERMS])
        with closing(sqlite3.connect(":memory:")) as index:
            index.execute("CREATE VIRTUAL TABLE passages USING fts5(terms, tokenize='porter unicode61')")
            rows = ((number, " ".join(terms(passage.text))) for number, passage in enumerate(self._passages))
            index.executemany("INSERT INTO passages(rowid, terms) VALUES (?, ?)", rows)
            matches = index.execute("SELECT rowid FROM passages WHERE passages MATCH ? ORDER BY rank", [wanted or '""'])
            order = dict.fromkeys([*(number for (number,) in matches), *range(len(self._passages))])
        return [self._passages[number] for number in order]
