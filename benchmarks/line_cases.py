"""Turns ProcessBench or HumanEvalFix rows into cases for `debate eval`. docs/benchmarks.md has their form."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

SEED = 18
HELD_OUT = 20
"""Of each kind, flawed and sound."""

Row = dict[str, Any]


def case_of(row: Row) -> Row:
    case = {"id": row["id"], "flaw_lines": row["flaw_lines"]}
    if "problem" in row:
        return case | {"question": row["problem"], "proposal_text": row["text"]}
    lines = row["text"].rstrip("\n").split("\n")
    diff = [f"--- /dev/null\n+++ b/solution.py\n@@ -0,0 +1,{len(lines)} @@", *(f"+{line}" for line in lines), ""]
    return case | {"question": "Should we merge this?", "format": "code-review", "proposal_text": "\n".join(diff)}


def split(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that are held out, flawed and sound in turn, and those left for tuning. The two share no problem."""
    lot = random.Random(SEED)
    flawed, sound = (lot.sample([row for row in rows if bool(row["flaw_lines"]) == has], HELD_OUT) for has in (1, 0))
    held = [row for pair in zip(flawed, sound, strict=True) for row in pair]
    taken = {row.get("problem", row["id"]) for row in held}
    rest = [row for row in rows if row.get("problem", row["id"]) not in taken]
    lot.shuffle(rest)
    return held, rest


def split_again(tuning: list[Row]) -> tuple[list[Row], list[Row]]:
    """A second held-out set, from the end that tuning had not reached, and what is then left. They share no problem."""
    problems = Counter(row.get("problem", row["id"]) for row in tuning)
    alone = [row for row in tuning if problems[row.get("problem", row["id"])] == 1]
    flawed, sound = ([row for row in alone if bool(row["flaw_lines"]) == has][-HELD_OUT:] for has in (1, 0))
    held = [row for pair in zip(flawed, sound, strict=False) for row in pair]
    return held, [row for row in tuning if row not in held]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="JSON Lines with id, text, flaw_lines and, for a solution, problem")
    parser.add_argument("part", choices=("held-out", "held-out-2", "tuning", "tuning-2"))
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.rows.read_text("utf-8-sig").split("\n") if line.strip()]
    held, tuning = split(rows)
    if arguments.part.endswith("-2"):
        held, tuning = split_again(tuning)
    for row in held if arguments.part.startswith("held-out") else tuning:
        print(json.dumps(case_of(row)))


if __name__ == "__main__":
    main()
