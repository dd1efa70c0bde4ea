"""`debate verify`."""

import asyncio
import os
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ..errors import InputError
from ..evidence import decode, read_bytes
from ..record import Report, Severity
from ..service import Service
from ..verification import verification_markdown
from ._config import with_defaults
from ._exit import Exit
from ._output import Output, tell
from ._scenarios import STDIN, read_stdin


def verify(debate: str, proposal: str, tests: bool, output: Output, settings: dict[str, Any]) -> Exit:
    report, revised = _report(debate), read_stdin() if proposal == STDIN else Path(proposal)
    verifier = Service().verify(report, revised, tests=tests, **with_defaults(settings))
    output.prepare([revised, Path(debate)])
    tell(f"Checking with {verifier.checker.model.description}")
    result = asyncio.run(verifier.run())
    output.publish(verification_markdown(result), result.model_dump(mode="json"))
    output.save_files({check.test_file: check.test for check in result.checks if check.test}, "tests")
    # A rejection fails `run --fail-on` at any level, so only meeting every check can lift it.
    rejected = report.verdict is not None and report.verdict.decision == "reject"
    outstanding = {check.status for check in result.outstanding("low" if rejected else cast(Severity, output.fail_on))}
    if rejected and not result.checks:
        tell("The proposal was rejected with no objection to meet. Hold a new debate.")
        return Exit.FAIL_ON_MET
    if report.unheard:
        tell(f"This cannot pass: {', '.join(report.unheard)} went unheard in the debate. Resume it first.")
    if "unmet" in outstanding:
        return Exit.FAIL_ON_MET
    return Exit.NO_VERDICT if outstanding or report.unheard else Exit.DECIDED


def _report(source: str) -> Report:
    if not (source.lower().endswith(".json") or os.path.isfile(source)):
        return Service().report(source)
    try:
        return Report.model_validate_json(decode(read_bytes(Path(source)), source))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        raise InputError(f"{source} is not a whole report ({cause}). Give what `debate run --json` printed.") from None
