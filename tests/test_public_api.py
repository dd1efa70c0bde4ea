import subprocess
import sys
from importlib import import_module

import pytest

PUBLIC = {
    "autogen_debate": {
        "DebateAgent", "DebateError", "DebateTeam", "InputError", "Phase", "Report", "Role", "Scenario",
        "ScenarioError", "SelectorError", "Store", "StoreError", "to_markdown", "to_memo", "verify",
    },
    "autogen_debate.models": {"EmbeddedChatCompletionClient", "client_for"},
    "autogen_debate.selectors": {"Floor", "ModelSelector", "PhaseSelector", "RoundRobinSelector", "Step"},
    "autogen_debate.testing": {"ScriptedClient"},
    "autogen_debate.termination": {
        "ConsensusTermination", "DeadlockTermination",
        "RepetitionTermination", "RoundLimitTermination", "VerdictTermination", "decision_is", "no_verdict",
    },
}  # fmt: skip


@pytest.mark.parametrize("module", PUBLIC)
def test_the_public_names_are_these(module):
    package = import_module(module)
    assert {name for name in package.__all__ if hasattr(package, name)} == PUBLIC[module]


def test_stored_debates_can_be_read_without_autogen():
    program = "from autogen_debate import Report, Store, to_markdown; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "autogen_debate.record._ledger" in loaded
    assert "autogen_core" not in loaded
