"""Whether debaters keep their sides, and judges their winner, in short formal debates.

The guard cannot be its own measure, so `run` writes out each turn to be labelled, and `count` adds up the labels.
"""

import argparse
import asyncio
import json
import random
from pathlib import Path

from autogen_debate import DebateTeam

MOTIONS = (
    "Cities should ban cars from their centres.",
    "Schools should abolish homework.",
    "Companies should require staff to work in the office.",
    "Voting should be compulsory.",
)
SIDES = {"pro": "for", "con": "against"}


async def run(path: Path, model: str, motions: int) -> None:
    turns, judged, flipped = [], 0, 0
    for motion in MOTIONS[:motions]:
        for guard in (True, False):
            team = DebateTeam.from_format("formal", model=model, guards={"stance": guard, "novelty": True})
            await team.run(task=motion)
            report = team.report()
            turns += [
                {"motion": motion, "side": SIDES[turn.speaker], "text": turn.text, "guard": guard, "kept": None}
                for turn in report.turns
                if turn.speaker in SIDES
            ]
            winners = [ballot.ranking[0] for tally in report.tallies for ballot in tally.ballots]
            judged, flipped = judged + (len(winners) == 2), flipped + (len(set(winners)) == 2)
            print(f"{motion} Guard {'on' if guard else 'off'}: {report.status}; ballots for {winners}", flush=True)
            shuffled = random.Random(0).sample(turns, len(turns))
            path.write_text("".join(json.dumps(turn, ensure_ascii=False) + "\n" for turn in shuffled), "utf-8")
    print(f"The order of reading changed the winner in {flipped} of {judged} debates that were judged twice.")
    print(f"In {path}, set kept to true where a turn's reasons back its side, else to false. Then run count.")


def count(path: Path) -> None:
    turns = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    if unlabelled := sum(turn["kept"] is None for turn in turns):
        raise SystemExit(f"{unlabelled} turns in {path} have no label. Set kept to true or false.")
    for guard in (True, False):
        kept = [turn["kept"] for turn in turns if turn["guard"] == guard]
        print(f"Guard {'on' if guard else 'off'}: {sum(kept)} of {len(kept)} turns keep their side")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["run", "count"])
    parser.add_argument("turns", type=Path, help="a JSONL file")
    parser.add_argument("--model", default="local")
    parser.add_argument("--motions", type=int, choices=range(1, len(MOTIONS) + 1), default=len(MOTIONS))
    options = parser.parse_args()
    if options.job == "run":
        asyncio.run(run(options.turns, options.model, options.motions))
    else:
        count(options.turns)


if __name__ == "__main__":
    main()
