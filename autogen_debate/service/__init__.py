"""The use cases. Front ends parse, call these and render."""

from ._teams import require_extra, team_for
