from itertools import count, cycle
from pathlib import Path

import pytest

from autogen_debate.evaluation._scores import Flaw, is_right, most_given
from benchmarks import line_cases

from .support.command import write_rows
from .support.replies import PROPOSAL, QUESTION, challenge, judgement, objection
from .support.server import error

FLAWS = [
    {"flaw": "hot shard", "keywords": [["shard"], ["hot", "skew"]]},
    {"flaw": "plain passwords", "keywords": [["password", "account"], ["leak", "plain text"]]},
    {"flaw": "no backups", "keywords": [["disk", "backup"], ["lose"]]},
    {"flaw": "dual writes", "keywords": [["write"], ["diverge"]]},
]
CASE = {"id": "orders", "question": QUESTION, "proposal": PROPOSAL, "flaws": FLAWS}


def values(result, arm):
    return {name: figure["value"] for name, figure in result.json["arms"][arm].items()}


def test_three_arms_are_scored_at_equal_tokens_and_a_rerun_is_free(command, server, tmp_path):
    samples = count()

    def script(request):
        if request.seat == "reviewer":
            found = "Writes may diverge." if next(samples) else "One shard runs hot."
            return challenge(request, objection(found), objection("Passwords are stored in plain text.", "A leak."))
        if request.seat == "judge":
            reply = judgement(request)
            return reply | {"rulings": reply["rulings"] | {"O3": {"reason": "No.", "ruling": "dismissed"}}}
        return None

    server.script = script
    path = write_rows(tmp_path / "cases.jsonl", [CASE, {**CASE, "id": "sound", "flaws": []}])
    result = command("eval", path, "--json")
    scores = {
        arm: [values(result, arm)[name] for name in ("recall", "precision", "false_alarms")]
        for arm in result.json["arms"]
    }
    assert scores == {
        "single": [0.25, 0.5, 2],
        "pooled": [0.5, 2 / 3, 2],
        "debate": [0.5, 1, 2],
        "raised": [0.75, 1, 3],
    }
    for arms in (case["arms"] for case in result.json["cases"]):
        assert 0 <= arms["pooled"]["tokens"] - arms["debate"]["tokens"] < arms["single"]["tokens"] * 1.1
    [prompt] = {request.prompt for request in server.of("reviewer")}
    assert all(words in prompt for words in (PROPOSAL, "false assumption", "abused", "can it be undone"))
    assert not any("diverge" in request.prompt for request in server.requests)

    server.requests.clear()
    again = command("eval", path, "--out", tmp_path / "out")
    assert ("| Pooled calls | 50% | 67% | 2.0 |" in again.out, server.requests) == (True, [])
    assert (tmp_path / "out" / "eval.md").read_text() == again.out
    command("eval", path, "--model", "openai:other", "--debate-only")
    assert {(request.model, request.seat == "reviewer") for request in server.requests} == {("other", False)}


def test_answers_are_scored_against_a_majority_vote(command, server, tmp_path):
    alone = cycle(["10 cents", "5", "It is 5 cents.", "5.0"])

    def script(request):
        if "answer" in request.keys:
            return {"text": "I worked it out.", "answer": next(alone) if request.seat == "expert" else "Ten"}
        return None

    server.script = script
    result = command(
        "eval", write_rows(tmp_path / "cases.jsonl", [{"id": 1, "question": "Cost?", "answer": 5}]), "--json"
    )
    assert [values(result, arm)["accuracy"] for arm in ("single", "pooled", "debate")] == [0, 1, 0]
    assert result.json["gain"] == {"accuracy": {"value": -1, "interval": None}}


def test_lines_are_scored_by_where_the_first_finding_lands(command, server, tmp_path):
    lines, samples = PROPOSAL.splitlines(), count()

    def script(request):
        sound = "Sound?" in request.prompt
        if request.seat == "reviewer":  # At first it objects to every line, and later as the panel does.
            quotes = lines if next(samples) == 0 else [] if sound else lines[2:3]
            return challenge(request, *(objection(f"Wrong: {quote}", quote) for quote in quotes))
        if "objections" in request.keys:
            raises = request.seat == "risk" and not sound
            return challenge(request, *[objection("They leak.", lines[2])] * raises)
        return None

    server.script = script
    flawed = {"id": 1, "question": QUESTION, "proposal": PROPOSAL, "flaw_lines": [3]}
    cases = [flawed, flawed | {"id": 2, "flaw_lines": [1]}, flawed | {"id": 3, "question": "Sound?", "flaw_lines": []}]
    path = write_rows(tmp_path / "cases.jsonl", cases)
    result = command("eval", path, "--rounds", 1, "--json")
    scores = {
        arm: [values(result, arm)[name] for name in ("located", "passed", "harmonic_mean")]
        for arm in result.json["arms"]
    }
    assert scores == {
        "single": [0, 1, 0],
        "pooled": [0.5, 1, pytest.approx(2 / 3)],
        "debate": [0.5, 1, pytest.approx(2 / 3)],
        "guess": [0.125, 0.5, pytest.approx(0.2)],
    }
    assert "| Objects to line 3 (100% right) |" in command("eval", path, "--rounds", 1).out


def test_converted_rows_are_split_apart_and_keep_their_lines(command, server, tmp_path):
    rows = [{"id": n, "text": "def f(x):\n\n    return x + 2\n", "flaw_lines": [3] * (n % 2)} for n in range(50)]
    held, tuning = line_cases.split(rows)
    assert (len(held), sorted(row["id"] for row in held + tuning)) == (40, list(range(50)))
    server.script = lambda r: challenge(r, objection("Too much.", "return x + 2")) if "objections" in r.keys else None
    path = write_rows(tmp_path / "cases.jsonl", map(line_cases.case_of, held[:2]))
    figures = values(command("eval", path, "--rounds", 1, "--debate-only", "--json"), "debate")
    assert (figures["located"], figures["passed"], figures["harmonic_mean"]) == (1, 0, 0)


def test_the_second_held_out_set_shares_no_problem_with_the_other_rows():
    rows = [{"id": n, "problem": n % 170, "flaw_lines": [1] * (n % 2)} for n in range(200)]
    first, rest = line_cases.split(rows)
    second, tuning = line_cases.split_again(rest)
    assert [bool(row["flaw_lines"]) for row in second] == [True, False] * 20
    assert len(second + tuning) == len(rest)
    assert not {row["problem"] for row in second} & {row["problem"] for row in first + tuning}


@pytest.mark.parametrize("seat", ["risk", "judge", "reviewer"])
def test_a_failure_is_no_score_and_is_resumed(command, server, tmp_path, seat):
    server.script = lambda request: error(402, "Insufficient balance") if request.seat == seat else None
    path = write_rows(tmp_path / "cases.jsonl", [CASE])
    failed = command("eval", path, "--json")
    assert (failed.status, failed.json["arms"], "balance" in failed.json["cases"][0]["failure"]) == (1, {}, True)
    server.script = lambda request: None
    assert values(command("eval", path, "--json"), "debate")["recall"] == 0.75


def test_intervals_come_from_the_spread_of_the_cases(command, tmp_path):
    cases = [{**CASE, "id": n, "flaws": FLAWS[:1] if n % 2 else FLAWS[3:]} for n in range(8)]
    result = command("eval", write_rows(tmp_path / "cases.jsonl", cases), "--debate-only", "--rounds", 1, "--json")
    recall = result.json["arms"]["debate"]["recall"]
    assert (recall["value"], recall["interval"]) == (0.5, [0.125, 0.875])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"flaws": None}, "either flaws"),
        ({"flaws": ["hot shard"]}, "Write a flaw as"),
        ({"flaws": [{"flaw": "echo", "keywords": [["plain text"]]}]}, "is in the proposal"),
        ({"flaw_lines": [1]}, "either flaws"),
        ({"flaws": None, "flaw_lines": [0]}, "no text on line 0"),
        ({"flaws": None, "flaw_lines": [True]}, "flaw_lines as [3]"),
        ({"proposal": None}, "no proposal"),
        ({"format": "council"}, "cannot be scored"),
    ],
)
def test_a_bad_case_is_named_before_any_call(command, server, tmp_path, change, cause):
    result = command("eval", write_rows(tmp_path / "cases.jsonl", [CASE, {**CASE, "id": 2, **change}]))
    assert (result.status, "line 2" in result.err, cause in result.err, server.requests) == (2, True, True, [])


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[1].glob("benchmarks/cases/*.jsonl")), ids=lambda path: path.stem
)
def test_our_cases_run_and_echoing_them_earns_nothing(command, server, path):
    def echo(request):
        return challenge(
            request, objection(request.prompt.split('"proposal">')[1].split("</")[0], scenario="", impact="")
        )

    server.script = lambda request: echo(request) if "objections" in request.keys else None
    result = command("eval", path, "--debate-only", "--rounds", 1, "--json")
    assert (result.status, values(result, "debate").get("recall", 0)) == (0, 0)


def test_keywords_start_words_in_english_and_stand_anywhere_in_chinese():
    flaw = Flaw(flaw="race", keywords=[["race", "并发"]])
    named = [flaw.is_named_in(words, "") for words in ("Two RACES.", "A trace.", "高并发时出错")]
    assert named == [True, False, True]


def test_an_answer_that_hedges_or_only_holds_the_digits_is_wrong():
    answers = ("5 cents", "15", "0.5", "5 or 10", "not 5", "-5", "Five.")
    assert [is_right(answer, ["5", "five"]) for answer in answers] == [True, *[False] * 5, True]
    assert most_given(["Paris", "Rome", "paris.", "Rome"]) == ["paris.", "Rome"]
