"""Prompt templates. Only templates are ever rendered: documents and replies are values, so their braces stay text."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import jinja2
import yaml
from jinja2 import meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ..errors import ScenarioError

MAX_PROMPT_CHARACTERS = 100_000

_ROLE = {"profile": "A.", "goal": "B.", "focus": "C.", "do_not": ["d"], "output": "E."}
_FIRST_TURN: dict[str, object] = {
    "name": "Judge", "role": _ROLE, "question": "Why?", "language": "en", "round": 1, "rounds": 2, "words": 50,
    "allowance": 1, "follow_ups": [], "can_repeat": False, "ids": [], "decisions": {"approve": "it is sound"},
    "submitted": False, "last": True, "least": 0, "edits": True, "path": "main.py", "sweep": False, "groups": True,
    "asks_where": True, "earlier": [], "rereads": False, "branch": False,
}  # fmt: skip
_LATER_TURN = _FIRST_TURN | {
    "language": "zh", "round": 2, "allowance": 0, "follow_ups": ["O1"], "can_repeat": True, "ids": ["O1"],
    "submitted": True, "last": False, "least": 3, "edits": False, "sweep": True, "groups": False,
    "earlier": ["O2"], "rereads": True,
}  # fmt: skip
VARIABLES = frozenset(_FIRST_TURN)

# Jinja's sandbox guards Python's internals, but not time or memory. So a template gets only the parts of the language
# that cannot multiply: no *, macro, assignment, method that pads, or loop in a loop.
_NODES = (
    nodes.Output, nodes.If, nodes.For, nodes.Literal, nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Slice,
    nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.And, nodes.Or, nodes.UnaryExpr, nodes.Concat, nodes.Add,
    nodes.Sub, nodes.Div, nodes.FloorDiv, nodes.Mod, nodes.Filter, nodes.Test, nodes.Call, nodes.Pair, nodes.Keyword,
)  # fmt: skip
_SPELLED = {"Mul": "*", "Pow": "**", "Assign": "set", "AssignBlock": "set", "FromImport": "import"}
_FILTERS = ("join", "default", "length", "first", "last", "lower", "upper", "capitalize", "trim", "list", "int")
_METHODS = ("items", "keys", "values", "get", "startswith", "endswith")
_LISTS = ("ids", "earlier", "follow_ups", "decisions", "do_not")


def _bounded(length: int) -> None:
    if length > MAX_PROMPT_CHARACTERS:
        raise ValueError(f"it grows past {MAX_PROMPT_CHARACTERS:,} characters")


def _join(items: Iterable[object], separator: str = "") -> str:
    parts = list(map(str, items))
    _bounded(len(parts) * len(separator))
    return str(separator).join(parts)


def _remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str) and re.search(r"%[^%sd]", left):
        raise ValueError("% takes only %s and %d")
    return left % right


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset("%")


_ENVIRONMENT = _Sandbox(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.globals.clear()
_ENVIRONMENT.filters["join"], _ENVIRONMENT.binop_table["%"] = _join, _remainder
_FAILURES = (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, LookupError)


def _shipped(name: str) -> Any:
    return yaml.load((files(__package__) / name).read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def default_prompts() -> dict[str, str]:
    prompts: dict[str, str] = _shipped("prompts.yaml")
    return prompts


@cache
def examples() -> list[dict[str, str]]:
    worked: list[dict[str, str]] = _shipped("examples.yaml")
    return worked


@cache
def thresholds() -> dict[str, dict[str, Any]]:
    limits: dict[str, dict[str, Any]] = _shipped("thresholds.yaml")
    return limits


@cache
def workings() -> list[dict[str, Any]]:
    worked: list[dict[str, Any]] = _shipped("workings.yaml")
    return worked


@cache
def speeches() -> list[dict[str, Any]]:
    worked: list[dict[str, Any]] = _shipped("speeches.yaml")
    return worked


@lru_cache(maxsize=256)
def check_template(source: str) -> str:
    """Tries the template too, so that a fault shows before the debate and not in its second round."""
    try:
        parsed = _ENVIRONMENT.parse(source)
        for node in parsed.find_all(nodes.Node):
            _check_node(node)
        unknown = meta.find_undeclared_variables(parsed) - VARIABLES
        _compiled(source)
    except jinja2.TemplateError as error:
        raise ValueError(f"bad template: {error}. Put literal braces in {{% raw %}}...{{% endraw %}}") from error
    except (RecursionError, SyntaxError) as error:
        raise ValueError("the template is nested too deeply. Simplify it") from error
    if unknown:
        raise ValueError(f"unknown variable {min(unknown)!r}. Use one of: {', '.join(sorted(VARIABLES))}")
    for values in (_FIRST_TURN, _LATER_TURN):
        try:
            _rendered(source, values)
        except _FAILURES as error:
            raise ValueError(f"the template fails ({error}). Correct or remove it") from error
    return source


def _check_node(node: nodes.Node) -> None:
    if not isinstance(node, _NODES):
        kind = type(node).__name__
        raise ValueError(f"a template cannot use {_SPELLED.get(kind, kind.lower())}. Write the text out")
    if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
        raise ValueError(f"a template cannot use the filter {node.name!r}. Use one of: {', '.join(_FILTERS)}")
    if isinstance(node, nodes.Call) and not (isinstance(node.node, nodes.Getattr) and node.node.attr in _METHODS):
        raise ValueError(f"a template cannot call that. Use one of these methods: {', '.join(_METHODS)}")
    if isinstance(node, nodes.For):
        over = getattr(node.iter.node, "node", None) if isinstance(node.iter, nodes.Call) else node.iter
        if getattr(over, "name", getattr(over, "attr", "")) not in _LISTS or node.find(nodes.For):
            raise ValueError("a template cannot loop like that. Use one loop at a time, over " + ", ".join(_LISTS))


@lru_cache(maxsize=256)
def _compiled(source: str) -> jinja2.Template:
    return _ENVIRONMENT.from_string(source)


def _rendered(source: str, values: Mapping[str, object]) -> str:
    text = ""
    for piece in _compiled(source).generate(values):
        _bounded(len(text := text + piece))
    return text.strip()


def render(source: str, values: Mapping[str, object], key: str) -> str:
    try:
        return _rendered(source, values)
    except _FAILURES as error:
        raise ScenarioError(f"{key}: the template fails ({error}). Correct or remove it.") from error
