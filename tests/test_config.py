"""The user's config file, and --version."""

import os
import tomllib
from pathlib import Path

import pytest

from autogen_debate import DebateTeam
from autogen_debate.models import providers
from autogen_debate.store import Repository

from .support.command import write_rows
from .support.replies import PROPOSAL, QUESTION
from .support.server import Server
from .support.site import Site

RUN = ("run", QUESTION, "--rounds", 1)


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEBATE_MODEL", "")
    monkeypatch.setenv("DEBATE_CONFIG", str(path := tmp_path / "config.yaml"))
    path.write_text("model: openai:mine\n")
    return path


def asked(server):
    models = {request.model for request in server.requests}
    server.requests.clear()
    return models


def settings(*keys):
    scenario = Repository().transcript("last").runs[-1].scenario
    return [scenario.get(key) for key in keys]


def test_version_is_the_projects(command):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    result = command("--version")
    assert (result.status, result.out) == (0, f"autogen-debate {project['version']}\n")


def test_it_is_found_in_the_users_folder_and_need_not_be_there(config, command, server, monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_config_path", lambda name: tmp_path / name)
    monkeypatch.delenv("DEBATE_CONFIG")
    assert "Defaults" not in command("check", "--model", "openai:flag").err and asked(server) == {"flag"}
    (tmp_path / "autogen-debate").mkdir()
    path = config.rename(tmp_path / "autogen-debate/config.yaml")
    assert f"Defaults from {path}" in command("check").err and asked(server) == {"mine"}


def test_a_flag_beats_the_scenario_which_beats_the_environment_and_the_file(config, command, server, monkeypatch):
    config.write_text("model: openai:mine\ntimeout: 11\nbudget_tokens: 900000\nbudget_seconds: 700\nretries:\n")
    Path("s.yaml").write_text("model: openai:scenario\ntimeout: 22\nbudget_tokens: 800000\n")
    keys = ("timeout", "budget_tokens", "budget_seconds")
    command(*RUN)
    assert (asked(server), settings(*keys)) == ({"mine"}, [11, 900_000, 700])
    monkeypatch.setenv("DEBATE_MODEL", "openai:environment")
    command("check")
    assert asked(server) == {"environment"}
    command(*RUN, "--scenario", "s.yaml", "--timeout", 33)
    assert (asked(server), settings(*keys)) == ({"scenario"}, [33, 800_000, 700])
    command("check", "--model", "judge=openai:flag")
    assert asked(server) == {"environment", "flag"}


def test_a_budget_stops_a_debate_and_a_stored_debate_keeps_its_own(config, command, server):
    config.write_text("model: openai:mine\nbudget_usd: 0.01\nprices: {mine: {input: 1000, output: 1000}}\n")
    assert command(*RUN).status == 1 and not server.requests
    config.write_text("model: openai:later\ntimeout: 5\n")
    assert command("resume", "last", "--budget-usd", 1000).status == 0
    assert (asked(server), settings("timeout")) == ({"mine"}, [None])


def test_the_address_holds_for_each_model_of_that_provider(config, command, server, monkeypatch):
    for region in providers()["openai"].regions.values():
        monkeypatch.setattr(region, "url", server.url)
    own = Server()
    try:
        config.write_text(f"model: openai:mine\nbase_url: {own.url}\n")
        monkeypatch.setenv("DEBATE_OPENAI_BASE_URL", "")
        command("check")  # OPENAI_BASE_URL is still set.
        assert (asked(own), asked(server)) == (set(), {"mine"})
        monkeypatch.delenv("OPENAI_BASE_URL")
        command("check", "--model", "judge=openai:other", "--model", "risk=deepseek:far")
        assert (asked(own), asked(server)) == ({"mine", "other"}, {"far"})
        command(*RUN, "--model", "deepseek:far")
        monkeypatch.setenv("DEBATE_OPENAI_BASE_URL", "")
        command("rerun", "last", "--model", "openai:other")
        assert (asked(own), asked(server)) == ({"other"}, {"far"})
        command("check", "--base-url", server.url)
        assert (asked(own), asked(server)) == (set(), {"mine"})
    finally:
        own.close()


def test_batch_and_verify_use_it(config, command, server, monkeypatch):
    config.write_text("model: openai:mine\ntimeout: 11\n")
    Path("plan.md").write_text(PROPOSAL)
    command("batch", write_rows(Path("rows.jsonl"), [{"id": "a", "proposal": "plan.md"}]), "--rounds", 1)
    assert (asked(server), settings("timeout")) == ({"mine"}, [11])
    monkeypatch.setenv("DEBATE_MODEL", "")
    Path("plan.md").write_text(f"{PROPOSAL}\nMore.")
    command("verify", "last", "--proposal", "plan.md")
    assert asked(server) == {"mine"}
    config.write_text("budget_tokens: 1\n")
    assert "not checked" in command("verify", "last", "--proposal", "plan.md").out and not server.requests


def test_the_server_uses_it(config, server):
    config.write_text("model: openai:mine\ntimeout: 11\nbudget_seconds: 700\n")
    site = Site("--timeout", "33")
    try:
        assert site.settled(site.debate(question=QUESTION, rounds=1))["verdict"]
    finally:
        site.stop()
    assert (asked(server), settings("timeout", "budget_seconds")) == ({"mine"}, [33, 700])


async def test_a_program_does_not_read_it(config, server, monkeypatch):
    config.write_text("budget_tokens: 1\n")
    monkeypatch.setenv("DEBATE_MODEL", "openai:test")
    team = DebateTeam.from_format("review", rounds=1)
    await team.run(task=QUESTION)
    assert team.report().verdict


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_it_is_read_as_windows_saves_it(config, command, server, encoding):
    config.write_bytes("# 这是我平时使用的默认模型\r\nmodel: openai:mine\r\n".encode(encoding))
    assert command("check").status == 0 and asked(server) == {"mine"}


@pytest.mark.parametrize("text", ["", "---\n# model: openai:mine\n\n"])
def test_an_empty_one_sets_nothing(config, command, text):
    config.write_text(text)
    assert command("check", "--model", "openai:flag").status == 0 and not os.environ["DEBATE_MODEL"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budget-usd: 1", "Did you mean 'budget_usd'?"),
        ("api_key: sk-0123456789", "holds no key"),
        ("rounds: 1", "belongs in a scenario file or a flag"),
        ("model: gpt-4o", "as PROVIDER:NAME"),
        ("model: {name: 'openai:x'}", "as PROVIDER:NAME"),
        ("model = 'openai:x'", "lines such as 'model: "),
        ("timeout: -1", "timeout: '-1' will not do"),
        ("timeout: 1\ntimeout: 2", "again on line 2"),
        ("model: [", "line 1"),
        ("base_url: http://localhost:1/v1", "needs a model"),
    ],
)
def test_a_mistake_is_named_before_any_call(config, command, server, text, message):
    config.write_text(text)
    result = command(*RUN, "--model", "openai:flag")
    assert result.status == 2 and str(config) in result.err and message in result.err
    assert "sk-0" not in result.err and not server.requests
    assert command("list").status == 0


def test_a_named_file_must_exist(config, command):
    config.unlink()
    result = command(*RUN, "--model", "openai:flag")
    assert result.status == 2 and f"DEBATE_CONFIG: {config} does not exist" in result.err
