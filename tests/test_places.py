"""Like wording never merges two flaws, and the report says when a quote's place is in doubt."""

import pytest

from autogen_debate import to_markdown

from .support.replies import answer, challenge, objection

LINE = "run(user_id, order_id)"
DIFF = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+{LINE}\n" for name in ("a.py", "b.py"))
PROBLEM = "The query is built from input that nobody has checked, so that any caller can read the whole table"


def raising(server, *rounds):
    """The risk challenger raises these objections, a list for each of its turns."""
    turns = list(rounds)

    def script(request):
        if "objections" in request.keys:
            return challenge(request, *(turns.pop(0) if request.seat == "risk" and turns else ()))
        return None

    server.script = script


def at(where, **more):
    return objection(PROBLEM, LINE, where=where, **more)


@pytest.mark.parametrize(
    "rounds",
    [
        [[at("a.py"), at("b.py")]],
        [[at("a.py")], [at("b.py")]],
        [[at("a.py")], [at("b.py", repeats="O1")]],
        [[objection(f"{PROBLEM} in {name}.", LINE) for name in ("a.py", "b.py")]],
    ],
    ids=["one turn", "two turns", "called a repeat", "named in the problem"],
)
async def test_one_finding_against_identical_lines_is_two_objections(server, review, rounds):
    raising(server, *rounds)
    report = await review(proposal=DIFF, guards={"novelty": True})
    found = [(item.location.source, item.repeats, item.ruling.ruling) for item in report.objections]
    assert found == [("a.py", None, "upheld"), ("b.py", None, "upheld")]
    assert len(report.verdict.actions) == 2 and not report.guards


@pytest.mark.parametrize(
    "raised",
    [
        [at(""), at("")],
        [objection(PROBLEM, "not in the text")] * 2,
        [objection(f"{PROBLEM} of {table}") for table in ("users", "orders")],
        [objection(f"{PROBLEM} by {key}", LINE, where="a.py") for key in ("user_id", "order_id")],
    ],
    ids=["in doubt", "not found", "no quotes", "two words of one line"],
)
async def test_without_one_sure_place_and_point_nothing_is_merged(server, review, raised):
    raising(server, raised)
    report = await review(proposal=DIFF, rounds=1)
    assert [(item.repeats, item.ruling.ruling) for item in report.objections] == [(None, "upheld")] * 2


async def test_a_copy_at_the_same_place_is_still_a_repeat(server, review):
    raising(server, [at("b.py"), at("b.py, line 1")])
    assert [item.repeats for item in (await review(proposal=DIFF, rounds=1)).objections] == [None, "O1"]


async def test_the_judge_and_the_report_are_told_of_a_place_in_doubt(server, review):
    raising(server, [at("")])
    report = await review(proposal=DIFF, rounds=1)
    doubt = "a.py, line 1: the first of 2 places that match"
    assert doubt in server.of("judge")[0].prompt and doubt in to_markdown(report)


async def test_an_edit_is_made_at_the_place_that_the_challenger_meant(server, review):
    raising(server, [objection("Orders are lost.", "No backups.", where="Production")])
    challenging, edit = server.script, {"find": "No backups.", "replace": "Daily backups."}
    server.script = lambda request: (
        answer(request, "fixed", edit) if "answers" in request.keys else challenging(request)
    )
    report = await review(proposal="# Staging\nNo backups.\n# Production\nNo backups.", rounds=1)
    assert report.objections[0].location.line == 4
    assert report.proposal.text == "# Staging\nNo backups.\n# Production\nDaily backups."
