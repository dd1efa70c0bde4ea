"""AutoGen's Anthropic client and its cache, as `model_client`."""

import json

import pytest
from autogen_ext.models.anthropic import AnthropicChatCompletionClient
from autogen_ext.models.cache import ChatCompletionCache
from autogen_ext.models.openai import OpenAIChatCompletionClient

from .conftest import MODEL_INFO
from .support.replies import PROPOSAL, default_reply
from .support.scripts import STREAMING, always, at_first
from .support.server import Completion, Raw, error

SHORT = {"proposal": PROPOSAL, "rounds": 1}
USAGE = {"input_tokens": 100, "output_tokens": 10, "cache_creation_input_tokens": 400}


def message(request, *blocks, stop_reason="end_turn"):
    blocks = blocks or [{"type": "text", "text": json.dumps(default_reply(request))}]
    body = {"id": "1", "type": "message", "role": "assistant", "model": request.model, "usage": USAGE}
    return Raw(200, body | {"content": list(blocks), "stop_reason": stop_reason})


@pytest.fixture
def claude(server):
    def build(**settings):
        url = server.url.removesuffix("/v1")
        return AnthropicChatCompletionClient(
            model="claude-sonnet-4-5", base_url=url, api_key="none", model_info=MODEL_INFO, **settings
        )

    server.script = message
    return build


@pytest.mark.parametrize("mode", STREAMING)
async def test_anthropics_client_reaches_a_verdict_and_its_cache_writes_are_priced(server, review, claude, mode):
    report = await review(**SHORT, **STREAMING[mode], model_client=claude())
    assert (report.status, len(report.objections), report.warnings) == ("decided", 3, [])
    assert {request.path for request in server.requests} == {"/v1/messages"}
    assert report.usage.prompt_tokens == 500 * len(server.requests)
    assert report.usage.cost_usd == pytest.approx(len(server.requests) * (100 * 3 + 400 * 3.75 + 10 * 15) / 1e6)


async def test_a_temperature_that_claude_refuses_is_left_out(server, review, claude):
    refusal = error(400, "`temperature` is deprecated for this model.")
    server.script = lambda request: refusal if "temperature" in request.body else message(request)
    assert (await review(**SHORT, model_client=claude(temperature=0.3))).status == "decided"
    assert server.requests[0].body["temperature"] == 0.3


@pytest.mark.parametrize(("reason", "calls"), [("refusal", 1), ("max_tokens", 3), ("overloaded", 2)])
async def test_a_failure_of_claude_is_no_verdict_and_its_sdk_adds_no_retries(server, review, claude, reason, calls):
    def script(request):
        if request.seat != "judge":
            return message(request)
        return error(529, "Overloaded") if reason == "overloaded" else message(request, stop_reason=reason)

    server.script = script
    assert (await review(**SHORT, model_client=claude(), retries=1)).status == "no_verdict"
    assert len(server.of("judge")) == calls


async def test_claude_has_room_for_its_thinking_and_gets_it_back_with_a_tool_call(server, review, claude):
    def look_up() -> str:
        """Looks it up."""
        return "Forty shards."

    blocks = [
        {"type": "thinking", "thinking": "Hm.", "signature": "abc"},
        {"type": "tool_use", "id": "t1", "name": "look_up", "input": {}},
    ]

    def script(request):
        if request.seat == "judge" and "Forty shards." not in request.prompt:
            return message(request, *blocks, stop_reason="tool_use")
        return message(request)

    server.script, client = script, claude(thinking={"type": "enabled", "budget_tokens": 30_000})
    assert (await review(**SHORT, model_client=client, tools={"judge": [look_up]})).status == "decided"
    assert server.requests[-1].body["messages"][1]["content"] == blocks
    assert min(request.body["max_tokens"] for request in server.requests) > 30_000


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_cached_debate_runs_again_with_no_call_and_no_cost(server, review, mode):
    client = OpenAIChatCompletionClient(
        model="test", base_url=server.url, api_key="none", model_info=MODEL_INFO, response_format={"type": "text"}
    )
    cache = ChatCompletionCache(client)
    first = await review(model_client=cache, **STREAMING[mode])
    calls, second = len(server.requests), await review(model_client=cache, **STREAMING[mode])
    assert (second.status, second.objections, second.verdict) == ("decided", first.objections, first.verdict)
    assert (len(server.requests), second.usage.prompt_tokens, second.usage.completion_tokens) == (calls, 0, 0)
    assert server.requests[0].body["response_format"]["type"] == "json_schema"


async def test_a_cache_keeps_no_bad_reply(server, review, client):
    cache = ChatCompletionCache(client())
    server.script = always("judge", "I would rather not.")
    assert (await review(**SHORT, model_client=cache)).status == "no_verdict"
    server.script = at_first("judge", Completion(""))
    assert (await review(**SHORT, model_client=cache)).status == "decided"
