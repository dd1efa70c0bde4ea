"""Memory and debates a second of `debate batch`, here or on Temporal workers. The replies are scripted."""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .speed.provider import provider
from .speed.replies import WORDS
from .speed.teams import PROPOSAL, QUESTION

READINGS = 10


def megabytes(pid: int) -> float:
    resident = subprocess.run(["ps", "-o", "rss=", "-p", str(pid)], capture_output=True, text=True).stdout
    return int(resident.strip() or 0) * 1024 / 1e6


def under_way(store: Path) -> int:
    with closing(sqlite3.connect(store, timeout=60)) as database:
        return database.execute("SELECT count(*) FROM debates WHERE status = 'running'").fetchone()[0]


@contextmanager
def workers(count: int, concurrency: int) -> Iterator[list[str]]:
    """The flags that send a batch to them."""
    if not count:
        yield []
        return
    from tests.support.cluster import Cluster

    cluster = Cluster()
    try:
        for _ in range(count):
            cluster.worker("--concurrency", str(concurrency))
        yield ["--temporal", cluster.address]
    finally:
        cluster.close()


def run(folder: Path, rows: int, flags: list[str]) -> None:
    path, store = folder / "rows.jsonl", folder / "debates.sqlite"
    lines = ({"id": number, "question": QUESTION, "proposal_text": PROPOSAL} for number in range(rows))
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    command = [sys.executable, "-m", "autogen_debate", "batch", str(path), "--json", *flags]
    environment, started = os.environ | {"DEBATE_HOME": str(folder), "DEBATE_CONFIG": os.devnull}, time.perf_counter()
    peak, busiest, decided, sampled = 0.0, 0, 0, 0.0
    with (
        (log := folder / "log").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as batch,
    ):
        for done, line in enumerate(batch.stdout, 1):
            decided += json.loads(line)["status"] == "decided"
            now, reading = time.perf_counter(), done % max(rows // READINGS, 1) == 0
            if reading or now - sampled > 1:
                sampled, peak, busiest = now, max(peak, megabytes(batch.pid)), max(busiest, under_way(store))
            if reading:
                print(f"{done:>7,} done {now - started:>5.0f} s; so far at most {busiest} at once and {peak:.0f} MB")
    if decided < rows:
        raise SystemExit(f"Only {decided} of {rows} were decided, so the figures mean nothing.\n{log.read_text()}")
    stored = store.stat().st_size / rows / 1000
    print(f"{rows / (time.perf_counter() - started):.1f} debates a second")
    print(f"{stored:.0f} kB a debate in the store")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5000)
    parser.add_argument("--concurrency", type=int, default=500, help="at least as many debates run at once")
    parser.add_argument(
        "--latency", type=float, default=10, help="seconds a call; with less, debates end faster than 500 can start"
    )
    parser.add_argument("--workers", type=int, default=0, help="needs the temporal program")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        provider(options.latency, WORDS, keep=False) as server,
        workers(options.workers, options.concurrency) as remote,
    ):
        model = ["--model", "openai:scripted", "--base-url", server.url, "--concurrency", str(options.concurrency)]
        run(Path(folder), options.rows, [*model, *remote])
        seen = server.take()
    print(f"{seen['calls'] / options.rows:.1f} calls a debate; {seen['peak']} in flight at most")


if __name__ == "__main__":
    main()
