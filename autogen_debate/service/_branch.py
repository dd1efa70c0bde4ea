"""A branch as the subject of a debate."""

from pathlib import Path

from ..errors import InputError
from ..evidence import read_branch
from ..formats import Scenario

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
