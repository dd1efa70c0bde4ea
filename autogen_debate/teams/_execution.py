"""Running what the panel wrote. It happens only inside a code executor that the user passed."""

from collections.abc import Mapping, Sequence

from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock, CodeExecutor

from ..record import Execution, encodable

LONGEST_OUTPUT = 6000

# An executor takes code, not files, so the files travel as data inside a script.
_SCRIPT = """
import pathlib, subprocess, sys, tempfile
files, command = {files!a}, {command!a}
with tempfile.TemporaryDirectory(dir=".") as folder:
    for name, content in files.items():
        path = pathlib.Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    program = sys.executable if command[0] == "python" else command[0]
    status = subprocess.run([program, *command[1:]], cwd=folder, stdin=subprocess.DEVNULL).returncode
sys.exit(status)
"""


async def execute(executor: CodeExecutor, files: Mapping[str, str], command: Sequence[str], step: int) -> Execution:
    script, token = _SCRIPT.format(files=dict(files), command=list(command)), CancellationToken()
    try:
        result = await executor.execute_code_blocks([CodeBlock(script, "python")], token)
    finally:
        token.cancel()
    output = encodable(result.output)
    shown = output if len(output) <= LONGEST_OUTPUT else f"...\n{output[-LONGEST_OUTPUT:]}"
    return Execution(step=step, command=list(command), exit_code=result.exit_code, output=shown)
