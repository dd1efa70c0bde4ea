"""A branch carries on from its last review, in the store or in a saved report."""

import json

import pytest

from .support.branch import CALLER, CHANGED, CHECKOUT, PROBLEM, raising, shop
from .support.replies import challenge, judgement, objection

MEND = "gateway.charge(euros=total(order))"


def mended(request):
    if "objections" in request.keys:
        return challenge(request)
    return judgement(request, "approve") | {"earlier": {"O1": {"quote": MEND, "reason": "So.", "result": "mended"}}}


@pytest.fixture
def run(command, tmp_path):
    return lambda *flags, against="main": command(
        "run", "--git", against, "--json", "--fail-on", "high", *flags, cwd=tmp_path / "shop"
    )


@pytest.fixture
def repository(server, tmp_path):
    server.script = raising(objection(PROBLEM, CALLER, "high"), calls=[("search", {"text": "total("})])
    return shop(tmp_path / "shop", {"REVIEW.md": "Money is never a float."})


def test_the_next_run_knows_the_last_and_only_a_change_clears_it(repository, run, server):
    first = run().json
    server.script = mended
    again = run()
    assert (again.status, again.json["parent"]["id"], "--fresh" in again.err) == (4, first["id"], True)
    assert again.json["objections"][0]["location"] == first["objections"][0]["location"]

    repository.commit({"shop/checkout.py": CHECKOUT.replace(CALLER, MEND)})
    repository.git("commit", "--amend", "-qm", "Charge euros")
    server.requests.clear()
    last = run()
    assert (last.status, last.json["counts"]["mended"], last.json["parent"]["version"]) == (0, 1, 3)
    prompt = server.requests[0].prompt
    assert (prompt.count("The invoice needs them so."), prompt.count("Money is never a float.")) == (1, 1)
    assert "You have searched the last version" in prompt and f"+ +    {MEND}" in prompt
    assert run("--fresh").json["parent"] is None


@pytest.mark.parametrize("since", ["merged", "squashed", "other branch", "next commit"])
def test_other_work_starts_anew(repository, run, since):
    against = "HEAD~1" if since == "next commit" else "main"
    run(against=against)
    change = {"shop/prices.py": f"{CHANGED}\n"}
    if since == "merged":
        repository.git("branch", "-f", "main", "feature")
    elif since == "squashed":
        repository.git("switch", "-qC", "feature", "main")
        change = {"shop/other.py": "other = 1\n"}
    elif since == "other branch":
        repository.git("switch", "-qc", "功能")
    repository.commit(change)
    assert run(against=against).json["parent"] is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_report_carries_the_ledger_and_its_waivers_to_another_machine(
    repository, run, server, command, tmp_path, monkeypatch, encoding
):
    saved, first = tmp_path / "last.json", run()
    saved.write_text(json.dumps(first.json | {"build": 7}), encoding)
    monkeypatch.setenv("DEBATE_HOME", str(tmp_path / "other"))
    repository.git("switch", "-q", "--detach")
    server.script = mended
    assert run("--revise", saved).status == 4
    assert command("waive", saved, "O1", "--reason", "网关已改用欧元。").status == 0
    assert [json.loads(saved.read_bytes())[key] for key in ("build", "verdict")] == [7, first.json["verdict"]]
    second = run("--revise", saved)
    assert (second.status, second.json["objections"][0]["waiver"]["reason"]) == (0, "网关已改用欧元。")
    assert [entry["id"] for entry in second.json["versions"]] == [first.json["id"], second.json["id"]]


@pytest.mark.parametrize(
    ("damage", "flags", "message"),
    [
        (lambda report: report.update(verdict=None), [], "no verdict to carry on from"),
        (lambda report: report.pop("objections"), [], "not a whole report"),
        (lambda report: report["objections"][0].update(id="first"), [], "an id of its own"),
        (lambda report: report["objections"][0].update(repeats="O9"), [], "O9 is missing"),
        (lambda report: None, ["--out", ".."], "would overwrite"),
        (lambda report: None, ["--fresh"], "Leave one out"),
    ],
)
def test_a_saved_report_that_cannot_be_used_costs_no_call(repository, run, server, tmp_path, damage, flags, message):
    report = run().json
    damage(report)
    (tmp_path / "report.json").write_text(json.dumps(report))
    server.requests.clear()
    result = run("--revise", "../report.json", *flags)
    assert (result.status, message in result.err, server.requests) == (2, True, [])
