"""In a council, answers that mean the same are merged before the vote."""

import re

import pytest

from autogen_debate import DebateTeam, to_markdown

from .support.server import error

QUESTION = "Which database?"
ANSWERS = {"analyst": "Postgres", "pragmatist": "Use PostgreSQL", "sceptic": "DynamoDB"}


def loyal(revised=ANSWERS, clerk=None):
    """Each member votes for its own answer. The clerk joins those that name PostgreSQL."""

    def script(request):
        answers = revised if "which is yours" in request.prompt or "Again." in request.prompt else ANSWERS
        if "same" in request.keys:
            same = re.findall(r"(?m)^([A-C]): .*(?:Postgre|PG)", request.prompt)
            return clerk or {"reason": "One product.", "same": [same, same]}
        if "answer" in request.keys:
            return {"text": "Again." if "which is yours" in request.prompt else "So.", "answer": answers[request.seat]}
        shown = re.findall(r'(?s)name="answer (\w)">\n(.*?)</material>', request.prompt)
        return {"reason": "Mine.", "choice": next(key for key, text in shown if f"{answers[request.seat]}\n" in text)}

    return script


def comparisons(server):
    return [request for request in server.requests if "same" in request.keys]


@pytest.mark.parametrize("selector", ["phase", "round_robin"])
async def test_two_wordings_of_one_answer_win_together_and_both_are_shown(review, server, selector):
    server.script = loyal()
    report = await review(QUESTION, "council", selector=selector)
    best = report.tallies[-1].standings[0]
    assert (report.verdict.winner, best.votes) == (best.text, 2)
    assert {best.text, *best.also} == {"Postgres", "Use PostgreSQL"}
    assert f"- Also given as: {best.also[0]}" in to_markdown(report)
    assert "mean the same, and count as one" in report.guards[0].text
    [asked] = comparisons(server)  # The second round brought no new answer.
    assert not any(seat in asked.prompt.lower() for seat in ANSWERS)


async def test_without_the_merge_the_same_council_is_a_tie(review, server):
    server.script = loyal()
    report = await review(QUESTION, "council", guards={"merge": False})
    assert (report.verdict.decision, comparisons(server)) == ("tie", [])


async def test_a_later_wording_joins_the_earlier_ones_and_ends_the_argument(review, server):
    server.script = loyal(ANSWERS | {"sceptic": "PG"})
    report = await review(QUESTION, "council", rounds=3)
    [only] = report.tallies[-1].standings
    assert ({only.text, *only.also}, only.votes) == ({"Postgres", "Use PostgreSQL", "PG"}, 3)
    assert max(turn.round for turn in report.turns) == 1


async def test_a_failed_comparison_merges_nothing_and_says_so(review, server):
    server.script = loyal(clerk=error(400, "No."))
    report = await review(QUESTION, "council", rounds=0)
    assert len(report.tallies[-1].standings) == 3
    assert "may have split the vote" in report.warnings[0]


async def test_a_merge_is_stored_and_not_asked_for_again(server):
    server.script = loyal()
    first = DebateTeam.from_format("council", rounds=0, gates=["after:answer"])
    await first.run(task=QUESTION)
    second = DebateTeam.from_format("council", rounds=0)
    await second.load_state(await first.save_state())
    await second.answer(approve=True)
    await second.run()
    assert (second.report().verdict.decision, len(comparisons(server))) == ("winner", 1)
