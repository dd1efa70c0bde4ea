"""Running the `debate` command as a user does, in a process of its own."""

import io
import json
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass
from unittest import mock

import pytest

from autogen_debate.cli import main

COMMAND = [sys.executable, "-m", "autogen_debate"]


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
    done = subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, timeout=300, **options)
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in result.err, result.err
    return result


def start(*arguments, **options):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | options)


def in_process(capsys, *arguments, cwd=".", stdin=None):
    """The same command, without the seconds that a new process takes to import AutoGen."""
    given = sys.stdin if stdin is None else io.TextIOWrapper(io.BytesIO(stdin))
    with (
        mock.patch.multiple(sys, argv=["debate", *map(str, arguments)], stdin=given),
        chdir(cwd),
        pytest.raises(SystemExit) as stopped,
    ):
        main()
    return Result(stopped.value.code or 0, *capsys.readouterr())


def write_rows(path, rows):
    lines = (row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path
