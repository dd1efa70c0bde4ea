"""Scenarios: roles, phases and limits as data."""

from ._editing import PanelEditor, built_in_formats, can_leave, open_jobs, phases_of, phases_only_of
from ._loader import (
    DEFAULT_FORMAT,
    beside,
    changed,
    default_format,
    format_names,
    format_source,
    from_data,
    from_file,
    from_format,
    is_address,
    is_hidden,
)
from ._options import NamedOption, option_or_file
from ._parts import CLERK, RESERVED_NAMES, STAGES, Asked, Guards, Phase, Role, Stage, listed, translated
from ._prompts import default_prompts, examples, render, speeches, thresholds, workings
from ._rewriting import rewritten
from ._scenario import Scenario
from ._yaml import parse_yaml
