"""`debate verify`."""

import asyncio
from pathlib import Path
from typing import Any, cast

from ..record import Report, Severity
from ..service import Service
from ..verification import verification_markdown
from ._config import with_defaults
from ._exit import Exit
from ._output import Output, tell
from ._saved import id_or_report
from ._scenarios import STDIN, read_stdin


def verify(debate: str, proposal: str, tests: bool, output: Output, settings: dict[str, Any]) -> Exit:
    service, source = Service(), id_or_report(debate)
    report = source if isinstance(source, Report) else service.report(source)
    revised = read_stdin() if proposal == STDIN else Path(proposal)
    verifier = service.verify(report, revised, tests=tests, **with_defaults(settings))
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
