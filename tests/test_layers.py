"""What import-linter does not see: the borders of packages, and what a quick command loads."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path
from typing import get_args

import pytest

import autogen_debate
from autogen_debate.record import TRAITS, Move

from .support.replies import QUESTION

ROOT = Path(autogen_debate.__file__).parent

QUICK_COMMANDS = """
import sys
from autogen_debate.cli import main

for words in (["--help"], ["list"], ["show", "last"], ["show", "last", "--html"], ["search", "the"], ["stats"]):
    sys.argv = ["debate", *words]
    try:
        main()
    except SystemExit as stopped:
        assert not stopped.code, words
    assert "autogen_core" not in sys.modules, words
"""


def private_imports(source, package):
    """The private modules and names that code in `package` takes from our other packages."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{module}.{alias.name}" for alias in node.names]
    ours = [name for name in names if name.startswith("autogen_debate.") and "._" in name]
    return [name for name in ours if name.split(".")[:2] != package.split(".")[:2]]


def test_each_way_to_import_a_private_module_is_noticed():
    for source in (
        "from ..store import _locks",
        "from ..store._locks import acquire",
        "import autogen_debate.store._locks",
    ):
        assert private_imports(source, "autogen_debate.cli")
        assert not private_imports(source, "autogen_debate.store")


def test_no_package_imports_a_private_module_of_another():
    found = {}
    for path in ROOT.rglob("*.py"):
        package = ".".join(path.parent.relative_to(ROOT.parent).parts)
        found |= dict.fromkeys(private_imports(path.read_text("utf-8"), package), path)
    assert found == {}


def test_help_and_stored_debates_do_not_wait_for_autogen(command):
    assert command("run", QUESTION, "--rounds", 1).status == 0
    done = subprocess.run([sys.executable, "-c", QUICK_COMMANDS], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def branches_on_kind(tree):
    """It compares something with the name of a kind of turn, or tests which class a move is."""
    moves = {move.__name__ for move in get_args(get_args(Move)[0])}
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.MatchValue):
            constants = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
            if constants & set(TRAITS) and (isinstance(node, ast.MatchValue) or "kind" in ast.unparse(node)):
                return True
        tested = node.cls if isinstance(node, ast.MatchClass) else None
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance":
            tested = node.args[1]
        if tested and moves & {part.id for part in ast.walk(tested) if isinstance(part, ast.Name)}:
            return True
    return False


def asks_if_small(tree):
    return any(isinstance(node, ast.Attribute) and node.attr in ("small", "is_small") for node in ast.walk(tree))


@pytest.mark.parametrize(("asks", "most"), [(branches_on_kind, 10), (asks_if_small, 4)])
def test_what_is_particular_stays_in_the_handlers(asks, most):
    files = [path.name for path in ROOT.rglob("*.py") if asks(ast.parse(path.read_text("utf-8")))]
    assert 0 < len(files) <= most, files
