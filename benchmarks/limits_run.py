"""Three jobs at a size where a cost that grows faster than the job would show. Run: python -m benchmarks.limits_run"""

import asyncio
import json
import random
import tempfile
import time
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autogen_core.models import CreateResult, LLMMessage, RequestUsage

from autogen_debate import DebateTeam, Store
from autogen_debate.evidence import is_quoted, locate
from autogen_debate.history import measure
from autogen_debate.record import Document, Transcript
from autogen_debate.store import Repository
from tests.support.replies import answer, challenge, judgement, objection
from tests.support.server import Request

from .speed.overhead import InstantClient
from .speed.teams import QUESTION, ours

KILOBYTES, QUOTES, OBJECTIONS, DEBATES = 500, 1000, 1500, 3000
LIMIT_SECONDS = 2

_lot = random.Random(1)
_WORDS = ["".join(_lot.choices("etaoinshrdlucmfw", k=_lot.randint(2, 9))) for _ in range(3000)]
_too_slow: list[str] = []


def sentence() -> str:
    return " ".join(_lot.choices(_WORDS, k=12)).capitalize() + "."


@contextmanager
def timed(job: str) -> Iterator[None]:
    clock, processor = time.perf_counter(), time.process_time()
    yield
    clock, processor = time.perf_counter() - clock, time.process_time() - processor
    print(f"| {job} | {clock:.2f} s | {processor:.2f} s |")
    if processor >= LIMIT_SECONDS:
        _too_slow.append(job)


def quotes() -> None:
    lines = [sentence() for _ in range(KILOBYTES * 1000 // 78)]
    found = _lot.sample(lines, QUOTES // 2)
    wanted = [*found[::2], *(f"{line[:20]} ... {line[-20:]}" for line in found[1::2]), *(sentence() for _ in found)]
    hunk = f"--- a/plan.md\n+++ b/plan.md\n@@ -0,0 +1,{len(lines)} @@\n+"
    shapes = {
        "one text": ["\n".join(lines)],
        "a diff": [hunk + "\n+".join(lines)],
        "100 files": ["\n".join(lines[start::100]) for start in range(100)],
    }
    for shape, texts in shapes.items():
        sources = [Document(name=f"{number}.md", text=text) for number, text in enumerate(texts)]
        with timed(f"{QUOTES:,} quotes against {KILOBYTES} kB, as {shape}"):
            placed = sum(locate(quote, sources) is not None for quote in wanted)
        assert placed == len(found)
    reviewed = [Document(name="plan.md", text="\n".join(reversed(lines)))]
    with timed(f"Each of its {len(lines):,} sentences against another version, as `verify` does"):
        kept = sum(is_quoted(line, reviewed) for line in lines)
    assert kept == len(lines)


class Objector(InstantClient):
    """Each challenger raises its share at once. Every objection is disputed, and upheld."""

    def __init__(self, lines: list[str], count: int) -> None:
        super().__init__()
        self._share = count // 3
        self._raised = [objection(sentence(), _lot.choice(lines)) for _ in range(count)]

    async def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> AsyncGenerator[Any, None]:
        request = Request("", {}, {"messages": [{"content": message.content} for message in messages]})
        if "objections" in request.keys:
            reply = challenge(request, *(self._raised.pop() for _ in range(min(self._share, len(self._raised)))))
        else:
            reply = answer(request) if "answers" in request.keys else judgement(request)
        usage = RequestUsage(len(request.prompt) // 4, 1)
        yield CreateResult(finish_reason="stop", content=json.dumps(reply), usage=usage, cached=False)

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return 1_000_000


async def objections(folder: Path, count: int) -> None:
    lines = [sentence() for _ in range(200)]
    limits = {"rounds": 1, "max_objections": count // 3, "store": Store(folder / "one.sqlite")}
    team = DebateTeam.from_format("review", model_client=Objector(lines, count), proposal="\n".join(lines), **limits)
    with timed(f"A debate with {count:,} objections, stored and reported"):
        await team.run(task=QUESTION)
    report = team.report()
    assert report.verdict, report.stop_reason
    assert sum(item.status == "upheld" for item in report.objections) == count


async def statistics(folder: Path) -> None:
    team = ours(InstantClient(), 2)
    await team.run(task=QUESTION)
    transcript = Transcript.load((await team.save_state())["transcript"])
    repository = Repository(folder / "many.sqlite")
    for number in range(DEBATES):
        transcript.header.id = f"{number:012}"
        repository.save(transcript)
    repository.close()
    with timed(f"`/stats` over {DEBATES:,} debates"):
        measures = measure(repository, [entry.id for entry in repository.entries()])
    assert measures.debates == DEBATES and measures.objections == DEBATES * len(transcript.ledger.originals)


def main() -> None:
    print("| Job | Clock | CPU |\n|---|---|---|")
    quotes()
    with tempfile.TemporaryDirectory() as folder:
        for count in (OBJECTIONS // 2, OBJECTIONS):
            asyncio.run(objections(Path(folder), count))
        asyncio.run(statistics(Path(folder)))
    if _too_slow:
        raise SystemExit(f"Over {LIMIT_SECONDS} s of CPU: {'; '.join(_too_slow)}")


if __name__ == "__main__":
    main()
