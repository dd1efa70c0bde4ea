"""The commands that ask a model about a finished debate."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from ..errors import InputError
from ..evidence import decode, read_bytes
from ..history import GAIN
from ..models import ModelFailure
from ..record import Report, Severity
from ..store import Store, _notes
from ..verification import StandaloneModel, Verifier, one_seat, score_gain, verification_markdown
from ._exit import Exit
from ._output import Output, tell
from ._scenarios import STDIN, read_stdin


def verify(debate: str, proposal: str, tests: bool, output: Output, settings: dict[str, Any]) -> Exit:
    report, revised = _report(debate), read_stdin() if proposal == STDIN else Path(proposal)
    verifier = Verifier(report, revised, one_seat(**settings), tests=tests)
    output.prepare([revised, Path(debate)])
    tell(f"Checking with {verifier.consultant.model.description}")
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
    return (
        Exit.FAIL_ON_MET
        if "unmet" in outstanding
        else Exit.NO_VERDICT
        if outstanding or report.unheard
        else Exit.DECIDED
    )


def _report(source: str) -> Report:
    if not (source.lower().endswith(".json") or os.path.isfile(source)):
        return Store().report(source)
    try:
        return Report.model_validate_json(decode(read_bytes(Path(source)), source))
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        raise InputError(f"{source} is not a whole report ({cause}). Give what `debate run --json` printed.") from None


def score_gains(store: Store, debates: Sequence[str], **settings: Any) -> None:
    """A debate is scored once."""

    async def score_all() -> None:
        for debate in debates:
            report = store.report(debate)
            if not (report.verdict and report.proposal and report.proposal.first) or _notes.read(store, debate, GAIN):
                continue
            consultant = StandaloneModel(one_seat(**settings), None, report.question, report.language)
            tell(f"Scoring {debate} with {consultant.model.description}")
            await consultant.prepare()
            try:
                _notes.add(
                    store, debate, GAIN, {"gain": await score_gain(report, consultant), "model": consultant.model.label}
                )
            except ModelFailure as failure:
                tell(f"Not scored: {failure.message}")

    asyncio.run(score_all())
