"""Every python, yaml, json and shell block of the README, CONTRIBUTING.md and docs/ runs against the loopback server.

A block runs in a folder with samples of the files that it names. If it speaks of `last` or of a saved report, a debate
has been decided there. A python block may await, and may use the names of `namespace`. Output is fenced as `text`.
"""

import ast
import asyncio
import inspect
import io
import json
import re
import shlex
import tomllib
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest
import yaml
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.code_executors.local import LocalCommandLineCodeExecutor
from typer.core import TyperCommand

import autogen_debate
from autogen_debate import DebateAgent, DebateError, DebateTeam, selectors, termination

from .support.branch import shop
from .support.documents import pdf
from .support.examples import DIFF, ROOT, Block, all_blocks, blocks_of, make_files
from .support.replies import PROPOSAL, QUESTION, default_reply

BLOCKS = [block for block in all_blocks() if not block.place.startswith("cookbook.md")]  # See test_cookbook.py.
URL = re.compile(r"""https?://[^\s"',)}]+""")

NOT_RUN = ("pip", "make", "temporal")
"""Programs that install or serve. The extras and targets that they name must exist."""
ONLY_PARSED = ("serve", "worker", "--temporal", "local")
"""A `debate` line with one of these words would block, or needs Temporal or the embedded model."""
ENDED_WELL = (0, 3, 4)
"""Decided, waiting for a person, or --fail-on met."""


class Examples:
    def __init__(self, request):
        self.fixture = request.getfixturevalue
        self.server, self.command, self.monkeypatch = map(self.fixture, ("server", "command", "monkeypatch"))
        self.started = ""

    def run(self, block):
        # Whatever server an example names becomes ours. Of a curl line only the path is used.
        lines = block.text.splitlines(keepends=True)
        text = "".join(line if line.startswith("curl ") else URL.sub(self.server.url, line) for line in lines)
        make_files(text, Path.cwd(), pdf(PROPOSAL.splitlines()[0]))
        if "debate post" in text:
            self.fixture("github")
        if "--git" in text:
            shop(Path.cwd()).git("update-ref", "refs/remotes/origin/main", "main")
        if re.search(r"\blast\b|report\.json", text):
            self.debate("run", QUESTION, "--proposal", "docs/load.md", "--out", "review")
        if "refused_high" in text:
            self.server.script = lambda request: json.dumps(default_reply(request)).replace('"medium"', '"high"')
        getattr(self, f"run_{block.language}")(replace(block, text=text))

    def debate(self, *arguments, statuses=(0,)):
        result = self.command(*arguments)
        assert result.status in statuses, f"debate {shlex.join(arguments)}\n{result.err}"
        return result

    def run_python(self, block):
        asyncio.run(self.python(block))

    async def python(self, block):
        given = await namespace(self.fixture("client"))
        names = dict(given)
        result = eval(compile(block.text, block.place, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
        if inspect.isawaitable(result):
            await result
        made = [value for name, value in names.items() if value is not given.get(name)]
        for value in made:
            if inspect.isclass(value) and selectors.PhaseSelector in value.__bases__:
                await assert_decides(DebateTeam.from_format("review", selector=value()))
            elif isinstance(value, DebateTeam | DebateAgent):
                await assert_decides(value)

    def run_yaml(self, block):
        content = yaml.safe_load(block.text)
        if "jobs" in content:
            self.workflow(content)
            return
        Path("example.yaml").write_text(block.text, "utf-8")
        question = [] if "question" in content else [QUESTION]
        self.debate("run", *question, "--scenario", "example.yaml", statuses=(0, 3))

    def workflow(self, content):
        """test_action.py runs the action itself."""
        inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
        [step] = (step for job in content["jobs"].values() for step in job["steps"])
        assert {name for name in inputs if inputs[name].get("required")} <= step["with"].keys() <= inputs.keys()

    def run_json(self, block):
        """Lines with an id are the rows of a batch or the cases of an evaluation. Any other JSON only has to parse."""
        if not block.text.startswith('{"id"'):
            json.loads(block.text)
            return
        Path("example.jsonl").write_text(block.text, "utf-8")
        rows = [json.loads(line) for line in block.text.splitlines()]
        self.debate("eval" if any("flaws" in row for row in rows) else "batch", "example.jsonl")

    def run_sh(self, block):
        for line in block.text.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            while words and (words[0] == "export" or re.match(r"[A-Z_]+=", words[0])):
                name, _, value = words.pop(0).partition("=")
                if value:
                    self.monkeypatch.setenv(name, value)
            if words:
                self.shell_line(words)

    def shell_line(self, words):
        piped = ""
        if words[:2] == ["git", "diff"] and "|" in words:
            piped, words = DIFF, words[words.index("|") + 1 :]
        self.monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
        program, *arguments = words
        if program == "curl":
            self.curl(arguments)
        elif program in NOT_RUN:
            assert_names_exist(program, arguments)
        elif program != "debate":
            pytest.fail(f"Nothing here runs {program!r}. Teach this file to, or add it to NOT_RUN.")
        elif set(arguments) & set(ONLY_PARSED):
            with mock.patch.object(TyperCommand, "invoke", return_value=None):
                self.debate(*arguments)
        elif arguments[-2:-1] == [">"]:
            Path(arguments[-1]).write_text(self.debate(*arguments[:-2], statuses=ENDED_WELL).out, "utf-8")
        else:
            self.debate(*arguments, statuses=ENDED_WELL)

    def curl(self, arguments):
        """Goes to this test's own `debate serve`, and asks about the debate that the block started."""
        parser, site = ArgumentParser(), self.fixture("site")
        parser.add_argument("url")
        parser.add_argument("-s", action="store_true")
        parser.add_argument("-X")
        parser.add_argument("-d")
        parser.add_argument("-H", action="append", default=[])
        given = parser.parse_args(arguments)
        headers = {name.lower(): value for name, value in (header.split(": ", 1) for header in given.H)}
        path = re.sub(r"\b[0-9a-f]{12}\b", self.started, urlsplit(given.url)._replace(scheme="", netloc="").geturl())
        response = site.call(given.X or ("POST" if given.d else "GET"), path, given.d and given.d.encode(), **headers)
        assert response.status in (200, 202), response.out
        if response.status == 202:
            self.started = response.json["id"]
            assert site.settled(f"/api/debates/{self.started}")["status"] in ("decided", "waiting")


async def namespace(client):
    """What an example may take for granted: the package's public names, some clients, and a team that has decided."""
    team = DebateTeam.from_format("review", model_client=client(), rounds=1)
    await team.run(task=QUESTION)
    names = {name: getattr(part, name) for part in (autogen_debate, selectors, termination) for name in part.__all__}
    names |= {name: client(name) for name in ("client", "other_client", "cheap", "strong")}
    return names | {
        "Path": Path,
        "RoundRobinGroupChat": RoundRobinGroupChat,
        "team": team,
        "writer": AssistantAgent("writer", client()),
        "executor": LocalCommandLineCodeExecutor(work_dir=Path("executor")),
    }


async def assert_decides(panel):
    try:
        panel.report()
    except DebateError:  # The example only built it.
        await panel.run(task=QUESTION)
    assert panel.report().status == "decided", panel.report().stop_reason


def assert_names_exist(program, arguments):
    if program == "make":
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
        assert {word for word in arguments if "=" not in word} <= set(targets)
    if program == "pip":
        extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
        for named in re.findall(r"\[(.+?)\]", " ".join(arguments)):
            assert set(named.split(",")) <= set(extras)


@pytest.fixture
def examples(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Examples(request)


@pytest.mark.filterwarnings("ignore:Using LocalCommandLineCodeExecutor")  # It runs only what our own server wrote.
@pytest.mark.parametrize(
    "block", [block for block in BLOCKS if hasattr(Examples, f"run_{block.language}")], ids=lambda block: block.place
)
def test_the_example_runs(block, examples):
    examples.run(block)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "debate run Why? --no-such-flag"),
        ("sh", "debate serve --port many"),
        ("sh", "debate run --scenario scenarios/gone.yaml"),
        ("sh", "pip install '.[gone]'"),
        ("sh", "make gone"),
        ("yaml", "roundz: 2"),
        ("json", '{"id": 1, "question": "Why?", "format": "gone"}'),
        ("python", "assert (await team.save_state())['type'] == 'gone'"),
    ],
)
@pytest.mark.filterwarnings("ignore:Using LocalCommandLineCodeExecutor")
def test_a_broken_example_fails(language, text, examples):
    with pytest.raises(AssertionError):
        examples.run(Block("broken", language, text))


def test_blocks_are_found_however_they_are_fenced():
    page = "```console\n$ debate list\nNothing.\n```\n\n1. Then:\n   ```python\n   x = 1\n   ```\n\n"
    page += "```\ndebate list\n```\n"
    assert [(block.place, block.language, block.text.strip()) for block in blocks_of("a.md", page)] == [
        ("a.md:1", "sh", "debate list"),
        ("a.md:7", "python", "x = 1"),
        ("a.md:11", "sh", "debate list"),
    ]
    assert {block.language for block in BLOCKS} >= {"python", "yaml", "json", "sh"}
