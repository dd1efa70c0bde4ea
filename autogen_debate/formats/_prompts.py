"""Prompt templates. Only templates are ever rendered: documents and replies are values, so their braces stay text."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

import jinja2
import yaml
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from .._errors import ScenarioError

VARIABLES = frozenset({
    "name", "role", "question", "language", "round", "rounds", "words", "allowance", "follow_ups", "can_repeat",
    "ids", "decisions", "submitted", "last",
})  # fmt: skip

_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.globals.clear()


@cache
def default_prompts() -> dict[str, str]:
    prompts: dict[str, str] = yaml.safe_load((files(__package__) / "prompts.yaml").read_text("utf-8"))
    return prompts


def check_template(source: str) -> str:
    try:
        parsed = _ENVIRONMENT.parse(source)
        if any(parsed.find_all((nodes.Mul, nodes.Pow))):  # Either can fill the memory in a few characters.
            raise ValueError("a template cannot use * or **. Write the text out")
        unknown = meta.find_undeclared_variables(parsed) - VARIABLES
    except jinja2.TemplateError as error:
        raise ValueError(f"bad template: {error}. Put literal braces in {{% raw %}}...{{% endraw %}}") from error
    if unknown:
        raise ValueError(f"unknown variable {min(unknown)!r}. Use one of: {', '.join(sorted(VARIABLES))}")
    return source


@lru_cache(maxsize=256)
def _compiled(source: str) -> jinja2.Template:
    return _ENVIRONMENT.from_string(source)


def render(source: str, values: Mapping[str, object], key: str) -> str:
    try:
        return _compiled(source).render(values).strip()
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
        raise ScenarioError(f"{key}: the template fails ({error}). Correct or remove it.") from error
