"""The formats that end in a vote: council, diagnosis and formal."""

import re

import pytest

from autogen_debate import DebateTeam, to_markdown

from .support.replies import QUESTION, default_reply
from .support.scripts import always, at_first, debating
from .support.server import error

ANSWERS = {"analyst": "Shard it", "pragmatist": "Buy a larger server", "sceptic": "Archive old orders"}
DOWN = error(402, "No credit")


def label_of(request, answer):
    return re.search(rf'name="answer (\w)[^"]*">\n{answer}', request.prompt)[1]


def council(opening, final=None, revised=None):
    """Each argument maps a seat to the answer that it backs, to a ranking of answers, or to a failure."""

    def script(request):
        if request.seat == "clerk":
            return None
        if "answer" in request.keys:
            changed = (revised or {}).get(request.seat) if "which is yours" in request.prompt else None
            marker = "Second thoughts." if "which is yours" in request.prompt else "First thoughts."
            return {"text": marker, "answer": changed or ANSWERS[request.seat]}
        backed = (final or opening if "Second thoughts." in request.prompt else opening)[request.seat]
        if isinstance(backed, list):
            return {"reason": "In this order.", "ranking": [label_of(request, answer) for answer in backed]}
        return {"reason": f"{backed} is best.", "choice": label_of(request, backed)} if backed is not DOWN else DOWN

    return script


async def test_council_answers_blind_reads_anonymously_and_keeps_both_tallies(review, server):
    final = {"analyst": "Archive old orders", "pragmatist": "Buy a larger server", "sceptic": "Archive old orders"}
    server.script = council(ANSWERS, final, revised={"analyst": "Archive old orders"})
    report = await review(format="council", selector="round_robin")
    assert [turn.phase for turn in report.turns] == [
        p for p in ("answer", "opening_vote", "revise", "vote") for _ in "abc"
    ]
    for request in server.requests:
        view = request.body["messages"][1]["content"].lower()
        assert not any(seat in view for seat in ANSWERS)
        assert "is best." not in view
    assert not any("First thoughts." in request.prompt for request in server.requests[:3])
    assert not any("Second thoughts." in request.prompt for request in server.requests[:10])
    assert len({tuple(request.schema["properties"]["choice"]["enum"]) for request in server.requests[4:7]}) == 3
    opening, last = report.tallies
    assert (opening.result, [item.votes for item in last.standings]) == ("tie", [2, 1])
    assert (report.verdict.winner, sorted(last.standings[0].authors)) == ("Archive old orders", ["analyst", "sceptic"])
    assert [(item.by, item.choice) for item in report.verdict.dissent] == [("pragmatist", "Buy a larger server")]
    assert to_markdown(report).startswith("# Decision: Archive old orders\n\nIt won 2 of 3 votes.")


async def test_with_no_rounds_council_is_best_of_n(review, server):
    server.script = council(dict.fromkeys(ANSWERS, "Shard it"))
    report = await review(format="council", rounds=0)
    assert (report.verdict.winner, len(server.requests), len(report.tallies)) == ("Shard it", 7, 1)


TWO_TO_ONE = {"analyst": "Shard it", "pragmatist": "Shard it", "sceptic": "Archive old orders"}


@pytest.mark.parametrize(
    ("votes", "terms", "decision", "words"),
    [
        (ANSWERS, {}, "tie", "level"),
        (TWO_TO_ONE, {"share": 0.67}, "winner", "2 of 3"),
        (TWO_TO_ONE, {"share": 0.75}, "no_majority", "less than the share"),
        (TWO_TO_ONE | {"sceptic": DOWN}, {}, "winner", "Sceptic was not heard"),
        (TWO_TO_ONE | {"sceptic": DOWN}, {"quorum": 3}, None, "No quorum: 2 answered, and 3 are needed"),
        (TWO_TO_ONE | {"sceptic": DOWN}, {"share": 1}, None, "a missing ballot might"),
        (ANSWERS | {"sceptic": DOWN}, {}, None, "a missing ballot might"),
        (dict.fromkeys(ANSWERS, DOWN), {}, None, "No quorum: 0 answered"),
    ],
)
async def test_a_tie_is_a_verdict_and_a_failure_is_not(review, server, votes, terms, decision, words):
    server.script = council(votes)
    report = await review(format="council", rounds=0, phases={"opening_vote": terms})
    assert (report.verdict and report.verdict.decision) == decision
    assert words in to_markdown(report)


async def test_a_failed_final_vote_does_not_fall_back_on_the_opening_one(review, server):
    server.script = council(TWO_TO_ONE, dict.fromkeys(ANSWERS, DOWN))
    report = await review(format="council")
    assert (report.status, report.tallies[0].result) == ("no_verdict", "winner")


async def test_too_few_answers_are_not_voted_on(review, server):
    server.script = lambda request: None if request.seat == "analyst" else error(400, "No.")
    report = await review(format="council")
    assert (report.status, len(server.requests)) == ("no_verdict", 3)
    assert report.stop_reason.startswith("No quorum: 1 answered")


async def test_a_ranked_vote_finds_the_compromise(review, server):
    shard, buy, archive = ANSWERS.values()
    rankings = {"analyst": [shard, buy, archive], "pragmatist": [buy, shard, archive], "sceptic": [archive, buy, shard]}
    server.script = council(rankings)
    report = await review(format="council", rounds=0, phases={"opening_vote": {"method": "ranked"}})
    assert [(item.text, item.votes) for item in report.tallies[0].standings] == [(buy, 4), (shard, 3), (archive, 2)]


async def test_diagnosis_tests_each_cause_by_the_others_and_names_the_check(review, server):
    def script(request):
        if "answer" in request.keys:
            return {"text": "It fits.", "answer": f"Cause {len(server.requests)}"}
        if "about" in request.keys:
            return {"about": dict.fromkeys(request.ids("about"), f"Tested by {request.seat[:5]}.")}
        if len(server.of("incident_lead")) == 1:
            return {"reason": "Sloppy.", "ranking": ["A", "A", "B"], "check": "None."}
        ranking = [label_of(request, f"Cause {number}") for number in (2, 3, 1)]
        return {"reason": "The pool is full.", "ranking": ranking, "check": "Count the connections."}

    server.script = script
    report = await review(format="diagnosis")
    assert [turn.phase for turn in report.turns] == ["hypothesise"] * 3 + ["test"] * 3 + ["rank"]
    assert "Cause 2" in server.requests[2].prompt
    assert "ranking must be one of" in server.requests[-1].prompt
    assert server.requests[-1].prompt.count("Tested by") == 6
    standings = report.tallies[0].standings
    assert [item.text for item in standings] == ["Cause 2", "Cause 3", "Cause 1"]
    assert [comment.by for comment in standings[0].comments] == ["changes", "dependencies"]
    assert report.verdict.fields == {"check": "Count the connections."}


def ballot(choice, pro=5, con=5):
    return {"reason": "On balance.", "scores": {"pro": pro, "con": con}, "choice": choice}


async def test_formal_follows_its_order_and_is_judged_in_both(review, server):
    server.script = at_first("judge", ballot("pro", 8, 5), ballot("pro", 7, 6))
    report = await review(format="formal", rounds=1)
    assert [(turn.phase, turn.speaker) for turn in report.turns] == [
        ("welcome", "moderator"), ("opening", "pro"), ("opening", "con"),
        *[("free_debate", "pro"), ("free_debate", "con")] * 2,
        ("closing", "pro"), ("closing", "con"), ("summary", "moderator"), *[("judgement", "judge")] * 2,
    ]  # fmt: skip
    assert [request.body["temperature"] for request in server.of("con")] == [0.4, 0.9, 0.9, 0.5]
    assert ["pro argues" in request.prompt for request in server.of("con")] == [False, True, True, True]
    readings = [re.findall(r"(pro|con) argues", request.prompt) for request in server.of("judge")]
    assert readings == [["pro"] * 4 + ["con"] * 4, ["con"] * 4 + ["pro"] * 4]
    assert (report.verdict.decision, [item.score for item in report.tallies[0].standings]) == ("pro", [7.5, 5.5])


async def test_a_winner_that_flips_with_the_order_is_too_close(review, server):
    server.script = at_first("judge", ballot("pro"), ballot("con"))
    report = await review(format="formal", rounds=1)
    assert (report.status, report.verdict.winner) == ("decided", None)
    assert to_markdown(report).startswith("# Decision: too close")


async def test_one_reading_is_no_verdict_and_a_resume_asks_only_for_the_other(server):
    server.script = at_first("judge", ballot("pro"), DOWN, ballot("pro"))
    team = DebateTeam.from_format("formal", rounds=1)
    await team.run(task=QUESTION)
    assert team.report().status == "no_verdict"
    await team.run()
    assert (team.report().verdict.decision, len(server.of("judge"))) == ("pro", 3)


async def test_a_ballot_that_contradicts_itself_is_flagged_and_its_choice_counts(review, server):
    server.script = always("judge", ballot("con", pro=9, con=4))
    report = await review(format="formal", rounds=1)
    assert report.verdict.decision == "con"
    assert "winner has the lower score" in report.warnings[0]


async def test_a_side_that_is_down_does_not_lose_by_default(review, server):
    server.script = always("con", error(400, "No."))
    report = await review(format="formal")
    assert (report.status, server.of("judge")) == ("no_verdict", [])
    assert "Con was not heard" in report.stop_reason


@pytest.mark.parametrize(("asking", "order"), [({"pro"}, "pcppcp"), ({"pro", "con"}, "pcpcpc"), (set(), "pc")])
async def test_the_floor_goes_to_whoever_asks_and_nobody_is_starved(review, server, asking, order):
    server.script = lambda request: default_reply(request) | {"wants_floor": request.seat in asking}
    report = await review(format="formal", rounds=1, phases={"free_debate": {"turns": 6}})
    assert "".join(turn.speaker[0] for turn in report.turns if turn.round) == order


async def test_not_even_a_selector_can_starve_a_side(review):
    def favours_pro(messages, candidates):
        return "pro" if "pro" in candidates else None

    report = await review(format="formal", rounds=1, selector=favours_pro)
    assert [turn.speaker for turn in report.turns if turn.round] == ["pro", "pro", "con", "pro"]


async def test_a_failed_make_up_between_two_ballots_does_not_split_the_vote(server):
    judge = at_first("judge", ballot("pro"), error(400, "No."), ballot("pro"))
    server.script = lambda request: error(400, "No.") if request.seat == "moderator" else judge(request)
    team = DebateTeam.from_format("formal", rounds=1)
    await team.run(task=QUESTION)
    await team.run()
    assert (team.report().verdict.decision, len(server.of("judge"))) == ("pro", 3)


@pytest.mark.parametrize(("ranking", "status"), [("EDCBA", "decided"), ("EDCBB", "no_verdict"), ("ED", "no_verdict")])
async def test_a_long_ranking_must_name_every_answer_once(review, server, ranking, status):
    def script(request):
        return {"text": "It fits.", "answer": request.seat} if "answer" in request.keys else lead(request)

    lead = always("incident_lead", {"reason": "So.", "ranking": list(ranking), "check": "Look."})
    server.script = script
    report = await review(format="diagnosis", rounds=0, roles={seat: {"group": "investigators"} for seat in "xy"})
    assert report.status == status


@pytest.mark.parametrize("selector", ["phase", "round_robin"])
async def test_credit_that_runs_out_after_the_opening_vote_gives_no_verdict_until_resumed(server, selector):
    working = council(TWO_TO_ONE, dict.fromkeys(ANSWERS, "Archive old orders"))
    server.script = lambda request: DOWN if len(server.requests) > 7 else working(request)
    team = DebateTeam.from_format("council", selector=selector)
    await team.run(task=QUESTION)
    assert team.report().status == "no_verdict" and "No credit" in team.report().stop_reason
    server.script = working
    await team.run()
    report = team.report()
    assert report.verdict.winner == "Archive old orders"
    assert [turn.phase for turn in report.turns[6:]] == ["revise"] * 3 + ["vote"] * 3


async def test_talk_that_failed_does_not_make_the_opening_vote_the_last(server, review):
    server.script = lambda request: DOWN if len(server.requests) > 7 else council(TWO_TO_ONE)(request)
    report = await review(format="council", phases={"revise": {"kind": "speak"}})
    assert (report.status, report.tallies[0].result) == ("no_verdict", "winner")


async def test_many_rounds_do_not_run_into_the_cap_on_steps(server, review):
    server.script = debating(words=4)
    report = await review(format="formal", rounds=50)
    assert (report.status, max(turn.round for turn in report.turns)) == ("decided", 50)
