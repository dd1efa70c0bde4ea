"""Budgets in tokens, money and time: never overspent, and with enough kept back to rule."""

import pytest

from autogen_debate import ScenarioError

from .support.replies import PROPOSAL, default_reply
from .support.scripts import STREAMING, always, at_first, debating, limit_of, prolific, resumed, run_team, within_limit
from .support.server import HANG, Completion, count_tokens, error

PRICES = {"test": {"input": 2, "output": 10}}
CLOSED = "closed early"


def billed(server):
    """By the server's own count."""
    answered = [request for request in server.requests if request.answered]
    return sum(count_tokens(request.prompt) + request.reply_tokens for request in answered)


@pytest.mark.parametrize(
    ("model", "objections", "enough_for_a_verdict", "budgets"),
    [
        ("openai:test", 1, 3500, [300, 1500, 2500, *range(3500, 5600, 300), 6500, 9000]),
        # DeepSeek is told each schema in words, so every objection makes the judge's prompt much longer.
        ("deepseek:test", 4, 5300, [2000, 3500, 5300, 6000, 7500, 10_000, 12_000, 15_000]),
    ],
)
async def test_no_budget_is_overspent_and_any_fair_one_buys_a_verdict(
    server, review, model, objections, enough_for_a_verdict, budgets
):
    turns = []
    for budget in budgets:
        server.requests.clear()
        server.script = within_limit(prolific(objections))
        report = await review(proposal=PROPOSAL, model=model, budget_tokens=budget)
        assert report.usage.prompt_tokens + report.usage.completion_tokens == billed(server) <= budget
        assert report.status == "decided" or (budget < enough_for_a_verdict and "budget" in report.stop_reason), budget
        turns.append(len(report.turns))
    assert turns == sorted(turns)


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_tight_budget_closes_the_argument_early_and_still_rules(server, review, mode):
    report = await review(proposal=PROPOSAL, budget_tokens=5400, **STREAMING[mode])
    assert (report.status, report.unheard) == ("decided", []) and CLOSED in report.stop_reason
    assert max(turn.round for turn in report.turns) == 1
    assert {item.status for item in report.objections} == {"upheld"}
    assert billed(server) <= 5400


async def test_an_ample_budget_changes_nothing(review):
    free, limited = await review(), await review(budget_tokens=10**6, budget_seconds=600)
    assert (limited.turns, limited.usage, limited.stop_reason) == (free.turns, free.usage, free.stop_reason)


@pytest.mark.parametrize("budget", [3500, 9000, 20_000])
async def test_parallel_calls_that_use_all_their_room_stay_within_the_budget(server, review, budget):
    def thinks_to_the_limit(request):
        usage = {"prompt_tokens": count_tokens(request.prompt), "completion_tokens": limit_of(request)}
        return Completion(default_reply(request), usage=usage)

    server.script = thinks_to_the_limit
    report = await review(proposal=PROPOSAL, budget_tokens=budget)
    assert report.status == "decided"
    assert report.usage.prompt_tokens + report.usage.completion_tokens <= budget


async def test_retries_are_paid_from_the_budget_but_not_from_the_verdicts_share(server, review):
    server.script = within_limit(always("proposer", {"chatter": "word " * 200}))
    report = await review(proposal=PROPOSAL, budget_tokens=7200)
    assert report.status == "decided" and CLOSED in report.stop_reason
    assert len(server.of("proposer")) == 2 and billed(server) <= 7200


async def test_a_resume_counts_what_was_spent_and_a_larger_budget_finishes(server):
    team = await run_team(budget_tokens=1000)
    assert team.report().status == "no_verdict" and "Raise it, then resume" in team.report().stop_reason
    assert (await resumed(team, budget_tokens=1000)).status == "no_verdict"
    assert billed(server) <= 1000
    report = await resumed(team, budget_tokens=50_000)
    assert (report.status, report.unheard, len(report.objections)) == ("decided", [], 3)


@pytest.mark.parametrize("dollars", [0.014, 0.018])
async def test_a_budget_in_money_uses_the_scenarios_prices(server, review, dollars):
    server.script = within_limit(lambda request: None)
    report = await review(proposal=PROPOSAL, budget_usd=dollars, prices=PRICES)
    usage = report.usage
    assert report.status == "decided" and CLOSED in report.stop_reason
    assert usage.cost_usd == pytest.approx((2 * usage.prompt_tokens + 10 * usage.completion_tokens) / 1e6)
    assert usage.cost_usd <= dollars


async def test_a_dear_judge_is_kept_back_for_at_its_own_price(server, review):
    server.script = within_limit(prolific(3))
    prices = {"test": {"input": 0.1, "output": 0.1}, "dear": {"input": 20, "output": 100}}
    report = await review(proposal=PROPOSAL, budget_usd=0.12, prices=prices, roles={"judge": {"model": "openai:dear"}})
    assert report.status == "decided" and report.usage.cost_usd <= 0.12


async def test_a_price_is_listed_or_free_or_unknown(review):
    short = {"proposal": PROPOSAL, "rounds": 1}
    assert (await review(**short, model="openai:gpt-4o", budget_usd=1)).usage.cost_usd > 0
    assert (await review(**short, model="ollama:test")).usage.cost_usd == 0
    assert (await review(**short, model="qwen:test")).usage.cost_usd is None
    with pytest.raises(ScenarioError, match="price of qwen:test is unknown"):
        await review(model="qwen:test", budget_usd=1)


async def test_a_slow_argument_is_stopped_in_time_for_the_verdict(server, review):
    server.script = always("proposer", HANG)
    report = await review(proposal=PROPOSAL, budget_seconds=4)
    assert report.status == "decided" and CLOSED in report.stop_reason
    assert len(server.of("proposer")) == 1


async def test_time_that_runs_out_before_any_turn_gives_no_verdict(server, review):
    server.script = lambda request: HANG
    report = await review(budget_seconds=0.3)
    assert report.status == "no_verdict" and "time budget" in report.stop_reason


async def test_a_wait_longer_than_the_time_left_is_not_begun(server, review):
    server.script = at_first("risk", error(429, "Slow down", {"retry-after": "100"}))
    report = await review(proposal=PROPOSAL, rounds=1, budget_seconds=60)
    assert (report.status, report.unheard, len(server.of("risk"))) == ("decided", ["risk"], 1)


@pytest.mark.parametrize("words", [20, 120, 200])
async def test_a_formal_debate_gives_a_verdict_or_is_refused_before_any_call(server, review, words):
    for budget in (3000, 5000, 8000, 20_000):
        server.requests.clear()
        server.script = within_limit(debating(words))
        report = await review(format="formal", budget_tokens=budget)
        refused = not server.requests and "no model was called" in report.stop_reason
        assert (refused if budget == 3000 else report.status == "decided") and billed(server) <= budget, budget
        for phase in ("opening", "closing"):
            assert len([turn for turn in report.turns if turn.phase == phase]) in (0, 2)


async def test_closing_speeches_give_way_to_the_verdict_and_the_report_says_so(server, review):
    server.script = within_limit(debating(200))
    report = await review(format="formal", budget_tokens=8000)
    assert report.status == "decided" and "The phase closing was left out" in " ".join(report.warnings)
