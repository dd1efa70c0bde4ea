"""What stored debates have to say together: comparisons, measures and training data."""

from ._comparison import Comparison, compare
from ._measures import GAIN, Measures, correct_incident, described, measure, record_incident, remove_incident
from ._rewards import examples
from ._signatures import decided_by
from ._stability import grouped, stability_markdown, stability_of
from ._versions import with_versions
