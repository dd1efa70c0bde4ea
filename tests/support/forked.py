"""A `debate` process from the fork server, which saves the seconds that AutoGen and the OpenAI SDK take to import."""

import json
import os
import selectors
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path


@cache
def _server():
    """It ends when this process does, and so closes the socket."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-m", "tests.support.fork_server"]
        return ours, subprocess.Popen(command, stdin=theirs, cwd=Path(__file__).parents[2])


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    stdin = stdout = stderr = returncode = None

    def __init__(self, arguments, *, stdin, stdout, stderr, env=None, cwd="."):
        request = {"arguments": arguments, "env": dict(os.environ if env is None else env), "cwd": os.path.abspath(cwd)}
        ours, theirs = socket.socketpair()
        with ours, theirs, ExitStack() as sent:
            given = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
            streams = [self._stream(name, stream, sent) for name, stream in given.items()]
            socket.send_fds(_server()[0], [b"."], [theirs.fileno(), *streams])
            ours.sendall(json.dumps(request).encode() + b"\n")
            self._watcher = ours.makefile("rb", buffering=0)
        self.pid = int(self._watcher.readline())

    def _stream(self, name, stream, sent):
        if stream == subprocess.DEVNULL:
            far = os.open(os.devnull, os.O_RDWR)
        elif stream == subprocess.PIPE:
            near, far = reversed(os.pipe()) if name == "stdin" else os.pipe()
            setattr(self, name, os.fdopen(near, "wb" if name == "stdin" else "rb"))
        else:
            return stream if isinstance(stream, int) else stream.fileno()
        sent.callback(os.close, far)
        return far

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def poll(self, timeout=0):
        if self.returncode is None:
            with selectors.PollSelector() as selector:
                selector.register(self._watcher, selectors.EVENT_READ)
                if selector.select(timeout):
                    with self._watcher:
                        self.returncode = int(self._watcher.readline())
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired("debate", timeout)
        return self.returncode

    def communicate(self, input=b"", timeout=None):
        with self, ThreadPoolExecutor() as pool:
            reads = [stream and not stream.closed and pool.submit(stream.read) for stream in (self.stdout, self.stderr)]
            try:
                if self.stdin:
                    with suppress(BrokenPipeError), self.stdin:
                        self.stdin.write(input)
                return tuple(read.result(timeout) if read else b"" for read in reads)
            except BaseException:
                self.kill()
                raise

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for stream in filter(None, (self.stdin, self.stdout, self.stderr)):
            stream.close()
        self.wait()
