"""What AutoGen leaves to us: its private API, functions inside a dumped component, and spans."""

from ._autogen_private import (
    ConductedGroupChat,
    Pause,
    info_of,
    is_cache,
    key_of,
    leaves,
    sdk_facts,
    tapped,
    with_prompt,
)
from ._import_paths import import_path, imported
from ._tracing import trace_call, tracer
