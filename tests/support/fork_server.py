"""A process that has imported the product's libraries, and forks a `debate` command for each request on its input.

Only the libraries are shared. Each command imports the product afresh, and ends as any Python program does.
"""

import gc
import json
import os
import runpy
import socket
import sys
from importlib import import_module

LIBRARIES = (
    "autogen_agentchat.agents", "autogen_agentchat.teams", "autogen_ext.models.openai", "chardet", "fastapi",
    "genai_prices.data", "jinja2", "json_repair", "openai.resources.chat", "rich.console", "temporalio.client",
    "temporalio.worker", "typer", "uvicorn", "yaml",
)  # fmt: skip


def serve():
    """Returns only in a new process, with what it is to run."""
    requests = socket.socket(fileno=os.dup(0))
    while files := socket.recv_fds(requests, 1, 4)[1]:
        if child := os.fork():
            os.waitpid(child, 0)
            for file in files:
                os.close(file)
            continue
        requests.close()
        if os.fork():  # So that the server need not wait for the command.
            os._exit(0)
        return fork_and_watch(*files)
    sys.exit()


def fork_and_watch(channel, *streams):
    """Only a parent learns how a process ended, so this one stays to tell the test."""
    with socket.socket(fileno=channel) as test, test.makefile("rb") as lines:
        request = json.loads(lines.readline())
        if command := os.fork():
            for stream in streams:
                os.close(stream)
            try:
                test.sendall(b"%d\n" % command)
                test.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]))
            finally:
                os._exit(0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    return request


def run(arguments, env, cwd):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv[1:] = arguments
    sys.stdin, sys.stdout, sys.stderr = open(0), open(1, "w"), open(2, "w", buffering=1)  # noqa: SIM115
    runpy.run_module("autogen_debate", run_name="__main__")


if __name__ == "__main__":
    gc.disable()
    for library in LIBRARIES:
        import_module(library)
    gc.freeze()
    gc.enable()
    run(**serve())
