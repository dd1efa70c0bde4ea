"""Time and tokens, beside a stock SelectorGroupChat: `make bench`. The replies are scripted."""

import argparse
import asyncio
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autogen_agentchat.base import Team

from autogen_debate import DebateTeam, Store

from .speed import overhead
from .speed.provider import Provider, provider
from .speed.replies import WORDS
from .speed.teams import PROPOSAL, QUESTION, client_at, ours, stock

USUAL_ROUNDS = 2


@dataclass
class Run:
    seconds: float
    requests: list[dict[str, Any]]

    def tokens(self, kind: str = "prompt") -> int:
        return sum(request[f"{kind}_tokens"] for request in self.requests)


async def timed(team: Team, task: str, server: Provider) -> Run:
    started = time.perf_counter()
    await team.run(task=task)
    run = Run(time.perf_counter() - started, server.take()["requests"])
    if isinstance(team, DebateTeam) and (report := team.report()).status != "decided":
        raise SystemExit(f"The debate failed, so its figures mean nothing: {report.stop_reason}")
    return run


def show(name: str, value: str, detail: str = "") -> None:
    print(f"{name:<58}{value:>22}  {detail}".rstrip(), flush=True)


def changed_prefixes(requests: list[dict[str, Any]]) -> tuple[int, int]:
    """Of the calls after a seat's first, how many differ from it before the proposal, which edits change."""
    first, changed = {}, 0
    for request in requests:
        system, view = (message["content"] for message in request["messages"])
        prefix = system + view.partition('<material name="proposal">')[0]
        changed += first.setdefault(system.partition(".")[0], prefix) != prefix
    return changed, len(requests) - len(first)


async def beside_stock(server: Provider, store: Store, latency: float) -> None:
    client, task = client_at(server.url), f"{QUESTION}\n\n{PROPOSAL}"
    await timed(ours(client, 1, store=store), QUESTION, server)  # The first call imports much of the SDK.
    for rounds in (3, 5):
        runs = {
            "ours": await timed(ours(client, rounds, store=store), QUESTION, server),
            "stock, selector_func": await timed(stock(client, rounds, by_model=False), task, server),
            "stock, speakers picked by a model": await timed(stock(client, rounds, by_model=True), task, server),
        }
        for name, run in runs.items():
            figures = f"{run.tokens():,} prompt and {run.tokens('completion'):,} reply tokens"
            show(f"{rounds} rounds, {name}", f"{run.seconds:.2f} s", f"{len(run.requests)} calls, {figures}")
        own, by_function, by_model = runs.values()
        if rounds == 3:
            speed, over = by_function.seconds / own.seconds, own.seconds / ((2 * rounds + 1) * latency) - 1
            show("  Speed against selector_func", f"{speed:.2f} times")
            show("  Time beyond the longest chain of calls", f"{over:.1%}")
        for name, other in (("selector_func", by_function), ("picking by model", by_model)):
            ratio = own.tokens() / other.tokens()
            show(f"  Prompt tokens against {name}", f"{ratio:.0%}")
    await client.close()


async def alone(server: Provider, store: Store) -> None:
    client, documents = client_at(server.url), sorted(Path("scenarios/inputs").glob("*.md"))
    changed, later = changed_prefixes((await timed(ours(client, 3, files=documents), QUESTION, server)).requests)
    show("Later calls whose prefix changed", f"{changed} of {later}")
    run = await timed(DebateTeam.from_format("roundtable", model_client=client), QUESTION, server)
    tokens = run.tokens() + run.tokens("completion")
    show(f"A whole roundtable, {len(run.requests)} calls", f"{tokens:,} tokens")
    await client.close()
    for rounds in (USUAL_ROUNDS, 10 * USUAL_ROUNDS):
        stored, bare = [await overhead.milliseconds_a_turn(rounds, kept) for kept in (store, None)]
        show(f"Overhead a turn, {rounds} rounds, store on", f"{stored:.1f} ms")
        show("  With no store", f"{bare:.1f} ms")
        show("  Memory held a turn", f"{await overhead.kilobytes_a_turn(rounds, store):.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.5, help="seconds a call")
    parser.add_argument("--words", type=int, default=WORDS, help="of each reply")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, provider(options.latency, options.words) as server:
        store = Store(Path(folder, "debates.sqlite"))
        asyncio.run(beside_stock(server, store, options.latency))
        asyncio.run(alone(server, store))


if __name__ == "__main__":
    main()
