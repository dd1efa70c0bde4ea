"""The store: what it holds and when, its versions, and the commands that read it."""

import asyncio
import json
import os
import sqlite3
import time
from contextlib import closing

import pytest

from autogen_debate import DebateTeam, InputError, Store, StoreError
from autogen_debate.store import _database

from .support.command import debate, start
from .support.replies import PROPOSAL, QUESTION, default_reply
from .support.server import count_tokens, error


@pytest.fixture
def store():
    with closing(Store()) as store:
        yield store


def sql(store, statement, *values):
    with closing(sqlite3.connect(store.path, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def events(store, type, key="last"):
    return [event for event in store.state(key)["transcript"]["events"] if event["type"] == type]


def bytes_on_disk(store):
    return b"".join(path.read_bytes() for path in store.path.parent.rglob("*") if path.is_file())


async def test_each_turn_is_committed_before_the_next_call_is_made(server, review, store):
    committed = []

    def look(request):
        with closing(Store()) as other:
            committed.append((len(events(other, "turn")), len(events(other, "call")), other.entries()[0].status))

    server.script = look
    report = await review(store=store, selector="round_robin")
    assert committed == [(turns, turns, "running") for turns in range(len(report.turns))]
    assert store.report(report.id) == report


async def test_a_call_is_stored_with_its_exact_prompt_reply_model_time_and_usage(server, review, store):
    server.script = lambda request: error(500, "Try later.") if len(server.requests) == 1 else None
    before = time.time()
    await review(store=store, selector="round_robin", question="订单表要分片吗？")
    failed, *calls = events(store, "call")
    assert ("Try later." in failed["error"], failed["prompt"]) == (True, server.requests[0].body["messages"])
    for call, request in zip(calls, server.requests[1:], strict=True):
        assert call["prompt"] == request.body["messages"]
        assert call["reply"] == json.dumps(default_reply(request), ensure_ascii=False)
        assert (call["speaker"], call["model"], call["error"]) == (request.seat, "openai:test", None)
        assert (call["prompt_tokens"], call["completion_tokens"]) == (
            count_tokens(request.prompt),
            request.reply_tokens,
        )
        assert call["parameters"]["temperature"] == request.body["temperature"]
        assert before < call["at"] < time.time()
        assert call["seconds"] > 0


async def test_the_resolved_scenario_and_the_documents_are_stored(server, review, store, tmp_path):
    (tmp_path / "plan.md").write_text(PROPOSAL)
    await review(store=store, rounds=1, proposal=tmp_path / "plan.md")
    [run] = events(store, "run_started")
    assert run["scenario"]["rounds"] == 1
    assert [phase["name"] for phase in run["scenario"]["phases"]] == ["propose", "challenge", "answer", "verdict"]
    assert run["scenario"]["roles"]["judge"]["model"] == {"name": "openai:test", "base_url": server.url}
    assert store.state("last")["transcript"]["header"]["brief"]["proposal"]["text"] == PROPOSAL


async def test_the_library_stores_nothing_unless_it_is_given_a_store(review, store):
    await review()
    assert not store.path.exists()


async def test_a_key_never_reaches_the_file_even_when_the_server_echoes_it(server, review, store, monkeypatch):
    key = "sk-test-0123456789abcdefghij"
    monkeypatch.setenv("OPENAI_API_KEY", key)
    server.script = lambda request: error(401, f"Incorrect key: {key}") if request.seat == "judge" else None
    await review(store=store)
    assert server.requests[0].headers["authorization"] == f"Bearer {key}"
    assert b"Incorrect key" in bytes_on_disk(store)
    assert key.encode() not in bytes_on_disk(store)


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
async def test_only_its_owner_can_read_the_file(review, store):
    await review(store=store)
    assert {path.stat().st_mode & 0o077 for path in store.path.parent.glob("debates.sqlite*")} == {0}


async def test_an_older_file_is_migrated_once_and_keeps_its_debates(review, store, monkeypatch):
    report = await review(store=store)
    newer = [*_database.MIGRATIONS, ("CREATE TABLE tags (name TEXT)", "INSERT INTO tags VALUES ('once')")]
    monkeypatch.setattr(_database, "MIGRATIONS", newer)
    for _ in range(2):
        store.close()
        assert store.report("last") == report
    assert sql(store, "PRAGMA user_version") == [(len(newer),)]
    assert sql(store, "SELECT name FROM tags") == [("once",)]


async def test_a_migration_that_fails_changes_nothing(review, store, monkeypatch):
    report = await review(store=store)
    store.close()
    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(_database, "MIGRATIONS", [*_database.MIGRATIONS, ("DROP TABLE records", "NONSENSE")])
        store.entries()
    assert store.report("last") == report


async def test_a_newer_file_is_refused_untouched_and_before_any_call(server, review, store):
    store.entries()
    store.close()
    sql(store, "PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(StoreError, match=r"newer autogen-debate\. Upgrade"):
        await review(store=store)
    assert (server.requests, store.path.read_bytes()) == ([], before)


async def test_a_newer_record_is_refused(review, store):
    await review(store=store)
    sql(store, "UPDATE records SET body = json_set(body, '$.version', 99) WHERE position = 0")
    with pytest.raises(InputError, match=r"format 99.* Upgrade"):
        store.report("last")


def test_several_processes_create_and_fill_one_store_at_once(server, store):
    def together(request):
        server.wait_for(lambda: len(server.of("proposer")) >= 3)

    server.script = together
    processes = [start("run", f"Is plan {number} sound?", "--json") for number in range(3)]
    outputs = [process.communicate(timeout=120) for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0], outputs
    assert len(store.entries()) == 3
    for report in (json.loads(out) for out, _ in outputs):
        assert store.report(report["id"]).model_dump(mode="json") == report
    assert sql(store, "PRAGMA integrity_check") == [("ok",)]


async def test_list_show_and_delete(review, store, command):
    first, second = await review("Is the first plan sound?", store=store), await review(store=store)
    lines = command("list").out.splitlines()
    assert [line.split()[0] for line in lines] == [second.id, first.id]
    assert lines[0].split(maxsplit=3)[3].split(maxsplit=2) == ["review", "revise", QUESTION]
    assert command("show", first.id[:8], "--json").json == first.model_dump(mode="json")
    assert command("show", "last", "--record").json == store.state(second.id)["transcript"]
    assert second.id in command("delete", "last").out
    assert [(entry["id"], entry["status"]) for entry in command("list", "--json").json] == [(first.id, "decided")]
    gone = command("show", second.id)
    assert (gone.status, "There is no debate" in gone.err) == (2, True)


async def test_an_id_is_matched_by_its_start_and_never_as_a_pattern(review, store):
    reports = [await review(store=store) for _ in range(2)]
    for report, key in zip(reports, ("abc1", "abc2"), strict=True):
        sql(store, "UPDATE debates SET id = ? WHERE id = ?", key, report.id)
    with pytest.raises(InputError, match="More than one"):
        store.delete("abc")
    for nothing in ("", "%", "abc_", "bc1", "\udcff"):
        with pytest.raises(InputError, match="There is no debate"):
            store.delete(nothing)
    assert len(store.entries()) == 2


async def test_a_deleted_debate_leaves_no_text_behind(review, store):
    secret, other = await asyncio.gather(review("Do we buy Zanzibar Ltd?", store=store), review(store=store))
    assert b"Zanzibar" in bytes_on_disk(store)
    store.delete(secret.id)
    assert b"Zanzibar" not in bytes_on_disk(store)
    assert store.report(other.id) == other


async def test_a_running_debate_cannot_be_deleted(server, review, store):
    refusals = []

    def delete(request):
        if request.seat == "judge":
            with closing(Store()) as other, pytest.raises(StoreError) as refusal:
                other.delete("last")
            refusals.append(str(refusal.value))

    server.script = delete
    report = await review(store=store)
    assert "already running" in refusals[0]
    assert store.report("last") == report


async def test_readers_do_not_take_each_other_for_a_run(review, store):
    await review(store=store)
    sql(store, "UPDATE debates SET status = 'running'")  # As a kill leaves it.

    def statuses():
        with closing(Store()) as reader:
            return {reader.entries()[0].status for _ in range(100)}

    assert await asyncio.gather(*(asyncio.to_thread(statuses) for _ in range(4))) == [{"interrupted"}] * 4


async def test_a_stale_copy_cannot_overwrite_a_debate_that_has_moved_on(server, review, store):
    server.script = lambda request: error(402, "Pay up.") if request.seat == "judge" else None
    await review(store=store)
    server.script = lambda request: None
    first, second = (DebateTeam.from_format("review", store=store) for _ in range(2))
    for team in (first, second):
        await team.load_state(store.state("last"))
    await first.run()
    calls = len(server.requests)
    with pytest.raises(StoreError, match="moved on"):
        await second.run()
    assert (len(server.requests), store.report("last")) == (calls, first.report())


@pytest.mark.parametrize("damage", [lambda data: b"Dear diary. " * 100, lambda data: data[:6000]], ids=["text", "cut"])
async def test_a_damaged_file_is_named_and_left_alone(server, review, store, damage):
    await review(store=store)
    store.close()
    store.path.write_bytes(damaged := damage(store.path.read_bytes()))
    calls = len(server.requests)
    with pytest.raises(StoreError, match=r"debates\.sqlite.*Move it away"):
        await review(store=store)
    shown = debate("show", "last")
    assert (shown.status, "Move it away" in shown.err) == (2, True)
    assert (len(server.requests), store.path.read_bytes()) == (calls, damaged)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET body = substr(body, 1, 20) WHERE debate = ? AND position = 5",
        "UPDATE records SET body = x'ff80' WHERE debate = ? AND position = 5",
        "DELETE FROM records WHERE debate = ? AND position = 5",
        "DELETE FROM records WHERE debate = ?",
    ],
)
async def test_a_damaged_debate_is_refused_and_can_be_deleted(review, store, damage):
    sound, broken = await review(store=store), await review(store=store)
    sql(store, damage, broken.id)
    with pytest.raises(StoreError, match=f"{broken.id} .* is damaged"):
        store.report(broken.id)
    store.delete(broken.id)
    assert store.report("last") == sound


async def test_a_debate_that_was_stored_before_a_field_was_added_resumes(tmp_path):
    store = Store(tmp_path / "own.sqlite")
    await DebateTeam.from_format("review", store=store, gates=["sign_off"]).run(task=QUESTION)
    database = sqlite3.connect(store.path, isolation_level=None)
    older = "UPDATE records SET body = json_remove(body, '$.by_condition') WHERE body LIKE '%\"by_condition\"%'"
    assert database.execute(older).rowcount == 1
    database.close()
    team = DebateTeam.from_format("review", store=store)
    await team.load_state(store.state("last"))
    await team.answer(approve=True)
    await team.run()
    assert store.report("last").status == "decided"
