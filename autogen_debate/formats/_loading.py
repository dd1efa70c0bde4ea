"""Building a scenario from a format, a file and keywords, with errors that name the key and the fix."""

import difflib
import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from .._errors import ScenarioError
from ..models._providers import ModelSpec, Price, checked_url, is_loopback, providers
from ._scenario import Lighter, Phase, Role, Scenario
from ._yaml import read_yaml

DEFAULT_FORMAT = "review"
MAX_EXTENDS = 10

_BUILT_IN = files(__package__) / "builtin"
_FILE_NAME = re.compile(r"[^\n]{0,200}\.[A-Za-z][A-Za-z0-9]{0,7}|[^\s]{1,200}/")
_PARTS: dict[str, type[BaseModel]] = {
    "roles": Role, "phases": Phase, "model": ModelSpec, "fallback": ModelSpec, "prices": Price, "on_embedded": Lighter,
}  # fmt: skip

Data = dict[str, Any]


def format_names() -> list[str]:
    return sorted(entry.name.removesuffix(".yaml") for entry in _BUILT_IN.iterdir() if entry.name.endswith(".yaml"))


def format_source(name: str) -> str:
    if name not in format_names():
        raise ScenarioError(f"There is no format {name!r}. Use one of: {', '.join(format_names())}.")
    return (_BUILT_IN / f"{name}.yaml").read_text("utf-8")


def from_format(name: str, **fields: Any) -> Scenario:
    return _validated(_merged(_format_data(name), fields), "")


def from_file(path: Path, *, extends: str | None = None, trust: bool = False, **fields: Any) -> Scenario:
    """`extends` replaces the format that the file builds on. `trust` lets the file name servers."""
    data = _file_data(path, extends, 0)
    _validated(data, f"{path}: ")
    if not trust and not fields.get("base_url"):
        data["keyless_urls"] = [_permitted(path, key, url, name) for key, url, name in _addresses(data)]
        data["keyless_urls"] = [url for url in data["keyless_urls"] if is_loopback(url)]
    return _validated(_merged(data, fields), "")


def changed(scenario: Scenario, **fields: Any) -> Scenario:
    return _validated(_merged(scenario.model_dump(exclude_unset=True), fields), "") if fields else scenario


def _format_data(name: str) -> Data:
    data: Data = yaml.load(format_source(name), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return _merged(_format_data(data.pop("extends")), data) if "extends" in data else data


def _file_data(path: Path, extends: str | None, depth: int) -> Data:
    if depth > MAX_EXTENDS:
        raise ScenarioError(f"{path}: extends: the files extend each other in a circle. Remove one link.")
    data = _with_paths(read_yaml(path), path.parent)
    base = data.pop("extends", None)
    if isinstance(base, str) and base.endswith((".yaml", ".yml")):
        return _merged(_file_data(path.parent / base, extends, depth + 1), data)
    if not (extends or base) and isinstance(data.get("phases"), list) and "decisions" in data:
        return data
    try:
        return _merged(_format_data(extends or str(base or DEFAULT_FORMAT)), data)
    except ScenarioError as error:
        raise ScenarioError(f"{path}: extends: {error}") from None


def _with_paths(data: Data, folder: Path) -> Data:
    def beside(name: object) -> object:
        return folder / Path(name.replace("\\", "/")).expanduser() if isinstance(name, str) else name

    if isinstance(proposal := data.get("proposal"), str) and _FILE_NAME.fullmatch(proposal):
        data["proposal"] = beside(proposal)
    if listed := data.get("files"):
        data["files"] = [beside(name) for name in (listed if isinstance(listed, list) else [listed])]
    return data


def _merged(base: Data, layer: Mapping[str, Any]) -> Data:
    """Roles, prompts, prices and named phases merge by key, and null removes one. Anything else is replaced."""
    merged = dict(base)
    for key, value in layer.items():
        if key == "phases" and isinstance(value, Mapping):
            named = {phase["name"]: phase for phase in map(_plain, base.get("phases", []))}
            merged[key] = [{"name": name, **_plain(phase)} if isinstance(phase, Mapping) else phase
                           for name, phase in _by_key(named, value).items()]  # fmt: skip
        elif key in ("roles", "prompts", "prices") and isinstance(value, Mapping):
            merged[key] = _by_key(base.get(key, {}), value)
        elif value is not None or key not in Scenario.model_fields:
            merged[key] = value
    if isinstance(lighter := base.get("on_embedded"), Mapping) and "on_embedded" not in layer:
        merged["on_embedded"] = {key: value for key, value in lighter.items() if layer.get(key) is None}
    return merged


def _plain(value: Any) -> Any:
    return value.model_dump(exclude_unset=True) if isinstance(value, BaseModel) else value


def _by_key(base: Mapping[str, Any], layer: Mapping[str, Any]) -> Data:
    merged = dict(base) if isinstance(base, Mapping) else {}
    for key, value in layer.items():
        old, new = _plain(merged.get(key)), _plain(value)
        merged[key] = {**old, **new} if isinstance(old, Mapping) and isinstance(new, Mapping) else new
    return {key: value for key, value in merged.items() if value is not None}


def _addresses(data: Data) -> Iterator[tuple[str, str, str]]:
    """Each base URL that a file sets: its key, the URL, and the provider that it is for, if only one."""
    scenario = Scenario.model_validate(data)
    if scenario.base_url:
        yield "base_url", scenario.base_url, ""
    holders: dict[str, Role | Scenario] = {"": scenario, **{f"roles.{k}.": role for k, role in scenario.roles.items()}}
    for prefix, holder in holders.items():
        for spec in filter(None, [holder.model, *holder.fallback]):
            if spec.base_url and not spec.embedded:
                yield f"{prefix}model.base_url", spec.base_url, spec.provider


def _permitted(path: Path, key: str, url: str, provider: str) -> str:
    own = [region.url for region in providers()[provider].regions.values()] if provider else []
    if url not in own and not is_loopback(url):
        raise ScenarioError(
            f"{path}: {key} would send your key and documents to {url}. If you want that, pass --trust-scenario "
            "(in Python, trust=True), or give the address yourself with --base-url."
        )
    return checked_url(url)


def _validated(data: Data, source: str) -> Scenario:
    try:
        return Scenario.model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(f"{source}{_explain(detail, data)}" for detail in error.errors())
        raise ScenarioError("\n".join(list(problems)[:8])) from None


def _explain(error: ErrorDetails, data: Data) -> str:
    place = [str(part) for part in error["loc"] if "[" not in str(part)]
    if place[:1] == ["phases"] and len(place) > 1 and isinstance(phase := data["phases"][int(place[1])], Mapping):
        place[1] = str(phase.get("name", place[1]))
    key, message = ".".join(place), error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        owner = next((_PARTS[part] for part in reversed(place[:-1]) if part in _PARTS), Scenario)
        if "key" in place[-1].lower():
            return f"{key}: a scenario holds no key. Set the provider's variable in the environment."
        close = difflib.get_close_matches(place[-1], owner.model_fields, 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(owner.model_fields)}."
        return f"{key}: unknown key. {hint}"
    if error["type"] == "missing":
        return f"{key}: missing. Add it."
    if error["type"] == "value_error":
        return f"{key}: {message}." if key else f"{message}."
    if key == "language":
        message = "Use a language code such as en or zh"
    return f"{key}: {repr(error['input'])[:60]} will not do. {message.replace('Input should be', 'It must be')}."
