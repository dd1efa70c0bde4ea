import re
import threading

import pytest

from autogen_debate import to_markdown

from .support.replies import FLAWS, PROPOSAL, QUESTION, answer, challenge, judgement, objection

EDIT = {"find": "Passwords are stored in plain text.", "replace": "Passwords are hashed."}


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


async def test_a_submitted_proposal_is_not_drafted_again(review):
    report = await review(proposal=PROPOSAL)
    assert report.turns[0].phase == "challenge"
    assert [item.location.line for item in report.objections] == [1, 3, 4]


async def test_challengers_speak_at_once_and_blind(review, server):
    together = threading.Barrier(3, timeout=30)

    def script(request):
        if request.seat in FLAWS:
            together.wait()

    server.script = script
    report = await review(proposal=PROPOSAL, rounds=1)
    assert report.unheard == []
    for seat in FLAWS:
        [request] = server.of(seat)
        assert not any(problem in request.prompt for _, problem in FLAWS.values())


async def test_ids_follow_the_seats_and_not_the_order_of_arrival(review, server):
    arrived = []

    def script(request):
        if request.seat == "correctness":
            server.wait_for(lambda: len(arrived) == 2)

    server.script = script
    report = await review(
        proposal=PROPOSAL, rounds=1, on_event=lambda e: e.type == "turn" and arrived.append(e.speaker)
    )
    assert arrived[2] == "correctness"
    assert [item.raised_by for item in report.objections] == ["correctness", "risk", "operations"]


async def test_satisfied_challengers_close_the_argument(review, server):
    server.script = lambda request: judgement(request, "approve") if request.seat == "judge" else challenge(request)
    report = await review(proposal=PROPOSAL)
    assert (report.verdict.decision, report.stop_reason) == ("approve", "No objection is left open.")
    assert len(server.requests) == 4


@pytest.mark.parametrize("edit", [None, EDIT])
async def test_a_satisfied_challenger_sweeps_too_and_sees_any_change(review, server, edit):
    def script(request):
        if request.seat in ("correctness", "operations"):
            return challenge(request)
        return answer(request, "fixed" if edit else "disputed", edit) if "answers" in request.keys else None

    server.script = script
    await review()
    first, second = server.of("operations")
    assert ["This is the sweep" in request.prompt for request in (first, second)] == [False, True]
    assert FLAWS["risk"][1] in second.prompt
    assert ("Passwords are hashed." in server.of("operations")[-1].prompt) == bool(edit)


def fixes_the_one_flaw(request):
    if request.seat == "risk" and request.ids("follow_ups"):
        return challenge(request, follow_up="resolved")
    if request.seat in ("correctness", "operations"):
        return challenge(request)
    if "answers" in request.keys:
        return answer(request, "fixed", EDIT)
    return judgement(request, "approve", severity="high") if request.seat == "judge" else None


async def test_a_checked_fix_to_a_draft_is_resolved_and_approved(review, server):
    server.script = fixes_the_one_flaw
    report = await review()
    assert (report.verdict.decision, report.objections[0].status) == ("approve", "resolved")
    assert report.proposal.text == PROPOSAL.replace(EDIT["find"], EDIT["replace"])


async def test_the_verdict_on_a_submitted_file_is_about_the_file(review, server, tmp_path):
    (path := tmp_path / "design.md").write_text(PROPOSAL)
    server.script = fixes_the_one_flaw
    report = await review(proposal=path)
    assert (report.verdict.judge_decision, report.verdict.decision) == ("approve", "revise")
    assert report.objections[0].status == "upheld"
    assert "O1" in report.warnings[0]
    assert path.read_text() == PROPOSAL


async def test_an_edit_that_no_challenger_saw_is_not_approved(review, server):
    server.script = lambda request: (
        judgement(request, "approve", "dismissed") if request.seat == "judge" else fixes_the_one_flaw(request)
    )
    report = await review(rounds=1)
    assert report.verdict.decision == "revise"
    assert "no challenger saw" in report.warnings[0]


async def test_the_cap_on_objections_starts_afresh_once_after_the_first_round(review, server):
    points = iter(["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliett"])

    def script(request):
        if request.seat == "risk":
            allowed = min(request.schema["properties"]["objections"]["maxItems"], 3)
            return challenge(request, *(objection(next(points)) for _ in range(allowed)))
        return None

    server.script = script
    report = await review(rounds=3, max_objections=5)
    assert [request.schema["properties"]["objections"]["maxItems"] for request in server.of("risk")] == [5, 5, 2]
    assert sum(item.raised_by == "risk" for item in report.objections) == 8


@pytest.mark.parametrize("quote", [FLAWS["risk"][0], "Secrets are kept unprotected"])
@pytest.mark.parametrize("keywords", [{"proposal": PROPOSAL}, {}], ids=["submitted", "drafted"])
async def test_the_judge_rules_on_a_high_objection_whose_challenger_gave_way(review, server, quote, keywords):
    def script(request):
        if request.seat == "risk" and not request.ids("follow_ups"):
            return challenge(request, objection("A leak exposes all.", quote, "high"))
        if "objections" in request.keys:
            return challenge(request, follow_up="resolved")
        return judgement(request, "approve") if request.seat == "judge" else None

    server.script = script
    report = await review(**keywords)
    assert (report.objections[0].status, report.verdict.decision) == ("upheld", "revise")


async def test_a_defence_reaches_the_judge_and_a_concession_is_neither_a_risk_nor_dissent(review, server):
    def script(request):
        if "answers" not in request.keys:
            return None
        stances = zip(request.ids("answers"), ("conceded", "accepted", "disputed"), strict=True)
        return {
            "answers": {key: {"defence": f"Defence of {key}.", "reason": "So.", "stance": it} for key, it in stances}
        }

    server.script = script
    report = await review(proposal=PROPOSAL, rounds=1)
    assert (
        next(iter(server.of("proposer")[0].schema["properties"]["answers"]["properties"]["O1"]["properties"]))
        == "defence"
    )
    assert "Defence of O1." in server.of("judge")[0].prompt
    assert [item.objection for item in report.verdict.dissent] == ["O2", "O3"]
    assert re.findall(r"Proposer \((.+?)\)", to_markdown(report))[:2] == ["conceded", "accepted as a risk"]


async def test_a_limit_on_words_is_the_users_to_set(review, server):
    await review(proposal=PROPOSAL, rounds=1, roles={"risk": {"max_words": 40}})
    assert [request.seat for request in server.requests if "words for each text" in request.prompt] == ["risk"]


async def test_a_role_with_a_new_focus_does_not_keep_the_old_procedure(review, server):
    roles = {"operations": {"focus": "Is it legal?"}, "risk": {"procedure": ["Ask the auditor."]}}
    await review(proposal=PROPOSAL, rounds=1, roles=roles)
    assert "Work through these steps" not in server.of("operations")[0].prompt
    assert "1. Ask the auditor.\n" in server.of("risk")[0].prompt


async def test_each_challenger_sweeps_by_steps_of_its_own(review, server):
    roles = {"operations": {"sweep": ["Count the money."]}, "risk": {"procedure": ["Ask the auditor."]}}
    await review(proposal=PROPOSAL, roles=roles)

    def first_steps(seat):
        return [request.prompt.partition("reply:\n1. ")[2][:16] for request in server.of(seat)]

    assert first_steps("correctness") == ["Review it as the", "Forget the text,"]
    assert first_steps("operations") == ["Test the premise", "Count the money."]
    assert first_steps("risk") == ["Ask the auditor."] * 2


async def test_the_judge_cannot_skip_an_objection(review, server):
    def script(request):
        if request.seat == "judge":
            reply = judgement(request, "approve", "dismissed")
            del reply["rulings"]["O2"]
            return reply
        return None

    server.script = script
    report = await review()
    assert server.of("judge")[0].schema["properties"]["rulings"]["required"] == ["O1", "O2", "O3"]
    assert (report.status, report.verdict, len(report.objections)) == ("no_verdict", None, 3)
    assert "O2" in report.stop_reason


async def test_every_seat_gets_the_brief(review, server):
    brief = {"background": "We have 9 TB.", "goal": "Halve latency.", "constraints": ["No downtime"], "focus": ["Cost"]}
    await review(**brief)
    for request in server.requests:
        assert all(text in request.prompt for text in (QUESTION, "9 TB", "Halve latency.", "No downtime", "Cost"))


@pytest.mark.parametrize(
    ("question", "keywords", "language", "heading"),
    [
        ("订单表是否应该用 PostgreSQL 分库分表？", {}, "Chinese", "# 结论：修改后再议"),
        ("", {"proposal": "我们计划在下周把订单表迁移到新的集群。"}, "Chinese", "# 结论：修改后再议"),
        (QUESTION, {"language": "zh-CN"}, "Chinese", "# 结论：修改后再议"),
        (QUESTION, {"proposal": "我们计划在下周把订单表迁移到新的集群。"}, "English", "# Decision: revise"),
        ("Why does checkout time out?", {}, "English", "# Decision: revise"),
        ("Sollen wir die Tabelle aufteilen?", {}, "the language of the question", "# Decision: revise"),
    ],
)
async def test_panel_and_report_use_the_users_language(review, server, question, keywords, language, heading):
    report = await review(question, **keywords)
    assert all(f"Write in {language}" in request.prompt for request in server.requests)
    assert to_markdown(report).startswith(heading)


@pytest.mark.parametrize(("second", "decision"), [("approve", "approve"), ("reject", None)])
async def test_a_rejection_with_no_objection_standing_is_sent_back_and_is_never_a_verdict(
    review, server, second, decision
):
    decisions = iter(["reject", second])
    server.script = lambda request: (
        judgement(request, next(decisions), "dismissed") if request.seat == "judge" else None
    )
    report = await review(proposal=PROPOSAL, rounds=1)
    assert "no objection stands" in server.of("judge")[1].prompt
    assert (report.verdict and report.verdict.decision, len(report.objections)) == (decision, 3)
    assert ("would reject" in report.stop_reason) == (decision is None)
