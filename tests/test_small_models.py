"""What a small model is asked, with the test server standing in for it."""

import pytest

from autogen_debate import DebateTeam
from autogen_debate.formats._loading import format_names

from .support.replies import PROPOSAL, QUESTION, answer, challenge, objection


async def on_a_small_model(format="review", **keywords):
    team = DebateTeam.from_format(format, rounds=1, **keywords)
    for model in team._panel.used_models:
        model.small = True
    await team.run(task=QUESTION)
    return team.report()


async def test_it_takes_one_objection_a_call_and_decides_apart(server):
    report = await on_a_small_model(proposal=PROPOSAL)
    assert [request.ids("answers") for request in server.of("proposer")] == [["O1"], ["O2"], ["O3"]]
    assert [request.ids("rulings") for request in server.of("judge")] == [["O1"], ["O2"], ["O3"], []]
    assert (report.verdict.decision, {item.status for item in report.objections}) == ("revise", {"upheld"})


async def test_a_quote_that_the_grammar_cut_short_is_made_whole(server):
    sentence = 'Every new account gets the password "changeme" until its owner picks another.'

    def script(request):
        if "answers" in request.keys:
            return answer(request, "fixed", {"find": sentence[:45], "replace": "Passwords are random."})
        if "objections" in request.keys:
            return challenge(request, *[objection("It is known.", sentence[:45])] * (request.seat == "risk"))
        return None

    server.script = script
    report = await on_a_small_model(proposal=sentence)
    assert (report.objections[0].quote, report.proposal.text) == (sentence, "Passwords are random.")


@pytest.mark.parametrize("name", format_names())
async def test_every_format_reaches_a_verdict(name):
    assert (await on_a_small_model(name, proposal=PROPOSAL)).status == "decided"
