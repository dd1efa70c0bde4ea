"""Reaching models: providers, the embedded model, retries and cost."""

from ._ask import Backend, ask
from ._base_client import BaseClient
from ._budget import Budget, Cost, no_aftermath
from ._call import MAX_TOOL_ROUNDS, ModelCall, SeatClient
from ._context import CallContext, Policy, Question
from ._embedded import EmbeddedChatCompletionClient
from ._failures import ModelFailure, is_provider_error
from ._keys import known_keys, redact
from ._model import SCRIPTED, Connect, Model, address_of, adopt, connect, debates_for, priced, sharing_clients
from ._named import client_for, default_spec, named_default, parse_spec
from ._parameters import Capabilities, Request, schema_in_words
from ._providers import EMBEDDED, BaseUrl, ModelSpec, Price, Strict, checked_url, is_loopback, providers
from ._replies import CUT, choice_among, fragments, holds_more, read_reply, without_thinking
from ._schemas import (
    ITEMS,
    LEAD_IN,
    MAY_BE_EMPTY,
    OPENINGS,
    PATTERN,
    RANKED_ABOVE,
    SHAPES,
    Schema,
    listed,
    nullable,
    odds,
    one_of,
    optional,
    record,
    text,
    whole_number,
)
from ._tokens import estimate_tokens

__all__ = ["EmbeddedChatCompletionClient", "client_for"]
