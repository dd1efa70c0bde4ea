import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from autogen_debate.record._text import readable

from .support.command import debate, start, write_rows
from .support.replies import PROPOSAL, QUESTION, challenge, judgement
from .support.server import error


def test_the_result_goes_to_stdout_and_plain_progress_to_stderr(server, tmp_path):
    brief = ["--background", "9 TB", "--goal", "Be fast", "--constraint", "No downtime", "--focus", "Cost"]
    result = debate("run", QUESTION, *brief, "--rounds", 1, "--out", tmp_path / "out", fresh=True)
    assert (result.status, len(server.requests)) == (0, 6)
    assert result.out.startswith("# Decision: revise")
    assert result.out == (tmp_path / "out/report.md").read_text()
    assert json.loads((tmp_path / "out/report.json").read_text())["status"] == "decided"
    assert result.err.startswith(f"proposer     openai:test at {server.url}")
    assert re.search(r"== challenge, round 1 ==.*Risk challenger \(\d+ tokens.*A leak", result.err, re.DOTALL)
    assert not re.search('[\x1b\r{]|"objections"', result.err)
    assert all(text in server.requests[0].prompt for text in brief[1::2])


def test_json_has_the_keys_of_the_contract(command):
    report = debate("run", "--proposal", "-", "--json", stdin=PROPOSAL.encode()).json
    assert report.keys() >= {"id", "format", "question", "stop_reason", "status", "verdict", "warnings"}
    assert report["objections"][0].keys() >= {"id", "raised_by", "severity", "problem", "fix", "quote", "status"}
    assert report["turns"][0].keys() >= {"phase", "round", "kind", "speaker", "text"}
    assert report["usage"].keys() >= {"calls", "prompt_tokens", "completion_tokens"}
    assert command("show", "last", "--json").json == report


def test_flags_beat_the_scenario_which_beats_the_environment(server, tmp_path, command):
    (path := tmp_path / "panel.yaml").write_text(f"question: {QUESTION}\nroles: {{judge: {{model: 'glm:filed'}}}}")
    command("run", "--scenario", path, "--model", "risk=qwen:one", "--model", "challengers=deepseek:group")
    assert {request.seat: request.model for request in server.requests} == {
        "proposer": "test", "correctness": "group", "risk": "one", "operations": "group", "judge": "filed",
    }  # fmt: skip
    server.requests.clear()
    command("run", "--scenario", path, "--model", "openai:all")
    assert {request.model for request in server.requests} == {"all"}


def rejects(request):
    return judgement(request, "reject", severity="low") if request.seat == "judge" else None


def loses(seat):
    return lambda request: error(402, "No credit") if request.seat == seat else None


@pytest.mark.parametrize(
    ("script", "fail_on", "status"),
    [
        (lambda request: None, "high", 0),
        (lambda request: None, "medium", 4),
        (rejects, "high", 4),
        (loses("risk"), "high", 1),
        (loses("judge"), "low", 1),
    ],
)
def test_exit_status(command, server, script, fail_on, status):
    server.script = script
    result = command("run", "--proposal", "-", "--fail-on", fail_on, "--json", stdin=PROPOSAL.encode())
    assert (result.status, result.json["format"]) == (status, "review")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to debate"),
        ([QUESTION, "--model", "gpt-5"], "PROVIDER:NAME"),
        ([QUESTION, "--model", "jugde=openai:x"], "'jugde' is no role or group"),
        ([QUESTION, "--format", "duel"], "no format 'duel'"),
        ([QUESTION, "--rounds", "-1"], "rounds"),
        (["--proposal", "report.md", "--out", "."], "would overwrite report.md"),
    ],
)
def test_bad_usage_costs_no_call(server, tmp_path, arguments, message, command):
    (tmp_path / "report.md").write_text(PROPOSAL)
    result = command("run", *arguments, cwd=tmp_path)
    assert (result.status, result.out, server.requests) == (2, "", [])
    assert message in result.err


def test_chinese_survives_an_ascii_locale():
    result = debate("run", "订单表要分片吗？", env=os.environ | {"PYTHONIOENCODING": "ascii"}, fresh=True)
    assert result.out.startswith("# 结论：修改后再议")
    assert "风险质疑方" in result.err


def test_help_loads_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "autogen_debate", "--help"], capture_output=True)
    assert b"Usage: debate" in done.stdout
    assert not re.search(rb"autogen_core|openai|pydantic|rich", done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_live_progress_from_streamed_replies(server):
    ours, theirs = os.openpty()
    with start("run", QUESTION, "--json", stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 65536):
                shown += piece
        assert json.load(process.stdout)["status"] == "decided"
    os.close(ours)
    assert all(request.body["stream"] for request in server.requests)
    assert b"A leak exposes every account." in shown
    assert b'"problem"' not in shown


def test_live_text_shows_the_words_of_unfinished_json():
    reply = json.dumps({"objections": [{"quote": 'A "b"', "problem": "会丢\n数据"}], "satisfied": False})
    assert readable(reply) == 'A "b" 会丢 数据'
    for end in range(len(reply)):
        assert 'A "b" 会丢 数据'.startswith(readable(reply[:end]))


@pytest.mark.parametrize("name", ["run", "batch"])
def test_each_flag_reaches_the_scenario(name, command, tmp_path):
    texts = {"background": "Old.", "goal": "Grow.", "language": "zh"}
    numbers = {"rounds": 1, "timeout": 77, "context_tokens": 30_000}
    lists = {"constraint": "constraints", "focus": "focus", "pin": "pinned", "checklist": "checklist"}
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in (texts | numbers).items()]
    flags += [f"--{flag}={word}" for flag in lists for word in ("one", "two")]
    source = write_rows(tmp_path / "rows.jsonl", [{"id": 1, "question": QUESTION}]) if name == "batch" else QUESTION
    assert command(name, source, *flags, "--gate=after:propose").status == 3
    scenario = command("show", "last", "--record").json["events"][0]["scenario"]
    expected = texts | numbers | {key: ["one", "two"] for key in lists.values()} | {"gates": ["after:propose"]}
    assert {key: scenario.get(key) for key in expected} == expected


def test_a_resume_asks_again_after_a_rejection_without_grounds(command, server):
    server.script = lambda request: judgement(request, "reject") if request.seat == "judge" else challenge(request)
    first = command("run", "--proposal", "-", "--json", stdin=PROPOSAL.encode())
    server.script = lambda request: judgement(request, "approve")
    again = command("resume", first.json["id"], "--json")
    assert (first.status, first.json["verdict"], again.json["verdict"]["decision"]) == (1, None, "approve")
