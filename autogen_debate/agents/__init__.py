"""The seats: what each is asked, what it is shown, and how its reply becomes a turn."""

from ._backends import ModelBackend, UserAgentBackend, as_tool
from ._chunks import leading
from ._clerk import CLERK_ROLE, Clerk
from ._context import Fault
from ._last_review import changes_material
from ._material import brief_text, documents_text, material, quoted_tokens
from ._runner import SENT_BACK, Findings, TurnRunner
from ._strategy import strategy_for
from ._views import LANGUAGES, PreparedCall, prompt, template_values
from .kinds._rule import ONE_RULING
