"""Functions in a dumped component, which stand there by their import path."""

import importlib
import inspect
from collections.abc import Callable
from functools import reduce
from typing import Any

from ..errors import ScenarioError


def import_path(function: Callable[..., Any]) -> str:
    name = getattr(function, "__qualname__", "<object>")
    if "<" in name or inspect.ismethod(function):
        raise ScenarioError(
            f"{name} cannot be dumped, because it cannot be imported again. "
            "Define it as a function at the top level of a module."
        )
    return f"{function.__module__}:{name}"


def imported(path: str) -> Any:
    module, _, name = path.partition(":")
    return reduce(getattr, name.split("."), importlib.import_module(module))
