"""`debate mcp`, through the SDK's own client."""

import asyncio
import os
import threading

import pytest
from mcp import Client, StdioServerParameters

from autogen_debate.formats import from_format
from autogen_debate.mcp import create_server
from autogen_debate.service import Service

from .support.branch import PROBLEM, finding_the_caller, shop
from .support.command import COMMAND
from .support.examples import ROOT
from .support.replies import FLAWS, PROPOSAL
from .support.server import HANG, error


@pytest.fixture
def root(tmp_path):
    return shop(tmp_path / "shop", {"方案.md": PROPOSAL, ".env": "KEY=1"}).root


def in_process(folder):
    return Client(create_server(Service(), folder, from_format))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def ended(client, **arguments):
    return await call(client, "get_review", id=(await call(client, "start_review", **arguments))["id"], wait_seconds=50)


async def test_over_stdio_a_start_returns_at_once_and_leaving_stops_what_still_runs(server, root, command):
    release, script = threading.Event(), finding_the_caller()
    server.script = lambda request: release.wait(60) and script(request)
    program, *arguments = [*COMMAND, "mcp", "--model", "openai:chosen"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    async with Client(StdioServerParameters(command=program, args=arguments, cwd=root, env=environment)) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["start_review", "get_review", "cancel_review"]
        started = await call(client, "start_review", git="main", model="openai:other")
        assert (started["status"], started["decision"], started["memo"]) == ("running", None, None)
        release.set()
        result = await call(client, "get_review", id=started["id"], wait_seconds=50)
        assert result["decision"] == "revise" and PROBLEM in result["memo"] and "shop/checkout.py" in result["memo"]

        server.script = lambda request: None
        assert Service().report((await ended(client, git="main"))["id"]).parent.id == result["id"]

        server.script = lambda request: HANG
        left = (await call(client, "start_review", text=PROPOSAL))["id"]
    assert {request.model for request in server.requests} == {"chosen"}
    assert Service().report(left).status == "interrupted" and not Service().repository.with_note("served")
    server.script = lambda request: None
    assert (await asyncio.to_thread(command, "resume", left)).status == 0


async def test_a_text_and_a_file_are_reviewed_and_a_failure_is_no_decision(server, root):
    async with in_process(root) as client:
        assert FLAWS["risk"][1] in (await ended(client, text=PROPOSAL))["memo"]
        assert "最小改动" in (await ended(client, file="方案.md", question="订单表是否应该分片？"))["memo"]
        server.script = lambda request: error(401, "Bad key")
        failed = await ended(client, text=PROPOSAL)
        assert (failed["status"], failed["decision"]) == ("no_verdict", None) and "Bad key" in failed["memo"]


async def test_progress_and_a_cancel_that_keeps_the_objections(server, root):
    server.script = lambda request: HANG if "answers" in request.keys else None
    async with in_process(root) as client:
        debate = (await call(client, "start_review", text=PROPOSAL))["id"]
        await asyncio.to_thread(server.wait_for, lambda: server.of("proposer"))
        progress = await call(client, "get_review", id=debate, wait_seconds=0.1)
        assert (progress["status"], progress["objections"]) == ("running", 3)
        for _ in range(3):
            await call(client, "start_review", text=PROPOSAL)
        assert "4 reviews are running" in await refusal(client, "start_review", text=PROPOSAL)
        stopped = await call(client, "cancel_review", id=debate)
        assert (stopped["status"], stopped["decision"]) == ("interrupted", None) and FLAWS["risk"][1] in stopped["memo"]
        assert await call(client, "cancel_review", id=debate) == stopped


async def test_nothing_outside_the_folder_is_read(server, root, tmp_path):
    (outside := tmp_path / "outside.md").write_text("Private words.")
    (root / "link.md").symlink_to(outside)
    (root / "shop/link.md").symlink_to(outside)
    async with in_process(root) as client:
        for name in ("../outside.md", str(outside), "link.md", "shop/../../outside.md"):
            assert "is outside" in await refusal(client, "start_review", file=name)
        for arguments, words in [
            ({"file": ".env"}, "is hidden"),
            ({"file": "~/outside.md"}, "no file or folder"),
            ({"git": "mian"}, "is no commit"),
            ({"text": PROPOSAL, "format": "../own.yaml"}, "no format"),
            ({"text": PROPOSAL, "git": "main"}, "exactly one"),
            ({}, "exactly one"),
        ]:
            assert words in await refusal(client, "start_review", **arguments)
        assert not server.requests
        await ended(client, text=str(outside))
        debate = (await ended(client, file="shop"))["id"]
    assert server.requests and not any("Private words" in request.prompt for request in server.requests)
    async with in_process(root / "shop") as client:
        assert "reaches outside" in await refusal(client, "start_review", git="main")
        for tool, name in (("get_review", debate), ("get_review", "last"), ("cancel_review", debate)):
            assert "started no review" in await refusal(client, tool, id=name)
