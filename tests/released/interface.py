"""Lists what the importable autogen_debate offers, one fact a string, so that two versions can be compared as sets."""

import dataclasses
import inspect
import re
from importlib import import_module

from autogen_debate import Report, Scenario

MODULES = ("autogen_debate", "autogen_debate.models", "autogen_debate.selectors", "autogen_debate.termination")


def python_names():
    facts = set()
    for module in map(import_module, MODULES):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            facts |= {path, *parameters(path, value)}
            if inspect.isclass(value):
                facts |= class_members(path, value)
    return facts


def is_ours(value):
    return getattr(value, "__module__", "").startswith("autogen_debate")


def class_members(path, cls):
    facts = set()
    for base in cls.__mro__[1:]:
        if base.__name__ in ("DebateError", "PhaseSelector") or base.__module__.startswith("builtins"):
            facts.add(f"{path} is a {base.__name__}")
    for name in dir(cls):
        member = inspect.getattr_static(cls, name)
        if not name.startswith("_") and is_ours(getattr(member, "fget", member)):
            facts |= {f"{path}.{name}", *parameters(f"{path}.{name}", getattr(cls, name))}
    if dataclasses.is_dataclass(cls):
        facts |= {f"{path}.{field.name}" for field in dataclasses.fields(cls)}
    return facts


def parameters(path, function):
    """How it can be called: by which positions and keywords, and what may be left out."""
    if not callable(function) or (inspect.isclass(function) and issubclass(function, Exception)):
        return set()
    facts = {f"{path} is awaited"} if inspect.iscoroutinefunction(function) else set()
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            facts.add(f"{path}(**)")
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            facts.add(f"{path}({parameter.name}=)")
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            facts.add(f"{path}({parameter.name} at {place})")
        if parameter.default is not parameter.empty:
            facts.add(f"{path}({parameter.name} is optional)")
    return facts


def schema_keys(schema, root, path=""):
    """Each key and each allowed word of a JSON schema, by its path. The names of the definitions do not count."""
    if not isinstance(schema, dict):
        return set()
    if "$ref" in schema:
        target = root
        for part in schema["$ref"].split("/")[1:]:
            target = target[part]
        return schema_keys(target, root, path)
    facts = {f"{path}={word}" for word in schema.get("enum", [])}
    for key, part in schema.get("properties", {}).items():
        facts |= {f"{path}/{key}", *schema_keys(part, root, f"{path}/{key}")}
    for part in [schema.get("items"), schema.get("additionalProperties"), *schema.get("anyOf", [])]:
        facts |= schema_keys(part, root, path)
    for part in schema.get("oneOf", []):
        facts |= schema_keys(part, root, path)
    return facts


def model_fields():
    scenario, report = Scenario.model_json_schema(), Report.model_json_schema(mode="serialization")
    return schema_keys(scenario, scenario, "scenario") | schema_keys(report, report, "report")


def data_keys(data, path=""):
    if isinstance(data, list):
        return {key for item in data for key in data_keys(item, path)}
    if isinstance(data, dict):
        return {found for key, part in data.items() for found in (f"{path}/{key}", *data_keys(part, f"{path}/{key}"))}
    return set()


def without_ids(facts):
    """Objections are numbered as they come, and the letters of options are drawn by lot."""
    return {re.sub(r"\b(O\d+|[A-Z])\b", "ID", fact) for fact in facts}


def record_keys(record):
    facts = data_keys(record["header"], "header")
    for event in record["events"]:
        # A record leaves out the settings that are at their default, and `parameters` belongs to the provider.
        shallow = {key: None if key in ("scenario", "parameters") else value for key, value in event.items()}
        facts |= data_keys(shallow, event["type"])
    return without_ids(facts)


def reply_keys(requests):
    """What each seat was asked to reply with."""
    return without_ids(fact for request in requests for fact in schema_keys(request.schema, {}, request.seat or ""))


def commands_and_flags(command):
    facts = set()
    for name in re.findall(r"^  ([a-z][\w-]*)  ", command("--help").out.partition("Commands:")[2], re.MULTILINE):
        flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", command(name, "--help").out, re.MULTILINE)
        facts |= {name, *(f"{name} {flag}" for flag in flags)}
    return facts


def routes(openapi):
    facts = set()
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {re.sub('{.*?}', 'ID', path)}"
            named = [item for item in route.get("parameters", []) if item["in"] != "path"]
            facts |= {name, *(f"{name} {item['in']} {item['name']}" for item in named)}
            bodies = {status: body for status, body in route["responses"].items() if status.startswith("2")}
            for label, body in (bodies | {"request": route.get("requestBody", {})}).items():
                schema = body.get("content", {}).get("application/json", {}).get("schema")
                facts |= schema_keys(schema, openapi, f"{name} {label} ")
    return facts
