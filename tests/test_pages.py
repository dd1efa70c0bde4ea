"""What the pages say and the server does, where no browser is needed to see it."""

import re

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
    assert all(text in server.requests[0].prompt for text in ("No downtime", "No new staff"))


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
        assert re.search(line, web.get(f"/compare?id={signed}&id={rejected}").out)


def test_an_unheard_seat_is_named_above_the_gates_buttons(web, server):
    assert 'id="unheard"' not in web.get("/debates/" + web.decided(gates=["after:propose"])).out
    server.script = always("risk", error(400, "Broken"))
    page = web.get("/debates/" + web.decided(gates=["sign_off"])).out
    assert "Risk challenger was not heard" in page[page.index("Your answer") : page.index('value="approve">Approve')]
