import csv
import json
import signal
import threading
import time
from collections import Counter

import pytest

from autogen_debate import Store

from .support.command import debate, start, write_rows
from .support.replies import PROPOSAL
from .support.scripts import within_limit
from .support.server import HANG, error

ONE_ROUND = ("--rounds", 1, "--json")
CALLS = 5


@pytest.fixture
def rows(tmp_path):
    def write(count):
        numbered = [{"id": n, "question": f"Is plan {n} sound?", "proposal": PROPOSAL} for n in range(count)]
        return write_rows(tmp_path / "rows.jsonl", numbered)

    return write


def spent(server):
    return sum(len(request.prompt) // 4 + 1 + request.reply_tokens for request in server.requests)


def test_rows_are_debated_stored_and_skipped_the_second_time(command, server, tmp_path):
    (tmp_path / "plan.md").write_text(PROPOSAL)
    (tmp_path / "notes.txt").write_text("Traffic doubles in May.")
    given = [
        {"id": "a", "question": "Ship it?", "proposal": "plan.md", "files": ["notes.txt"]},
        {"id": 7, "question": "可以上线吗？", "proposal": "Move to Node.js"},
        {"id": "c", "question": "Which database?", "format": " Council.", "owner": "Li"},
    ]
    flags = (write_rows(tmp_path / "rows.jsonl", given), "--model", "judge=openai:strong", *ONE_ROUND)
    first = command("batch", *flags)
    results = {line.pop("input_id"): line for line in first.lines}
    assert (first.status, results.keys()) == (0, {"a", 7, "c"})
    assert [results["a"]["proposal"]["text"], results[7]["language"], results["c"]["format"]] == [
        PROPOSAL,
        "zh",
        "council",
    ]
    assert all(("Traffic doubles" in request.prompt) == ("Ship it?" in request.prompt) for request in server.requests)
    assert {request.model for request in server.of("judge")} == {"strong"}
    assert command("show", results["a"]["id"], "--json").json == results["a"]
    assert "Not read: owner" in first.err

    server.requests.clear()
    again = command("batch", *flags, "--timeout", 99)
    assert (sorted(again.out.splitlines()), server.requests) == (sorted(first.out.splitlines()), [])
    (tmp_path / "plan.md").write_text("Another plan.")
    command("batch", *flags)
    assert {"Ship it?" in request.prompt for request in server.requests} == {True}
    command("batch", *flags, "--label", "second opinion")
    assert len(Store().entries()) == 7


def test_a_bad_row_costs_only_itself(command, tmp_path):
    (tmp_path / ".env").write_text("KEY=secret")
    good = {"question": "Ship it?", "proposal": PROPOSAL}
    bad = {
        '{"id": 1, "question": "Cut': "not JSON",
        "[1]": "no JSON object",
        '{"question": "Why?"}': "no id",
        '{"id": "first", "question": "Again?"}': "line 1 has the id",
        '{"id": 2}': "nothing to debate",
        '{"id": 3, "question": "Why?", "proposal": "the missing plan.md"}': "does not exist",
        '{"id": 4, "question": "Why?", "format": "duel"}': "no format 'duel'",
        '{"id": 5, "question": "Why?", "proposl": "Text"}': "Did you mean 'proposal'",
        '{"id": 6, "question": "Why?", "files": [".env"]}': "hidden file",
        '{"id": 7, "question": ["Why?"]}': "must be text",
        '{"id": 8, "question": "Why?", "files": ["a\\u0000"]}': "no file name",
    }
    path = write_rows(tmp_path / "rows.jsonl", [{"id": "first", **good}, "", *bad, {"id": "last", **good}])
    path.write_bytes(path.read_bytes() + b'{"id": "\xff\x81\x00"}\n')
    result = command("batch", path, *ONE_ROUND)
    assert (result.status, {line["input_id"] for line in result.lines}) == (2, {"first", "last"})
    for number, cause in [*enumerate(bad.values(), 3), (len(bad) + 4, "not UTF-8")]:
        assert cause in next(line for line in result.err.splitlines() if f"line {number}:" in line)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "above"),
    [("utf-8-sig", ",", ""), ("gb18030", ";", "sep=;\r\n"), ("utf-16", "\t", "Backlog, May\r\n\r\n")],
)
def test_a_spreadsheet_gives_the_same_debates_as_json_lines(command, tmp_path, encoding, delimiter, above):
    question, proposal = "订单表是否应该分片？", 'First, "shard"; then wait.\nLast line.'
    lines = write_rows(tmp_path / "rows.jsonl", [{"id": "007", "question": question, "proposal": proposal}])
    with (sheet := tmp_path / "rows.csv").open("w", encoding=encoding, newline="") as file:
        file.write(above)
        table = [["ID", " Question", "Proposal", "Files", ""], [""] * 5, ["007", question, proposal]]
        csv.writer(file, delimiter=delimiter).writerows(table)
    expected = command("batch", lines, *ONE_ROUND).lines
    assert (command("batch", sheet, *ONE_ROUND).lines, len(expected)) == (expected, 1)


@pytest.mark.parametrize("rows", ["csv\nid,question\n1,Why?", 'json\n{"id": "1", "question": "Why?"}'])
def test_a_code_fence_around_the_rows_is_no_row(command, tmp_path, rows):
    (path := tmp_path / "rows.txt").write_text(f"```{rows}\n```\n")
    result = command("batch", path, *ONE_ROUND)
    assert ([line["input_id"] for line in result.lines], result.status) == (["1"], 0)


def test_a_broken_cell_does_not_swallow_the_rows_below(command, tmp_path):
    (sheet := tmp_path / "rows.csv").write_text('id,question\n1,"Open\n2,Fine?\n3,One, two?\n4,"Two\nlines?"\n,Who?\n')
    result = command("batch", sheet, *ONE_ROUND)
    assert {line["input_id"] for line in result.lines} == {"2", "4"}
    assert [f"line {number}:" in result.err for number in (2, 4, 7)] == [True] * 3


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("", (), "is empty"),
        ('[{"id": 1}]', (), "not JSON Lines"),
        ("name,text\na,b", (), "no header"),
        ("id,question\n", (), "no rows"),
        ("id,question\n1,Why?", ("--concurrency", 0), "concurrency"),
        ("id,question\n1,Why?", ("--budget-tokens", -1), "budget_tokens"),
        ("id,question\n1,Why?", ("--budget-usd", 1), "price"),
        ("id,question\n1,Why?", ("--model", "jugde=openai:a"), "no role"),
    ],
)
def test_what_is_wrong_for_all_rows_is_said_once(command, server, tmp_path, content, flags, cause):
    (path := tmp_path / "rows.csv").write_text(content)
    result = command("batch", path, *flags)
    assert (result.status, result.err.count(cause) > 0, server.requests) == (2, True, [])


def test_concurrency_is_the_number_of_calls_in_flight(command, server, rows):
    lock, full, counts = threading.Lock(), threading.Event(), Counter()

    def script(request):
        with lock:
            counts["now"] += 1
            counts["most"] = max(counts["most"], counts["now"])
        if counts["now"] == 4:
            full.set()
        full.wait(30)
        time.sleep(0.02)
        with lock:
            counts["now"] -= 1

    server.script = script
    assert command("batch", rows(6), "--concurrency", 4, *ONE_ROUND).status == 0
    assert counts["most"] == 4


def test_one_budget_covers_all_rows_and_all_runs(command, server, rows):
    server.script, path = within_limit(lambda request: None), rows(12)
    for _ in range(2):
        short = command("batch", path, "--budget-tokens", 24_000, *ONE_ROUND)
        decided = [line for line in short.lines if line["status"] == "decided"]
        assert (short.status, spent(server) <= 24_000, 4 <= len(decided) < 12) == (1, True, True)
    assert "budget" in short.err
    ample = command("batch", path, "--budget-tokens", 100_000, *ONE_ROUND)
    assert (ample.status, len(ample.lines)) == (0, 12)


def test_a_failing_row_has_no_verdict_spares_the_others_and_is_resumed(command, server, rows, tmp_path):
    (quick := tmp_path / "quick.yaml").write_text("backoff: 0")
    server.script = lambda request: error(500, "Down.") if "plan 0 " in request.prompt else None
    flags = (rows(4), "--scenario", quick, "--concurrency", 1, *ONE_ROUND)
    result = command("batch", *flags)
    assert result.status == 1
    assert {line["input_id"]: line["verdict"] is None for line in result.lines} == {
        0: True,
        1: False,
        2: False,
        3: False,
    }
    server.script, server.requests[:] = lambda request: None, []
    assert (command("batch", *flags).status, len(server.requests)) == (0, CALLS)


def test_a_wrong_key_stops_the_batch(command, server, rows):
    server.script = lambda request: error(401, "Incorrect API key provided.")
    result = command("batch", rows(40), "--concurrency", 1, *ONE_ROUND)
    assert (result.status, len(result.lines) < 10, "not finished" in result.err) == (1, True, True)


def test_gates_wait_and_files_are_safe_whatever_the_id(command, tmp_path):
    ids, out = ["../up", "=cmd()", "\x1b[2J"], tmp_path / "deep" / "out"
    path = write_rows(tmp_path / "rows.jsonl", [{"id": key, "question": "Ship it?"} for key in ids])
    flags = (path, "--rounds", 1, "--gate", "sign_off", "--out", out, "--fail-on", "medium")
    waiting = command("batch", *flags)
    assert (waiting.status, "\x1b" in waiting.out) == (3, False)
    command("resume", "last", "--approve")
    assert command("batch", *flags).status == 4
    table = list(csv.DictReader((out / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert ([row["input_id"] for row in table], list(out.parent.iterdir())) == (
        ["../up", "'=cmd()", "\\u001b[2J"],
        [out],
    )
    for row in table:
        assert json.loads((out / row["folder"] / "report.json").read_text())["status"] == row["status"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_batch_repeats_only_the_calls_in_flight(server, rows, how):
    server.script = lambda request: HANG if request.seat == "judge" and "plan 0 " not in request.prompt else None
    process = start("batch", rows(3), *ONE_ROUND)
    assert json.loads(process.stdout.readline())["input_id"] == 0
    server.wait_for(lambda: len(server.of("judge")) == 3)
    process.send_signal(how)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    server.script, server.requests[:] = lambda request: None, []
    assert debate("batch", rows(3), *ONE_ROUND, fresh=True).status == 0
    assert [request.seat for request in server.requests] == ["judge"] * 2
