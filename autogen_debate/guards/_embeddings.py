"""Similarity by meaning, on sentence-transformers."""

import importlib.util
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from ..errors import ScenarioError

# Both are tuned on the training pairs of docs/benchmarks.md, the first for 2% false alarms.
SAME_POINT = 0.65
TOPIC_DISCOUNT = 0.65


def require_extra() -> None:
    if not importlib.util.find_spec("sentence_transformers"):
        raise ScenarioError(
            "guards.similarity: embeddings are not installed. Install autogen-debate with its extra, as in "
            "pip install '.[embeddings]', or use lexical or model."
        )


@cache
def load(name: str) -> Any:
    library = importlib.import_module("sentence_transformers")
    try:
        return library.SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise ScenarioError(f"guards.embedding_model: {name} cannot be loaded ({cause}). Check the name.") from error


@lru_cache(maxsize=4096)
def _vector(name: str, text: str) -> Any:
    return load(name).encode(text, normalize_embeddings=True, show_progress_bar=False)


@lru_cache(maxsize=4096)
def _beyond(name: str, question: str, text: str) -> Any:
    """Every point in a debate is about its question, which makes any two look alike."""
    topic, point = _vector(name, question), _vector(name, text)
    rest = point - TOPIC_DISCOUNT * (point @ topic) * topic
    return rest / (rest @ rest) ** 0.5


def similarity(name: str, question: str, first: str, second: str) -> float:
    return float(_beyond(name, question, first) @ _beyond(name, question, second))


def repeated(name: str, question: str, points: Sequence[str], earlier: Sequence[str]) -> list[bool]:
    return [any(similarity(name, question, point, other) >= SAME_POINT for other in earlier) for point in points]
