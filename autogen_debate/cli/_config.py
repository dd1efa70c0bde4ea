"""The user's config file: a default model, and limits. Only the command reads it."""

import difflib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import platformdirs

from ..errors import InputError, ScenarioError
from ..evidence import decode, read_bytes
from ..formats import Scenario, from_data, parse_yaml
from ..models import ModelSpec, Price, providers
from ._output import tell

LIMITS = (
    "budget_tokens", "budget_usd", "budget_seconds", "timeout", "retries", "concurrency", "context_tokens", "prices",
)  # fmt: skip
KEYS = ("model", "base_url", *LIMITS)
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Config:
    model: ModelSpec | None = None
    base_url: str | None = None
    limits: Mapping[str, Any] = field(default_factory=dict)
    """Scenario fields."""
    path: Path | None = None

    @classmethod
    def load(cls) -> Self:
        named = os.environ.get("DEBATE_CONFIG")
        path = Path(named) if named else platformdirs.user_config_path("autogen-debate") / "config.yaml"
        if not named and not os.path.lexists(path):
            return cls()
        try:
            text = decode(read_bytes(path, MAX_BYTES), str(path))
        except InputError as error:
            raise InputError(f"{'DEBATE_CONFIG' if named else 'The config file'}: {error}") from None
        if not re.sub(r"#.*|---|\s", "", text):
            return cls()
        data = parse_yaml(text, str(path), start="A config file has lines such as 'model: deepseek:deepseek-flash'.")
        _check_keys(data, path)
        checked = from_data(data, str(path))
        if checked.base_url and (checked.model is None or checked.model.embedded):
            raise ScenarioError(f"{path}: base_url: it needs a model to ask for. Add 'model: openai:NAME'.")
        given = {key for key in LIMITS if data.get(key) is not None}
        return cls(checked.model, checked.base_url, checked.model_dump(include=given), path)

    def set_address(self) -> None:
        """For every model of that provider, so that naming another one sends the documents nowhere new."""
        if self.model and self.base_url and not os.environ.get(providers()[self.model.provider].url_variable or ""):
            _set_if_unset(f"DEBATE_{self.model.provider.upper()}_BASE_URL", self.base_url)

    def under(self, scenario: Scenario) -> Scenario:
        """The scenario, with these limits where it sets none."""
        own = scenario.model_fields_set
        update = {key: value for key, value in self.limits.items() if key not in own}
        if "prices" in self.limits:
            update["prices"] = {name: Price(**price) for name, price in self.limits["prices"].items()} | scenario.prices
        return scenario.model_copy(update=update)


def use_config() -> Config:
    """The model and its address stand in for the variables that name them, so that all else still wins."""
    config = Config.load()
    if config.path:
        tell(f"Defaults from {config.path}")
    if config.model:
        _set_if_unset("DEBATE_MODEL", config.model.name)
    config.set_address()
    return config


def with_defaults(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The config file's limits, and over them the flags that were given."""
    return {**use_config().limits, **{key: value for key, value in settings.items() if value is not None}}


def _set_if_unset(variable: str, value: str) -> None:
    if not os.environ.get(variable, "").strip():
        os.environ[variable] = value


def _check_keys(data: Mapping[Any, Any], path: Path) -> None:
    for key in map(str, data):
        if key in KEYS:
            continue
        close = difflib.get_close_matches(key.lower(), KEYS, 1)
        if re.search(r"(?i)key$|secret|password", key):
            fix = "The file holds no key. Set the provider's variable in the environment."
        elif key in Scenario.model_fields:
            fix = f"It belongs in a scenario file or a flag. This file takes: {', '.join(KEYS)}."
        else:
            fix = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(KEYS)}."
        raise ScenarioError(f"{path}: {key}: unknown key. {fix}")
    if not isinstance(data.get("model"), str | None):
        raise ScenarioError(f"{path}: model: write it as PROVIDER:NAME, and its address on a base_url line.")
