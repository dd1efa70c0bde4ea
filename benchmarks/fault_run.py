"""Debates against a failing provider, with kills: `python -m benchmarks.fault_run`. See docs/benchmarks.md."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .faults.trial import Result, Trial

AT_ONCE = 3


def run(debates: int, seed: int) -> list[Result]:
    """All debates share one store, so a kill also tests the processes that it does not hit."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(AT_ONCE) as pool:
        path = Path(folder, "debates.sqlite")
        return list(pool.map(lambda number: Trial(path, seed, number).run(), range(debates)))


def summarise(results: Sequence[Result]) -> int:
    """Print the counts, and return the exit status."""
    counts = sum((result.counts for result in results), Counter({"debates": len(results)}))
    failures = sum((result.failures for result in results), Counter[str]())
    for name, count in [*sorted(counts.items()), *((f"failure: {name}", n) for name, n in sorted(failures.items()))]:
        print(f"{count:>7}  {name}")
    if windows := sorted(window for result in results for window in result.windows):
        median, longest = windows[len(windows) // 2] * 1000, windows[-1] * 1000
        print(f"Replies in flight had left {median:.0f} ms before the kill (median), and at most {longest:.0f} ms.")
    violations = [violation for result in results for violation in result.violations]
    print(*violations, f"{len(violations):>7}  violations", sep="\n")
    return 1 if violations else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--debates", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments, started = parser.parse_args(), time.monotonic()
    if arguments.debates < 1:
        parser.error("--debates must be 1 or more")
    status = summarise(run(arguments.debates, arguments.seed))
    print(f"Seed {arguments.seed}, {time.monotonic() - started:.0f} s.")
    return status


if __name__ == "__main__":
    sys.exit(main())
