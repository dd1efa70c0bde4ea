import re

from autogen_debate import to_markdown

from .support.replies import PROPOSAL, challenge, default_reply, judgement


def mixed_outcome(request):
    if request.seat == "operations" and request.ids("follow_ups"):
        return challenge(request, follow_up="resolved")
    if request.seat == "judge":
        reply = judgement(request, owner="Mei", due="next Friday")
        reply["rulings"]["O2"] = {"reason": "They are hashed upstream.", "ruling": "dismissed"}
        return reply
    return default_reply(request) | {"missing_information": ["The table's size."]}


async def test_the_decision_comes_first_and_the_tokens_last(review, server):
    server.script = mixed_outcome
    markdown = to_markdown(await review())
    assert re.findall(r"^##? (.+)", markdown, re.MULTILINE) == [
        "Decision: revise", "Upheld objections", "Resolved objections", "Dismissed objections", "Final proposal",
        "Key decisions", "Assumptions brought to light", "Missing information", "Remaining risks", "Dissent", "Actions",
        "Tokens used",
    ]  # fmt: skip
    assert "They are hashed upstream." in markdown
    assert PROPOSAL in markdown


async def test_an_owner_or_date_that_the_user_never_gave_stays_unknown(review, server):
    server.script = mixed_outcome
    report = await review(background="Mei runs the database.")
    assert "| O1 | Change it. | Mei | unknown | Test it. |" in to_markdown(report)


async def test_dissent_names_whoever_argued_to_the_end_and_lost(review, server):
    server.script = mixed_outcome
    report = await review()
    assert [(item.objection, item.by) for item in report.verdict.dissent] == [("O1", "proposer"), ("O2", "risk")]


async def test_a_web_address_does_not_become_a_link(review):
    markdown = to_markdown(await review("Should we use https://a.example/x_y?q=1, or www.b.example?"))
    assert "use `https://a.example/x_y?q=1`, or `www.b.example`?" in markdown
