"""The use cases. Front ends parse, call these and render."""

from ..teams import Engine, Panel, Resources
from ._branch import BRANCH_FORMAT, last_review, on_branch
from ._jobs import Conflict, JobManager
from ._model_flags import parsed_flag, seated
from ._panels import Panels
from ._service import Service, require_temporal, warn_if_no_worker
from ._waivers import left_in_same_points
