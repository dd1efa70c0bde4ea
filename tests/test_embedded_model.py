"""These download SmolLM2-135M-Instruct, 270 MB. It is too small to argue well, so they check form only."""

import asyncio

import pytest
from autogen_core.models import UserMessage
from pydantic import BaseModel

from autogen_debate import ScenarioError
from autogen_debate.models import EmbeddedChatCompletionClient, _embedded
from autogen_debate.models._failures import ModelFailure

from .support.command import debate
from .support.replies import PROPOSAL, QUESTION

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")  # Its threads spin while another test holds a core.


def test_a_whole_debate_on_the_embedded_model(server, tmp_path):
    (scenario := tmp_path / "short.yaml").write_text("max_objections: 1\nroles: {correctness: null, operations: null}")
    flags = ["--scenario", scenario, "--proposal", "-", "--model", f"local:{TINY}", "--json"]
    result = debate("run", QUESTION, *flags, stdin=PROPOSAL.encode())
    report = result.json
    assert (result.status, report["status"], server.requests) == (0, "decided", [])
    assert max(turn["round"] for turn in report["turns"]) == 1
    assert all(item["location"] and item["status"] in ("upheld", "dismissed") for item in report["objections"])
    assert report["usage"]["completion_tokens"] > 0
    assert "meant for trying things out" in " ".join(report["warnings"])


async def test_the_client_serves_any_agent_and_outlives_a_cancel():
    class Colour(BaseModel):
        warm: bool

    client = EmbeddedChatCompletionClient(TINY)
    stream = client.create_stream([UserMessage(content="Tell a very long story.", source="user")])
    await anext(stream)
    await stream.aclose()
    question = [UserMessage(content="Is red warm?", source="user")]
    results = await asyncio.gather(*(client.create(question, json_output=Colour) for _ in range(2)))
    assert all(isinstance(Colour.model_validate_json(result.content).warm, bool) for result in results)


async def test_the_engine_is_replaced_when_its_cache_is_full(monkeypatch):
    monkeypatch.setattr(_embedded, "MOST_CACHED_BLOCKS", 1)
    client, engines = EmbeddedChatCompletionClient(TINY), []
    for _ in range(2):
        reply = await client.create([UserMessage(content="Hello.", source="user")], extra_create_args={"max_tokens": 2})
        engines.append(client._engine._runner)
    assert reply.content
    assert engines[0] is not engines[1]


async def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(ScenarioError, match="not a model folder"):
        await EmbeddedChatCompletionClient(str(tmp_path)).load()


async def test_a_prompt_beyond_the_context_is_an_overflow():
    with pytest.raises(ModelFailure) as raised:
        await EmbeddedChatCompletionClient(TINY).create([UserMessage(content="订单" * 6000, source="user")])
    assert raised.value.cause == "overflow"
