"""What AutoGen leaves to us: its private API, and functions inside a dumped component."""

from ._autogen_private import ConductedGroupChat, Pause, info_of, is_cache, key_of, leaves, sdk_facts, tapped
from ._import_paths import import_path, imported
