import base64
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from .support.command import debate
from .support.replies import PROPOSAL, QUESTION
from .support.scripts import always
from .support.server import HANG, error
from .support.site import Site

TOKEN = "correct-horse-battery"


def test_a_debate_is_started_followed_and_fetched(site, server):
    notes = {"name": "../../notes.txt", "base64": base64.b64encode("订单量很大。\r\n".encode("utf-16")).decode()}
    address = site.debate(question=QUESTION, proposal=PROPOSAL, files=[notes], models={"judge": "openai:strong"})
    stream = site.get(f"{address}/events").out
    records = [json.loads(data) for data in re.findall(r"event: record\ndata: (.+)", stream)]
    assert records == site.get(f"{address}/record").json["events"]
    assert stream.endswith("event: end\ndata: {}\n\n")
    assert site.get(f"{address}/events", last_event_id=str(len(records) - 1)).out.count("event: record") == 1
    assert site.get(address).json == debate("show", "last", "--json").json
    assert site.get(f"{address}/report.md").out.startswith("# Decision: revise")
    assert 'background: notes.txt">\n订单量很大。' in server.requests[0].prompt
    assert {(request.seat == "judge", request.model) for request in server.requests} == {
        (False, "test"),
        (True, "strong"),
    }
    assert [entry["id"] for entry in site.get("/api/debates?q=LEAK").json] == [address.rpartition("/")[2]]
    assert "/api/debates" in site.get("/openapi.json").json["paths"]
    assert (site.get("/docs").status, site.get("/api/debates/nothing").status) == (200, 404)


def test_a_repeated_delivery_is_harmless_also_at_once_and_after_a_restart(site, server):
    def deliver(question=QUESTION):
        return site.post("/api/debates", {"question": question}, idempotency_key="ticket-7")

    with ThreadPoolExecutor(4) as pool:
        responses = list(pool.map(deliver, [QUESTION] * 4))
    assert sorted(response.status for response in responses) == [200, 200, 200, 202]
    [debate_id] = {response.json["id"] for response in responses}
    site.settled(f"/api/debates/{debate_id}")
    site.stop()
    site.start()
    assert deliver().json == {"id": debate_id, "status": "decided"}
    assert (deliver("Something else?").status, len(server.requests)) == (409, 10)


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_a_restart_carries_on_with_what_was_running_but_not_with_what_was_stopped(site, server, how):
    server.script = always("judge", HANG)
    running, stopped = site.debate(question=QUESTION), site.debate(question="Stop me?")
    server.wait_for(lambda: len(server.of("judge")) == 2)
    assert site.post(f"{running}/resume").status == 409
    assert site.post(f"{stopped}/stop").json["status"] == "interrupted"
    with closing(HTTPConnection("127.0.0.1", site.port)) as watcher:  # An open stream must cause no traceback.
        watcher.request("GET", f"{running}/events")
        stream = watcher.getresponse()
        site.stop(how)
        stream.close()
    server.script = lambda request: None
    site.start()
    assert (site.settled(running)["status"], site.settled(stopped)["status"]) == ("decided", "interrupted")
    assert len(server.requests) == 21


def test_a_failure_is_resumed_with_another_model_and_a_gate_is_answered_once(site, server):
    server.script = lambda request: (
        error(402, "No credit") if (request.seat, request.model) == ("judge", "test") else None
    )
    address = site.debate(question=QUESTION, gates=["sign_off"])
    assert (site.settled(address)["status"], site.get(address).json["verdict"]) == ("no_verdict", None)
    site.post(f"{address}/resume", {"model": "openai:strong"})
    gate = site.settled(address)["gate"]["key"]
    assert site.post(f"{address}/answer", {"approve": True, "gate": "an earlier one"}).status == 409
    assert site.post(f"{address}/answer", {"overrule": {"O9": "upheld"}}).status == 422
    statuses = [site.post(f"{address}/answer", {"approve": True, "gate": gate}).status for _ in range(2)]
    assert (statuses, site.settled(address)["status"]) == ([200, 409], "decided")


def test_a_request_can_name_no_file_address_or_model_of_its_own(site, server, tmp_path):
    (secret := tmp_path / "secret.yaml").write_text("background: hunter2")
    scenarios = [
        f"files: [{secret}]", f"proposal: {secret}", f"extends: {secret}", f"base_url: {server.url}",
        f"model: local:{tmp_path}", "clerk: openai:other", "fallback: [openai:other]", "budget_tokens: 99999999",
        f"roles: {{judge: {{model: {{name: 'openai:x', base_url: '{server.url}'}}}}}}",
        "roles: {judge: {fallback: 'openai:other'}}", f"guards: {{embedding_model: {tmp_path}}}",
    ]  # fmt: skip
    bodies = [{"scenario": text} for text in scenarios] + [
        {"base_url": server.url}, {"files": [str(secret)]}, {"files": [{"name": str(secret)}]}, {"format": str(secret)},
        {"models": {"deepseek:x": "openai:test"}}, {"scenario": 'extra_body: !!int ""'},
        {"model": f"local:{tmp_path}"}, {"models": {"judge": "openai:other"}}, {"proposal": {"base64": "AAECAw=="}},
    ]  # fmt: skip
    for body in bodies:
        response = site.post("/api/debates", {"question": QUESTION} | body)
        assert (response.status, type(response.json["detail"])) == (422, str), body
    assert (server.requests, site.get("/api/debates").json) == ([], [])
    site.settled(site.debate(proposal=str(secret), scenario='background: "\\ud83d\\ude00 \\ud800"'))
    assert all(text in server.requests[0].prompt for text in (str(secret), "😀 \ufffd"))
    assert not any("hunter2" in request.prompt for request in server.requests)


def test_other_hosts_and_origins_and_large_uploads_are_refused(site, server):
    body = {"question": QUESTION}
    assert site.get("/", host=f"rebound.example:{site.port}").status == 400
    assert site.get("/", host=f"localhost:{site.port}").status == 200
    for headers in ({"origin": "http://127.0.0.1:1"}, {"origin": "null"}, {"sec_fetch_site": "cross-site"}):
        assert site.post("/api/debates", body, **headers).status == 403
    large = site.post("/api/debates", body | {"background": "x" * 30_000_001})
    assert (large.status, "30 MB" in large.json["detail"], server.requests) == (413, True, [])
    assert "default-src 'none'" in site.get("/").err


def test_beyond_loopback_a_token_is_needed():
    for flags in (["--host", "0.0.0.0"], ["--allow-host", "debates.example"]):
        refused = debate("serve", "--port", 0, *flags)
        assert (refused.status, "DEBATE_TOKEN" in refused.err) == (2, True)
    site = Site("--allow-host", "debates.example", env=os.environ | {"DEBATE_TOKEN": TOKEN})
    try:
        assert [site.get(path).status for path in ("/api/debates", "/openapi.json", "/debates")] == [401, 401, 303]
        assert site.get("/api/debates", authorization="Bearer wrong").status == 401
        assert site.get("/api/debates", authorization=f"Bearer {TOKEN}", host="debates.example").status == 200
        assert site.post("/login", "token=wrong").status == 401
        cookie = re.search(r"set-cookie: ([^;]+)", site.post("/login", f"token={TOKEN}").err)[1]
        assert (site.get("/debates", cookie=cookie).status, TOKEN in cookie) == (200, False)
    finally:
        site.stop()
