"""Two debates side by side."""

import json
from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from typing import Any

from pydantic import BaseModel

from ..evidence import same_point
from ..record import Objection, Report, Transcript
from ..reports import escape, headline, signatures, table
from ..store import Repository

LONGEST_SETTING = 200

Pair = tuple[str | None, str | None]


class Comparison(BaseModel):
    ids: tuple[str, str]
    verdict: dict[str, Pair]
    settings: dict[str, Pair]
    """Only those that differ. None is the default."""
    objections: list[tuple[Objection | None, Objection | None]]
    cost: dict[str, Pair]

    def sections(self, name: Callable[[str], str] = str) -> dict[str, list[tuple[str, ...]]]:
        """Rows of plain text, under their headings. `name` words a severity or a status."""

        def rows(pairs: dict[str, Pair]) -> list[tuple[str, ...]]:
            return [(key, *(value or "–" for value in pair)) for key, pair in pairs.items()]

        def cell(item: Objection | None) -> str:
            return f"{item.id} ({name(item.severity)}, {name(item.status)}) {item.problem}" if item else "–"

        objections: list[tuple[str, ...]] = [
            ("both" if all(pair) else "one", *map(cell, pair)) for pair in self.objections
        ]
        return {
            "Verdict": rows(self.verdict),
            "Settings that differ": rows(self.settings),
            "Objections": objections,
            "Cost": rows(self.cost),
        }

    def markdown(self) -> str:
        parts = [f"# {self.ids[0]} and {self.ids[1]}"]
        for heading, rows in self.sections().items():
            cells = [list(map(escape, row)) for row in rows]
            parts += [f"## {heading}", table(f" | {' | '.join(self.ids)}", cells) if rows else "None."]
        return "\n\n".join(parts) + "\n"


def compare(repository: Repository, first: str, second: str) -> Comparison:
    transcripts = repository.transcript(first), repository.transcript(second)
    one, other = map(repository.report, transcripts)
    settings = _paired(*(dict(_flat(_settings(transcript))) for transcript in transcripts))
    return Comparison(
        ids=(one.id, other.id),
        verdict=_paired(_verdict(one), _verdict(other)),
        settings={key: (_short(pair[0]), _short(pair[1])) for key, pair in settings.items() if pair[0] != pair[1]},
        objections=list(_matched(one, other)),
        cost=_paired(_cost(one), _cost(other)),
    )


def _paired(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, Pair]:
    return {key: (first.get(key), second.get(key)) for key in {**first, **second}}


def _short(value: str | None) -> str | None:
    return value if value is None or len(value) <= LONGEST_SETTING else f"{value[:LONGEST_SETTING]}…"


def _verdict(report: Report) -> dict[str, str]:
    reason = report.verdict.reason if report.verdict else report.stop_reason
    rows = {"Question": report.question, "Result": headline(report), "Reason": reason}
    if signed := signatures(report):
        rows["Decided by"] = signed
    return rows


def _cost(report: Report) -> dict[str, str]:
    usage = report.usage
    return {
        "Calls": str(usage.calls),
        "Tokens": f"{usage.tokens:,}",
        "US dollars": "unknown" if usage.cost_usd is None else f"{usage.cost_usd:.4f}",
        "Seconds": f"{report.seconds:.0f}",
    }


def _settings(transcript: Transcript) -> dict[str, Any]:
    brief, scenario = transcript.header.brief, transcript.runs[-1].scenario if transcript.runs else {}
    texts = {"proposal": brief.proposal} | {f"files.{document.name}": document for document in brief.documents}
    marks = {
        key: f"{len(item.text):,} characters, sha256 {sha256(item.text.encode()).hexdigest()[:8]}"
        for key, item in texts.items()
        if item
    }
    phases = {phase["name"]: phase for phase in scenario.get("phases", [])}
    return scenario | marks | {"phases": phases, "question": None, "rounds": scenario.get("rounds", 2)}


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flat(item, f"{path}.{key}".lstrip("."))
    elif value is not None:
        yield path, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _matched(one: Report, other: Report) -> Iterator[tuple[Objection | None, Objection | None]]:
    left = [item for item in other.objections if item.repeats is None]
    for objection in (item for item in one.objections if item.repeats is None):
        twin = next((item for item in left if same_point(objection, item)), None)
        left = [item for item in left if item is not twin]
        yield objection, twin
    yield from ((None, item) for item in left)
