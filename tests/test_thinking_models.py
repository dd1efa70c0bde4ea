"""Models that think before they answer: their room, their tools, and the limits that a large request meets."""

import json

import pytest

from .support.replies import PROPOSAL, default_reply
from .support.scripts import STREAMING, limit_of
from .support.server import Completion, count_tokens, error
from .test_long_documents import content, long_text, unseen

SHORT = {"proposal": PROPOSAL, "rounds": 1}
THOUGHT = 20_000
CUTS = {
    "hidden": lambda limit: Completion("", "length", usage={"prompt_tokens": 500, "completion_tokens": limit}),
    "shown": lambda limit: Completion("", "length", {"reasoning_content": "Hm. " * limit}, usage=False),
    "inline": lambda limit: Completion("<think>" + "Hm. " * limit, "length"),
    "as an error": lambda limit: error(400, "Not finished, because max_tokens or model output limit was reached."),
}


def thinking(cut=CUTS["hidden"], script=lambda request: None):
    return lambda request: cut(limit_of(request)) if limit_of(request) < THOUGHT + 500 else script(request)


@pytest.mark.parametrize("cut", CUTS)
async def test_a_long_thinker_finishes_by_default_and_is_cut_off_only_at_first(server, review, cut):
    server.script = thinking(CUTS[cut])
    report = await review()
    assert (report.status, report.unheard) == ("decided", [])
    assert sum(limit_of(request) < THOUGHT for request in server.requests) == 1


async def test_a_text_that_fills_the_context_is_split_to_leave_room_for_thinking(server, review):
    text = long_text(count=1700)
    server.script = thinking(lambda limit: Completion("", "length"), content)
    report = await review(proposal=text, model={"name": "openai:test", "context_tokens": 64_000})
    server.requests[:] = [request for request in server.requests if limit_of(request) > THOUGHT]
    assert (report.verdict.decision, unseen(server, text)) == ("approve", [])
    assert max(count_tokens(request.prompt) + limit_of(request) for request in server.requests) <= 64_000


@pytest.mark.parametrize(
    "refusal",
    [
        lambda asked: error(402, f"Add credits, or fewer max_tokens. You asked {asked}, but can only afford 27342."),
        lambda asked: error(400, f"max_tokens: {asked} > 32000, which is the maximum allowed number of output tokens"),
        lambda asked: error(429, f"Request too large on tokens per min (TPM): Limit 32000, Requested {asked}."),
    ],
)
async def test_room_for_thinking_is_lowered_to_what_the_provider_allows(server, review, refusal):
    server.script = thinking(script=lambda request: refusal(limit_of(request)) if limit_of(request) > 32_000 else None)
    report = await review(**SHORT)
    assert (report.status, report.unheard) == ("decided", [])


async def test_a_request_above_the_tokens_a_minute_is_made_smaller(server, review):
    def limited(request):
        size = count_tokens(request.prompt) + limit_of(request)
        message = (
            f"Request too large for test in organization org-1 on tokens per min (TPM): Limit 8000, Requested {size}."
        )
        return error(429, message, code="rate_limit_exceeded") if size > 8000 else content(request)

    server.script, text = limited, long_text()
    report = await review(proposal=text)
    assert (report.verdict.decision, unseen(server, text)) == ("approve", [])
    assert sum(not request.answered for request in server.requests) <= 3


def look_up(table: str) -> str:
    """The size of a table."""
    return f"{table} has forty rows."


def calling(request, **more):
    """Two calls in each of two rounds."""
    done = request.prompt.count("forty rows")
    if request.seat != "judge" or done >= 4:
        return None
    functions = [{"name": "look_up", "arguments": json.dumps({"table": f"t{done + at}"})} for at in range(2)]
    calls = [{"id": f"c{done + at}", "type": "function", "function": function} for at, function in enumerate(functions)]
    calls[0] |= {key: {"google": {"thought_signature": f"sig {done}"}} for key in more.get("signed", ())}
    return Completion(
        None, "tool_calls", {"tool_calls": calls, **dict.fromkeys(more.get("reasoned", ()), f"Hm {done}")}
    )


def quoted(server):
    return [message for message in server.of("judge")[-1].body["messages"] if message["role"] == "assistant"]


@pytest.mark.parametrize("mode", STREAMING)
async def test_deepseek_gets_its_reasoning_back_with_its_tool_calls(server, review, mode):
    server.script = lambda request: calling(request, reasoned=["reasoning_content"])
    report = await review(**SHORT, **STREAMING[mode], model="deepseek:test", tools={"judge": [look_up]})
    assert report.status == "decided"
    assert [(said["reasoning_content"], said["content"]) for said in quoted(server)] == [("Hm 0", None), ("Hm 2", None)]


@pytest.mark.parametrize("mode", STREAMING)
async def test_gemini_gets_its_signature_back_on_the_call_that_bore_it(server, review, mode):
    server.script = lambda request: calling(request, signed=["extra_content"])
    report = await review(**SHORT, **STREAMING[mode], model="gemini:test", tools={"judge": [look_up]})
    calls = [call for said in quoted(server) for call in said["tool_calls"]]
    assert report.status == "decided" and [call["id"] for call in calls] == ["c0", "c1", "c2", "c3"]
    signatures = [call.get("extra_content", {}).get("google", {}).get("thought_signature") for call in calls]
    assert signatures == ["sig 0", None, "sig 2", None]


async def test_reasoning_is_switched_off_only_for_tools_that_refuse_it(server, review):
    def script(request):
        if request.body.get("tools") and request.body.get("reasoning_effort") != "none":
            return error(400, "Function tools with reasoning_effort are not supported for gpt-5.6.")
        return calling(request)

    server.script = script
    report = await review(**SHORT, tools={"judge": [look_up]})
    assert report.status == "decided" and "reasoning_effort=none" in " ".join(report.warnings)
    assert all(request.body.get("tools") for request in server.requests if "reasoning_effort" in request.body)


def writing_the_cache(request):
    reply, tokens = default_reply(request), count_tokens(request.prompt)
    details = {"cache_write_tokens": tokens}
    usage = {"prompt_tokens": tokens, "completion_tokens": 10, "prompt_tokens_details": details}
    return Completion(reply, usage=usage)


@pytest.mark.parametrize("priced", [{"model": "openai:gpt-5.6"}, {"prices": {"test": {"input": 5, "output": 0}}}])
async def test_cache_writes_are_counted_at_their_price(server, review, priced):
    def plain(request):
        return Completion(
            default_reply(request), usage={"prompt_tokens": count_tokens(request.prompt), "completion_tokens": 10}
        )

    server.script = plain
    without = (await review(**SHORT, **priced)).usage
    server.script = writing_the_cache
    written = (await review(**SHORT, **priced)).usage
    assert without.cost_usd * 1.15 < written.cost_usd <= without.cost_usd * 1.2501


async def test_a_budget_holds_when_every_prompt_is_written_to_the_cache(server, review):
    server.script = writing_the_cache
    for dollars in (thousandths / 1000 for thousandths in range(18, 31)):
        server.requests.clear()
        report = await review(proposal=PROPOSAL, budget_usd=dollars, prices={"test": {"input": 5, "output": 0}})
        billed = sum(count_tokens(request.prompt) for request in server.requests) * 6.25 / 1e6
        assert report.status == "decided" and billed <= dollars, report.stop_reason
