"""A model that seats can call: its client, and what has been learned about it."""

import asyncio
import os
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from autogen_core import CacheStore
from autogen_core.models import ChatCompletionClient, ModelInfo

from ..errors import ScenarioError
from ..interop import is_cache, key_of, sdk_facts
from ..record import encodable, one_line
from ._embedded import EmbeddedChatCompletionClient
from ._failures import ADVICE, ModelFailure, from_exception
from ._http import http_client
from ._keys import known_keys, redact
from ._parameters import Capabilities, Request
from ._providers import ModelSpec, Price, is_loopback, providers
from ._schemas import for_server

SCRIPTED = "scripted"
"""The family of a client that is no model."""
UNKNOWN_CONTEXT_TOKENS = 120_000
# A small model that writes more is in a loop, and more room would only cost minutes.
SMALL_MODEL_REPLY_TOKENS = 900
FAILED_PROBES_BEFORE_STOP = 2
CACHE_WRITE_SURCHARGE = 0.25
MAX_MESSAGE_CHARACTERS = 500

_HOPELESS = ("credit", "key", "not_found")
_INFO = ModelInfo(vision=False, function_calling=True, json_output=True, structured_output=True, family="unknown")
_SLOTS: weakref.WeakKeyDictionary[asyncio.AbstractEventLoop, dict[tuple[str, int], asyncio.Semaphore]]
_SLOTS = weakref.WeakKeyDictionary()


@dataclass
class Health:
    """A model that has used up its retries gets single tries only, and soon none."""

    failure: ModelFailure | None = None
    failed_probes: int = 0
    seats: set[str] = field(default_factory=set)

    def suspect_for(self, seat: str) -> bool:
        """While only one seat has failed, the fault may lie in its prompt."""
        return seat in self.seats or len(self.seats) > 1

    def record(self, failure: ModelFailure, seat: str, *, was_probe: bool) -> None:
        if failure.cause in ("temporary", *_HOPELESS) and not self.stopped:
            self.failure = failure
            self.seats.add(seat)
            if was_probe:
                self.failed_probes += 1

    @property
    def stopped(self) -> bool:
        hopeless = self.failure is not None and self.failure.cause in _HOPELESS
        return hopeless or self.failed_probes >= FAILED_PROBES_BEFORE_STOP


@dataclass
class Model:
    label: str
    client: ChatCompletionClient
    family: Literal["openai", "anthropic", "embedded", "other"]
    capabilities: Capabilities
    address: str | None = None
    context_tokens: int = UNKNOWN_CONTEXT_TOKENS
    price: Price | None = None
    price_list: str | None = None
    key: str = field(default="", repr=False)
    key_variable: str = ""
    vision: bool = False
    scripted: bool = False
    small: bool = False
    """Small enough to need one short task at a time, and a tighter grammar."""
    repository: str = ""
    """Which of the two default embedded models this is, under whatever name."""
    reply_room: int = 1
    thinking_tokens: int = 0
    """A model that writes or thinks at length is cut off once; its later turns start with the room that it needed."""
    writes_cache: bool = False
    may_cut_prompts: bool = False
    """Without a word. The providers' own services refuse a prompt that is too long."""
    cache: CacheStore[Any] | None = None
    health: Health = field(default_factory=Health)

    @property
    def name(self) -> str:
        return self.label.partition(":")[2] or self.label

    @property
    def description(self) -> str:
        return f"{self.label} at {self.address}" if self.address else self.label

    @property
    def context_after_thinking(self) -> int:
        return self.context_tokens - min(self.thinking_tokens, self.context_tokens * 3 // 5)

    def learn(self, info: Mapping[str, Any]) -> None:
        """From the `model_info` of its client."""
        self.vision, self.scripted = bool(info.get("vision")), info.get("family") == SCRIPTED
        if self.scripted:
            self.price = _FREE

    def slots(self, concurrency: int) -> asyncio.Semaphore:
        """Shared by every debate in this event loop that uses the same endpoint."""
        limit = 1 if self.family == "embedded" else concurrency
        endpoints = _SLOTS.setdefault(asyncio.get_running_loop(), {})
        return endpoints.setdefault((self.address or self.label, limit), asyncio.Semaphore(limit))

    async def prepare(self) -> None:
        """Loading is no part of any call's deadline."""
        self.health = Health()
        if isinstance(self.client, EmbeddedChatCompletionClient):
            self.context_tokens = min(self.context_tokens, await self.client.load())
            self.small, self.repository = self.client.is_small, self.client.known_as
            if self.small:
                self.capabilities.longest_reply = SMALL_MODEL_REPLY_TOKENS

    def warn_if_small(self, warn: Callable[..., None]) -> None:
        if self.small:
            warn("small_model", model=self.name)

    def step_down(self, failure: ModelFailure, warn: Callable[..., None]) -> bool:
        """Stop sending the parameter that it refused, if it named one."""
        change = failure.sent and self.capabilities.step_down(failure.detail, failure.sent)
        if change:
            key = "parameter_replaced" if change[1] else "parameter_dropped"
            warn(key, model=self.label, parameter=change[0], replacement=change[1])
        return bool(change)

    def reply_limit(self, request: Request, prompt_tokens: int) -> int:
        wanted = self.capabilities.usual_reply or request.max_tokens * request.room + self.thinking_tokens
        fitting = max(self.context_tokens - prompt_tokens, request.max_tokens)
        return min(wanted, fitting, self.capabilities.longest_reply)

    def create_arguments(self, request: Request, arguments: dict[str, Any]) -> dict[str, Any]:
        if self.family == "embedded":
            schema = request.schema if self.small else for_server(request.schema)
            return arguments | {"schema": schema, "shared_prefix": request.shared_prefix}
        return arguments | dict.fromkeys(self.capabilities.withheld(arguments))

    def cost(self, prompt_tokens: int, completion_tokens: int, reads: int = 0, writes: int = 0) -> float | None:
        """Of the prompt's tokens, so many were read from the provider's cache, and so many written to it."""
        writes = min(writes, prompt_tokens)
        reads = min(reads, prompt_tokens - writes)
        if self.price:
            billed = prompt_tokens + writes * CACHE_WRITE_SURCHARGE
            return (billed * self.price.input + completion_tokens * self.price.output) / 1e6
        if self.price_list is None:
            return None
        import genai_prices

        usage = genai_prices.Usage(
            input_tokens=prompt_tokens,
            output_tokens=completion_tokens,
            cache_read_tokens=reads,
            cache_write_tokens=writes,
        )
        try:
            return float(genai_prices.calc_price(usage, self.name, provider_id=self.price_list).total_price)
        except LookupError:
            self.price_list = None  # The library would search its whole list again for every call.
            return None

    @cached_property
    def _keys(self) -> list[str]:
        return known_keys(self.key)

    def redact(self, text: str) -> str:
        """All that a server sends passes through here or through `failure` before anything else reads it."""
        return redact(encodable(text), self._keys)

    def failure(self, error: Exception) -> ModelFailure:
        failure = from_exception(error)
        # Shortened last, or a key that straddles the cut would keep its first half.
        message = one_line(self.redact(failure.message))[:MAX_MESSAGE_CHARACTERS]
        return replace(failure, message=message)

    def explain(self, failure: ModelFailure) -> str:
        advice = ADVICE.get(failure.cause, "")
        if failure.cause == "key" and self.key_variable:
            advice += f" It is read from {self.key_variable}."
        if failure.cause == "not_found" and self.address and _lacks_path(self.address):
            advice += f" Most servers need /v1 at its end: {self.address}/v1"
        return f"{self.label}: {failure.message.rstrip('.')}. {advice}".strip()


def _lacks_path(address: str) -> bool:
    official = (region.url for provider in providers().values() for region in provider.regions.values())
    return not urlsplit(address).path.strip("/") and address not in official


_FREE = Price(input=0, output=0)


def adopt(client: ChatCompletionClient) -> Model:
    """A client that the user built."""
    if is_cache(client):
        cache: Any = client
        return replace(adopt(cache.client), cache=cache.store)
    if isinstance(client, EmbeddedChatCompletionClient):
        return Model(f"local:{client.model}", client, "embedded", Capabilities("json_schema"), price=_FREE)
    if not isinstance(client, ChatCompletionClient):
        raise ScenarioError(f"{client!r} is no AutoGen ChatCompletionClient. To name a model, use model= instead.")
    key = key_of(client)
    if (facts := sdk_facts(client)) is None:
        return Model(type(client).__name__, client, "other", Capabilities(can_stream=False), key=key)
    if facts.family == "anthropic":
        capabilities = replace(Capabilities.of(providers()["anthropic"]), can_stream=False)
        capabilities.respect(facts.settings)
        model = Model(f"anthropic:{facts.model}", client, "anthropic", capabilities, facts.address, key=key)
        model.price_list = "anthropic"
        model.thinking_tokens = (facts.settings.get("thinking") or {}).get("budget_tokens") or 0
        return model
    info = client.model_info
    capabilities = Capabilities("json_object" if info["json_output"] else "prompt")
    if info.get("structured_output"):
        capabilities.json_mode = "json_schema"
    model = Model(facts.model, client, "openai", capabilities, facts.address, key=key, may_cut_prompts=True)
    for name, provider in providers().items():
        for region in provider.regions.values():
            if region.url == facts.address:
                model.label, model.capabilities = f"{name}:{facts.model}", Capabilities.of(provider)
                model.price_list, model.may_cut_prompts = region.prices or provider.prices, provider.self_hosted
    model.capabilities.respect(facts.settings)
    return model


def connect(spec: ModelSpec) -> Model:
    model = adopt(EmbeddedChatCompletionClient(spec.model)) if spec.embedded else _connect_hosted(spec)
    model.context_tokens = spec.context_tokens or model.context_tokens
    return model


Connect = Callable[[ModelSpec], Model]


def sharing_clients() -> Connect:
    """For many debates: one client a model, but each debate learns of failures and limits for itself."""
    connected: dict[str, Model] = {}

    def shared(spec: ModelSpec) -> Model:
        if (key := spec.model_dump_json()) not in connected:
            connected[key] = connect(spec)
        return replace(connected[key], health=Health())

    return shared


def debates_for(concurrency: int) -> int:
    """How many debates keep so many calls in flight. Each has one or more, but for the moments between its steps."""
    return concurrency + min(concurrency, 8)


def address_of(spec: ModelSpec) -> str:
    variable = providers()[spec.provider].url_variable
    try:
        address = spec.address()
    except ValueError as error:
        raise ScenarioError(f"The address of {spec.name} in the environment is wrong: {error}.") from error
    if address is None:
        raise ScenarioError(f"{spec.name} needs the address of your resource. Set {variable}, or pass --base-url.")
    return address


def _connect_hosted(spec: ModelSpec) -> Model:
    from autogen_ext.models.openai import OpenAIChatCompletionClient

    provider, site, address = providers()[spec.provider], spec.site(), address_of(spec)
    official = address == site.url or site.url is None
    key = os.environ.get(site.key, "").strip() if spec.send_key else ""
    if not key and official and not provider.self_hosted and not is_loopback(address):
        variables = " or ".join(dict.fromkeys(region.key for region in provider.regions.values()))
        raise ScenarioError(f"{spec.name} needs a key. Set {site.key if spec.region else variables}.")
    if not (key.isascii() and key.isprintable()):
        raise ScenarioError(f"{site.key} holds characters that no key has. Copy the key again.")
    usual = official or address == spec.model_copy(update={"base_url": None}).address()
    client = OpenAIChatCompletionClient(  # type: ignore[call-arg]
        http_client=http_client(address, key or "none", for_openai=spec.provider == "openai" and usual),
        model=spec.model,
        base_url=address,
        api_key=key or "none",
        model_info=_INFO,
        include_name_in_message=False,
        max_retries=0,
        timeout=None,
    )
    capabilities = Capabilities.of(provider)
    capabilities.extra_body |= spec.extra_body
    if not official and provider.limit_elsewhere:
        capabilities.limit_field = provider.limit_elsewhere
    return Model(
        spec.name,
        client,
        "openai",
        capabilities,
        address,
        price=_FREE if provider.self_hosted and is_loopback(address) else None,
        price_list=site.prices or provider.prices,
        key=key,
        key_variable=site.key,
        may_cut_prompts=provider.self_hosted or not official,
    )


def priced(model: Model, prices: Mapping[str, Price]) -> Model:
    model.price = prices.get(model.label) or prices.get(model.name) or model.price
    return model
