"""What a turn costs with a model that takes no time: our code, AutoGen's runtime and the store."""

import gc
import json
import statistics
import time
import tracemalloc
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from autogen_core.models import CreateResult, LLMMessage, ModelInfo, RequestUsage

from autogen_debate import Store
from autogen_debate.models._base_client import BaseClient

from .replies import Writer, count_tokens
from .teams import INFO, QUESTION, ours

TURNS_TIMED = 600


class InstantClient(BaseClient):
    def __init__(self) -> None:
        super().__init__()
        self._writer, self.seconds = Writer(), 0.0

    async def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> AsyncGenerator[Any, None]:
        started, prompt = time.perf_counter(), "\n".join(str(message.content) for message in messages)
        reply = self._writer.reply(
            prompt, json.loads(prompt.rsplit("with its keys as they are:\n", 1)[1].split("\n")[0])
        )
        self.seconds += time.perf_counter() - started
        usage = RequestUsage(count_tokens(prompt), count_tokens(reply))
        yield CreateResult(finish_reason="stop", content=reply, usage=usage, cached=False)

    @property
    def model_info(self) -> ModelInfo:
        return INFO

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return 100_000


async def milliseconds_a_turn(rounds: int, store: Store | None) -> float:
    """The median of several debates."""
    times = []
    for _ in range(max(TURNS_TIMED // (4 * rounds + 1), 5)):
        team = ours(client := InstantClient(), rounds, store=store)
        started = time.perf_counter()
        await team.run(task=QUESTION)
        times.append((time.perf_counter() - started - client.seconds) / len(team.report().turns))
    return statistics.median(times) * 1000


async def kilobytes_a_turn(rounds: int, store: Store) -> float:
    """What a finished debate still holds."""
    team = ours(InstantClient(), rounds, store=store)
    tracemalloc.start()
    await team.run(task=QUESTION)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / len(team.report().turns) / 1000
