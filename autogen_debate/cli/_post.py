"""`debate post`."""

import os
from typing import Annotated

from typer import Argument, Option

from ..errors import InputError

GITHUB_API = "https://api.github.com"


def post(
    debate: Annotated[str, Argument(metavar="ID|last|REPORT.json", help="The report to post.")],
    pr: Annotated[int, Option(metavar="N", min=1, help="The pull request's number.")],
    repo: Annotated[str, Option(metavar="OWNER/NAME", envvar="GITHUB_REPOSITORY", help="Its repository.")],
) -> None:
    """Post a report as a review of a GitHub pull request. It needs GITHUB_TOKEN."""
    from ..publishing import PullRequest, post_review
    from ..service import Service
    from ._output import tell
    from ._saved import id_or_report

    source = id_or_report(debate)
    report = Service().report(source) if isinstance(source, str) else source
    if report.status == "running":
        raise InputError(f"Debate {report.id} is still running. Post it when it has ended.")
    token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN", "")).strip()
    posted = post_review(report, PullRequest(os.environ.get("GITHUB_API_URL") or GITHUB_API, repo, pr, token))
    tell("It is posted already." if posted.comments is None else f"Posted. Comments on lines: {posted.comments}.")
    print(posted.url)
