import pytest

from autogen_debate import DebateTeam, InputError, to_markdown

from .support.replies import PROPOSAL, QUESTION, challenge, judgement, objection
from .support.scripts import always, run_team
from .support.server import error


async def test_a_final_proposal_feeds_another_panel(server):
    first = await run_team(constraints=["No downtime"])
    second = DebateTeam.from_format("triad", revises=await first.save_state())
    await second.run()
    prompt = server.of("opponent")[0].prompt
    assert all(text in prompt for text in (QUESTION, PROPOSAL, "No downtime", "version 1:\n- Change it."))
    third = DebateTeam.from_format(revises=await second.save_state())
    await third.run()
    assert f"Version 3 of the proposal, revised from debate {second.report().id}" in to_markdown(third.report())


async def test_a_debate_with_no_verdict_feeds_nothing(server):
    server.script = always("judge", error(402, "No credit"))
    with pytest.raises(InputError, match="no verdict to carry on from"):
        DebateTeam.from_format(revises=await (await run_team()).save_state())


def test_a_follow_up_question_sees_the_earlier_verdict(server, command):
    first = command("run", QUESTION, "--json").json
    server.requests.clear()
    second = command("run", "Which shard key, then?", "--follow-up", "last", "--format", "council", "--json").json
    assert second["parent"] == {"id": first["id"], "relation": "follows", "version": 1}
    assert all(
        "A leak exposes every account." in request.prompt for request in server.requests if request.seat != "clerk"
    )


def test_repeat_reports_how_stable_the_decision_and_the_objections_are(server, command):
    decisions = iter(["revise", "reject", None, "revise"])
    wordings = iter(
        ["Nobody can undo the migration.", "Nobody can ever undo the migration.", "It is ugly.", "Too dear."]
    )

    def script(request):
        if request.seat == "judge":
            return judgement(request, decision) if (decision := next(decisions)) else error(400, "No.")
        return challenge(request, objection(next(wordings))) if request.seat == "operations" else None

    server.script = script
    result = command("run", QUESTION, "--rounds", 1, "--repeat", 4, "--json")
    stability = result.json["stability"]
    assert (result.status, len({report["id"] for report in result.json["debates"]})) == (1, 4)
    assert (stability["decisions"], stability["no_verdict"]) == ({"revise": 2, "reject": 1}, 1)
    counts = [(item["raised_in"], item["standing_in"]) for item in stability["objections"]]
    assert counts == [(4, 3), (4, 3), (2, 2), (1, 1), (1, 0)]
