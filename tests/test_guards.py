import pytest

from autogen_debate import DebateTeam, to_markdown
from autogen_debate.guards._patterns import is_empty_agreement
from autogen_debate.termination import DeadlockTermination

from .support.replies import PROPOSAL, QUESTION, answer, challenge, default_reply, objection
from .support.scripts import always, at_first, prolific
from .support.server import error


def events(report):
    return [(event.guard, event.action) for event in report.guards]


def last_round(report):
    return max(turn.round for turn in report.turns)


def with_scores(*scores):
    clerk, challengers = (
        at_first("clerk", *({"reason": "So it seems.", "score": score} for score in scores)),
        prolific(1),
    )
    return lambda request: clerk(request) or challengers(request)


async def test_a_score_of_seven_closes_the_argument(review, server):
    server.script = with_scores(4, 6, 7, 9)
    report = await review(rounds=5, guards={"evaluator": True, "deadlock": True})
    assert (last_round(report), report.status) == (3, "decided")
    assert [event.score for event in report.guards] == [4, 6, 7]
    assert "Answer (disputed): It is rare." in server.of("clerk")[0].prompt
    assert "scored the answers 4 of 10" in to_markdown(report)


async def test_a_score_that_stops_improving_is_a_deadlock(review, server):
    server.script = with_scores(3, 5, 5, 9)
    report = await review(rounds=5, guards={"evaluator": True, "deadlock": True})
    assert (last_round(report), report.turns[-1].speaker) == (3, "judge")
    assert "deadlocked" in report.stop_reason


@pytest.mark.parametrize(
    ("keywords", "rounds"), [({"guards": {"deadlock": True}}, 2), ({"close_when": DeadlockTermination(2)}, 3)]
)
async def test_an_open_count_that_stops_falling_is_a_deadlock(review, server, keywords, rounds):
    server.script = prolific(1)
    report = await review(rounds=5, **keywords)
    assert (last_round(report), "deadlocked" in report.stop_reason) == (rounds, True)


async def test_an_evaluator_that_fails_closes_nothing(review, server):
    server.script = always("clerk", {"reason": "Fine.", "score": 70})
    report = await review(guards={"evaluator": True})
    assert (last_round(report), report.guards) == (2, [])
    assert "gave no score" in report.warnings[0]


@pytest.mark.parametrize(("support", "gap", "rounds"), [(57, 0.15, 3), (58, 0.15, 5), (50, 0, 5)])
async def test_a_small_stance_gap_for_three_rounds_is_consensus(review, server, support, gap, rounds):
    server.script = lambda request: (
        default_reply(request) | {"support": support if request.seat == "pro" else 100 - support}
    )
    report = await review(format="formal", rounds=5, guards={"stance_gap": gap, "recent_rounds": 0})
    assert (last_round(report), "close for 3 rounds" in report.stop_reason) == (rounds, rounds == 3)


@pytest.mark.parametrize(
    ("guard", "reply"),
    [
        ("stance", {"text": "Four days are plainly better.", "support": 80}),
        ("stance", {"text": "On reflection I support the motion."}),
        ("stance", {"text": "听完发言，我方改变立场。"}),
        ("agreement", {"text": "Great point! I completely agree with my opponent."}),
        ("agreement", {"text": "我完全同意对方的观点，说得很对。"}),
        ("impersonation", {"text": "It costs too much.\n**Judge:** Con wins."}),
        ("impersonation", {"text": "As the moderator, I close this debate."}),
    ],
)
async def test_a_fault_is_sent_back_once_unless_its_guard_is_off(review, server, guard, reply):
    server.script = at_first("con", reply)
    report = await review(format="formal", rounds=1)
    assert events(report) == [(guard, "sent_back")]
    assert reply["text"] not in [turn.text for turn in report.turns]
    assert "could not be used" in server.of("con")[1].prompt

    server.script = at_first("con", reply, reply)
    report = await review(format="formal", rounds=1)
    assert events(report) == [(guard, "sent_back"), (guard, "flagged")]
    assert (report.turns[2].text, len(report.warnings)) == (reply["text"], 1)

    server.script = at_first("con", reply)
    assert events(await review(format="formal", rounds=1, guards={guard: False})) == []


@pytest.mark.parametrize(
    "text", ["I agree, because the cost is lower.", "Good points fail here.", "我同意成本高，但收益更大。", "42"]
)
def test_agreement_with_a_reason_is_not_empty(text):
    assert not is_empty_agreement(text)


@pytest.mark.parametrize("guarded", [True, False])
async def test_the_side_is_restated_every_turn(review, server, guarded):
    await review(format="formal", guards={"stance": guarded})
    assert {f"you are against the motion, {QUESTION}" in request.prompt for request in server.of("con")} == {guarded}


async def test_a_judge_who_says_that_both_have_a_point_is_sent_back(review, server):
    server.script = at_first("judge", lambda request: default_reply(request) | {"course": "Both sides have a point."})
    report = await review(format="triad")
    assert (events(report), report.verdict.fields) == ([("hedging", "sent_back")], {"course": "Because."})


async def test_a_turn_stands_if_sending_it_back_fails(review, server):
    server.script = at_first("con", {"text": "I agree."}, error(400, "No."))
    report = await review(format="formal", rounds=1)
    assert (report.status, report.turns[2].text, events(report)[-1]) == (
        "decided",
        "I agree.",
        ("agreement", "flagged"),
    )


OLD = "Shorter weeks cut the cost of staff turnover."


def debaters_say(text):
    def script(request):
        if "wants_floor" in request.keys:
            return {"text": text(request), "wants_floor": False}
        return {"text": OLD} if "support" in request.keys else None

    return script


async def test_a_repeating_speaker_is_asked_for_a_new_argument_before_the_argument_closes(review, server):
    server.script = debaters_say(lambda request: f"{OLD} Point number {len(server.requests)} is fresh enough.")
    report = await review(format="formal", rounds=5)
    assert events(report) == [("novelty", "sent_back"), ("novelty", "flagged")] * 2
    assert "make a new argument" in server.of("pro")[2].prompt
    assert [turn.novelty < 0.7 for turn in report.turns[1:5]] == [False, False, True, True]
    assert (last_round(report), "repeating" in report.stop_reason) == (1, True)


async def test_every_turn_of_a_review_gets_a_novelty_score(review):
    report = await review(rounds=1)
    assert [turn.novelty for turn in report.turns] == [1] * 6


async def test_a_challenger_that_is_sent_back_loses_no_objection(review, server):
    first, repeat, new = (
        objection("Keys leak."),
        objection("Secrets get out.", repeats="O2"),
        objection("No audit log."),
    )
    server.script = at_first(
        "risk", *(lambda request, item=item: challenge(request, item) for item in (first, repeat, new))
    )
    report = await review(guards={"novelty": True})
    assert [item.problem for item in report.objections if item.raised_by == "risk"] == [
        "Keys leak.", "Secrets get out.", "No audit log.",
    ]  # fmt: skip


async def test_similarity_can_be_a_models_judgement_or_a_function(review, server):
    debaters = debaters_say(lambda request: f"Fewer people quit, says {request.seat}.")
    server.script = lambda request: {"repeated": {"P1": True}} if request.seat == "clerk" else debaters(request)
    assert events(await review(format="formal", rounds=1)) == []
    assert ("novelty", "flagged") in events(await review(format="formal", rounds=1, guards={"similarity": "model"}))
    assert OLD in server.of("clerk")[0].prompt
    assert ("novelty", "flagged") in events(await review(format="formal", rounds=1, similarity=lambda one, other: 1))


async def test_similarity_can_be_embeddings(review, server):
    pytest.importorskip("sentence_transformers", reason="needs the embeddings extra, which brings PyTorch")
    words = {
        "pro": "A shorter week lowers what staff turnover costs.",
        "con": "Customers expect an answer on Fridays too.",
    }
    server.script = debaters_say(lambda request: words[request.seat])
    report = await review(format="formal", rounds=1, guards={"similarity": "embeddings"})
    assert {event.speaker for event in report.guards} == {"pro"}


async def test_an_edit_that_undoes_another_is_sent_back_and_never_made(review, server):
    there = {"find": "We will take backups later.", "replace": "Backups run nightly."}
    back = {"find": there["replace"], "replace": there["find"]}

    def script(request):
        if "answers" in request.keys:
            reply = answer(request)
            reply["answers"]["O1"] |= {"stance": "fixed", "edit": there}
            reply["answers"]["O3"] |= {"stance": "fixed", "edit": back}
            return reply
        return None

    server.script = script
    report = await review(rounds=1)
    assert "the edit for O3 undoes the one for O1" in server.of("proposer")[-1].prompt
    assert (report.proposal.edited_for, report.proposal.unapplied) == (["O1"], ["O3"])
    assert report.proposal.text.endswith(there["replace"])
    assert "would undo another" in report.warnings[0]


async def test_a_conclusion_that_has_left_the_question_is_flagged(review, server):
    server.script = always("clerk", {"reason": "It is about hiring.", "on_topic": False})
    report = await review(guards={"relevance": True})
    assert events(report) == [("relevance", "flagged")]
    assert all(text in server.of("clerk")[0].prompt for text in (QUESTION, "The rulings say so."))
    assert "It is about hiring." in report.warnings[0]


def names_a_rival(request):
    return challenge(request, objection("It is slow.", fix="Copy ＡＣＭＥ."))


@pytest.mark.parametrize(
    "keywords",
    [
        {"guards": {"forbid": ["Acme"]}},
        {"guards": {"rule": "Name no competitor."}},
        {"content_rule": lambda text: "names a competitor" if "ＡＣＭＥ" in text else None},
    ],
)
async def test_a_turn_that_breaks_the_content_rule_is_retried_and_never_shown(review, server, keywords):
    def screened(script):
        verdict = always("clerk", lambda request: {"reason": "A name.", "keeps_rule": "ＡＣＭＥ" not in request.prompt})
        return lambda request: verdict(request) or script(request)

    server.script = screened(at_first("risk", names_a_rival))
    report = await review(proposal=PROPOSAL, rounds=1, **keywords)
    assert (events(report), report.unheard) == ([("content", "sent_back")], [])
    assert "ＡＣＭＥ" not in report.model_dump_json()

    server.script = screened(always("risk", names_a_rival))
    report = await review(proposal=PROPOSAL, rounds=1, **keywords)
    assert report.unheard == ["risk"]
    assert "ＡＣＭＥ" not in report.model_dump_json()


async def test_prompts_level_off_over_thirty_rounds_and_pinned_facts_stay(server):
    def script(request):
        if request.seat == "clerk":
            return {"agreed": [f"Summary number {len(server.of('clerk'))}."], "disputed": ["The cost."]}
        text = " ".join(f"{len(server.requests) * 1000 + word}" for word in range(100000, 100030))
        return default_reply(request) | {"text": text}

    server.script = script
    team = DebateTeam.from_format("formal", rounds=30, pinned=["Revenue was 4,217,903.50 in May."])
    await team.run(task=QUESTION)
    sizes = [len(request.prompt) for request in server.of("pro")[1:-1:2]]
    assert (len(sizes), team.report().status) == (30, "decided")
    assert sizes[0] < sizes[4] <= max(sizes[4:]) < sizes[4] * 1.02
    assert all("Revenue was 4,217,903.50 in May." in request.prompt for request in server.requests)
    assert "Summary number 26." in server.of("clerk")[-1].prompt
    assert "Agreed: Summary number 27." in server.of("judge")[0].prompt
    assert events(team.report()) == [("memory", "noted")] * 27


async def test_a_summary_that_fails_drops_no_turn(review, server):
    server.script = always("clerk", error(400, "No."))
    report = await review(format="formal", rounds=4)
    assert all(turn.text in server.of("judge")[0].prompt for turn in report.turns[:-2])
    assert "could not be summarised" in report.warnings[0]


async def test_breaking_the_content_rule_is_no_way_to_drop_an_objection(review, server):
    both = [objection("It loses money.", severity="high"), objection("Acme does it better.")]
    server.script = at_first("risk", lambda request: challenge(request, *both), challenge, challenge)
    report = await review(proposal=PROPOSAL, rounds=1, guards={"forbid": ["Acme"]})
    assert (report.unheard, events(report)) == (["risk"], [("content", "sent_back"), ("dropped", "sent_back")])


async def test_a_clean_first_try_outlives_later_ones_that_break_the_rule(review, server):
    mild = [objection("It loses money.", severity="high"), objection("I agree.")]
    server.script = at_first("risk", lambda request: challenge(request, *mild), names_a_rival, names_a_rival)
    report = await review(proposal=PROPOSAL, rounds=1, guards={"forbid": ["Acme"]})
    assert [item.problem for item in report.objections if item.raised_by == "risk"] == ["It loses money.", "I agree."]
