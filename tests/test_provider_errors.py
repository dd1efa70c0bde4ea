"""Each provider's way of failing is told apart, and no key that a server echoes is kept."""

import json

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient

from autogen_debate import Store, to_markdown

from .conftest import MODEL_INFO
from .support.replies import PROPOSAL, challenge, objection
from .support.scripts import STREAMING, events, run_team
from .support.server import Completion, Raw, error

KEY = "sk-test-4f9a81c07d2e/55b3a6c8e1f0"
RETIRED = "The supported API model names are deepseek-flash or deepseek-v4-pro, but you passed deepseek-chat."


def gemini(status, message, *details):
    return Raw(status, [{"error": {"code": status, "message": message, "details": list(details)}}])


def ended(reason, **choice):
    return Raw(200, {"choices": [{"index": 0, "finish_reason": reason, **choice}]})


FAILURES = [
    ("openai", "credit", error(429, "No quota", type="insufficient_quota", code="credit_balance_exhausted")),
    ("openai", "temporary", error(429, "Too many requests", code="rate_limit_exceeded")),
    ("openai", "overflow", error(429, "Request too large on tokens per min (TPM)", code="rate_limit_exceeded")),
    ("openai", "key", error(401, "Incorrect API key provided")),
    ("openai", "overflow", error(400, "Your input exceeds the context window of this model")),
    ("openai", "filtered", Completion(None, message={"refusal": "I cannot help."})),
    ("azure", "filtered", error(400, "Blocked", innererror={"code": "ResponsibleAIPolicyViolation"})),
    ("azure", "filtered", Completion('{"text": "Half"}', "content_filter")),
    ("anthropic", "credit", error(400, "Your credit balance is too low")),
    ("anthropic", "credit", error(429, "Capped", details={"error_code": "enforced_spend_limit_reached"})),
    ("anthropic", "temporary", error(529, "Overloaded", type="overloaded_error")),
    ("anthropic", "overflow", error(400, "prompt is too long")),
    ("gemini", "temporary", gemini(429, "Exhausted", {"quotaId": "RequestsPerMinute"}, {"retryDelay": "0.01s"})),
    ("gemini", "credit", gemini(429, "Exhausted", {"quotaId": "RequestsPerDay"}, {"retryDelay": "0.01s"})),
    ("gemini", "credit", gemini(429, "Quota exceeded, limit: 0")),
    ("gemini", "credit", gemini(429, "Your prepayment credits are depleted. Please go to AI Studio.")),
    ("gemini", "key", gemini(400, "API key not valid.")),
    ("gemini", "filtered", ended("content_filter: PROHIBITED_CONTENT")),
    ("glm", "credit", error(429, "余额不足", code="1113")),
    ("glm", "temporary", error(429, "并发过高", code="1302")),
    ("glm", "filtered", error(400, "内容不安全", code="1301")),
    ("glm", "filtered", Completion('{"text": "Half"}', "sensitive")),
    ("glm", "temporary", Completion('{"text": "Half"}', "network_error")),
    ("glm", "overflow", Completion("", "model_context_window_exceeded")),
    ("deepseek", "credit", error(402, "Insufficient Balance")),
    ("deepseek", "not_found", error(400, RETIRED)),
    ("qwen", "credit", error(400, "Access denied", code="Arrearage")),
    ("qwen", "temporary", error(429, "Allocated quota exceeded", code="insufficient_quota")),
    ("qwen", "credit", error(429, "Free allocated quota exceeded", code="insufficient_quota")),
    ("qwen", "filtered", error(400, "Input may contain inappropriate content", code="DataInspectionFailed")),
    ("moonshot", "credit", error(429, "Suspended", type="exceeded_current_quota_error")),
    ("moonshot", "temporary", error(429, "Try again after 0.01 seconds", type="rate_limit_reached_error")),
    ("openrouter", "temporary", error(402, "Too much in flight", {"retry-after": "0"}, code=402)),
    ("openrouter", "credit", error(402, "More credits, or fewer max_tokens. You can only afford 222.", code=402)),
    ("openrouter", "filtered", error(403, "The input was flagged by moderation", code=403)),
    ("openrouter", "not_found", error(404, "No endpoints found for acme/moderation-1", code=404)),
    ("openrouter", "temporary", ended("error", message={"content": '{"text": "Half"}'}, error={"code": 502})),
    ("ollama", "not_found", error(404, "model 'test' not found")),
    ("vllm", "refused", Raw(400, {"object": "error", "message": "roles must alternate"})),
    ("llamacpp", "overflow", error(500, "Context size has been exceeded")),
]


@pytest.mark.parametrize(("provider", "cause", "reply"), FAILURES, ids=[f"{row[0]}-{row[1]}" for row in FAILURES])
async def test_only_a_temporary_failure_is_sent_again_unchanged(server, provider, cause, reply):
    server.script = lambda request: reply
    team = await run_team(model=f"{provider}:test", retries=1)
    assert (team.report().status, team.report().turns) == ("no_verdict", [])
    assert [absence["cause"] for absence in await events(team, "absence")] == [cause]
    first, *later = server.requests
    assert [request.body for request in later].count(first.body) == (cause == "temporary")
    assert cause in ("temporary", "overflow") or not later


async def test_the_names_that_a_provider_serves_are_passed_on(server, review):
    server.script = lambda request: error(400, RETIRED)
    report = await review(model="deepseek:deepseek-chat")
    assert "deepseek-flash or deepseek-v4-pro" in report.stop_reason and "model's name" in report.stop_reason


async def test_the_message_behind_openrouters_own_is_shown(server, review):
    server.script = lambda request: error(400, "Provider returned error", metadata={"raw": "unknown tokenizer"})
    assert "unknown tokenizer" in (await review(model="openrouter:test")).stop_reason


def echoing(request):
    """Every way in which a key can come back."""
    if request.seat == "correctness":
        return challenge(request, objection(f"The header holds {KEY} in the clear."))
    if request.seat == "risk":
        return error(400, f"{'x' * 470} {KEY} is not welcome")  # It straddles the end of what is kept.
    if request.seat == "operations":
        return Completion(f"Your key is {KEY[:-4]}", "length")
    if request.seat == "proposer":
        answers = {key: {"reason": f"I see {KEY}.", "stance": "disputed"} for key in request.ids("answers")}
        return json.dumps({"answers": answers}).replace("/", "\\/")
    return error(401, f"Incorrect API key: {KEY}") if request.model == "test" else None


@pytest.mark.parametrize("mode", STREAMING)
async def test_an_echoed_key_is_neither_stored_nor_shown(server, monkeypatch, tmp_path, mode):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script, shown = echoing, []
    team = await run_team(
        proposal=PROPOSAL,
        rounds=1,
        roles={"judge": {"fallback": "openai:spare"}},
        store=Store(tmp_path / "store" / "debates.db"),
        on_text=(lambda seat, text: shown.append(text)) if mode == "streamed" else None,
    )
    assert team.report().status == "decided"
    assert team.report().objections[0].problem == "The header holds [key] in the clear."
    stored = [path.read_bytes().decode("latin-1") for path in (tmp_path / "store").rglob("*") if path.is_file()]
    assert "Incorrect API key: [key]" in "".join(stored)
    for text in [json.dumps(await team.save_state()), to_markdown(team.report()), *stored, *shown]:
        assert KEY[:12] not in text


@pytest.mark.parametrize("own_agent", [False, True])
async def test_the_key_of_a_users_own_client_is_hidden_too(server, own_agent):
    server.script = lambda request: error(401, f"Incorrect API key: {KEY}")
    client = OpenAIChatCompletionClient(model="own", base_url=server.url, api_key=KEY, model_info=MODEL_INFO)
    cast = {"agents": {"proposer": AssistantAgent("mine", client)}} if own_agent else {"model_client": client}
    team = await run_team(**cast)
    assert "Incorrect API key: [key]" in team.report().stop_reason
    assert KEY not in json.dumps(await team.save_state())


async def test_a_placeholder_key_stays_an_ordinary_word(server, review, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "placeholder")
    server.script = lambda request: {"text": "Show a placeholder."} if "text" in request.keys else None
    assert (await review(rounds=1)).proposal.text == "Show a placeholder."
