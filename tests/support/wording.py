"""Every English text that the page can show, read from the source."""

import ast
import re
from pathlib import Path

import autogen_debate
from autogen_debate.formats import built_in_formats
from autogen_debate.record import one_line

ROOT = Path(autogen_debate.__file__).parent
WEB = ROOT / "web"


def marked(paths):
    """The texts in `_("...")`."""
    found = set()
    for path in paths:
        source = path.read_text("utf-8")
        if path.suffix == ".py":
            calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
            found |= {call.args[0].value for call in calls if getattr(call.func, "id", "") in ("_", "words")}
        else:
            found |= set(re.findall(r'\b_\("([^"]+)"', source))
    return found


def template(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
    if isinstance(node, ast.BinOp):
        return template(node.left) + "{}"
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def raised(path):
    """The messages of the errors that a module makes, with {} for each value."""
    calls = (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call))
    errors = (
        call for call in calls if re.search(r"(Error|Conflict|Exception|Running|^_error)$", ast.unparse(call.func))
    )
    texts = (template(argument) for call in errors for argument in call.args)
    return {text for text in texts if re.search("[a-z]{2}", text)}


def of_formats():
    found = set()
    for name, scenario in built_in_formats().items():
        found |= {name, scenario.description, *(f"phase {phase.name}" for phase in scenario.phases)}
        found |= {text for role in scenario.roles.values() for text in (role.profile, role.focus) if text}
    return found


def descriptions(value):
    """Those of an OpenAPI document that the API page shows."""
    if isinstance(value, list):
        return set().union(*map(descriptions, value))
    if not isinstance(value, dict):
        return set()
    own = {one_line(value["description"])} if isinstance(value.get("description"), str) else set()
    return own | descriptions([item for key, item in value.items() if key != "responses"])
