"""The panel editor's changes to a YAML text, and saved panels. What needs a browser is in test_browser_access.py."""

import sqlite3
from contextlib import closing

import pytest

from autogen_debate.errors import ScenarioError
from autogen_debate.formats import (
    PanelEditor,
    built_in_formats,
    can_leave,
    format_source,
    open_jobs,
    parse_yaml,
    rewritten,
)
from autogen_debate.web import Settings
from autogen_debate.web._requests import Draft

from .support.replies import QUESTION

BY_HAND = """\
# Our panel. Ask Mei before you change it.
extends: review
goal: |
  Cheap.

  # And quick.
pinned: [no, 1.10, 2024-01-01]  # as typed
roles:
  # She knows the contracts.
  legal: &ours
    group: challengers
    focus: Is it lawful?   # keep it short
    procedure: [Read the contract.]
    temperature: 0.10
  tax:
    <<: *ours
    display_name: 税务
phases:
  # Hotter than usual.
  challenge: {temperature: 1.0}
guards: {novelty: true}
"""


def resolved(text):
    return Settings().resolve(Settings().data(Draft(scenario=text)))


def edited(text, do, *arguments):
    editor = PanelEditor(Settings().data(Draft(scenario=text)), Settings().resolve)
    getattr(editor, do)(*arguments)
    return rewritten(text, editor.checked())


def lines_lost(before, after):
    return [line for line in before.splitlines() if line not in after.splitlines()]


@pytest.mark.parametrize("saved", [BY_HAND, BY_HAND.replace("\n", "\r\n"), BY_HAND.replace("\n    ", "\n\u3000\u3000")])
def test_a_change_touches_only_its_own_lines(saved):
    text = edited(saved, "set_rounds", "3")
    text = edited(text, "set_gate", "sign_off", True)
    text = edited(text, "set_seat", "tax", "display_name", "no: #1")
    text = edited(text, "add_seat", "员工代表", "谁会辞职？\n为什么？", "challengers")
    text = edited(text, "remove_seat", "risk")
    assert lines_lost(BY_HAND, text) == ["    display_name: 税务"]
    scenario = resolved(text)
    assert (scenario.rounds, scenario.gates, scenario.roles["tax"].display_name) == (3, ["sign_off"], "no: #1")
    assert scenario.members("challengers") == ["correctness", "operations", "legal", "tax", "seat_1"]
    assert scenario.roles["seat_1"].focus == "谁会辞职？\n为什么？"


def test_what_an_alias_shares_changes_for_one_seat_only_and_no_comment_is_lost():
    before = resolved(BY_HAND)
    text = edited(BY_HAND, "set_seat", "legal", "focus", "Lawsuits")
    assert "    focus: Lawsuits   # keep it short\n" in text
    assert resolved(text).roles["tax"] == before.roles["tax"]
    assert resolved(text).roles["legal"].procedure == ["Read the contract."]
    assert resolved(edited(BY_HAND, "remove_seat", "legal")).roles["tax"] == before.roles["tax"]

    text = edited(BY_HAND, "move_phase", "answer", 1, "argument")
    assert lines_lost(BY_HAND, text) == ["  # Hotter than usual.", "  challenge: {temperature: 1.0}"]
    assert "# Hotter than usual." in text
    assert resolved(text).phases == [before.phases[place] for place in (0, 2, 1, 3)]
    assert parse_yaml(edited('{"rounds": 1, "goal": "x"} # JSON', "set_rounds", "2"), "")["goal"] == "x"


@pytest.mark.parametrize("name", built_in_formats())
def test_every_built_in_format_takes_a_new_seat_and_loses_one(name):
    text, before = format_source(name), built_in_formats()[name]
    for job, phases in list(open_jobs(before).items())[:1]:
        grown = edited(text, "add_seat", "Lawyer", "Is it lawful?", job)
        after = resolved(grown)
        assert [phase.name for phase in after.phases if "lawyer" in after.speakers(phase)] == [p.name for p in phases]
        assert len(lines_lost(text, grown)) <= 1 + len(phases)
    data = parse_yaml(text, name)
    for seat in (seat for seat in before.roles if can_leave(before, seat)):
        editor = PanelEditor(data, Settings().resolve)
        editor.remove_seat(seat)
        assert Settings().resolve(editor.data).roles == {key: role for key, role in before.roles.items() if key != seat}


def test_a_new_focus_drops_the_formats_steps_and_set_rounds_hold_for_the_embedded_model():
    text = edited(format_source("review"), "set_seat", "risk", "focus", "Is it lawful?")
    scenario = resolved(edited(text, "set_rounds", "3"))
    assert (scenario.roles["risk"].procedure, scenario.on_embedded.rounds) == ([], None)
    assert scenario.roles["operations"].procedure


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("move_phase", "verdict", 1, "argument"), "must rule after"),
        (("move_phase", "answer", 3, "closing"), "must rule after"),
        (("move_phase", "propose", 1, "argument"), "before it is challenged"),
        (("remove_seat", "judge"), "cannot do without"),
        (("remove_seat", "nobody"), "no seat"),
        (("set_seat", "risk", "display_name", " 裁判 "), "Another seat"),
        (("add_seat", " ", "x", "challengers"), "needs a name"),
        (("add_seat", "Second judge", "x", "judge"), "No further seat"),
        (("set_rounds", "0"), "no challenger"),
    ],
)
def test_a_change_that_would_spoil_the_debate_is_refused(change, message):
    with pytest.raises(ScenarioError, match=message):
        edited("extends: review", *change)


def test_a_seats_model_is_in_the_yaml_but_only_one_that_the_server_offers(web, server):
    web.restart(offers=["openai:strong"])
    change = {"do": "set_seat", "seat": "judge", "key": "model", "text": "openai:strong"}
    text = web.post("/edit", {"change": change}).json["scenario"]
    web.decided(scenario=text, model="openai:test")
    assert {request.seat for request in server.requests if request.model == "strong"} == {"judge"}
    gone = {"scenario": text.replace("strong", "other")}
    assert "openai:other (not offered here)" in web.post("/flow", gone).out
    assert "does not offer" in web.post("/api/debates", gone | {"question": QUESTION}).json["detail"]


def test_a_saved_panel_outlasts_the_server_and_its_name_is_only_text(web, tmp_path):
    name, panel = "../../法务 <b>'%", {"format": "council", "scenario": "rounds: 0  # quick"}
    assert web.post("/api/panels", panel | {"name": f" {name}\n"}).json["name"] == name
    refused = [panel | {"name": other} for other in (name, " ", "review", "x" * 81)] + [
        {"name": "x", "scenario": "a: b"}
    ]
    assert [web.post("/api/panels", body).status for body in refused] == [409, 422, 422, 422, 422]
    web.post("/api/panels", panel | {"name": name, "scenario": "rounds: 1  # quick", "replace": True})
    web.restart()
    [(saved, text)] = web.get("/api/panels").json.items()
    assert (saved, "rounds: 1  # quick" in text) == (name, True)
    assert (resolved(text).name, resolved(text).members("members")[0]) == (name, "analyst")
    assert {path.name for path in tmp_path.rglob("*")} == {"home", "debates.sqlite", "debates.sqlite-journal"}
    with closing(sqlite3.connect(web.service.repository.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)  # 0.1.0 refuses any later one.
    web.call("DELETE", "/api/panels?name=../../%E6%B3%95%E5%8A%A1+%3Cb%3E'%25")
    assert (web.get("/api/panels").json, web.get("/api/debates").json) == ({}, [])
