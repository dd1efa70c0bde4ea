"""The scripts of action.yml, in a real shell, on a pull request that exists only as a ref of a local repository."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from .support.branch import CHANGED, PROBLEM, ruling, shop
from .support.command import COMMAND
from .support.examples import ROOT
from .support.github import TOKEN
from .support.replies import objection
from .support.server import error

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def action(github, tmp_path):
    (tmp_path / "acme").mkdir()
    (temporary := tmp_path / "runner").mkdir()
    repository = shop(tmp_path / "acme/shop")
    github.push(repository)
    repository.git("switch", "-q", "main")
    repository.git("update-ref", "refs/pull/7/head", "feature")
    repository.git("branch", "-D", "feature")
    values = {f"inputs.{name}": spec.get("default") for name, spec in ACTION["inputs"].items()} | {
        "inputs.model": "openai:test",
        "inputs.github-token": TOKEN,
        "runner.temp": str(temporary),
        "github.event.pull_request.base.sha": repository.git("rev-parse", "main").decode().strip(),
        "github.event.pull_request.head.sha": github.head,
        "github.event.pull_request.number": "7",
    }
    environment = {name: value for name, value in os.environ.items() if name != "GITHUB_TOKEN"} | {
        "GITHUB_SERVER_URL": tmp_path.as_uri(),
        "GITHUB_REPOSITORY": "acme/shop",
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "RUNNER_TEMP": str(temporary),
        "PYTHONPATH": str(ROOT),
    }

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda match: values[match[1]], text)

    def run(step):
        assert "${{" not in step["run"]
        own = {name: filled(value) for name, value in step["env"].items()}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=filled(step["working-directory"]), env=environment | own, capture_output=True, text=True
        )

    def action():
        fetch, _, review = (step for step in ACTION["runs"]["steps"] if "run" in step)
        assert (fetched := run(fetch)).returncode == 0, fetched.stderr
        folder = Path((tmp_path / "output").read_text().splitlines()[-1].removeprefix("folder="))
        environment["DEBATE_HOME"] = str(folder / "home")  # Each run has a new machine.
        values["steps.fetch.outputs.folder"] = str(folder)
        (program := folder / "venv/bin/debate").parent.mkdir(parents=True)  # In place of the installation.
        program.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
        program.chmod(0o755)
        return run(review), folder

    return action


def test_a_blocking_verdict_is_posted_and_fails_the_step_with_no_file_checked_out(server, github, action):
    server.script = ruling(objection(PROBLEM, CHANGED, "high"))
    done, folder = action()
    assert done.returncode == 4, done.stdout
    assert github.comments[0]["line"] == 17 and "Uncommitted" not in github.reviews[0]["body"]
    assert os.listdir(folder / "repository") == [".git"] and (folder / "report/report.sarif").exists()
    first, *_, last = done.stdout.splitlines()
    assert last == f"::{first.removeprefix('::stop-commands::')}::"

    server.script = ruling()
    assert action()[0].returncode == 4, "running the job again must not clear it"
    assert len(github.comments) == 1


def test_a_providers_failure_is_posted_and_fails_the_step(server, github, action):
    server.script = lambda request: error(401, "Bad key")
    assert action()[0].returncode == 1 and "# No verdict" in github.reviews[0]["body"]
