"""A real Temporal server on loopback, and `debate worker` processes."""

import asyncio
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from temporalio.client import Client

from .command import start


class Cluster:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.address, self.workers = f"127.0.0.1:{port}", []
        command = ["temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._server = subprocess.Popen(command, env=os.environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}, **quiet)
        while subprocess.run(
            ["temporal", "operator", "namespace", "describe", "-n", "default", "--address", self.address], **quiet
        ).returncode:
            assert self._server.poll() is None, "the Temporal server did not start"
            time.sleep(0.1)

    def worker(self, *flags, **environment):
        """Each has a data folder of its own, so no test can lean on a shared disk."""
        folder = tempfile.TemporaryDirectory()
        with (log := Path(folder.name, "log")).open("w") as errors:
            env = os.environ | {"DEBATE_HOME": folder.name} | environment
            process = start("worker", "--temporal", self.address, *flags, env=env, stderr=errors, stdout=errors)
        process.folder, process.log = folder, log.read_text
        self.workers.append(process)
        return process

    def stop_workers(self):
        while self.workers:
            worker = self.workers.pop()
            worker.kill()
            worker.wait()
            assert "Traceback" not in worker.log(), worker.log()
            worker.folder.cleanup()

    def close(self):
        self.stop_workers()
        self._server.kill()
        self._server.wait()

    def histories(self, debate):
        """The events of each workflow of a debate: its own first, then its volumes."""

        async def fetch():
            client = await Client.connect(self.address)
            while not (
                found := [run async for run in client.list_workflows(f"WorkflowId STARTS_WITH 'debate-{debate}'")]
            ):
                await asyncio.sleep(0.1)
            own = (await client.get_workflow_handle(min(run.id for run in found)).fetch_history()).events
            children = filter(
                None,
                (
                    event.child_workflow_execution_started_event_attributes.workflow_execution.workflow_id
                    for event in own
                ),
            )
            return [own, *[(await client.get_workflow_handle(child).fetch_history()).events for child in children]]

        return asyncio.run(fetch())
