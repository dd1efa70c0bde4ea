"""A debate in the outer stream, in traces and in a notebook."""

import asyncio
import json
import threading

import pytest
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.ui import Console
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from autogen_debate import DebateTeam
from autogen_debate.reports import to_memo

from .support.chat import panel, sources, tool_call
from .support.replies import PROPOSAL, QUESTION, default_reply
from .support.scripts import STREAMING, always, at_first
from .support.server import Completion, Raw, error

SEATS = ["correctness", "risk", "operations", "proposer", "judge"]


def chat(app, **keywords):
    agents = [app.agent("writer", PROPOSAL), panel(**keywords), app.agent("editor", "Edited.")]
    return RoundRobinGroupChat(agents, termination_condition=TextMentionTermination("It is rare."), max_turns=3)


def chunks_of(messages):
    return [message for message in messages if message.type == "ModelClientStreamingChunkEvent"]


@pytest.mark.parametrize(("keywords", "shown"), [({}, []), ({"stream_turns": True}, SEATS)])
async def test_turns_are_events_that_neither_agents_nor_conditions_get(keywords, shown, app, server):
    result = await chat(app, **keywords).run(task=QUESTION)
    events = [message for message in result.messages if message.type == "ThoughtEvent"]
    assert [event.source for event in events] == shown
    assert any("It is rare." in event.content for event in events) == bool(shown)
    assert sources(result) == ["user", "writer", "panel", "editor"]
    assert [message.get("name") for message in server.requests[-1].body["messages"][1:]] == ["user", "writer", "panel"]
    counted = sum(message.models_usage.completion_tokens for message in result.messages if message.models_usage)
    assert counted == sum(request.reply_tokens for request in server.requests)


async def test_words_arrive_while_the_model_still_writes_and_seats_never_mix(app):
    go_on = threading.Event()
    app.panel = always("correctness", lambda request: Completion(default_reply(request), stall=(130, go_on)))
    seen = []
    async for message in chat(app, model_client_stream=True).run_stream(task=QUESTION):
        seen.append(message)
        if getattr(message, "type", "") == "ModelClientStreamingChunkEvent" and not go_on.is_set():
            assert "Orders fail." not in message.content
            go_on.set()
    *messages, result = seen
    inner = [message.source for message in messages if message.type.endswith("Event")]
    assert inner == sorted(inner, key=SEATS.index)
    words = "".join(chunk.content for chunk in chunks_of(messages) if chunk.source == "correctness")
    assert "Large customers make one shard hot. On a busy day. Orders fail." in words and "{" not in words
    assert not chunks_of(result.messages)


async def test_console_shows_each_turn_and_also_one_that_broke_off(app, capsys):
    app.panel = always("risk", Completion('{"objections": [{"problem": "Half a', "content_filter"))
    await Console(chat(app, model_client_stream=True).run_stream(task=QUESTION))
    debate = capsys.readouterr().out.partition("(panel)")[0]
    assert all(words in debate for words in ("One disk failure", "It is rare.", "Risk challenger was not heard"))


async def test_a_nested_team_and_a_tool_stream_too(app):
    boss = app.agent(
        "boss",
        tool_call("panel", json.dumps({"question": QUESTION})),
        tools=[panel(model_client_stream=True).as_tool()],
    )
    for member in (boss, panel(DebateTeam, model_client_stream=True)):
        *messages, _ = [item async for item in RoundRobinGroupChat([member], max_turns=1).run_stream(task=QUESTION)]
        assert {chunk.source for chunk in chunks_of(messages)} == set(SEATS)


async def test_closing_the_stream_stops_the_debate(server):
    stream = panel(stream_turns=True).on_messages_stream([TextMessage(content=QUESTION, source="user")], None)
    assert (await anext(stream)).source == "proposer"
    await stream.aclose()
    await asyncio.sleep(0.05)
    assert len(server.requests) == 1


@pytest.mark.parametrize("mode", STREAMING)
async def test_a_reply_in_parts_is_read_without_its_thinking(mode, review, server):
    def in_parts(request):
        text = json.dumps(default_reply(request))
        parts = [{"type": "thinking", "thinking": [{"type": "text", "text": '{"objections": []}'}]}]
        parts += [{"type": "text", "text": piece} for piece in (text[:30], text[30:])]
        envelope = {"id": "1", "created": 1, "model": "test"}
        if not request.body.get("stream"):
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": parts}}
            return Raw(200, envelope | {"object": "chat.completion", "choices": [choice]})
        choices = [{"index": 0, "delta": {"content": [part]}} for part in parts]
        choices[-1]["finish_reason"] = "stop"
        return Raw(200, "".join(f"data: {json.dumps(envelope | {'choices': [item]})}\n\n" for item in choices))

    server.script = always("risk", in_parts)
    report = await review(rounds=1, **STREAMING[mode])
    assert len(server.of("risk")) == 1
    assert [item.problem for item in report.objections if item.raised_by == "risk"] == ["A leak exposes every account."]


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)  # The public setter works once in a process.
    return exporter


async def test_each_debate_turn_and_call_is_a_span_under_the_callers(spans, app, server):
    app.panel = at_first("risk", error(503, "Busy"))
    with trace.get_tracer("app").start_as_current_span("request"):
        await chat(app).run(task=QUESTION)
    by_id = {span.context.span_id: span for span in spans.get_finished_spans()}

    def path(span):
        return [*path(by_id[span.parent.span_id]), span.name] if span.parent else [span.name]

    ours = [span for span in by_id.values() if span.instrumentation_scope.name == "autogen_debate"]
    calls = [span for span in ours if span.name == "chat openai:test"]
    assert sorted(path(span)[-2] for span in calls) == sorted(f"turn {seat}" for seat in [*SEATS, "risk"])
    assert {(path(span)[0], *path(span)[-4:-2]) for span in calls} == {
        ("request", "invoke_agent panel", "debate panel")
    }
    assert [span.attributes["debate.seat"] for span in ours if not span.status.is_ok] == ["risk"]
    tokens = sum(span.attributes["gen_ai.usage.output_tokens"] for span in calls)
    assert tokens == sum(request.reply_tokens for request in server.requests if request.model == "test")
    [debate] = [span for span in ours if span.name == "debate panel"]
    assert (debate.attributes["debate.status"], debate.attributes["debate.decision"]) == ("decided", "revise")
    assert "shard" not in str([dict(span.attributes) for span in ours]).lower()


async def test_a_report_renders_itself_in_a_notebook(review):
    report = await review("Should we <script>shard</script>?", rounds=1)
    assert report._repr_markdown_() == to_memo(report, stored=False)
    assert "debate show" not in report._repr_markdown_()
    assert "<script>" not in report._repr_markdown_().replace("\\<", "")
