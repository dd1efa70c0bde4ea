import pytest
from autogen_agentchat.agents import AssistantAgent, BaseChatAgent
from autogen_agentchat.teams import RoundRobinGroupChat

from autogen_debate import ScenarioError, to_markdown
from autogen_debate.formats import format_names
from autogen_debate.termination import VerdictTermination
from autogen_debate.testing import ScriptedClient

from .support.chat import full_report, panel
from .support.replies import PROPOSAL, QUESTION, inputs_for

MARKED = "This debate is scripted for a test"


@pytest.mark.parametrize("format", format_names())
async def test_it_fills_the_schemas_of_every_format_and_the_report_says_so(format, review, server):
    inputs = inputs_for(format) if format in ("code-review", "choice") else {}
    report = await review(format=format, model_client=ScriptedClient.approves(), budget_usd=1, **inputs)
    assert (report.status, report.unheard, server.requests) == ("decided", [], [])
    assert not [alert for alert in report.alerts if "could not be read" in alert.text]
    assert MARKED in to_markdown(report)
    assert (report.usage.tokens, report.usage.cost_usd) == (0, 0)


@pytest.mark.parametrize(
    ("client", "decision", "words"),
    [
        (ScriptedClient.approves(), "approve", MARKED),
        (ScriptedClient.objects("No backups."), "revise", "No backups."),
        (ScriptedClient.objects(decision="reject", severity="low"), "reject", "(low)"),
        (ScriptedClient.fails("Out of credit."), "", "Out of credit."),
    ],
)
async def test_each_script_gives_its_outcome_also_after_a_dump(client, decision, words):
    agent = BaseChatAgent.load_component(panel(model_client=client, proposal=PROPOSAL, rounds=3).dump_component())
    answer = (await agent.run(task=QUESTION)).messages[-1]
    assert answer.metadata["decision"] == decision
    assert words in answer.content and MARKED in answer.content
    assert all(item.problem.startswith("[scripted]") for item in full_report(answer).objections)


async def test_it_objects_until_the_quoted_words_are_gone(app):
    client = ScriptedClient.objects("Passwords leak.", quote="plain text")
    agents = [app.agent("writer", PROPOSAL, "Hash the passwords."), panel(model_client=client, rounds=2)]
    until = VerdictTermination(decisions=["approve"])
    result = await RoundRobinGroupChat(agents, termination_condition=until, max_turns=8).run(task="Is plain text bad?")
    first, second = map(full_report, result.messages[2::2])
    assert (first.verdict.decision, first.objections[0].location.line) == ("revise", 3)
    assert [item.round for item in first.objections] == [1, 1, 1]
    assert (second.verdict.decision, second.objections) == ("approve", [])
    assert "Hash the passwords." in client.prompts[-1]


async def test_one_scripted_seat_marks_a_real_debate_also_inside_the_users_agent(review):
    own = AssistantAgent("own", ScriptedClient.objects())
    assert "测试脚本" in (await review("要不要分表？", agents={"risk": own})).warnings[0]
    assert not (await review()).warnings


async def test_a_script_that_cannot_be_played_is_an_error(review):
    with pytest.raises(ScenarioError, match="severity"):
        ScriptedClient.objects(severity="grave")
    with pytest.raises(ScenarioError, match="'no' is no decision"):
        await review(model_client=ScriptedClient.objects(decision="no"))
