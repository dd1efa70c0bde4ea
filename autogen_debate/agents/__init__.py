"""The seats: what each is asked, what it is shown, and how its reply becomes a turn."""

from ._backends import AgentBackend, ModelBackend, UserAgentBackend
from ._checking import to_move
from ._chunks import leading
from ._clerk import CLERK_ROLE, Clerk
from ._errands import flawed_examples, objection_form
from ._forms import ReplySchemas
from ._material import brief_text, documents_text, material, quoted_tokens
from ._person import instructions, read_turn
from ._runner import SENT_BACK, Fault, Findings, TurnRunner
from ._views import DEFAULT_TEMPERATURE, LANGUAGES, TEMPERATURES, PreparedCall, prompt, template_values
