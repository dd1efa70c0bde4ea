"""`debate check`. One test starts the command; the rest spare the start-up and call it in this process."""

import pytest
from typer.testing import CliRunner

from autogen_debate.cli._commands import app

from .support.command import debate
from .support.server import DROP, HANG, Raw, error

KEY = "sk-test-4f9a81c07d2e55b3"


def check(*arguments):
    result = CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)
    return result.exit_code, result.output


def test_each_model_gets_one_call_and_a_bad_key_is_explained(server, monkeypatch):
    monkeypatch.setenv("ZHIPUAI_API_KEY", KEY)
    server.script = lambda request: error(401, f"{KEY} is wrong") if request.model == "chair" else None
    result = debate("check", "--model", "deepseek:member", "--model", "judge=glm:chair")
    assert (result.status, [request.model for request in server.requests]) == (1, ["member", "chair"])
    members, ok, judge, failed = result.out.splitlines()
    assert members == f"deepseek:member at {server.url}, for proposer, correctness, risk, operations"
    assert ok.startswith("  ok") and judge.endswith("for judge")
    assert "[key] is wrong" in failed and "ZHIPUAI_API_KEY" in failed
    assert KEY not in result.out + result.err


def test_a_refused_parameter_and_a_chatty_model_are_notes(server):
    server.script = lambda request: error(400, "no temperature") if "temperature" in request.body else "Ready!"
    status, output = check()
    assert status == 0
    assert "refused temperature" in output and "not as asked" in output


@pytest.mark.parametrize(
    ("reply", "explanation"),
    [
        (error(404, "model 'test' not found"), "Check the model's name"),
        (error(400, "Model Not Exist"), "Check the model's name"),
        (error(402, "Insufficient Balance"), "Add credit"),
        (error(503, "Loading \x1b[2Jmodel"), "HTTP 503: Loading \\u001b[2Jmodel"),
        (DROP, "Check that the server is running"),
        (HANG, "timed out"),
    ],
)
def test_a_failure_is_explained(server, reply, explanation):
    server.script = lambda request: reply
    status, output = check("--timeout", "0.2" if reply is HANG else "30")
    assert status == 1 and explanation in output
    assert len(server.requests) <= 1


@pytest.mark.parametrize("reply", [Raw(404, "404 page not found"), Raw(200, "<html>Welcome</html>")])
def test_a_base_url_without_v1_is_explained(server, reply):
    server.script = lambda request: None if request.path.startswith("/v1/") else reply
    status, output = check("--model", "ollama:test", "--base-url", server.url.removesuffix("/v1"))
    assert status == 1 and "/v1" in output
