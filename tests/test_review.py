from .support.replies import PROPOSAL


async def test_a_question_is_proposed_on_argued_and_ruled(review):
    report = await review()
    assert [(turn.phase, turn.round, turn.speaker) for turn in report.turns] == [
        ("propose", 0, "proposer"),
        *[("challenge", 1, seat) for seat in ("correctness", "risk", "operations")],
        ("answer", 1, "proposer"),
        *[("challenge", 2, seat) for seat in ("correctness", "risk", "operations")],
        ("answer", 2, "proposer"),
        ("verdict", 0, "judge"),
    ]
    assert (report.status, report.verdict.decision, report.proposal.text) == ("decided", "revise", PROPOSAL)
    assert [(item.id, item.status) for item in report.objections] == [(f"O{n}", "upheld") for n in (1, 2, 3)]
