"""How well the repetition checks tell a repeated point from a new one, on labelled pairs of arguments."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from autogen_debate.evidence._similarity import NEAR_COPY, lexical_similarity
from autogen_debate.formats._parts import Guards
from autogen_debate.guards import _embeddings


def show(name: str, scores: Sequence[float], labels: Sequence[bool], threshold: float) -> None:
    same = [score for score, label in zip(scores, labels, strict=True) if label]
    different = [score for score, label in zip(scores, labels, strict=True) if not label]
    auc = sum((one > other) + (one == other) / 2 for one in same for other in different) / len(same) / len(different)
    found, false = (sum(score >= threshold for score in group) / len(group) for group in (same, different))
    print(f"{name:<12}AUC {auc:.3f}; at {threshold}: {found:.1%} of repeats found, {false:.1%} false alarms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="JSON Lines with topic, a, b and same")
    parser.add_argument("--embeddings", nargs="?", const=Guards().embedding_model, metavar="MODEL")
    options = parser.parse_args()
    pairs = [json.loads(line) for line in options.pairs.read_text("utf-8").splitlines()]
    labels = [pair["same"] for pair in pairs]
    show("lexical", [lexical_similarity(pair["a"], pair["b"]) for pair in pairs], labels, NEAR_COPY)
    if name := options.embeddings:
        scores = [_embeddings.similarity(name, pair["topic"], pair["a"], pair["b"]) for pair in pairs]
        show("embeddings", scores, labels, _embeddings.SAME_POINT)


if __name__ == "__main__":
    main()
