"""OpenTelemetry spans. They do nothing until the app sets a tracer provider, and hold no one's text."""

import time

from opentelemetry import trace

from ..record import Call


def tracer() -> trace.Tracer:
    return trace.get_tracer("autogen_debate")


def trace_call(call: Call) -> None:
    """A span for a call that has just ended, under the current one."""
    attributes: dict[str, str | int] = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": call.model,
        "gen_ai.usage.input_tokens": call.prompt_tokens,
        "gen_ai.usage.output_tokens": call.completion_tokens,
        "debate.seat": call.speaker,
    }
    started = time.time_ns() - int(call.seconds * 1e9)
    span = tracer().start_span(
        f"chat {call.model}", kind=trace.SpanKind.CLIENT, attributes=attributes, start_time=started
    )
    if call.error:
        span.set_status(trace.StatusCode.ERROR)
    span.end()
