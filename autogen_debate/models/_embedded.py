"""An AutoGen client for a model that runs in this process, on mistralrs."""

import asyncio
import ctypes
import json
import math
import os
import queue
import sys
import threading
import time
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Self

from autogen_core import CancellationToken, Component
from autogen_core.models import (
    AssistantMessage,
    CreateResult,
    LLMMessage,
    ModelInfo,
    RequestUsage,
    SystemMessage,
)
from autogen_core.tools import Tool, ToolSchema
from pydantic import BaseModel

from ..errors import ScenarioError
from . import _weights
from ._base_client import BaseClient
from ._failures import ModelFailure
from ._grammar import grammar_for
from ._schemas import ODDS

MAX_CONTEXT_TOKENS = 16_384
SMALL_MODEL_BYTES = 7_000_000_000
# Small models lose the thread on unlikely tokens, so the tail is cut whatever the temperature.
SAMPLING = {"top_k": 40, "min_p": 0.25}
# On a CPU, mistralrs never evicts from its prefix cache, and keeps each call in whole blocks.
CACHE_BLOCK_TOKENS = 512
MOST_CACHED_BYTES = 4_800_000_000
FIRST_TOKEN = {"stream": False, "max_tokens": 1, "temperature": 1.0, "logprobs": True, "top_logprobs": 20}
SHARED_SYSTEM_MESSAGE = "You are a member of a panel that examines a question."


class _Engine:
    """One loaded model and the one thread that may talk to it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.context_tokens = MAX_CONTEXT_TOKENS
        self.weight_bytes = 0
        self.system_suffix = ""
        self._runner: Any = None
        self._cached_blocks = self._block_bytes = 0
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        threading.Thread(target=self._work, name="embedded-model", daemon=True).start()

    def _work(self) -> None:
        while True:
            self._jobs.get()()

    async def run(self, request: Mapping[str, Any] | None) -> AsyncGenerator[Any, None]:
        """The chunks of one reply. With no request, it only loads the model."""
        loop, abandoned = asyncio.get_running_loop(), threading.Event()
        chunks: asyncio.Queue[Any] = asyncio.Queue()

        def send(item: object) -> None:
            if not abandoned.is_set() and not loop.is_closed():
                loop.call_soon_threadsafe(chunks.put_nowait, item)

        def job() -> None:
            try:
                if abandoned.is_set():
                    return
                for chunk in self._generate(request):
                    if abandoned.is_set():
                        break
                    send(chunk)
                send(None)
            except BaseException as error:  # A Rust panic is no Exception.
                send(error if isinstance(error, Exception) else RuntimeError(str(error)))

        self._jobs.put(job)
        try:
            while (item := await chunks.get()) is not None:
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            abandoned.set()

    def _generate(self, request: Mapping[str, Any] | None) -> Iterator[Any]:
        os.environ.setdefault("RUST_LOG", "off")
        from mistralrs import ChatCompletionRequest

        if self._cached_blocks * self._block_bytes >= MOST_CACHED_BYTES:
            self._unload()
        self.load()
        if request is None:
            return
        self._cached_blocks += 1
        messages = [
            item | {"content": item["content"] + self.system_suffix} if item["role"] == "system" else item
            for item in request["messages"]
        ]
        settings = {**request, "model": "default", "messages": messages, "enable_thinking": False}
        response = self._runner.send_chat_completion_request(ChatCompletionRequest(**settings))
        for chunk in response if request["stream"] else [response]:
            if chunk.usage:
                self._cached_blocks += chunk.usage.total_tokens // CACHE_BLOCK_TOKENS
            yield chunk

    def _unload(self) -> None:
        self._runner, self._cached_blocks = None, 0
        time.sleep(1)  # The engine's own threads free the model.
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)  # Or glibc keeps the freed memory from the next engine's threads.

    def load(self) -> None:
        if self._runner is not None:
            return
        from mistralrs import Runner, Which

        folder = _weights.fetch(self.name)
        config = _weights.read_config(folder)
        self.context_tokens = min(config.get("max_position_embeddings", MAX_CONTEXT_TOKENS), MAX_CONTEXT_TOKENS)
        self._block_bytes = CACHE_BLOCK_TOKENS * _weights.cache_bytes_per_token(config)
        self.system_suffix = f" {_weights.SYSTEM_OVERRIDE}" if _weights.has_system_override(folder) else ""
        self.weight_bytes = _weights.size(folder)
        kind = _weights.quantisation(folder)
        plain: Any = Which.Plain
        if copy := kind and _weights.quantised_copy(folder, kind):
            which, kind = plain(str(copy), from_uqff=sorted(path.name for path in copy.glob("*.uqff"))), None
        else:
            which = plain(str(folder))
        try:
            # A quantised batch fails on the CPU, hence one sequence.
            self._runner = Runner(which=which, in_situ_quant=kind, max_seqs=1, prefix_cache_n=4)
        except ValueError as error:
            cause = str(error).splitlines()[0]
            raise ScenarioError(f"mistralrs cannot load {self.name} ({cause}). Name another model.") from error


_engine = cache(_Engine)


class EmbeddedConfig(BaseModel):
    model: str


class EmbeddedChatCompletionClient(BaseClient, Component[EmbeddedConfig]):
    """A Hugging Face repository or a folder of safetensors, run on this machine. It loads at its first use."""

    component_type = "model"
    component_config_schema = EmbeddedConfig
    component_provider_override = "autogen_debate.models.EmbeddedChatCompletionClient"

    def __init__(self, model: str | None = None) -> None:
        _weights.require_extra()
        self.model = model or _weights.default_repository()
        self._engine = _engine(self.model)

    async def load(self) -> int:
        """Download and load the model now, and return the length of its context in tokens."""
        async for _ in self._engine.run(None):
            pass
        return self._engine.context_tokens

    @property
    def is_small(self) -> bool:
        return 0 < self._engine.weight_bytes < SMALL_MODEL_BYTES

    @property
    def known_as(self) -> str:
        """The default model that has these weights, so that a copy in a folder is known too."""
        return next((name for name, size in _weights.WEIGHT_BYTES.items() if size == self._engine.weight_bytes), "")

    async def create_stream(
        self,
        messages: Sequence[LLMMessage],
        *,
        tools: Sequence[Tool | ToolSchema] = (),
        tool_choice: object = "auto",
        json_output: bool | type[BaseModel] | None = None,
        extra_create_args: Mapping[str, Any] = {},
        cancellation_token: CancellationToken | None = None,
    ) -> AsyncGenerator[str | CreateResult, None]:
        if tools:
            raise ScenarioError("The embedded model cannot call tools. Give this seat another model.")
        options = dict(extra_create_args)
        schema = options.pop("schema", None)
        if json_output:
            schema = {"type": "object"} if json_output is True else json_output.model_json_schema()
        chat = _chat(messages, options.pop("shared_prefix", 0))
        request: dict[str, Any] = {"messages": chat, "stream": True, "max_tokens": 1024} | SAMPLING | options
        if schema and ODDS in schema:
            request = {"messages": chat, **FIRST_TOKEN}
        elif schema:
            request |= {"grammar": json.dumps(grammar_for(schema)), "grammar_type": "json_schema"}
        text, finish, usage = "", None, RequestUsage(0, 0)
        chunks = self._engine.run(request)
        try:
            while True:
                waiting = asyncio.ensure_future(anext(chunks, None))
                if cancellation_token:
                    cancellation_token.link_future(waiting)
                if (chunk := await waiting) is None:
                    break
                finish = chunk.choices[0].finish_reason
                if chunk.usage:
                    usage = RequestUsage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
                if not request["stream"]:
                    text, finish = json.dumps({"log_odds": _log_odds(chunk.choices[0].logprobs)}), "stop"
                elif piece := chunk.choices[0].delta.content:
                    text += piece
                    yield piece
        except ValueError as error:
            if "sequence length is greater" in str(error):
                raise ModelFailure("overflow", str(error).splitlines()[0]) from error
            raise
        finally:
            await chunks.aclose()
        self._usage = RequestUsage(
            self._usage.prompt_tokens + usage.prompt_tokens, self._usage.completion_tokens + usage.completion_tokens
        )
        reason: Any = finish if finish in ("stop", "length") else "unknown"
        yield CreateResult(finish_reason=reason, content=text, usage=usage, cached=False)

    @property
    def model_info(self) -> ModelInfo:
        return ModelInfo(
            vision=False, function_calling=False, json_output=True, structured_output=True, family="unknown"
        )

    def remaining_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return self._engine.context_tokens - self.count_tokens(messages)

    def _to_config(self) -> EmbeddedConfig:
        return EmbeddedConfig(model=self.model)

    @classmethod
    def _from_config(cls, config: EmbeddedConfig) -> Self:
        return cls(config.model)


def _log_odds(logprobs: Any) -> float:
    """Of "yes" against "no". A word that is not among the likeliest tokens counts as the last of them."""
    likeliest = [((item.bytes or "").strip().lower(), item.logprob) for item in logprobs.content[0].top_logprobs]
    yes, no = (sum(math.exp(chance) for token, chance in likeliest if token == word) for word in ("yes", "no"))
    if not (yes or no):
        raise ModelFailure("unreadable", "the model answers a yes-or-no question with neither")
    least = math.exp(min(chance for _, chance in likeliest))
    return round(math.log((yes or least) / (no or least)), 2)


def _chat(messages: Sequence[LLMMessage], shared_prefix: int) -> list[dict[str, str]]:
    if shared_prefix and len(messages) == 2:
        # Reading is most of a CPU's work. With the role after the documents, all seats share one cached prefix.
        role, view = (str(message.content) for message in messages)
        merged = f"{view[:shared_prefix]}\n\n{role}{view[shared_prefix:]}"
        return [{"role": "system", "content": SHARED_SYSTEM_MESSAGE}, {"role": "user", "content": merged}]
    roles: dict[type, str] = {SystemMessage: "system", AssistantMessage: "assistant"}
    return [{"role": roles.get(type(message), "user"), "content": str(message.content)} for message in messages]
