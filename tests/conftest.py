import gc
import os
import signal
from functools import partial

import pytest
from autogen_ext.models.openai import OpenAIChatCompletionClient

from autogen_debate import DebateTeam
from autogen_debate.models._providers import providers

from .support.chat import App
from .support.command import in_process
from .support.github import TOKEN, GitHub
from .support.replies import QUESTION
from .support.server import Server
from .support.site import Site, ThreadSite

MODEL_INFO = {
    "vision": False, "function_calling": True, "json_output": True, "structured_output": True, "family": "unknown",
}  # fmt: skip

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Also for fixtures that outlast a test: nothing reads the config file of whoever runs the tests.
os.environ["DEBATE_CONFIG"] = os.devnull


def pytest_collection_modifyitems(items):
    """The longest go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in ("test_temporal.py", "test_embedded_model.py"))


def pytest_collection_finish():
    gc.freeze()  # Or each full collection walks all that the imports built.
    gc.set_threshold(20_000, 2, 2)  # As the command does.


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Each test has its own data folder and its own server, which is the default model and every provider's address."""
    server = Server()
    for name in list(os.environ):
        if name.startswith(("DEBATE_", "OPENAI_", "AZURE_", "TEMPORAL_", "GITHUB_", "GH_")) or name.endswith(
            "_API_KEY"
        ):
            monkeypatch.delenv(name)
    for provider in providers():
        monkeypatch.setenv(f"DEBATE_{provider.upper()}_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("GITHUB_API_URL", server.url)
    monkeypatch.setenv("DEBATE_MODEL", "openai:test")
    monkeypatch.setenv("DEBATE_CONFIG", os.devnull)
    monkeypatch.setenv("DEBATE_HOME", str(tmp_path / "home"))
    yield server
    server.close()


@pytest.fixture
def client(server):
    """Builds AutoGen's own OpenAI client, as a user would."""

    def build(model="test", **info):
        info = MODEL_INFO | info
        return OpenAIChatCompletionClient(model=model, base_url=server.url, api_key="none", model_info=info)

    return build


@pytest.fixture
def app(server, client):
    return App(server, client)


@pytest.fixture
def review():
    """Runs a whole debate, with no pause between retries, and returns its report."""

    async def run(question=QUESTION, format="review", **keywords):
        team = DebateTeam.from_format(format, **{"backoff": 0} | keywords)
        await team.run(task=question)
        return team.report()

    return run


@pytest.fixture
def site(server):
    site = Site("--offer", "openai:strong")
    yield site
    site.stop()


@pytest.fixture
def web(server):
    site = ThreadSite(limits={"backoff": 0})
    yield site
    site.stop()


@pytest.fixture
def github(server, monkeypatch):
    github = GitHub()
    monkeypatch.setenv("GITHUB_API_URL", github.url)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    yield github
    github.close()


@pytest.fixture
def command(capsys):
    return partial(in_process, capsys)
