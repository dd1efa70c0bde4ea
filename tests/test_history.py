import json

import pytest

from autogen_debate import Store

from .support.command import debate
from .support.replies import PROPOSAL, QUESTION, answer, challenge, default_reply, judgement, objection
from .support.scripts import always, at_first
from .support.server import Completion, error


@pytest.fixture
def store():
    yield (store := Store())
    store.close()


def mixed_rulings(request):
    if request.seat == "judge" and "rulings" in request.keys:
        reply = judgement(request, severity="high")
        reply["rulings"]["O2"] = {"reason": "No.", "ruling": "dismissed"}
        return reply
    return None


async def test_search_finds_words_in_any_script_and_forgets_a_deleted_debate(review, store, command):
    english, chinese = await review(store=store), await review("订单表要分片吗？100%", store=store)

    def found(query):
        return [entry.id for entry in store.search(query)]

    assert found("LEAK") == [chinese.id, english.id]
    assert found("分片 leak") == found("%") == [chinese.id]
    assert found('"leak exposes" should') == [english.id]
    assert found('"exposes leak"') == found("' OR 1=1 --") == found(" ") == []
    assert "A leak exposes every account." in command("search", "leak exposes").out
    store.delete(chinese.id)
    assert (found("分片"), "分片".encode() in store.path.read_bytes()) == ([], False)


async def test_compare_shows_what_differs(review, server, store, command):
    first = await review(store=store, rounds=1)
    server.script = always("risk", lambda request: challenge(request, objection("Nobody is on call.")))
    second = await review(store=store, rounds=1, roles={"judge": {"model": "openai:strong"}})
    comparison = command("compare", first.id, second.id, "--json").json
    assert comparison["settings"] == {"roles.judge.model.name": ["openai:test", "openai:strong"]}
    ids = [[item and item["id"] for item in pair] for pair in comparison["objections"]]
    assert ids == [["O1", "O1"], ["O2", None], ["O3", "O3"], [None, "O2"]]
    assert "| Calls | 6 | 6 |" in command("compare", first.id, second.id).out


async def test_a_rerun_needs_none_of_the_files_and_a_verdict_can_be_a_precedent(review, server, store, tmp_path):
    (path := tmp_path / "plan.md").write_text(PROPOSAL)
    first = await review(store=store, proposal=path, rounds=1, constraints=["No downtime"])
    prompts = sorted(request.prompt for request in server.requests)
    path.unlink()
    server.requests.clear()
    assert debate("rerun", first.id, "--model", "openai:other", "--json").json["id"] != first.id
    assert sorted(request.prompt for request in server.requests) == prompts
    assert {request.model for request in server.requests} == {"other"}
    debate("run", "And the users table?", "--precedent", first.id)
    assert f"report of debate {first.id}" in server.requests[-1].prompt


async def test_measures_for_one_debate_and_for_all(review, server, store, command):
    server.script = mixed_rulings
    argued = await review(store=store)
    server.script = lambda request: challenge(request) if "objections" in request.keys else None
    await review(store=store)
    server.script = always("judge", error(402, "No credit"))
    await review(store=store)
    command("outcome", argued.id, "Passwords leaked.", "--objection", "o2")
    command("outcome", argued.id, "The vendor went bust.")
    assert command("outcome", argued.id, "Hm.", "--objection", "O9").status == 2
    overall = command("stats", "--json").json
    assert (overall["outcomes"], overall["upheld_share"]) == ({"revise": 2, "no_verdict": 1}, 0.667)
    assert (overall["converged"], overall["rounds_to_converge"], overall["gain"]) == (1, 1, None)
    assert (overall["risk_coverage"], overall["foreseen_but_dismissed"]) == (0.5, 1)
    assert "67% of 3" in command("stats", argued.id).out


async def test_the_gain_is_scored_blind_in_both_orders_and_once(review, server, store):
    edit = {"find": "", "replace": "We rehearse it."}
    server.script = lambda request: answer(request, "fixed", edit) if "answers" in request.keys else None
    await review(store=store, rounds=1)
    server.requests.clear()

    def favours_the_first(request):
        edited_first = edit["replace"] in request.prompt.partition("version B")[0]
        return {"reason": "Hm.", "scores": {"A": 9, "B": 4} if edited_first else {"A": 6, "B": 7}}

    server.script = favours_the_first
    gains = [debate("stats", "--score-gain", "--json").json["gain"] for _ in range(2)]
    assert (gains, len(server.requests)) == ([3, 3], 2)


async def test_alerts_name_a_token_spike_a_repeating_role_and_format_errors(review, server):
    assert (await review()).alerts == []
    costly = at_first(
        "judge",
        lambda request: Completion(default_reply(request), usage={"prompt_tokens": 500, "completion_tokens": 9000}),
    )
    garbled = at_first("operations", "No JSON here.")
    repeating = always("risk", lambda request: challenge(request, objection("Keys can leak.")))
    server.script = lambda request: costly(request) or garbled(request) or repeating(request)
    report = await review(rounds=3, close_when=[])
    assert [(alert.kind, alert.seat) for alert in report.alerts] == [
        ("token_spike", "judge"), ("repeating_role", "risk"), ("format_errors", "operations"),
    ]  # fmt: skip


async def test_export_rewards_each_role_from_the_rulings(review, server, store, command):
    server.script = always("judge", error(402, "No credit"))
    await review(store=store)
    server.requests.clear()
    server.script = mixed_rulings
    await review(store=store, proposal=PROPOSAL, rounds=1)
    lines = [json.loads(line) for line in command("export").out.splitlines()]
    assert {line["role"]: line["reward"] for line in lines} == {
        "proposer": -0.333, "correctness": 1, "risk": -1, "operations": 1, "judge": None,
    }  # fmt: skip
    *sent, reply = lines[2]["turns"][0]["messages"]
    assert (sent, json.loads(reply["content"])) == (
        server.of("risk")[0].body["messages"],
        default_reply(server.of("risk")[0]),
    )
    assert QUESTION in sent[1]["content"]
