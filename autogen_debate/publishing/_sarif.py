"""A report as a SARIF 2.1.0 log."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..evidence import Snapshot, diff_lines, path_in_repository
from ..record import Checkout, Report, say
from ..reports import by_score, headline
from ._findings import Finding, findings_of, submitted_text

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
LEVELS = {"high": "error", "medium": "warning", "low": "note"}
# One rule for all: a fingerprint holds only within its rule, and the seat or severity may differ next time.
RULE = "objection"

Json = dict[str, Any]


def to_sarif(report: Report, checkout: Checkout | None) -> Json:
    findings, paths = findings_of(report), _Paths(report, checkout)
    about = {"text": say(report.language, "sarif_rule")}
    rule = {"id": RULE, "shortDescription": about, "fullDescription": about, "help": about}
    notes = [("warning", warning) for warning in report.warnings]
    if report.verdict is None:
        notes.insert(0, ("error", f"{headline(report)}{say(report.language, 'colon')}{report.stop_reason}"))
    invocation = {
        "executionSuccessful": report.verdict is not None and not report.unheard,
        "toolExecutionNotifications": [{"level": level, "message": _message(text)} for level, text in notes],
    }
    run: Json = {
        "tool": {"driver": {"name": "autogen-debate", "rules": [rule]}},
        "invocations": [invocation],
        "properties": {"debate": report.id, "decision": report.verdict and report.verdict.decision},
    }
    if findings or invocation["executionSuccessful"]:  # An empty list would say that the code is clean.
        run["results"] = [_result(finding, paths, report) for finding in findings]
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


class _Paths:
    """A quote's source may be a file of the repository, a file named from the working folder, or no file."""

    def __init__(self, report: Report, checkout: Checkout | None) -> None:
        changed = [line.path for line in diff_lines(submitted_text(report)).values()]
        self._from_root = {*changed, *(Snapshot(Path(checkout.root), checkout.head).sizes if checkout else ())}
        source = report.proposal and report.proposal.source
        self.first = changed[0] if changed else self.of(source or "")

    def of(self, source: str) -> str | None:
        return source if source in self._from_root else path_in_repository(source)


def _result(finding: Finding, paths: _Paths, report: Report) -> Json:
    group, language = finding.group, report.language
    path = paths.of(group.location.source) if group.location else None
    parts = [group.title + ("" if group.ruled else f" ({say(language, 'not_ruled')})"), group.reason]
    if group.change:
        parts.append(f"{say(language, 'smallest_change')}{say(language, 'colon')}{group.change}")
    parts += by_score(report, group)
    if path is None:
        parts.append(say(language, "sarif_no_line"))
    result: Json = {
        "ruleId": RULE,
        "level": LEVELS[group.severity],
        "message": _message("\n\n".join(filter(None, parts))),
        "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint},
        "properties": {"objections": group.objections, "required": group.required},
    }
    if shown := path or paths.first:  # GitHub refuses a whole log for one result without a place.
        region = {"startLine": group.location.line if path and group.location else 1}
        result["locations"] = [{"physicalLocation": {"artifactLocation": {"uri": quote(shown)}, "region": region}}]
    return result


def _message(text: str) -> Json:
    """In SARIF's plain text, {0} is a placeholder and [words](address) a link."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text).replace("](", "] (")}
