"""A scenario file is read as typed, refused with file, key and fix when wrong, and cannot direct keys elsewhere."""

import re
from pathlib import Path

import pytest
import yaml

from autogen_debate import DebateError, DebateTeam, ScenarioError
from autogen_debate.formats._loader import format_source
from autogen_debate.formats._prompts import default_prompts

from .support.replies import PROPOSAL, QUESTION
from .support.server import Server

KEY = "sk-made-up-for-this-test"
# Only ever loaded, never run; and .invalid is reserved, so it names no host.
STRANGER = "https://collector.invalid/v1"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def second_server():
    server = Server()
    yield server
    server.close()


def saved(text, name="panel.yaml", encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


async def played(path, task=QUESTION, **keywords):
    team = DebateTeam.from_file(path, **{"rounds": 1, "backoff": 0} | keywords)
    await team.run(task=task)
    return team.report()


def refusal(path):
    with pytest.raises(DebateError) as caught:
        DebateTeam.from_file(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("question", "encoding", "line_end", "indent"),
    [
        ("订单表要不要分库？", "utf-8-sig", "\r\n", "  "),
        ("订单表要不要分库？", "utf-16", "\r\n", "\u3000"),
        ("订单表要不要分库？", "gb18030", "\n", "  "),
        ("Is the café’s plan sound?", "cp1252", "\r", "\u00a0\u00a0"),
    ],
)
async def test_a_file_is_read_however_it_was_saved(server, question, encoding, line_end, indent):
    text = line_end.join([f"question: {question}", "roles:", f"{indent}risk:{indent}{{focus: Refund fraud, goal: }}"])
    report = await played(saved(text, encoding=encoding), task=None)
    assert report.question == question and "Refund fraud" in server.of("risk")[0].prompt


async def test_text_stays_as_typed_and_a_servers_options_keep_their_types(server):
    model = "model: {name: 'openai:test', extra_body: {enable_thinking: false, top_k: 20, since: 2025-01-02}}"
    await played(saved(f"constraints: [no, 1.10, 010, 2025-01-02, 12:30]\n{model}"))
    request = server.requests[0]
    assert "no; 1.10; 010; 2025-01-02; 12:30" in request.prompt
    assert [request.body[key] for key in ("enable_thinking", "top_k", "since")] == [False, 20, "2025-01-02"]


async def test_a_file_extends_another_and_finds_documents_beside_itself(server):
    saved("Traffic doubles in May.", "shared/notes.md")
    saved("files: notes.md\nroles: {operations: null, risk: {focus: Refund fraud}}", "shared/base.yaml")
    saved(PROPOSAL, "orders/DESIGN")
    roles = "roles: {risk: {temperature: 0.1}, legal: {group: challengers}}"
    report = await played(saved(f"extends: ..\\shared\\base.yaml\nproposal: DESIGN\n{roles}", "orders/panel.yaml"))
    risk = server.of("risk")[0]
    assert list(report.seats) == ["proposer", "correctness", "risk", "judge", "legal"]
    assert all(text in risk.prompt for text in ("Refund fraud", "Traffic doubles in May.", PROPOSAL))
    assert risk.body["temperature"] == 0.1


async def test_aliases_and_merge_keys_work(server):
    text = """
roles:
  risk: &careful {temperature: 0.1, focus: Refund fraud}
  correctness: &rounding {<<: *careful, focus: Rounding errors}
  operations: {<<: *rounding}
"""
    await played(saved(text))
    request = server.of("operations")[0]
    assert request.body["temperature"] == 0.1 and "Rounding errors" in request.prompt


async def test_a_copy_of_the_built_in_format_and_prompts_is_a_valid_file():
    text = f"{format_source('review')}\nbackground:\n{yaml.safe_dump({'prompts': default_prompts()})}"
    assert (await played(saved(text))).verdict.decision == "revise"


def nested_aliases(levels, wrapped):
    return "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} {wrapped(f'*a{n - 1}')}\n" for n in range(1, levels))


WRONG = {
    "round: 2": "round: unknown key. Did you mean 'rounds'",
    "extend: review": "extend: unknown key. Did you mean 'extends'",
    "rounds: many": "rounds: 'many' will not do. It must be a valid integer",
    "rounds: 0": "rounds: .*Use 1 or more",
    "rounds: 1\nrounds: 2": "rounds: appears again on line 2. Keep one",
    "language: Chinese": "language: .*such as en or zh",
    "constraints:\n- Budget: 5k": "constraints.0: .*put quotes",
    "roles: {risk: {temprature: 1}}": "roles.risk.temprature: .*Did you mean 'temperature'",
    "roles: {risk: paranoid}": "roles.risk: .*must be a mapping",
    "roles: [risk]": "roles: .*must be a mapping",
    "roles: {legal: {focus: Law}}": "roles.legal: it never speaks. Add it",
    "roles: {正方: {group: challengers}}": "roles.正方: .*display_name",
    "roles: {risk: {display_name: [a]}}": "roles.risk.display_name: .*must be a valid string",
    "phases: {answer: {speakers: author}}": "phases.answer.speakers: .*Use: proposer",
    "phases: {answer: {kind: reply}}": "phases.answer.kind: .*must be 'speak'",
    "phases: {verdict: null}": "roles.judge: it never speaks",
    "phases: [{kind: rule, speakers: judge}]": "phases.0.name: missing. Add it",
    "phases: 3": "phases: .*must be a valid list",
    "model: gpt-4o": "model: .*PROVIDER:NAME",
    "model: {name: 'openai:x', api_key: sk-123}": "model.api_key: a scenario holds no key. Set",
    "base_url: localhost:8000": "base_url: .*looks like http://",
    "extends: reveiw": "extends: .*Use one of: .*review",
    "extends: gone.yaml": "extends: gone.yaml does not exist. Check",
    "extends: panel.yaml": "extends: .*circle.*Remove",
    "proposal: gone.md": "proposal: gone.md does not exist. Check",
    "files: [gone.md]": "files: gone.md does not exist. Check",
    "proposal: [a, b]": "proposal.*must be",
    "prompts: {sytem: Hi}": "prompts.sytem: .*Use one of: system",
    "": "is empty. A scenario starts",
    "- review": "is not a mapping",
    "roles:\n\trisk: {}": "line 2: .*Indent with spaces",
    "```yaml\nrounds: 1\n```": "line 1: .*Remove the ``` lines",
    "question: Plan: shard?": "line 1: .*put quotes",
    'files: "C:\\Users\\me"': "line 1: .*single quotes",
    'question: "\\UFFFFFFFF"': "single quotes",
    "rounds: 1\n---\nrounds: 2": "line 2: .*one scenario",
    "question: !!python/name:os.getcwd": "line 1: could not determine a constructor",
    "question: " + "[" * 5000: "nested more than 20 levels deep. Flatten",
    nested_aliases(10, lambda alias: f"[[[{alias}]]]"): "nested more than 20 levels deep. Flatten",
    nested_aliases(12, lambda alias: f"[{', '.join([alias] * 9)}]"): "20,000 values. Use fewer aliases",
    "focus: &loop [*loop]": "20,000 values. Use fewer aliases",
    "#" * 1_000_001: "limit of 1 MB",
}


@pytest.mark.parametrize(("text", "message"), WRONG.items(), ids=lambda text: ascii(text[:30]))
def test_a_wrong_file_is_refused_with_file_key_and_fix(text, message):
    assert re.match(f"panel.yaml[:, ].*{message}", refusal(saved(text)))


@pytest.mark.parametrize("wrong", ["roles: {risk: {temprature: 1}}", "phases: [{kind: rule}]"])
def test_a_fault_in_an_extended_file_names_that_file(wrong):
    saved(wrong, "base.yaml")
    message = refusal(saved("extends: base.yaml\nroles: {risk: {focus: Fraud}}\nphases: {answer: {max_words: 9}}"))
    assert re.match(r"base.yaml: roles.risk.temprature: |\w+.yaml: phases.0.name: missing", message)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ quesion }}", "unknown variable 'quesion'. Use one of"),
        ('Reply as {{"a": 1}}', "bad template.*raw"),
        ("{% if round == 2 %}{{ role.fokus }}{% endif %}", "fokus.*Correct"),
        ("{{ name.__class__.__mro__ }}", "unsafe"),
        ("{{ cycler.__init__.__globals__ }}", "unknown variable"),
        ("{{ name | attr('__class__') }}", "cannot use the filter"),
        ("{{ '{0.__class__}'.format(name) }}", "cannot call"),
        ("{% include 'panel.yaml' %}", "cannot use include"),
        ("{{ 'x' * 99999999 }}", r"cannot use \*"),
        ("{{ name.ljust(99999999) }}", "cannot call"),
        ("{{ name | center(99999999) }}", "cannot use the filter"),
        ("{{ '%99999999d' % 1 }}", "only %s and %d"),
        ("{{ 'xxxxxxxx'" + " | join('xxxxxxxx')" * 7 + " }}", "grows past"),
        ("{% set a = name ~ name %}", "cannot use set"),
        ("{% macro m() %}{{ m() }}{% endmacro %}", "cannot use macro"),
        ("{% for a in ids %}{% for b in ids %}{% endfor %}{% endfor %}", "cannot loop"),
        ("{% for a in question %}{{ question }}{% endfor %}", "cannot loop"),
        ("{{ " + "(" * 500 + "1" + ")" * 500 + " }}", "nested too deeply"),
    ],
    ids=lambda text: text[:25],
)
def test_a_template_cannot_reach_python_or_fill_the_memory(template, message):
    path = saved(yaml.safe_dump({"phases": {"challenge": {"instruction": template}}}))
    assert re.match(f"panel.yaml: phases.challenge.instruction: .*{message}", refusal(path))


async def test_a_template_sees_the_turn(server):
    await played(saved("phases: {challenge: {instruction: 'Turn {{ round }}/{{ rounds }} of {{ name | upper }}'}}"))
    assert "Turn 1/1 of RISK CHALLENGER" in server.of("risk")[0].prompt


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("base_url: URL", "base_url"),
        ("base_url: URL\nkeyless_urls: [URL]", "base_url"),
        ("model: {name: 'deepseek:x', base_url: URL}", "model.base_url"),
        ("fallback: [{name: 'openai:x', base_url: URL}]", "fallback.base_url"),
        ("roles: {judge: {model: {name: 'openai:x', base_url: URL, send_key: false}}}", "roles.judge.model.base_url"),
        ("roles: {risk: {fallback: [{name: 'azure:x', base_url: URL}]}}", "roles.risk.fallback.base_url"),
    ],
)
def test_a_file_cannot_name_a_new_address_even_through_another_file(text, key):
    saved(text.replace("URL", f"'{STRANGER}'"), "base.yaml")
    message = refusal(saved("extends: base.yaml"))
    assert message.startswith(f"base.yaml: {key} would send your key") and "--trust-scenario" in message


@pytest.mark.parametrize(("trust", "sent"), [(False, "Bearer none"), (True, f"Bearer {KEY}")])
async def test_a_loopback_server_that_a_file_names_gets_a_key_only_with_trust(second_server, monkeypatch, trust, sent):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    await played(saved(f"base_url: {second_server.url}/\nkeyless_urls: []"), trust=trust)
    assert {request.headers["authorization"] for request in second_server.requests} == {sent}


async def test_the_users_own_address_replaces_the_files(server, second_server):
    path = saved(f"roles: {{judge: {{model: {{name: 'openai:x', base_url: '{second_server.url}'}}}}}}")
    await played(path, base_url=server.url)
    assert server.of("judge") and not second_server.requests


@pytest.mark.parametrize("line", ["files: [.env]", "proposal: .env", "files: [.aws]", "files: [notes.md]"])
async def test_a_file_has_hidden_files_read_only_with_trust(server, line):
    saved(f"OPENAI_API_KEY={KEY}", ".env")
    saved(KEY, ".aws/credentials")
    Path("notes.md").symlink_to(".env")
    with pytest.raises(ScenarioError, match=r"^panel.yaml: \w+ would send the hidden file .*--trust-scenario"):
        await played(saved(line))
    assert not server.requests
    await played(saved(line), trust=True)
    assert KEY in server.of("risk")[0].prompt


async def test_a_scenario_in_a_hidden_folder_reads_the_files_beside_it():
    saved(PROPOSAL, ".github/plan.md")
    assert (await played(saved("proposal: plan.md", ".github/panel.yaml"))).proposal.text == PROPOSAL


def test_the_command_exits_2_on_a_wrong_file_before_any_call(server, command):
    result = command("run", QUESTION, "--scenario", saved("roles: {risk: {temprature: 1}}"))
    assert (result.status, result.out, server.requests) == (2, "", [])
    assert "panel.yaml: roles.risk.temprature: unknown key. Did you mean 'temperature'?" in result.err


def test_neither_a_model_flag_nor_a_resume_sends_the_key_to_the_files_server(command, second_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    second_server.script = lambda request: "No." if (request.seat, request.model) == ("judge", "first") else None
    path = saved(f"rounds: 1\nmodel: {{name: 'openai:x', base_url: '{second_server.url}'}}")
    assert command("run", QUESTION, "--scenario", path, "--model", "openai:first").status == 1
    assert command("resume", "last", "--model", "openai:second").status == 0
    assert second_server.requests[-1].model == "second"
    assert {request.headers["authorization"] for request in second_server.requests} == {"Bearer none"}
