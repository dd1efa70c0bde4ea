"""A report as one review of a pull request."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..evidence import diff_lines
from ..record import Report, printable, say
from ..reports import to_memo, to_point
from ._findings import Finding, findings_of
from ._github import GitHubError, PullRequest

LONGEST_BODY = 65_000
"""GitHub allows 65,536 characters."""
MOST_COMMENTS = 30
EDIT_REACH_LINES = 5

# Our own fences and code spans, in which GitHub links nothing; then the signs that notify a person or an issue.
_CODE_OR_SIGN = re.compile(
    r"(?m)^(`{3,})text\n(?s:.*?)^\1$|\\[\\`]|(`{1,3})(?!`).+?(?<!`)\2(?!`)|(?P<sign>@|#(?=\d)|(?i:gh)-(?=\d))"
)

Lines = Mapping[tuple[str, int], str]
"""The lines that take a comment, by file and number."""


@dataclass(frozen=True)
class Posted:
    url: str
    comments: int | None
    """None if the review was there already."""


def post_review(report: Report, pull: PullRequest) -> Posted:
    head, memo = pull.head(), to_memo(report)
    marker = _marker(f"{report.id} {hashlib.sha256(memo.encode()).hexdigest()[:16]}")
    if earlier := _earlier(pull, marker):
        return Posted(earlier, None)
    if report.git and report.git.head != head:
        memo = f"{say(report.language, 'post_other_commit', commit=report.git.head[:12])}\n\n{memo}"
    comments = _comments(report, pull)
    # Never APPROVE: a model's word must not count towards the approvals that a merge needs.
    review = {"commit_id": head, "event": "COMMENT", "body": _body(marker, memo, report), "comments": comments}
    for tries in count(1):
        try:
            url = pull.create_review(review)["html_url"]
            break
        except GitHubError as error:
            if error.status == 422 and comments:  # One line that it will not take fails them all. The memo has each.
                comments.clear()
                continue
            error.wait_or_raise(tries)
            if url := _earlier(pull, marker):
                break
    return Posted(url, len(comments))


def _marker(identity: str) -> str:
    return f"<!-- autogen-debate {identity} -->"


def _first_line(item: Mapping[str, Any]) -> str:
    """Only there is a marker looked for, where no model's text can stand."""
    return (item.get("body") or "").partition("\n")[0].strip()


def _earlier(pull: PullRequest, marker: str) -> str | None:
    return next((review["html_url"] for review in pull.listing("reviews") if _first_line(review) == marker), None)


def _body(marker: str, markdown: str, report: Report) -> str:
    text = _CODE_OR_SIGN.sub(lambda match: match[0] + ("\u200b" if match["sign"] else ""), markdown)
    if len(text) > LONGEST_BODY:  # At the end of a line, so that no code span is opened up.
        text = f"{say(report.language, 'post_cut', id=report.id)}\n\n{text[:LONGEST_BODY].rpartition(chr(10))[0]}"
    return f"{marker}\n\n{text}"


def _comments(report: Report, pull: PullRequest) -> list[dict[str, Any]]:
    """An objection that nobody has ruled on in a debate with no verdict stays in the body."""
    if report.verdict is None:
        return []
    lines = {
        (file["filename"], line.number): line.text.removesuffix("\r")
        for file in pull.listing("files")
        for line in diff_lines(f"--- a/file\n+++ b/file\n{file.get('patch') or ''}").values()
        if line.mark != "-"
    }
    made = set(map(_first_line, pull.listing("comments")))
    fresh = (finding for finding in findings_of(report) if _marker(finding.fingerprint) not in made)
    return list(filter(None, (_comment(finding, lines, report) for finding in fresh)))[:MOST_COMMENTS]


def _comment(finding: Finding, lines: Lines, report: Report) -> dict[str, Any] | None:
    where = finding.group.location
    # The very text must be there, since the branch may have moved on after the review.
    if where is None or finding.reviewed_line is None or lines.get((where.source, where.line)) != finding.reviewed_line:
        return None
    body = _body(_marker(finding.fingerprint), to_point(report, finding.group), report)
    comment = {"path": where.source, "side": "RIGHT", "line": where.line, "body": body}
    if edited := _edited(finding, lines, where.source, where.line):
        first, last, text = edited
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        body += f"\n\n{fence}suggestion\n{text}{chr(10) if text else ''}{fence}"
        if len(body) <= LONGEST_BODY:
            comment |= {"body": body, "line": last}
            comment |= {"start_line": first, "start_side": "RIGHT"} if first < last else {}
    return comment


def _edited(finding: Finding, lines: Lines, path: str, line: int) -> tuple[int, int, str] | None:
    """The first and last line that the edit replaces, and their new text, if it fits just one place nearby."""
    edit = finding.edit
    if edit is None or not edit.find.strip() or edit.find == edit.replace or printable(edit.replace) != edit.replace:
        return None
    reach, first, last = EDIT_REACH_LINES + edit.find.count("\n"), line, line
    while first > line - reach and (path, first - 1) in lines:
        first -= 1
    while last < line + reach and (path, last + 1) in lines:
        last += 1
    text = "".join(f"{lines[path, number]}\n" for number in range(first, last + 1))
    if text.count(edit.find) != 1:
        return None
    before, _, after = text.partition(edit.find)
    start = first + before.count("\n")
    end = start + edit.find.removesuffix("\n").count("\n")
    rest = "" if edit.find.endswith("\n") else after.partition("\n")[0]
    new = (before.rpartition("\n")[2] + edit.replace + rest).removesuffix("\n")
    return start, end, new if new.strip() else ""
