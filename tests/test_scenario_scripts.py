import runpy
import sys
from pathlib import Path

import pytest

from autogen_debate import DebateTeam

from .support.replies import PROPOSAL

FOLDER = Path(__file__).parent.parent / "scenarios"
EXPECTED = {
    "chinese_review.py": "# 结论：修改后再议",
    "choice.py": "## Options compared",
    "code_review.py": "Raised by: Security reviewer",
    "council.py": "## Opening tally",
    "diagnosis.py": "The check that tells them apart",
    "formal.py": "# Decision: Con",
    "pipeline.py": "### core.py",
    "roundtable.py": "## Minutes (Scribe)",
    "triad.py": "**What to do**",
    "custom_role.py": "Raised by: Staff representative",
    "design_review.py": "# Decision: revise",
    "embed_in_app.py": "(panel) ----------\n# Decision: revise",
    "swap_selector.py": "Speakers: risk, correctness, operations",
}


@pytest.fixture
def run_script(monkeypatch, capsys, server):
    def run(name, *arguments):
        server.script = lambda request: None if request.schema else PROPOSAL
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(FOLDER / name), run_name="__main__")
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("*.py")))
def test_every_script_runs(run_script, name):
    assert EXPECTED[name] in run_script(name)


def test_the_chinese_review_seats_two_models(run_script, server):
    run_script("chinese_review.py", "deepseek:cheap", "glm:strong")
    assert {(request.seat == "judge", request.model) for request in server.requests} == {
        (False, "cheap"),
        (True, "strong"),
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.name)
async def test_every_scenario_file_reaches_a_verdict(path):
    team = DebateTeam.from_file(path)
    await team.run()
    assert (team.report().status, team.report().language) == ("decided", "zh" if ".zh" in path.name else "en")
