"""A branch as the subject of a debate."""

from pathlib import Path

from ..errors import InputError
from ..evidence import goes_on_from, read_branch
from ..formats import Scenario
from ..store import Repository

BRANCH_FORMAT = "code-review"


def on_branch(scenario: Scenario, folder: Path, against: str) -> Scenario:
    """The scenario, reviewing what HEAD in `folder` adds to the revision `against`."""
    if scenario.proposal is not None:
        raise InputError("--git and a proposal are two things to review. Leave one out, or give it as --file.")
    branch = read_branch(folder, against)
    constraints = list(scenario.constraints)
    if branch.rules:
        names = ", ".join(rules.name for rules in branch.rules)
        constraints.append(f"The changed code must keep the house rules in {names}, as quoted from before the change")
    files = [*scenario.files, *branch.rules, *([branch.messages] if branch.messages.text else [])]
    update = {"proposal": branch.diff, "files": files, "constraints": constraints, "git": branch.checkout}
    return scenario.model_copy(update=update)


def last_review(repository: Repository, scenario: Scenario) -> str | None:
    """The latest decided review, in the same format, of the work on the scenario's branch."""
    now = scenario.git
    if now is None or not now.branch:
        return None
    for key in reversed(repository.reviews_of(now.branch)):
        transcript = repository.transcript(key)
        header, ended = transcript.header, transcript.ended
        decided = ended is not None and ended.status == "decided"
        if not (decided and header.git and header.format == scenario.name):
            continue
        if (header.git.root, header.git.against) == (now.root, now.against):
            return key if goes_on_from(now, header.git) else None
    return None
