"""The format choice: named options, an advocate for each, and a decision record."""

import json
import re
from itertools import permutations
from pathlib import Path

import pytest

from autogen_debate import DebateTeam, InputError, ScenarioError, to_markdown
from autogen_debate.reports import to_html, to_memo

from .support.command import write_rows
from .support.replies import challenge, default_reply, objection
from .support.scripts import always, at_first
from .support.server import error

QUESTION = "Which store for orders?"
STORES = ["PostgreSQL", "DynamoDB", "Kafka"]
DYNAMO, KAFKA, POSTGRES = "option_1", "option_2", "option_3"
FLAGS = [word for store in STORES for word in ("--option", store)]
DOWN = error(402, "No credit")


def judge(*choices, **more):
    """Chooses the first of these in its first reading, and the last in its second."""

    def reply(request):
        choice = choices[-1 if "summary" in request.keys else 0]
        return default_reply(request) | {"choice": choice, "reason": f"I find for number {choice[-1]}."} | more

    return always("judge", reply)


@pytest.fixture
def choose(review):
    return lambda **keywords: review(keywords.pop("question", QUESTION), "choice", **{"options": STORES} | keywords)


async def test_criteria_come_first_and_each_option_is_argued_attacked_and_defended(choose, server):
    server.script = judge(POSTGRES)
    report = await choose(constraints=["At most $900 a month."])
    assert [turn.phase for turn in report.turns] == ["criteria", *["case"] * 3, *["answer"] * 3, *["verdict"] * 2]
    assert (report.verdict.decision, report.verdict.winner) == ("winner", "PostgreSQL")
    first = report.choice.criteria[0]
    assert (first.test, first.must) == ("At most $900 a month.", True)
    assert all("C1 Because. (a must): At most $900" in request.prompt for request in server.requests[1:])
    assert not any("makes its case" in request.prompt for request in server.requests[:4])
    assert {(item.raised_by, item.against) for item in report.objections} == {
        *permutations([DYNAMO, KAFKA, POSTGRES], 2)
    }
    assert all([answer.by for answer in item.answers] == [item.against] for item in report.objections)
    assert {item.status for item in report.objections} == {"upheld"}


async def test_the_judge_reads_in_both_orders_and_never_sees_its_first_choice(choose, server):
    server.script = judge(POSTGRES)
    await choose()
    first, second = server.requests[-2:]
    for pattern in (r'name="(option_\d)"', r'name="the case for (option_\d)"', r"\] Against (option_\d)"):
        orders = [list(dict.fromkeys(re.findall(pattern, request.prompt))) for request in (first, second)]
        assert orders == [[DYNAMO, KAFKA, POSTGRES], [POSTGRES, KAFKA, DYNAMO]]
    assert "I find for" not in second.prompt


async def test_no_request_depends_on_the_order_in_which_options_are_given(choose, server):
    seen = set()
    for options in permutations(STORES):
        server.requests.clear()
        await choose(options=list(options))
        seen.add(frozenset(json.dumps(request.body) for request in server.requests))
    assert len(seen) == 1


@pytest.mark.parametrize(
    ("choices", "decision", "headings"),
    [
        ((DYNAMO, POSTGRES), "too_close", ["The case for DynamoDB", "The case for PostgreSQL"]),
        (("too_close",), "too_close", ["Why it is too close"]),
        ((KAFKA, "none_of_these"), "too_close", ["The case for Kafka", "Why none will do"]),
        (("none_of_these",), "none_of_these", ["Why none will do"]),
    ],
)
async def test_with_no_winner_the_record_says_what_would_settle_it(choose, server, choices, decision, headings):
    server.script = judge(*choices, settled_by="Measure the peak.")
    report = await choose()
    assert (report.status, report.verdict.decision, report.verdict.winner) == ("decided", decision, None)
    memo = to_memo(report)
    assert re.findall("^## (.*)", memo, re.MULTILINE)[3:] == [*headings, "What would settle it"]
    assert "Measure the peak." in memo
    assert report.model_copy(update={"objections": []}).fails_on("high") == (decision == "none_of_these")


@pytest.mark.parametrize("key", ["case", "answers"])
async def test_an_unheard_option_gives_no_verdict_until_it_is_heard(server, key):
    server.script = always("advocate_for_kafka", lambda request: DOWN if key in request.keys else None)
    team = DebateTeam.from_format("choice", options=STORES, backoff=0)
    await team.run(task=QUESTION)
    report = team.report()
    assert (report.verdict, report.unheard) == (None, [KAFKA])
    assert "Advocate for Kafka was not heard" in report.stop_reason
    assert all(request.seat != "judge" for request in server.requests)
    assert "finds a gap" in to_memo(report)
    server.script = lambda request: None
    await team.run()
    assert team.report().verdict.winner == "DynamoDB"
    assert [len(item.answers) for item in team.report().objections] == [1] * 6


async def test_no_budget_gives_a_verdict_on_options_that_were_not_argued_and_defended(choose):
    whole, outcomes = (await choose()).usage.tokens, set()
    for budget in range(whole // 4, whole * 2, whole // 8):
        report = await choose(budget_tokens=budget)
        outcomes.add(report.status)
        if report.verdict:
            assert [len(item.answers) for item in report.objections] == [1] * 6
    assert outcomes == {"decided", "no_verdict"}


async def test_one_reading_is_no_verdict(choose, server):
    server.script = always("judge", lambda request: DOWN if "summary" in request.keys else None)
    report = await choose()
    assert (report.verdict, report.choice.readings) == (None, [])


async def test_the_record_reads_without_the_debate_and_loses_no_cost(choose, server):
    costs = [{"text": "Someone must tune it.", "objections": ["O2", "O1", "O99"]}]
    server.script = judge(POSTGRES, summary="Use PostgreSQL.", costs=costs, reversed_by=["Writes pass 5,000 a second."])
    report = await choose()
    body, trail = to_memo(report).split("\n---\n")
    assert body.startswith("# Decision: PostgreSQL\n\nQuestion: Which store for orders?\n\nDate: ")
    assert re.findall("^## (.*)", body, re.MULTILINE) == [
        "Context", "Criteria", "Options compared", "Why PostgreSQL", "Why not the others", "What it costs",
        "What would reverse it",
    ]  # fmt: skip
    assert "| Criterion | DynamoDB | Kafka | PostgreSQL |" in body
    assert [cost.objections for cost in report.choice.costs] == [["O2"], ["O4"]]
    assert [action.objection for action in report.verdict.actions] == ["O2", "O4"]
    assert not re.search(r"\bO\d|Advocate|[Jj]udge", body)
    assert "Behind cost 2: O4" in trail
    assert to_markdown(report).count("Against Kafka: ") == 2


async def test_only_objections_to_the_winner_meet_fail_on(choose, server):
    def grave_for_kafka(request):
        rulings = {key: {"reason": "So.", "ruling": "upheld", "severity": "high"} for key in ("O1", "O6")}
        reply = default_reply(request) | {"choice": chosen}
        return reply | {
            "rulings": {
                key: rulings.get(key, item | {"severity": "low"}) for key, item in reply.get("rulings", {}).items()
            }
        }

    server.script = always("judge", grave_for_kafka)
    for chosen in (POSTGRES, KAFKA):
        assert (await choose()).fails_on("high") == (chosen == KAFKA)


async def test_the_same_words_against_two_options_are_two_objections(choose, server):
    def same(request):
        raised = [objection("It costs too much.", QUESTION, against=seat) for seat in (DYNAMO, KAFKA)]
        return {"case": "It is cheap."} | challenge(request, *raised)

    server.script = at_first("advocate_for_postgresql", same)
    report = await choose()
    assert [(item.repeats, len(item.answers)) for item in report.objections[-2:]] == [(None, 1)] * 2


async def test_a_winner_that_fails_a_must_is_sent_back_and_then_flagged(choose, server):
    row = {"C1": {"finding": "It has no transactions.", "fit": "fails"}}
    server.script = judge(KAFKA, table=dict.fromkeys([DYNAMO, KAFKA, POSTGRES], row))
    report = await choose()
    assert [guard.action for guard in report.guards] == ["sent_back", "flagged"] * 2
    assert "fails a criterion that must be met" in to_memo(report).split("## Context")[0]


async def test_a_judge_with_little_room_rules_in_batches_and_still_reads_twice(choose):
    report = await choose(roles={"judge": {"max_tokens": 500}})
    assert ({item.status for item in report.objections}, len(report.choice.readings)) == ({"upheld"}, 2)
    assert sum(turn.speaker == "judge" for turn in report.turns) == 4


async def test_people_can_take_every_seat(choose):
    def typed(gate, report):
        if gate.seat == "framer":
            return "We need a store.\nCost: It is cheap."
        if gate.seat == "judge":
            return "O1 upheld: True.\nO2 dismissed: False.\noption_2: It is simpler."
        if due := re.search(r"O\d(?= disputed)", gate.text):
            return f"{due[0]} disputed: It is not."
        return f"Mine is best.\n{KAFKA if gate.seat == DYNAMO else DYNAMO} high: It is slow."

    roles = {seat: {"person": True} for seat in ("framer", "advocate", "judge")}
    report = await choose(options=["A", "B"], roles=roles, on_gate=typed)
    assert (report.verdict.winner, report.verdict.risks) == ("B", ["It is slow."])


async def test_names_stay_text_and_the_winner_is_exactly_as_given(server):
    name = " <b>A | B</b>  *x* "
    team = DebateTeam.from_format("choice", options=["自建机房", name])
    await team.run(task="订单放在哪里？")
    report = team.report()
    assert report.verdict.winner == name
    table = [line for line in to_memo(report).splitlines() if line.startswith("|")]
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in table} == {4}
    html = to_html(team._transcript, report)
    assert "选项对比" in html
    assert "<b>A" not in html


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"options": None}, "Give two or more with --option"),
        ({"options": ["Kafka"]}, "2 to 8 options, not 1"),
        ({"options": list("abcdefghi")}, "2 to 8 options, not 9"),
        ({"options": ["Kafka", "ｋafka "]}, "given twice"),
        ({"options": ["Kafka", " "]}, "one is empty"),
        ({"options": ["Kafka", Path("gone.md")]}, "gone.md does not exist"),
        ({"phases": {"answer": None}}, "one each of frame, plead, defend, weigh"),
    ],
)
async def test_bad_options_are_refused_before_any_call(choose, server, keywords, words):
    with pytest.raises((InputError, ScenarioError), match=words):
        await choose(**keywords)
    assert not server.requests


def test_the_flag_selects_the_format_and_reads_files(command, server, tmp_path):
    (tmp_path / "a.md").write_text("# Managed PostgreSQL\n\nOne primary, one replica.")
    (tmp_path / "kafka").mkdir()
    flags = ["--option", "Node.js", "--option", "./a.md", "--option", "kafka", "--model", "advocate=openai:cheap"]
    report = command("run", QUESTION, *flags, "--json", cwd=tmp_path).json
    assert (report["format"], report["verdict"]["winner"]) == ("choice", "./a.md")
    assert all("One primary, one replica." in request.prompt for request in server.requests)
    assert [request.model for request in server.requests].count("cheap") == 6
    assert command("show", "last").out.startswith("# Decision: Managed PostgreSQL\n")
    assert "b.md does not exist" in command("run", QUESTION, *FLAGS, "--option", "b.md", cwd=tmp_path).err
    assert "takes no options" in command("run", QUESTION, *FLAGS, "--format", "review").err


def test_a_stored_choice_resumes_without_its_flags(command, server):
    server.script = always("judge", DOWN)
    assert command("run", QUESTION, *FLAGS).status == 1
    server.script = judge(KAFKA)
    assert command("resume", "last", "--json").json["verdict"]["winner"] == "Kafka"


def test_a_choice_can_be_followed_but_not_verified(command, server, tmp_path):
    (plan := tmp_path / "plan.md").write_text("Use it.")
    command("run", QUESTION, *FLAGS)
    assert "chose among options" in command("verify", "last", "--proposal", plan).err
    assert command("run", "And now?", "--follow-up", "last", *FLAGS).status == 0
    assert "Options compared" in server.requests[-1].prompt


def test_a_scenario_file_names_options_beside_it(command, server, tmp_path):
    (tmp_path / "a.md").write_text("The first plan.")
    (tmp_path / ".env").write_text("KEY=1")
    path = tmp_path / "stores.yaml"
    path.write_text(f"question: {QUESTION}\noptions:\n  - 1.10\n  - a.md\n  - {{name: Wait, text: For a year.}}\n")
    report = command("run", "--scenario", path, "--json").json
    assert [option["name"] for option in report["choice"]["options"]] == ["1.10", "a.md", "Wait"]
    assert all(text in server.requests[-1].prompt for text in ("The first plan.", "For a year."))
    path.write_text(f"question: {QUESTION}\noptions: [Kafka, .env]\n")
    assert "would send the hidden file" in command("run", "--scenario", path).err


def test_each_row_of_a_batch_has_its_own_options(command, server, tmp_path):
    def run(*options):
        rows = [{"id": number, "question": QUESTION, "options": item} for number, item in enumerate(options)]
        server.requests.clear()
        result = command("batch", write_rows(tmp_path / "rows.jsonl", rows), "--json", "--out", tmp_path / "out")
        return result, {line["input_id"]: line["verdict"]["winner"] for line in result.lines}

    result, winners = run(STORES, "Redis；MySQL", ["Kafka"])
    assert winners == {0: "DynamoDB", 1: "MySQL"}
    assert ",MySQL\n" in (tmp_path / "out/summary.csv").read_text("utf-8-sig")
    assert "line 3: A choice takes 2 to 8 options" in result.err
    assert (run(STORES[::-1])[1], server.requests) == ({0: "DynamoDB"}, [])
    assert run(["Redis", "Kafka"])[1] == {0: "Kafka"}


def test_the_api_takes_names_and_uploads_and_reads_no_file(site, server, tmp_path):
    (secret := tmp_path / "secret.md").write_text("Not for the model.")
    options = [str(secret), {"name": "plan.md", "text": "One primary, one replica."}]
    server.script = judge(KAFKA)
    address = site.debate(question=QUESTION, options=options)
    site.get(f"{address}/events")  # It ends with the debate.
    report = site.get(address).json
    assert (report["format"], report["verdict"]["winner"]) == ("choice", "plan.md")
    assert "One primary, one replica." in server.requests[0].prompt
    assert not any("Not for the model." in request.prompt for request in server.requests)
    assert "Options compared" in site.get(f"/debates/{report['id']}").out
    in_yaml = site.post("/api/debates", {"question": QUESTION, "scenario": f"options: [{secret}, b]"})
    assert "reads no file" in in_yaml.out
