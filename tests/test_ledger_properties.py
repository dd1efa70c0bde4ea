"""Every rule of the ledger, held against an independent oracle over random debates."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout

from hypothesis import given, settings
from hypothesis import strategies as st

from autogen_debate.cli._output import Output
from autogen_debate.formats._loader import from_format
from autogen_debate.record._report import build_report
from autogen_debate.record._transcript import Transcript
from autogen_debate.selectors._schedule import upcoming

from .support.ledger_games import Game
from .support.ledger_oracle import CHALLENGERS, RANK
from .support.replies import PROPOSAL

REVIEW = from_format("review")


def for_random_debates(examples):
    seeded = settings(max_examples=examples, derandomize=True, database=None, deadline=None)
    return lambda test: seeded(given(rng=st.randoms(use_true_random=True), steps=st.integers(1, 12))(test))


def ended(rng, steps):
    game = Game(rng)
    list(game.play(steps))
    if rng.random() < 0.8:
        game.rule(decides=True)
    return game.oracle, game.report()


@for_random_debates(200)
def test_each_objection_has_the_id_link_status_and_severity_that_the_moves_give_it(rng, steps):
    for game in Game(rng).play(steps):
        oracle, ledger = game.oracle, game.transcript.ledger
        found = [(o.id, o.raised_by, o.problem, o.repeats, o.status, o.severity) for o in ledger.objections.values()]
        assert found == [
            (key, item.by, item.problem, item.repeats, oracle.root(key).status, oracle.root(key).severity)
            for key, item in oracle.items.items()
        ]
        for objection in ledger.originals:
            assert [answer.stance for answer in objection.answers] == oracle.items[objection.id].stances
            ruled = objection.status if objection.status in ("upheld", "dismissed") else None
            assert (objection.ruling and objection.ruling.ruling) == ruled


@for_random_debates(200)
def test_the_proposer_and_the_judge_get_exactly_what_is_due_to_them(rng, steps):
    for game in Game(rng).play(steps):
        assert [item.id for item in game.transcript.ledger.to_answer()] == game.oracle.due_an_answer()
        assert [item.id for item in game.transcript.ledger.to_rule()] == game.oracle.due_a_ruling()


@for_random_debates(300)
def test_the_verdict_is_the_judges_unless_the_ledger_forbids_approval(rng, steps):
    oracle, report = ended(rng, steps)
    assert (report.verdict and report.verdict.decision) == oracle.verdict()
    if report.verdict:
        assert report.verdict.judge_decision == oracle.decision
        assert set(report.unheard) == set(oracle.unheard())
        why = " ".join(warning for warning in report.warnings if "the decision is revise" in warning)
        assert bool(why) == (report.verdict.decision != oracle.decision)
        assert not why or all(key in why for key in oracle.against_approval())


@for_random_debates(100)
def test_the_report_asks_for_each_standing_objection_and_applies_only_the_edits(rng, steps):
    oracle, report = ended(rng, steps)
    assert report.proposal.text == "\n\n".join([PROPOSAL, *(text for _, text in oracle.kept(oracle.edits))])
    if report.verdict:
        assert {action.objection: action.what for action in report.verdict.actions} == {
            key: f"Change {key}." if item.status == "upheld" else item.problem
            for key, item in oracle.standing().items()
        }


@for_random_debates(150)
def test_fail_on_passes_only_a_fully_heard_debate_with_nothing_that_grave(rng, steps):
    (oracle, report), threshold = ended(rng, steps), rng.choice(list(RANK))
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        status = Output(json=True, fail_on=threshold).status(report)
    met = oracle.decision == "reject" or any(RANK[o.severity] >= RANK[threshold] for o in oracle.standing().values())
    assert status == (1 if not oracle.verdict() else 4 if met else 1 if oracle.unheard() else 0)


@for_random_debates(15)
def test_a_transcript_reloads_the_same_after_any_event_and_hides_no_objection(rng, steps):
    def check(transcript):
        loaded = Transcript.load(json.loads(json.dumps(transcript.dump())))
        report = build_report(transcript)
        assert loaded.dump() == transcript.dump()
        assert build_report(loaded) == report
        assert list(upcoming(REVIEW, loaded)) == list(upcoming(REVIEW, transcript))
        moves = [event.move for event in transcript.events if event.type == "turn" and event.kind == "challenge"]
        assert sorted(item.problem for item in report.objections) == sorted(
            raised.problem for move in moves for raised in move.objections
        )

    game = Game(rng, check)
    for _ in game.play(steps):
        if rng.random() < 0.2:
            game.add("run_started", scenario={}, models={})
    game.report()


def follow_the_phases(game, rounds):
    """Play the review format until it has no phase left, or the proposer or the judge fails."""
    transcript, oracle, rng = game.transcript, game.oracle, game.rng
    for _ in range(100):
        if (slot := next(upcoming(REVIEW, transcript), None)) is None:
            return True
        kind = slot.phase.kind
        if not transcript.closing and (slot.round > rounds or kind == "rule"):
            game.add("closing", reason="The rounds are over.")
        elif kind == "challenge":
            game.challenge(slot.seats, slot.round, sections=False)
        elif rng.random() < game.failure_rate:
            game.step(slot.phase.name, kind, slot.round, {slot.seats[0]: None})
            return False
        elif kind == "answer":
            assert oracle.due_an_answer()
            game.answer(oracle.due_an_answer()[:2], slot.round)
        else:
            assert not oracle.due_an_answer(), "the judge rules before the proposer could answer"
            game.rule(oracle.due_a_ruling()[:2], decides=len(oracle.due_a_ruling()) <= 2)
    raise AssertionError("the debate does not end")


@for_random_debates(150)
def test_through_failures_and_resumes_the_judge_rules_last_and_on_everything(rng, steps):
    game = Game(rng)
    for attempt in range(5):
        game.failure_rate *= attempt < 4
        if follow_the_phases(game, rounds=steps % 3 + 1):
            assert game.oracle.due_a_ruling() == []
            assert game.transcript.turns[-1].kind == "rule"
            game.report()
            assert game.transcript.finished == (not game.oracle.unheard() and game.oracle.verdict() is not None)
            if attempt == 4 and game.oracle.decision == "reject" and not game.oracle.standing():
                return  # A rejection without grounds is a failure too.
        if game.transcript.finished:
            return
        game.add("run_started", scenario={}, models={})
    raise AssertionError("a resume in which nothing fails leaves the debate unfinished")


@given(st.sampled_from(PROPOSAL.splitlines()), st.text("abc {}\\1\n", max_size=20), st.booleans(), st.randoms())
@settings(max_examples=50, derandomize=True, database=None, deadline=None)
def test_a_fix_changes_its_passage_alone_and_one_that_misses_still_goes_to_the_judge(line, replacement, hits, rng):
    game = Game(rng)
    game.step("challenge", "challenge", 1, {"risk": {"objections": [{"problem": "Bad.", "severity": "low"}]}})
    edit = {"find": line if hits else "Nowhere in it.", "replace": replacement}
    game.step("answer", "answer", 1, {"proposer": {"answers": {"O1": {"reason": "", "stance": "fixed", "edit": edit}}}})
    game.step("challenge", "challenge", 2, {"risk": {"follow_ups": {"O1": {"reason": "", "status": "resolved"}}}})
    ledger = game.transcript.ledger
    assert ledger.draft.text == (PROPOSAL.replace(line, replacement) if hits else PROPOSAL)
    assert ledger.submitted == (PROPOSAL if game.oracle.submitted else None)
    assert bool(ledger.to_rule()) == (game.oracle.submitted or not hits)


@for_random_debates(20)
def test_an_answer_that_was_missed_is_not_owed_once_the_judge_has_ruled(rng, steps):
    game = Game(rng)
    game.failure_rate = 0
    for _ in range(steps):
        game.challenge(CHALLENGERS, sections=False)
    game.step("answer", "answer", 1, {"proposer": None})
    game.add("closing", reason="The budget is spent.")
    game.rule(game.oracle.due_a_ruling(), decides=True)
    game.report()
    assert game.transcript.finished
