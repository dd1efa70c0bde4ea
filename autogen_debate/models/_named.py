"""A model by its name, or the user's default one."""

import os

from autogen_core.models import ChatCompletionClient
from pydantic import ValidationError

from ..errors import ScenarioError
from ._model import connect
from ._providers import EMBEDDED, ModelSpec


def parse_spec(name: str, source: str) -> ModelSpec:
    try:
        return ModelSpec.model_validate(name)
    except ValidationError as error:
        raise ScenarioError(f"{source}: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None


def named_default() -> ModelSpec | None:
    name = os.environ.get("DEBATE_MODEL", "").strip()
    return parse_spec(name, "DEBATE_MODEL") if name else None


def default_spec() -> ModelSpec:
    return named_default() or parse_spec(EMBEDDED, "DEBATE_MODEL")


def client_for(model: str | None = None) -> ChatCompletionClient:
    """An AutoGen client for `PROVIDER:NAME`, for your own agents. By default DEBATE_MODEL, else the embedded model."""
    return connect(parse_spec(model, "model") if model else default_spec()).client
