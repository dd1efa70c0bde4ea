"""The scenario model. A built-in format is a scenario with no question."""

from typing import Self

from pydantic import model_validator

from ._fields import ScenarioFields
from ._validation import check


class Scenario(ScenarioFields):
    """Roles, phases and limits, and optionally the question."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        check(self)
        return self
