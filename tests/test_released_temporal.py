"""A workflow that the release began can be taken over by today's workers."""

from types import SimpleNamespace

from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

from autogen_debate import DebateTeam
from autogen_debate.temporal._log import Log
from autogen_debate.temporal._workflows import DebateWorkflow

from .released import differences, read_json

SAVED = read_json("temporal.json.gz")
HISTORY = WorkflowHistory.from_json("debate", SAVED["history"])


async def test_the_history_replays():
    replayer = Replayer(workflows=[DebateWorkflow], workflow_runner=UnsandboxedWorkflowRunner())  # As a worker does.
    assert (await replayer.replay_workflow(HISTORY)).replay_failure is None


async def test_its_parts_decode_to_the_transcript():
    async def events(**options):
        for event in HISTORY.events:
            yield event

    client = SimpleNamespace(get_workflow_handle=lambda *_, **__: SimpleNamespace(fetch_history_events=events))
    header, *records = await Log(client, "debate", "run").read_all(settled=False)
    transcript = {"header": header, "events": records}
    # The parts are compressed, so they still name the server that wrote them. Nothing is sent to it.
    assert transcript == read_json("temporal.json.gz", f"http://127.0.0.1:{SAVED['port']}/v1")["record"]
    team = DebateTeam.from_format("review")
    await team.load_state({"type": "DebateTeamState", "transcript": transcript})
    assert differences(SAVED["report"], team.report().model_dump(mode="json")) == []
