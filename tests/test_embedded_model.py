"""These download SmolLM2-135M-Instruct, 270 MB. It is too small to argue well, so they check form only."""

import asyncio
import os
from types import SimpleNamespace

import huggingface_hub
import pytest
from autogen_core.models import UserMessage
from pydantic import BaseModel

from autogen_debate import ScenarioError
from autogen_debate.models import EmbeddedChatCompletionClient, ModelSpec, _embedded, _weights
from autogen_debate.models._failures import ModelFailure

from .support.command import debate
from .support.replies import PROPOSAL, QUESTION

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")  # Its threads spin while another test holds a core.


def test_a_whole_debate_on_the_embedded_model(server, tmp_path):
    (scenario := tmp_path / "short.yaml").write_text(
        "max_objections: 1\nroles: {correctness: null, operations: null, risk: {min_objections: 1}}"
    )
    flags = ["--scenario", scenario, "--proposal", "-", "--model", f"local:{TINY}", "--json"]
    result = debate("run", QUESTION, *flags, stdin=PROPOSAL.encode())
    report = result.json
    assert (result.status, report["status"], server.requests) == (0, "decided", [])
    assert max(turn["round"] for turn in report["turns"]) == 1
    assert report["objections"]  # The scenario asks for one, whatever the scores.
    assert all(item["ruling"]["score"] == item["score"] for item in report["objections"])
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
    monkeypatch.setattr(_embedded, "MOST_CACHED_BYTES", 1)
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


def test_the_odds_add_up_the_spellings_of_yes_and_of_no():
    def odds(**chances):
        likeliest = [SimpleNamespace(bytes=token, logprob=chance) for token, chance in chances.items()]
        return _embedded._log_odds(SimpleNamespace(content=[SimpleNamespace(top_logprobs=likeliest)]))

    assert (odds(Yes=-1, yes=-1, No=-2), odds(No=-1, The=-9)) == (1.69, -8)
    with pytest.raises(ModelFailure, match="neither"):
        odds(The=-1)


@pytest.mark.parametrize(
    ("gigabytes", "limit", "model"), [(24, "max", "3B"), (16, "max", "1.7B"), (64, "8000000000", "1.7B")]
)
def test_the_larger_model_is_the_default_only_where_it_fits(monkeypatch, tmp_path, gigabytes, limit, model):
    (container := tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(_weights, "CONTAINER_LIMITS", [container, tmp_path / "absent"])
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": 1000, "SC_PHYS_PAGES": gigabytes * 10**6}.get)
    assert model in ModelSpec.model_validate("local").name


def test_the_size_of_a_download_is_told_before_it_starts(monkeypatch, capsys):
    def download(name, file, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=3_100_000_000, will_download=file != "cached.safetensors")
        raise OSError("No network.")

    files = ["1.safetensors", "2.safetensors", "cached.safetensors", "onnx/config.json", "README.md"]
    listing = SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name: listing)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    with pytest.raises(ScenarioError, match="No network"):
        _weights.fetch("owner/model")
    assert capsys.readouterr().err == "Downloading owner/model: 6.2 GB.\n"


@pytest.fixture
def weights(monkeypatch, tmp_path):
    monkeypatch.setattr(_weights.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    (tmp_path / "model.safetensors").write_bytes(b"1")
    return tmp_path


def test_the_quantised_copy_is_written_by_one_thread(monkeypatch, weights):
    script = "import os, sys; open(sys.argv[2], 'w').write(os.environ['MISTRALRS_ISQ_SINGLETHREAD'])"
    monkeypatch.setattr(_weights, "_QUANTISE", script)
    monkeypatch.setattr(_weights, "QUANTISE_SECONDS_PER_BYTE", 60)
    assert (_weights.quantised_copy(weights, "Q8_0") / "weights.uqff").read_text() == "1"


def test_a_copy_that_hangs_is_given_up_and_not_tried_at_each_reload(monkeypatch, weights):
    monkeypatch.setattr(_weights, "_QUANTISE", "import time; time.sleep(60)")
    monkeypatch.setattr(_weights, "QUANTISE_SECONDS_PER_BYTE", 0.1)
    assert _weights.quantised_copy(weights, "Q8_0") is None
    monkeypatch.setattr(_weights, "_QUANTISE", "pass")
    monkeypatch.setattr(_weights, "QUANTISE_SECONDS_PER_BYTE", 60)
    assert _weights.quantised_copy(weights, "Q8_0") is None
    assert list((weights / "cache").iterdir()) == []
