"""Similarity by meaning, on sentence-transformers."""

import importlib.util
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from .._errors import ScenarioError

SAME_POINT = 0.8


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


def cosine(name: str, first: str, second: str) -> float:
    return float(_vector(name, first) @ _vector(name, second))


def repeated(name: str, points: Sequence[str], earlier: Sequence[str]) -> list[bool]:
    return [any(cosine(name, point, other) >= SAME_POINT for other in earlier) for point in points]
