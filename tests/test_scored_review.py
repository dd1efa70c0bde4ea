"""A review by score passes nothing that it has not scored, and loses nothing that it has flagged."""

import hashlib

import pytest

from autogen_debate import DebateTeam, to_memo
from autogen_debate.models._weights import LARGER, SMALLER
from autogen_debate.publishing._sarif import to_sarif
from autogen_debate.reports import to_point

from .support.replies import QUESTION, challenge
from .support.scripts import latest

FILLER = "\n\n".join(f"Part {number} stays as it is today, and its owner knows." for number in range(70))
FLAWED = "We ship on Monday.\nWe keep BAD passwords."


def doubts_bad(request):
    """Whatever holds the word BAD is flawed."""
    shown = latest(request)
    if request.keys == ["log_odds"]:
        bad = "BAD" in shown.rpartition("Check this part")[2]
        says_yes = "a proof?" not in shown and bad == ("Is this a bad idea" in shown)
        return {"log_odds": 9 if says_yes else -9}
    if "problem" in request.keys:
        return {"problem": f"{hashlib.sha256(shown.encode()).hexdigest()}.", "scenario": "So.", "fix": "Avoid it."}
    if "earlier" in request.keys:
        return {
            "earlier": {request.ids("earlier")[0]: {"quote": "It is safe now.", "reason": "So.", "result": "mended"}}
        }
    if "objections" in request.keys:
        return challenge(request)
    return {"reason": "I disagree, because no."} if request.keys == ["reason"] else None


@pytest.fixture(autouse=True)
def script(server):
    server.script = doubts_bad


async def reviewed(proposal, small="", repository=LARGER, **keywords):
    team = DebateTeam.from_format("review", proposal=proposal, rounds=1, **keywords)
    for model in team._panel.used_models:
        if small in model.label:
            model.small, model.repository, model.context_tokens = True, repository, 16_384
    await team.run(task=QUESTION)
    return team.report()


def diff(path, mark, lines):
    ranges = f"-0,0 +1,{len(lines)}" if mark == "+" else f"-1,{len(lines)} +0,0"
    return f"--- a/{path}\n+++ b/{path}\n@@ {ranges} @@\n" + "".join(f"{mark}{line}\n" for line in lines)


def quotes(report):
    return [item.quote for item in report.objections if not item.origin]


LONG = diff("a.py", "+", [f"value_{number} = compute({number})" for number in range(150)])


@pytest.mark.parametrize(
    ("proposal", "quote"),
    [
        (LONG + diff("auth.py", "-", ["check(BAD)"]), "check(BAD)"),
        (f"We keep BAD passwords.\n\n{FILLER}\n\n{diff('a.py', '+', ['x = 1'])}", "We keep BAD passwords."),
        (f"We keep BAD passwords.\n\n```\n{diff('a.py', '+', ['x = 1'])}```", "We keep BAD passwords."),
    ],
    ids=["a removal after additions", "prose before a diff", "prose around a fenced diff"],
)
async def test_no_part_of_a_text_with_a_diff_is_skipped(proposal, quote):
    assert quotes(await reviewed(proposal)) == [quote]


async def test_an_objection_to_code_is_at_the_scored_line_and_says_so_wherever_it_is_shown(server):
    server.script = lambda request: (
        {"log_odds": 9} if "x = BAD + 1" in latest(request).partition("Check this part")[2] else doubts_bad(request)
    )
    report = await reviewed(diff("a.py", "+", ["x = BAD + 1", "y = 1", "x = BAD"]))
    [group] = report.verdict.groups
    assert (group.location.line, group.location.matches) == (3, 1)
    assert "than a guess" in to_memo(report)
    assert "By score" in to_point(report, group)
    assert "By score" in to_sarif(report, None)["runs"][0]["results"][0]["message"]["text"]


async def test_passages_beyond_the_cap_are_named_and_raised_against_the_next_version():
    flaws = [f"We do BAD thing {number}." for number in range(4)]
    first = await reviewed("\n".join(flaws), max_objections=1)
    assert quotes(first) == flaws[:3]
    assert [warning.endswith(f"“{flaws[3]}”") for warning in first.warnings if "max_objections" in warning] == [True]
    second = await reviewed(f"It is safe now.\n{flaws[3]}", revises=first)
    assert (second.counts.mended, quotes(second), second.verdict.decision) == (3, flaws[3:], "revise")


async def test_a_version_that_only_loses_a_sentence_is_scored_again(server):
    first = await reviewed("We take a backup.\nWe drop the table.")
    server.script = lambda request: {"log_odds": 0} if "sound?" in latest(request) else doubts_bad(request)
    second = await reviewed("We drop the table.", revises=first)
    assert (first.verdict.decision, second.verdict.decision) == ("approve", "revise")


async def test_a_passage_that_was_mended_elsewhere_is_not_raised_again():
    report = await reviewed(FLAWED)
    for _ in range(2):
        report = await reviewed(f"{FLAWED}\nIt is safe now.", revises=report)
        assert (quotes(report), report.verdict.decision) == ([], "approve")


async def test_a_passage_that_was_taken_out_and_comes_back_is_raised_again():
    mended = await reviewed("We ship on Monday.\nIt is safe now.", revises=await reviewed(FLAWED))
    assert (mended.verdict.decision, quotes(await reviewed(FLAWED, revises=mended))) == (
        "approve",
        ["We keep BAD passwords."],
    )


async def test_no_passage_is_dealt_to_a_seat_that_does_not_score():
    report = await reviewed(FLAWED, small="tiny", roles={"risk": {"model": "openai:tiny"}})
    assert [(item.raised_by, item.quote) for item in report.objections] == [("risk", "We keep BAD passwords.")]
    assert ["chose the passages" in to_memo(report), "rulings are scores" in to_memo(report)] == [True, False]


async def test_seats_that_retrieve_different_excerpts_share_one_ranking(server, tmp_path):
    for name, words in (("a.md", "wrong result false assumption"), ("b.md", "abused expose data harm people")):
        (tmp_path / name).write_text("\n\n".join(f"Note {number}: {words}. " * 8 for number in range(120)))
    await reviewed(FLAWED, files=[str(tmp_path / "a.md"), str(tmp_path / "b.md")])
    assert sum("sound?" in latest(request) for request in server.requests) == 1


async def test_the_smaller_default_is_asked_only_about_each_passage(server):
    report = await reviewed(FLAWED, repository=SMALLER)
    scores = [latest(request) for request in server.requests if request.keys == ["log_odds"]]
    assert (quotes(report), ["Is this a bad idea" in shown for shown in scores]) == (
        ["We keep BAD passwords."],
        [True, True],
    )
