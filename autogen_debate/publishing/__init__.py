"""Findings in the places where developers read them: a SARIF log, and a pull request."""

from ._github import PullRequest
from ._review import post_review
from ._sarif import to_sarif
