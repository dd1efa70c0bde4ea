"""Many debates from one file."""

from ._budget import BatchBudget
from ._jobs import KEYS, BadRow, Job, Jobs
from ._runner import Batch
