"""Building a scenario from a format, a file and keywords, with errors that name the key and the fix."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ..errors import InputError, ScenarioError
from ..evidence import expanded
from ..models import ModelSpec, Price, checked_url, is_loopback, providers
from ._fields import Lighter
from ._options import NamedOption, option_or_file
from ._parts import Asked, Guards, Phase, Role
from ._scenario import Scenario
from ._validation import has_vote
from ._yaml import read_yaml

DEFAULT_FORMAT = "review"
MAX_EXTENDS = 10

_BUILT_IN = files(__package__) / "builtin"
_FILE_NAME = re.compile(r"[^\n]{0,200}\.[A-Za-z][A-Za-z0-9]{0,7}|[^\s]{1,200}/")
_ADDRESS = re.compile(r"""(\[[^]\n]*\]\(|[<"'])?([a-z][a-z\d+.-]*://|www\.)[^\s，。；]+""", re.IGNORECASE)
_PARTS: dict[str, type[BaseModel]] = {
    "roles": Role, "phases": Phase, "model": ModelSpec, "fallback": ModelSpec, "prices": Price, "on_embedded": Lighter,
    "guards": Guards, "fields": Asked, "clerk": ModelSpec, "options": NamedOption,
}  # fmt: skip

Data = dict[str, Any]
Layers = Sequence[tuple[Path, Data]]
"""A file and those that it extends, nearest first."""


def format_names() -> list[str]:
    return sorted(entry.name.removesuffix(".yaml") for entry in _BUILT_IN.iterdir() if entry.name.endswith(".yaml"))


def default_format(options: object) -> str:
    """For a debate that names none."""
    return "choice" if options else DEFAULT_FORMAT


def format_source(name: str) -> str:
    if name not in format_names():
        raise ScenarioError(f"There is no format {name!r}. Use one of: {', '.join(format_names())}.")
    return (_BUILT_IN / f"{name}.yaml").read_text("utf-8")


def from_format(name: str, **fields: Any) -> Scenario:
    return _validated(_merged(_format_data(name), fields))


def from_file(path: Path, *, extends: str | None = None, trust: bool = False, **fields: Any) -> Scenario:
    """`extends` replaces the format that the file builds on. `trust` lets it name servers and hidden files."""
    layers = _layers(path)
    data = _file_data(layers, extends, fields.get("options"))
    scenario = _validated(data, layers)
    for key in ("proposal", "files", "options"):
        if fields.get(key) is None:
            _check_documents(scenario, key, layers, trust)
    if not trust and not fields.get("base_url"):
        permitted = [_permitted(_cited(key, layers), url, provider) for key, url, provider in _addresses(scenario)]
        data["keyless_urls"] = list(filter(is_loopback, permitted))
    return _validated(_merged(data, fields))


def from_data(data: Data, name: str, *, extends: str | None = None, **fields: Any) -> Scenario:
    """From parsed YAML that is no file, so it extends none."""
    layers = [(Path(name), data)]
    _validated(merged := _file_data(layers, extends, fields.get("options")), layers)
    return _validated(_merged(merged, fields))


def changed(scenario: Scenario, **fields: Any) -> Scenario:
    return _validated(_merged(scenario.model_dump(exclude_unset=True), fields)) if fields else scenario


@cache
def _parsed_format(name: str) -> Data:
    data: Data = yaml.load(format_source(name), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return data


def _format_data(name: str) -> Data:
    data = deepcopy(_parsed_format(name))
    return _merged(_format_data(data.pop("extends")), data) if "extends" in data else data


def _layers(path: Path) -> Layers:
    layers = [(path, _with_paths(read_yaml(path), path.parent))]
    while isinstance(base := layers[-1][1].get("extends"), str) and base.lower().endswith((".yaml", ".yml")):
        child = layers[-1][0]
        if len(layers) > MAX_EXTENDS:
            raise ScenarioError(
                f"{child}: extends: the files extend each other in a circle, or more than {MAX_EXTENDS} deep. "
                "Remove one link."
            )
        parent = beside(child.parent, base)
        try:
            layers.append((parent, _with_paths(read_yaml(parent), parent.parent)))
        except InputError as error:
            raise ScenarioError(f"{child}: extends: {error}") from None
    return layers


def _file_data(layers: Layers, extends: str | None, options: object) -> Data:
    options = options or any(layer.get("options") for _, layer in layers)
    path, root = layers[-1]
    base = extends or root.get("extends")
    phases = root.get("phases")
    stands_alone = not base and isinstance(phases, list) and ("decisions" in root or has_vote(phases))
    try:
        data = {} if stands_alone else _format_data(str(base or default_format(options)))
    except ScenarioError as error:
        raise (error if extends else ScenarioError(f"{path}: extends: {error}")) from None
    for file, layer in reversed(layers):
        if "git" in layer:  # It would open a repository of the file's choosing to the model.
            raise ScenarioError(f"{file}: git: a scenario cannot name a repository. Pass --git REV.")
        data = _merged(data, {key: value for key, value in layer.items() if key != "extends"})
    return data


def beside(folder: Path, name: str) -> Path:
    return folder / expanded(Path(name.replace("\\", "/")))


def is_address(text: str) -> bool:
    """Whether a text is only a URL, or a link to one. A verdict on it would be about a page that nobody read."""
    return bool(_ADDRESS.fullmatch(text.strip()))


def _with_paths(data: Data, folder: Path) -> Data:
    if isinstance(proposal := data.get("proposal"), str) and (name := proposal.strip()):
        if is_address(name):
            raise ScenarioError(f"proposal: {name} is a web address, and nothing is downloaded. Give a saved copy.")
        path = beside(folder, name)
        if _FILE_NAME.fullmatch(proposal) or os.path.exists(path):
            data["proposal"] = path
    if listed := data.get("files"):
        names = listed if isinstance(listed, list) else [listed]
        data["files"] = [beside(folder, name) if isinstance(name, str) else name for name in names]
    if isinstance(options := data.get("options"), list):
        data["options"] = [_option_beside(folder, option) for option in options]
    return data


def _option_beside(folder: Path, option: object) -> object:
    if isinstance(option, Mapping) and isinstance(option.get("file"), str):
        return {**option, "file": beside(folder, option["file"])}
    return option_or_file(option, beside(folder, option.strip())) if isinstance(option, str) else option


def _check_documents(scenario: Scenario, key: str, layers: Layers, trust: bool) -> None:
    named: dict[str, Sequence[object]] = {
        "proposal": [scenario.proposal], "files": scenario.files, "options": [item.file for item in scenario.options],
    }  # fmt: skip
    for path in named[key]:
        if not isinstance(path, Path):
            continue
        if not os.path.exists(path):
            as_text = ", or write the text itself as a block, under 'proposal: |'" if key == "proposal" else ""
            raise ScenarioError(f"{_cited(key, layers)}: {path} does not exist. Check the path{as_text}.")
        if not trust and is_hidden(path, layers[0][0]):
            route = os.path.realpath(path)
            raise ScenarioError(
                f"{_cited(key, layers)} would send the hidden file {route} to a model. If you want that, pass "
                "--trust-scenario (in Python, trust=True)."
            )


def is_hidden(path: Path, named_in: Path) -> bool:
    """Keys live in .env, .ssh and their like, and a document is sent to the model."""
    route, own_folders = Path(os.path.realpath(path)), Path(os.path.realpath(expanded(named_in))).parents
    return any(step.name.startswith(".") and step not in own_folders for step in (route, *route.parents))


def _merged(base: Data, layer: Mapping[str, Any]) -> Data:
    """Roles, prompts, prices, guards and named phases merge by key, and null removes one. Anything else is replaced."""
    merged = dict(base)
    for key, value in layer.items():
        if key == "phases" and isinstance(value, Mapping):
            if (named := _by_name(base.get("phases", []))) is None:
                continue  # They stay as they are, for validation to explain.
            merged[key] = [{"name": name, **_plain(phase)} if isinstance(phase, Mapping) else phase
                           for name, phase in _by_key(named, value).items()]  # fmt: skip
        elif key in ("roles", "prompts", "prices", "guards") and isinstance(value, Mapping):
            merged[key] = _by_key(_plain(base.get(key, {})), value)
        elif value is not None or key not in Scenario.model_fields:
            merged[key] = value
    if isinstance(lighter := base.get("on_embedded"), Mapping) and "on_embedded" not in layer:
        merged["on_embedded"] = {key: value for key, value in lighter.items() if layer.get(key) is None}
    return merged


def _plain(value: Any) -> Any:
    return value.model_dump(exclude_unset=True) if isinstance(value, BaseModel) else value


def _by_name(phases: Any) -> Data | None:
    try:
        return {phase["name"]: phase for phase in map(_plain, phases)}
    except (KeyError, TypeError):
        return None


def _by_key(base: Mapping[str, Any], layer: Mapping[str, Any]) -> Data:
    merged = dict(base) if isinstance(base, Mapping) else {}
    for key, value in layer.items():
        old, new = _plain(merged.get(key)), _plain(value)
        if isinstance(new, Mapping) and {"focus", "procedure"} & set(new):  # Inherited steps would lead the seat away.
            new = {"procedure": None, "sweep": None, **new}
        merged[key] = _filled({**(old if isinstance(old, Mapping) else {}), **new}) if isinstance(new, Mapping) else new
    return _filled(merged)


def _filled(data: Data) -> Data:
    return {key: value for key, value in data.items() if value is not None}


def _addresses(scenario: Scenario) -> Iterator[tuple[str, str, str]]:
    """Each base URL that a file sets: its key, the URL, and the provider that it is for, if only one."""
    if scenario.base_url:
        yield "base_url", scenario.base_url, ""
    if scenario.clerk and scenario.clerk.base_url and not scenario.clerk.embedded:
        yield "clerk.base_url", scenario.clerk.base_url, scenario.clerk.provider
    holders: dict[str, Role | Scenario] = {"": scenario, **{f"roles.{k}.": role for k, role in scenario.roles.items()}}
    for prefix, holder in holders.items():
        for key, spec in [("model", holder.model), *(("fallback", spec) for spec in holder.fallback)]:
            if spec and spec.base_url and not spec.embedded:
                yield f"{prefix}{key}.base_url", spec.base_url, spec.provider


def _permitted(where: str, url: str, provider: str) -> str:
    own = [region.url for region in providers()[provider].regions.values()] if provider else []
    if url not in own and not is_loopback(url):
        raise ScenarioError(
            f"{where} would send your key and documents to {url}. If you want that, pass --trust-scenario "
            "(in Python, trust=True), or give the address yourself with --base-url."
        )
    return checked_url(url)


def _cited(problem: str, layers: Layers) -> str:
    """`problem` starts with a dotted key. It gets the name of the file that sets the most of that key."""

    def depth(layer: tuple[Path, Data]) -> int:
        value: Any = layer[1]
        for reached, part in enumerate(parts):
            if not isinstance(value, Mapping) or part not in value:
                return reached
            value = value[part]
        return len(parts)

    parts = problem.partition(":")[0].split(".")
    return f"{max(layers, key=depth)[0]}: {problem}" if layers else problem


def _validated(data: Data, layers: Layers = ()) -> Scenario:
    try:
        return Scenario.model_validate(data)
    except ValidationError as error:
        # A value that fits no member of a union fails once for each.
        problems = {tuple(_place(detail, data)): detail for detail in reversed(error.errors())}
        lines = [_cited(_explain(detail, list(place)), layers) for place, detail in reversed(problems.items())]
        raise ScenarioError("\n".join(lines[:8])) from None


def _place(error: ErrorDetails, data: Data) -> list[str]:
    place = [str(part) for part in error["loc"] if "[" not in str(part) and part not in ("str", "Document")]
    numbered = place[:1] == ["phases"] and len(place) > 1 and isinstance(data["phases"], list)
    if numbered and isinstance(phase := data["phases"][int(place[1])], Mapping):
        place[1] = str(phase.get("name", place[1]))
    return place


def _explain(error: ErrorDetails, place: list[str]) -> str:
    key, message = ".".join(place), error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden" and place:
        owner = next((_PARTS[part] for part in reversed(place[:-1]) if part in _PARTS), Scenario)
        if re.search(r"(?i)key$|secret|password", place[-1]):
            return f"{key}: a scenario holds no key. Set the provider's variable in the environment."
        known = [name for name in owner.model_fields if name not in ("keyless_urls", "parent", "git", "carried")]
        close = difflib.get_close_matches(place[-1].lower(), [*known, *(["extends"] if owner is Scenario else [])], 1)
        hint = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."
        return f"{key}: unknown key. {hint}"
    if error["type"] == "missing":
        return f"{key}: missing. Add it."
    if error["type"] == "value_error":
        return f"{key}: {message}." if key else f"{message}."
    if key == "language":
        message = "Use a language code such as en or zh"
    elif error["type"] == "string_type" and isinstance(error["input"], Mapping):
        message = "It must be text: put quotes around text that holds ': ' or starts with {"
    elif error["type"] in ("model_type", "dict_type"):
        message = "It must be a mapping, with one 'key: value' on each indented line"
    return f"{key}: {repr(error['input'])[:60]} will not do. {message.replace('Input should be', 'It must be')}."
