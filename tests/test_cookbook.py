"""Each recipe of docs/cookbook.md runs as it is written, with no name but `client` given."""

import ast
import inspect
import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from .support.chat import approving, proposals, sources, tool_call
from .support.examples import ROOT, blocks_of
from .support.replies import PROPOSAL, QUESTION
from .support.server import error

PAGE = (ROOT / "docs/cookbook.md").read_text("utf-8")
RECIPES = dict(zip(re.findall(r"^## (.+)", PAGE, re.MULTILINE), blocks_of("cookbook.md", PAGE), strict=True))
SECOND = "Hash the passwords."


@pytest.fixture
def recipe(client, server, tmp_path, monkeypatch):
    """The app's own agents give `replies`. The panel approves only the second draft."""
    monkeypatch.chdir(tmp_path)
    Path("plan.md").write_text(PROPOSAL)

    async def run(title, *replies, panel=lambda request: approving(request) if SECOND in request.prompt else None):
        left, block, names = list(replies), RECIPES[title], {"client": client()}
        server.script = lambda request: panel(request) if request.schema else left.pop(0)
        running = eval(compile(block.text, block.place, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if inspect.isawaitable(running):
            await running
        assert not left
        return names

    return run


def test_each_recipe_has_a_test():
    assert set(re.findall(r'await recipe\(\s*"(.+?)"', Path(__file__).read_text("utf-8"))) == set(RECIPES)


async def test_write_until_approved(recipe, server, capsys):
    names = await recipe("Write until approved", PROPOSAL, SECOND)
    assert (names["approved"], proposals(server)) == (True, [PROPOSAL, SECOND])
    assert "ThoughtEvent (risk)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("panel", "last"),
    [(approving, "publisher"), (lambda request: None, "editor"), (lambda request: error(402, "No credit"), "support")],
)
async def test_graph(panel, last, recipe, server):
    names = await recipe("Gate a GraphFlow", PROPOSAL, "Done.", panel=panel)
    assert sources(names["result"])[:4] == ["user", "writer", "panel", last]
    assert PROPOSAL in server.requests[1].prompt


async def test_swarm(recipe, server):
    drafts = (tool_call("transfer_to_panel", said=draft) for draft in (PROPOSAL, SECOND))
    names = await recipe("A Swarm", *drafts, "Announced.")
    assert sources(names["result"]) == ["user", "writer", "panel", "writer", "panel", "publisher"]
    assert proposals(server) == [PROPOSAL, SECOND]


async def test_tool(recipe, server):
    await recipe("A tool", tool_call("review", '{"question": "Go?", "proposal": "No backups."}'), "Fixed.")
    assert proposals(server) == ["No backups."]
    assert "Decision: revise" in server.requests[-1].prompt


async def test_own_agents(recipe, server, capsys):
    await recipe("Your own agents")
    assert capsys.readouterr().out == "dba upheld dba finds a gap.\nlawyer upheld lawyer finds a gap.\n"
    assert "Postgres fleet" in server.of("dba")[0].prompt and proposals(server, "dba") == [PROPOSAL]


async def test_person(recipe, server, monkeypatch):
    lines = ["high: nobody is on call", "approve"]
    monkeypatch.setattr("builtins.input", lambda prompt: lines.pop(0))
    report = (await recipe("A person in the loop"))["team"].report()
    assert (report.status, [item.action for item in report.interventions]) == ("decided", ["speak", "approve"])
    assert "nobody is on call" in server.of("judge")[0].prompt


async def test_fastapi(recipe, server):
    with TestClient((await recipe("FastAPI with saved state"))["app"]) as site:
        waiting = site.post("/reviews", json={"question": QUESTION, "proposal": PROPOSAL}).json()
        assert (waiting["status"], proposals(server)) == ("waiting", [PROPOSAL])
        calls, path = len(server.requests), f"/reviews/{waiting['id']}/sign-off"
        signed = site.post(path, json={"by": "Mei"}).json()
        assert (signed["verdict"]["decision"], len(server.requests)) == ("revise", calls)
        assert site.post(path, json={"by": "Mei"}).status_code == 409
        assert site.post("/reviews", json={"question": QUESTION, "proposal": " "}).status_code == 422


async def test_scripted(recipe, server):
    names = await recipe("Test your app")
    assert (names["result"].stop_reason, server.requests) == ("Decision: approve", [])
