"""Running the `debate` command as a user does, in a process of its own."""

import io
import json
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from unittest import mock

import pytest
import typer.main

from autogen_debate.cli import main

from .forked import Forked

COMMAND = [sys.executable, "-m", "autogen_debate"]

_built_once = cache(typer.main.get_command)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def debate(*arguments, stdin=b"", **options):
    with start(*arguments, stdin=subprocess.PIPE, **options) as process:
        try:
            out, err = process.communicate(stdin, timeout=300)
        finally:
            process.kill()
    result = Result(process.returncode, out.decode(), err.decode())
    assert "Traceback" not in result.err, result.err
    return result


def start(*arguments, fresh=False, **options):
    """`fresh` starts a new interpreter, for a test of what happens at its start or depends on its hash seed."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if fresh or sys.platform != "linux":  # Elsewhere a fork is missing or unsafe.
        return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)
    return Forked([*map(str, arguments)], **pipes | options)


def in_process(capsys, *arguments, cwd=".", stdin=None):
    """The same command, without the second that a new process takes."""
    given = sys.stdin if stdin is None else io.TextIOWrapper(io.BytesIO(stdin))
    with (
        mock.patch.multiple(sys, argv=["debate", *map(str, arguments)], stdin=given),
        mock.patch.object(typer.main, "get_command", _built_once),
        chdir(cwd),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    return Result(stopped.value.code or 0, *capsys.readouterr())


def write_rows(path, rows):
    lines = (row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path
