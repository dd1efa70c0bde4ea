"""One page of the stored debates, searched and filtered."""

import math
import re
from typing import Any

from pydantic import BaseModel, Field

from ..history import decided_by
from ..store import Entry, Repository, search_patterns

PAGE_SIZE = 25


class HistoryQuery(BaseModel):
    q: str = ""
    result: str = ""
    format: str = ""
    page: int = 1
    ticked: list[str] = Field(default=[], alias="id")


def history_values(repository: Repository, query: HistoryQuery, language: str) -> dict[str, Any]:
    stored = repository.entries()
    found = [
        entry
        for entry in (repository.search(query.q) if query.q.strip() else stored)
        if query.result in ("", _result(entry)) and query.format in ("", entry.format)
    ]
    pages = max(math.ceil(len(found) / PAGE_SIZE), 1)
    page = min(max(query.page, 1), pages)
    entries = found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    elsewhere = {*query.ticked} - {entry.id for entry in entries}
    return {
        "query": query,
        "entries": entries,
        "kept": [entry for entry in stored if entry.id in elsewhere],
        "total": len(found),
        "stored": len(stored),
        "page": page,
        "pages": pages,
        "results": sorted({*map(_result, stored), query.result} - {""}),
        "formats": sorted({*(entry.format for entry in stored), query.format} - {""}),
        "result_of": _result,
        "signatures_of": lambda entry: decided_by(repository, entry, language),
        "pieces": lambda text: _pieces(text, query.q),
    }


def _result(entry: Entry) -> str:
    return entry.decision or entry.status


def _pieces(text: str, query: str) -> list[str]:
    """Every second piece is one that matched."""
    longest_first = sorted((pattern.pattern for pattern in search_patterns(query)), key=len, reverse=True)
    return re.split(f"({'|'.join(longest_first)})", text, flags=re.IGNORECASE) if longest_first else [text]
