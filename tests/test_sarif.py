"""report.sarif. Set SARIF_SCHEMA to a copy of OASIS's sarif-schema-2.1.0.json to have each log validated as well."""

import json
import os
from pathlib import Path

import jsonschema
import pytest

from .support.branch import CALLER, CHANGED, PROBLEM, ruling, shop
from .support.replies import PROPOSAL, QUESTION, objection
from .support.server import error


@pytest.fixture
def repository(tmp_path):
    return shop(tmp_path / "shop")


@pytest.fixture
def run(command, repository, tmp_path):
    def run(*arguments):
        command("run", *arguments, "--rounds", 1, "--out", tmp_path / "out", cwd=repository.root / "shop")
        log = json.loads((tmp_path / "out/report.sarif").read_text("utf-8"))
        if schema := os.environ.get("SARIF_SCHEMA"):
            jsonschema.validate(log, json.loads(Path(schema).read_text("utf-8")))
        assert log["version"] == "2.1.0"
        return log["runs"][0]

    return run


def places(run):
    found = (result["locations"][0]["physicalLocation"] for result in run["results"])
    return [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in found]


def fingerprints(run):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]


def test_each_point_has_a_path_from_the_root_and_a_fingerprint_that_survives_a_move(server, run, repository):
    others = [objection("Cents {0} [here](x).", CALLER), objection("No test.", "", "low")]
    server.script = ruling(objection(PROBLEM, CHANGED, "high"), *others)
    first = run("--git", "main")
    assert places(first) == [("shop/prices.py", 17), ("shop/checkout.py", 5), ("shop/prices.py", 1)]
    assert [result["level"] for result in first["results"]] == ["error", "warning", "note"]
    assert first["results"][1]["message"]["text"].startswith("Cents {{0}} [here] (x).")
    assert "tied to no line" in first["results"][2]["message"]["text"]

    repository.commit({"shop/prices.py": "import math\n\n" + (repository.root / "shop/prices.py").read_text()})
    server.script = ruling(objection("In other words.", "round(amount, 2)"), *others)
    second = run("--git", "main", "--fresh")
    assert places(second)[0] == ("shop/prices.py", 19)
    assert fingerprints(second) == fingerprints(first) and len(set(fingerprints(first))) == 3


def test_a_document_is_named_from_the_root_and_a_draft_has_no_place(run, repository):
    repository.write({"shop/方 案.md": PROPOSAL})
    assert ("shop/%E6%96%B9%20%E6%A1%88.md", 3) in places(run("--proposal", "方 案.md"))
    assert [result.get("locations") for result in run(QUESTION)["results"]] == [None] * 3


def test_a_failure_does_not_look_clean(server, run):
    server.script = ruling()
    clean = run("--git", "main")
    assert clean["results"] == [] and clean["invocations"][0]["executionSuccessful"]

    server.script = lambda request: error(401, "Bad key")
    failed = run("--git", "main")
    assert "results" not in failed and not failed["invocations"][0]["executionSuccessful"]

    script = ruling(objection(PROBLEM, CHANGED))
    server.script = lambda request: error(401, "Bad key") if request.seat == "lead" else script(request)
    unruled = run("--git", "main")
    assert "not ruled on" in unruled["results"][0]["message"]["text"]
    assert not unruled["invocations"][0]["executionSuccessful"]
