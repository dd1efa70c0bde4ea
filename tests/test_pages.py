"""What the pages say and the server does, where no browser is needed to see it."""

import html
import os
import re
import subprocess
import sys

from autogen_debate.web import NewDebate

from .support.replies import QUESTION
from .support.scripts import always
from .support.server import error

TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d UTC"


def test_a_requests_gates_add_to_those_of_its_yaml(web, server):
    yaml = "gates: [sign_off]\nconstraints: [No downtime]"
    address = "/api/debates/" + web.decided(scenario=yaml, gates=["after:challenge"], constraints=["No new staff"])
    stops = []
    while gate := web.settled(address)["gate"]:
        stops.append(gate["trigger"])
        web.post(f"{address}/answer", {"approve": True})
    assert list(dict.fromkeys(stops)) == ["after:challenge", "sign_off"]
    assert [text in server.requests[0].prompt for text in ("No downtime", "No new staff")] == [False, True]


def test_who_decided_and_when_stands_with_the_decision(web, command):
    signed, rejected = (web.decided(gates=["sign_off"]) for _ in range(2))
    for key, answer in [
        (signed, {"overrule": {"decision": "reject"}, "by": "Mei"}),
        (signed, {"approve": True, "by": "Omar"}),
        (rejected, {"reject": True, "by": "Ana"}),
    ]:
        web.post(f"/api/debates/{key}/answer", answer)
        web.settled(f"/api/debates/{key}")
    lines = {signed: f"Decision set by Mei, {TIME}. Signed off by Omar, {TIME}", rejected: f"Rejected by Ana, {TIME}"}
    for key, line in lines.items():
        for path in (f"/debates/{key}", f"/api/debates/{key}/report.html"):
            assert re.search(line, web.get(path).out.partition("</header>")[0]), path
        for text in (web.get(f"/api/debates/{key}/report.md").out, command("show", key).out):
            assert re.search(line, text.partition("\n## ")[0])
        assert re.search(f"{key} .*\n +{line}", command("list").out)
        for path in (f"/compare?id={signed}&id={rejected}", "/debates"):
            assert re.search(line, web.get(path).out), path


def test_a_decided_debates_page_starts_with_the_memo(web):
    page = web.get("/debates/" + web.decided()).out
    places = [page.index(part) for part in ("Decision: revise", 'class="card memo"', "What next", 'id="O1"')]
    assert places == sorted(places)


def test_an_unheard_seat_is_named_above_the_gates_buttons(web, server):
    assert 'id="unheard"' not in web.get("/debates/" + web.decided(gates=["after:propose"])).out
    server.script = always("risk", error(400, "Broken"))
    page = web.get("/debates/" + web.decided(gates=["sign_off"])).out
    assert "Risk challenger was not heard" in page[page.index("Your answer") : page.index('value="approve">Approve')]


MISTAKES = {
    "rounds: 1\ngoal: 'open\nlanguage: en\nfocus: [a]\n": 2,
    "rounds: 1\nfocus: [a, b\nlanguage: en\ngoal: x\n": 2,
    "rounds: 1\ngoal：便宜\nlanguage: en\n": 2,
    "roles:\n  risk:\n    goal：便宜\n    profile: x\n": 3,
    "rounds: 1\ngoal: x\nrounds: 2\n": 3,
    "rounds: 1\nmax objections: 3\n": 2,
    "gates:\n  - sign_off\n  - sing_off\n": 3,
    "constraints:\n  - one\n  - two: three\n": 3,
    "roles:\n\u3000risk:\n\u3000\u3000temprature: 1\n": 3,
    "rounds: 1\nroles:\n  judge: null\n": 3,
    "rounds: 1\ngoal: a\x0bb\n": 2,
    "# Ours\nrounds：1\n": 2,
    "rounds: 1\ngoal: &a [*a]\n": None,
}


def test_a_mistake_in_the_yaml_is_marked_on_its_own_line(web):
    def marked(text):
        [line] = re.findall(r'data-line="(\d*)"', web.post("/flow", {"scenario": text}).out)
        return int(line) if line else None

    assert {text: marked(text) for text in MISTAKES} == MISTAKES
    for text, line in MISTAKES.items():
        refusal = web.post("/api/debates", {"question": QUESTION, "scenario": text})
        assert refusal.status == 422 and re.findall(r"scenario, line (\d+)", refusal.out) in ([], [str(line)]), text


def test_no_error_tells_the_pages_user_to_pass_a_flag(web, monkeypatch):
    monkeypatch.delenv("DEBATE_AZURE_BASE_URL")
    web.restart(offers=["azure:ours"])
    seated = web.decided(scenario="roles: {proposer: {person: true}}")
    refusals = [
        web.post("/api/debates", {"question": QUESTION, "format": "choice"}),
        web.post("/api/debates", {"question": QUESTION, "format": "code-review"}),
        web.post("/api/debates", {"question": QUESTION, "model": "azure:ours"}),
        web.post(f"/api/debates/{seated}/answer", {"say": " "}),
    ]
    assert [(refusal.status, "--" in refusal.out) for refusal in refusals] == [(422, False)] * 4


def test_resume_follows_a_corrected_base_url_but_only_for_the_servers_own_debates(web, server, command):
    server.script = lambda request: error(404, "No such path") if "/wrong/" in request.path else None
    wrong = server.url.replace("/v1", "/wrong/v1")
    foreign = command("run", QUESTION, "--base-url", wrong, "--json").json["id"]
    web.restart(limits={"base_url": wrong})
    own = web.decided()
    web.restart(limits={"base_url": server.url})
    for key, status in [(own, "decided"), (foreign, "no_verdict")]:
        assert web.post(f"/api/debates/{key}/resume").json["status"] == "running"
        assert web.settled(f"/api/debates/{key}")["status"] == status


def test_the_example_on_the_api_page_runs(web):
    page = web.get("/docs").out
    example = html.unescape(re.search(r'(?s)id="example">(.+?)</pre>', page)[1])
    done = subprocess.run([sys.executable, "-c", example], capture_output=True, env=os.environ | {"no_proxy": "*"})
    assert done.stdout.startswith(b"# Decision: revise"), done.stderr
    route = page.partition("<code>/api/debates</code>")[2].partition("</section>")[0]
    assert all(f"<th>{key}</th>" in route for key in NewDebate.model_fields)


def test_signing_in_returns_to_the_page_that_was_asked_for_if_it_is_ours(web):
    def location(response):
        return re.search(r"location: (\S+)", response.err)[1]

    web.restart(token="right")
    asked = "/debates?q=a%26b&page=2"
    page = web.post(location(web.get(asked)), "token=wrong").out
    action = re.search(r'action="([^"]+)"', page)[1]
    assert location(web.post(action, "token=right")) == asked
    for elsewhere in ("//other.example", "/%5Cother.example", "/%09/other.example", "https://other.example"):
        assert location(web.post(f"/login?next={elsewhere}", "token=right")) == "/"
