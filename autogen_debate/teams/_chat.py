"""The debate as an AutoGen group chat, for a panel that is already assembled."""

import asyncio
import copy
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import ExitStack, aclosing, contextmanager, nullcontext, suppress
from typing import Any

from autogen_agentchat.base import TaskResult
from autogen_agentchat.messages import (
    BaseAgentEvent,
    BaseChatMessage,
    ModelClientStreamingChunkEvent,
    TextMessage,
    ThoughtEvent,
)
from autogen_core import CancellationToken
from opentelemetry.trace import Span, StatusCode, use_span

from ..errors import DebateError, InputError, StoreError
from ..formats import CLERK
from ..interop import ConductedGroupChat, Pause, tracer
from ..record import STATE_TYPE, Report, Transcript, build_report, encodable
from ..reports import to_markdown
from ..selectors import as_selector
from ._answer import result_message
from ._conditions import Conditions
from ._conversation import Conversation, Submission
from ._debate import Debate
from ._gates import Reply
from ._messages import task_message, usage_of
from ._options import Options
from ._run import NOTHING_SAID, Run, Seat
from ._setup import Panel

Message = BaseAgentEvent | BaseChatMessage


class DebateChat(ConductedGroupChat):
    """The chat of a panel that is already assembled. Users see its public members on DebateTeam."""

    def __init__(self, options: Options, panel: Panel, transcript: Transcript | None = None) -> None:
        self._options, self._panel, self._transcript = options, panel, transcript
        self._selector = as_selector(options.selector or panel.scenario.selector)
        self._run: Run | None = None
        self._conversation = Conversation()
        seats = [Seat(seat, role.profile or seat, self._current_run) for seat, role in panel.scenario.roles.items()]
        description = options.description or panel.scenario.description or "A debate."
        super().__init__(options.name, description, seats, self._current_run)

    def _current_run(self) -> Run:
        assert self._run is not None
        return self._run

    def report(self) -> Report:
        """The result so far: what `debate run --json` prints."""
        if self._transcript is None:
            raise DebateError("There is no debate to report on. Run the team first.")
        return build_report(self._transcript, running=self._run is not None)

    async def answer(
        self,
        *,
        approve: bool = False,
        reject: bool = False,
        guidance: str = "",
        grant_round: bool = False,
        overrule: Mapping[str, str] | None = None,
        say: str = "",
        reason: str = "",
        by: str = "user",
    ) -> None:
        """Answer the gate at which the debate waits. Then `run()` carries on."""
        await self._require_idle("take an answer")
        transcript, store = self._transcript, self._options.store
        if transcript is None:
            raise DebateError("There is no debate to answer. Run the team first.")
        reply = Reply(by, approve, reject, guidance, grant_round, overrule or {}, say, reason)
        with store.claim(transcript) if store else nullcontext():
            for event in await reply.events(self._panel.scenario, transcript, self._panel.speakers(transcript)):
                transcript.append(event)
            if store:
                store.save(transcript)

    async def run_stream(
        self,
        *,
        task: str | BaseChatMessage | Sequence[BaseChatMessage] | None = None,
        cancellation_token: CancellationToken | None = None,
        output_task_messages: bool = True,
    ) -> AsyncGenerator[Message | TaskResult, None]:
        """The task, a message for each turn, the report, and the TaskResult."""
        await self._require_idle("run")
        transcript, opening = await self._take_task(task, cancellation_token, output_task_messages)
        messages: list[Message] = list(opening) if output_task_messages else []
        calls_before, stop_reason = len(transcript.calls), None
        conditions = Conditions(self._panel.scenario, self._options.close_when, self._options.termination_condition)
        for message in messages:
            yield message
        try:
            if not transcript.finished:
                async with aclosing(self._debate(transcript, conditions, cancellation_token)) as turns:
                    async for message in turns:
                        if not isinstance(message, ModelClientStreamingChunkEvent):
                            messages.append(message)
                        yield message
            report = self.report()
            if report.status != "interrupted":
                clerk_calls = [call for call in transcript.calls[calls_before:] if call.speaker == CLERK]
                usage = usage_of(clerk_calls) if clerk_calls else None
                result = result_message(report, self._panel.scenario, self.name, to_markdown(report), usage)
                await conditions.show([result])
                stop_reason = conditions.stop_reason if report.status == "decided" else None
                messages.append(result)
                yield result
        finally:
            await conditions.reset()
        yield TaskResult(messages=messages, stop_reason=stop_reason or report.stop_reason)

    async def _take_task(
        self,
        task: str | BaseChatMessage | Sequence[BaseChatMessage] | None,
        token: CancellationToken | None,
        echo: bool,
    ) -> tuple[Transcript, list[BaseChatMessage]]:
        # This is how an outer team calls, with only the messages that are new since our last turn.
        nested = isinstance(task, list) and not echo
        if isinstance(task, str):
            task = TextMessage(content=task, source="user")
        given = [task] if isinstance(task, BaseChatMessage) else list(task or ())
        if not all(isinstance(message, BaseChatMessage) for message in given):
            raise InputError("A task is a string, a chat message or a list of chat messages.")
        if given:
            conversation = (self._conversation if nested else Conversation()).hear(given, token)
            submission = await conversation.submission(self._options.proposal_from)
            self._transcript = Transcript(self._panel.header_for(submission))
            self._conversation = conversation if nested else Conversation()
        elif self._transcript is None:
            self._transcript = Transcript(self._panel.header(""))
            given = [task_message(self._transcript)]
        return self._transcript, given

    async def _debate(
        self, transcript: Transcript, conditions: Conditions, token: CancellationToken | None
    ) -> AsyncGenerator[Message, None]:
        options, loop = self._options, asyncio.get_running_loop()
        outbox: asyncio.Queue[Message | None] = asyncio.Queue()
        debate = Debate(transcript, self._panel, self._selector, conditions, options, outbox.put_nowait)

        def cancel() -> None:
            if not run.finished.is_set():
                loop.call_soon_threadsafe(run.abort, asyncio.CancelledError())

        with ExitStack() as held:
            if self._run is not None:
                raise DebateError("The team is already running. Wait for it, or build another team.")
            if options.store:
                held.enter_context(options.store.claim(transcript))
            self._follow_event_loop()
            span = held.enter_context(self._span(transcript))
            run = self._run = Run(debate, span)
            if token:
                token.add_callback(cancel)
            with use_span(span):
                chat = asyncio.create_task(self._chat(run, outbox))
            try:
                while (message := await outbox.get()) is not None:
                    if isinstance(message, Pause):
                        run.caught_up.set()
                    elif NOTHING_SAID not in message.metadata:
                        yield message
            except BaseException as error:  # The reader was cancelled or has closed the stream.
                run.abort(error if isinstance(error, Exception) else asyncio.CancelledError())
                raise
            finally:
                try:
                    await asyncio.shield(chat)
                finally:
                    self._note_interruption(run)
                    self._run = None
                    run.finished.set()
        if run.error:
            raise run.error

    @contextmanager
    def _span(self, transcript: Transcript) -> Iterator[Span]:
        """Not made the current span: that would leak to the reader of the stream between two messages."""
        attributes = {"debate.id": transcript.header.id, "debate.format": transcript.header.format}
        span = tracer().start_span(f"debate {self.name}", attributes=attributes)
        try:
            yield span
        finally:
            if span.is_recording():
                report = build_report(transcript)
                span.set_attribute("debate.status", report.status)
                span.set_attribute("debate.decision", report.verdict.decision if report.verdict else "")
                if report.status == "no_verdict":
                    span.set_status(StatusCode.ERROR)
            span.end()

    async def _chat(self, run: Run, outbox: asyncio.Queue[Message | None]) -> None:
        """AutoGen's own loop, in a task that nothing cancels."""
        try:
            await run.guarded(run.debate.begin)
            async for message in super().run_stream():
                if not isinstance(message, TaskResult):
                    outbox.put_nowait(message)
        finally:
            outbox.put_nowait(None)

    def _note_interruption(self, run: Run) -> None:
        transcript = run.debate.transcript
        if run.error and transcript.runs and transcript.ended is None:
            cancelled = isinstance(run.error, asyncio.CancelledError)
            with suppress(StoreError):  # The error in hand says more, and a debate without an ending resumes too.
                run.debate.end("interrupted", transcript.say("cancelled") if cancelled else encodable(str(run.error)))

    async def _require_idle(self, action: str) -> None:
        for _ in range(5):  # A stream that its reader dropped is closed by the loop, a few ticks later.
            if self._run is not None and not self._run.error:
                await asyncio.sleep(0)
        if self._run is not None and self._run.error:
            await self._run.finished.wait()
        if self._run is not None:
            raise DebateError(f"The team is running, so it cannot {action} now. Wait for it, or close its stream.")

    async def reset(self) -> None:
        await self._require_idle("reset")
        self._follow_event_loop()
        await super().reset()
        self._transcript, self._conversation = None, Conversation()

    async def save_state(self) -> Mapping[str, Any]:
        """The transcript, as plain JSON data. It can be taken at any moment, also during a run."""
        state: dict[str, Any] = {
            "type": STATE_TYPE,
            "transcript": self._transcript.dump() if self._transcript else None,
        }
        return state | {"heard": self._conversation.dump()} if self._conversation.heard else state

    async def load_state(self, state: Mapping[str, Any]) -> None:
        await self._require_idle("load a state")
        if state.get("type") != STATE_TYPE:
            raise InputError("This is not the state of a DebateTeam. Pass what its save_state() returned.")
        transcript = Transcript.load(state["transcript"]) if state.get("transcript") else None
        if transcript:
            scenario = self._panel.scenario
            phases = {phase.name for phase in scenario.phases}
            if (
                set(transcript.header.names) != set(scenario.roles)
                or {step.phase for step in transcript.steps} - phases
            ):
                raise InputError(
                    f"This state is from a debate among {', '.join(transcript.header.names)}, in the format "
                    f"{transcript.header.format}. Load it into a team with the same roles and phases."
                )
            if transcript.steps and transcript.steps[-1].selector_state:
                await self._selector.load_state(copy.deepcopy(transcript.steps[-1].selector_state))
        self._transcript, self._conversation = transcript, Conversation.load(state.get("heard", ()))


async def one_debate(
    options: Options, panel: Panel, submission: Submission, token: CancellationToken
) -> AsyncGenerator[BaseAgentEvent | Report, None]:
    """In a chat of its own, so that debates can run side by side. The events for an outer stream, then the report."""
    chat = DebateChat(await options.for_one_debate(), panel, Transcript(panel.header_for(submission)))
    shows_turns = options.stream_turns or options.model_client_stream
    async with aclosing(chat.run_stream(cancellation_token=token)) as stream:
        async for message in stream:
            if isinstance(message, BaseAgentEvent):
                yield message
            elif shows_turns and isinstance(message, TextMessage) and "phase" in message.metadata:
                # Every team can carry this event. It has no usage, which the panel's answer counts.
                yield ThoughtEvent(content=message.content, source=message.source, metadata=message.metadata)
    yield chat.report()
