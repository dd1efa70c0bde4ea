"""The workflows. They hold no rule of debating, and never read the transcript that their histories carry.

A running debate is replayed on this code, so a change to the order of its commands needs `workflow.patched`.
"""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ADVANCE = "advance_debate"
SILENCE_BEFORE_RETRY = timedelta(seconds=20)
# Only for a lost worker: the team retries model calls itself, and a debate that fails is a result.
_AFTER_A_LOST_WORKER = RetryPolicy(maximum_interval=timedelta(seconds=10), maximum_attempts=50)


def volume_id(debate_workflow: str, run: str, number: int) -> str:
    return f"{debate_workflow}/{run}/{number}"


class _Carrier:
    @workflow.signal
    def part(self, part: bytes) -> None:
        """A piece of the transcript. Being in the history is all that it is for."""

    @workflow.query
    def settled(self) -> bool:
        """A signal joins the history only once a worker has seen it, and a query is answered after that."""
        return True


@workflow.defn(name="DebateVolume")
class Volume(_Carrier):
    """More room for a transcript. It ends with its debate."""

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: False)


@workflow.defn(name="Debate")
class DebateWorkflow(_Carrier):
    def __init__(self) -> None:
        self._asked = self._collected = False
        self._requested: set[int] = set()
        self._opened: set[int] = set()

    @workflow.run
    async def run(self) -> None:
        # It stays open until the result is in the submitter's store: Temporal deletes closed workflows in time.
        while self._asked or not self._collected:
            await workflow.wait_condition(lambda: self._asked or self._collected)
            if self._asked:
                self._asked = False
                await workflow.execute_activity(
                    ADVANCE,
                    start_to_close_timeout=timedelta(days=7),
                    heartbeat_timeout=SILENCE_BEFORE_RETRY,
                    retry_policy=_AFTER_A_LOST_WORKER,
                )

    @workflow.signal
    def proceed(self) -> None:
        """The transcript holds a new debate, a resumption, or the answer to a gate."""
        self._asked, self._collected = True, False

    @workflow.signal
    def collected(self) -> None:
        self._collected = True

    @workflow.update
    async def open_volume(self, number: int) -> None:
        if number not in self._requested:
            self._requested.add(number)
            info = workflow.info()
            await workflow.start_child_workflow(Volume.run, id=volume_id(info.workflow_id, info.run_id, number))
            self._opened.add(number)
        await workflow.wait_condition(lambda: number in self._opened)
