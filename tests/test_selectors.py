import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import SelectorGroupChat

from autogen_debate import DebateTeam, SelectorError
from autogen_debate.selectors import ModelSelector, PhaseSelector, RoundRobinSelector, Step
from autogen_debate.termination import VerdictTermination

from .support.replies import FLAWS, PROPOSAL, QUESTION, judgement


def speakers(report):
    return [turn.speaker for turn in report.turns]


@pytest.mark.parametrize("selector", [RoundRobinSelector(), "round_robin"])
async def test_round_robin_lets_each_challenger_read_the_one_before(review, server, selector):
    await review(proposal=PROPOSAL, rounds=1, selector=selector)
    assert FLAWS["correctness"][1] in server.of("risk")[0].prompt
    assert FLAWS["risk"][1] in server.of("operations")[0].prompt


async def test_one_yaml_line_swaps_the_selector(server, tmp_path):
    (path := tmp_path / "panel.yaml").write_text("selector: model\n")
    await DebateTeam.from_file(path).run(task=QUESTION)
    assert server.of("clerk")


async def test_a_model_picks_only_among_those_who_may_speak(review, server):
    def candidates(request):
        return request.schema["properties"]["speaker"]["enum"]

    server.script = lambda request: {"speaker": candidates(request)[-1]} if request.seat == "clerk" else None
    report = await review(proposal=PROPOSAL, rounds=1, selector=ModelSelector())
    assert list(map(candidates, server.of("clerk"))) == [["correctness", "risk", "operations"], ["correctness", "risk"]]
    assert speakers(report) == ["operations", "risk", "correctness", "proposer", "judge"]
    assert report.usage.calls == len(server.requests)


async def test_a_pick_out_of_phase_is_not_followed_and_is_reported(review, server):
    server.script = lambda request: {"speaker": "judge"} if request.seat == "clerk" else None
    report = await review(proposal=PROPOSAL, rounds=1, selector="model")
    assert speakers(report) == ["correctness", "risk", "operations", "proposer", "judge"]
    assert "could not pick" in report.warnings[0]


async def test_a_selector_function_picks_one_speaker_and_none_follows_the_phases(review):
    def plain(messages):
        return "operations" if messages[-1].source == "user" else None

    async def awaited(messages):
        return plain(messages)

    for function in (plain, awaited):
        report = await review(proposal=PROPOSAL, rounds=1, selector=function)
        assert speakers(report) == ["operations", "correctness", "risk", "proposer", "judge"]


async def test_a_subclass_can_group_speakers_and_instruct_them(review, server):
    class Pairs(PhaseSelector):
        async def next_step(self, floor):
            return Step(floor.phase, floor.candidates[-2:], "Think of the night shift.")

    report = await review(proposal=PROPOSAL, rounds=1, selector=Pairs())
    assert speakers(report)[:3] == ["risk", "operations", "correctness"]
    assert all("night shift" in request.prompt for request in server.requests)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (
            "judge",
            "'judge', who may not speak now in the phase 'challenge'. Choose from: correctness, risk, operations",
        ),
        ("nobody", "'nobody', who may not speak"),
        (Step("propose", ["proposer"]), "the phase 'propose', which cannot come now"),
        (Step("challenge", "risk"), r"Return Step\(phase, \[speakers\]\)"),
    ],
)
async def test_a_choice_out_of_phase_is_a_clear_error(review, server, choice, message):
    with pytest.raises(SelectorError, match=message):
        await review(proposal=PROPOSAL, selector=lambda messages: choice)
    assert server.requests == []


async def test_skipping_a_challenger_cannot_win_an_approval(review, server):
    class OnlyRisk(PhaseSelector):
        async def next_step(self, floor):
            return Step("verdict", ["judge"]) if floor.objections else Step("challenge", ["risk"])

    server.script = lambda request: judgement(request, "approve", "dismissed") if request.seat == "judge" else None
    report = await review(proposal=PROPOSAL, selector=OnlyRisk())
    assert report.status == "no_verdict"
    assert "Operations challenger was not heard" in report.stop_reason


async def test_a_selector_that_ends_early_gives_no_verdict(review):
    class Quitter(PhaseSelector):
        async def next_step(self, floor):
            return None if floor.phase == "answer" else await super().next_step(floor)

    report = await review(selector=Quitter())
    assert (report.status, [item.status for item in report.objections]) == ("no_verdict", ["open"] * 3)


async def test_the_cap_on_steps_stops_an_endless_debate(review):
    talk = {"talk": {"kind": "speak", "speakers": "challengers", "stage": "closing", "turns": 1000}}
    report = await review(phases=talk, max_steps=12)
    assert (report.status, report.verdict) == ("no_verdict", None)
    assert "cap of 12 steps" in report.stop_reason


async def test_the_phase_selector_drives_a_stock_team(client, server):
    server.script = lambda request: {"decision": "reject"} if request.model == "judge" else "I have spoken."
    names = ["judge", "operations", "risk", "correctness", "proposer"]
    team = SelectorGroupChat(
        [AssistantAgent(name, client(name)) for name in names],
        client("picker"),
        selector_func=PhaseSelector("review", rounds=1),
        termination_condition=VerdictTermination(),
    )
    for _ in range(2):
        result = await team.run(task=QUESTION)
        order = ["user", "proposer", "correctness", "risk", "operations", "proposer", "judge"]
        assert [message.source for message in result.messages] == order
    assert "picker" not in {request.model for request in server.requests}
