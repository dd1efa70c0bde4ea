"""What the environment may add to a request, and which way it may send it. Every proxy here is the test's own."""

import os
import select
import socket
import threading
from contextlib import closing
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest

from autogen_debate import ScenarioError

from .support.replies import PROPOSAL
from .support.server import Server

SHORT = {"proposal": PROPOSAL, "rounds": 1}
OPENAI_SETTINGS = {
    "OPENAI_API_KEY": "sk-for-openai",
    "OPENAI_ADMIN_KEY": "admin-for-openai",
    "OPENAI_ORG_ID": "org-for-openai",
    "OPENAI_PROJECT_ID": "project-for-openai",
    "OPENAI_CUSTOM_HEADERS": "X-Team: team-for-openai\nAuthorization: Bearer gateway-for-openai",
}


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


async def test_openais_settings_reach_openai_alone(server, review, monkeypatch):
    for name, value in (OPENAI_SETTINGS | {"DEEPSEEK_API_KEY": "sk-deepseek"}).items():
        monkeypatch.setenv(name, value)
    with closing(Server()) as elsewhere:
        roles = {
            "judge": {"model": "deepseek:test"},
            "risk": {"model": {"name": "openai:x", "base_url": elsewhere.url}},
        }
        assert (await review(**SHORT, roles=roles)).status == "decided"
    [judge], [proposer], [risk] = server.of("judge"), server.of("proposer"), elsewhere.requests
    assert "for-openai" not in str(judge.headers) and judge.headers["authorization"] == "Bearer sk-deepseek"
    assert [value for value in risk.headers.values() if "for-openai" in value] == ["Bearer sk-for-openai"]
    assert proposer.headers["openai-organization"] == "org-for-openai"


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("all_proxy", "socks")])
async def test_a_loopback_address_bypasses_the_proxy(server, review, monkeypatch, variable, scheme):
    with closing(Server()) as proxy:
        monkeypatch.setenv(variable, f"{scheme}://{urlsplit(proxy.url).netloc}")
        assert (await review(**SHORT)).status == "decided"
    assert server.requests and not proxy.requests


@pytest.fixture
def socks(server):
    """A SOCKS5 proxy that takes every connection to the test's server, and lists the hosts that were asked for."""
    hosts = []

    class Relay(BaseRequestHandler):
        def handle(self):
            client = self.request
            client.recv(16)
            client.sendall(b"\x05\x00")
            hosts.append(client.recv(262)[5:-2].decode())
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as upstream:
                while True:
                    source = select.select([client, upstream], [], [])[0][0]
                    if not (data := source.recv(65536)):
                        return
                    (upstream if source is client else client).sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{proxy.server_address[1]}", hosts
        proxy.shutdown()


async def test_a_socks_proxy_is_used_and_a_misspelt_one_explained(review, monkeypatch, socks):
    address, hosts = socks
    model = {"name": "vllm:test", "base_url": "http://models.invalid/v1"}
    monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
    assert (await review(**SHORT, model=model)).status == "decided"
    assert set(hosts) == {"models.invalid"}
    monkeypatch.setenv("ALL_PROXY", f"socks://me:secret@{address}")
    with pytest.raises(ScenarioError, match="socks5://HOST:PORT") as refused:
        await review(**SHORT, model=model)
    assert "secret" not in str(refused.value)
