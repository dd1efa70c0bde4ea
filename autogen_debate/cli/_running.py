"""Running a debate from the command line, from the seating to the exit status."""

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from .._errors import DebateError, StoreError
from ..formats._scenario import Scenario
from ..record._transcript import Transcript
from ..store._store import AlreadyRunning, Store
from ..teams._team import DebateTeam
from . import _scenarios
from ._exit import Exit
from ._output import Output, tell
from ._progress import progress_for


def resume(debate_id: str, output: Output, models: Sequence[str], **fields: Any) -> Exit:
    store = Store()
    state = store.state(debate_id)
    transcript = Transcript.load(state["transcript"])
    if transcript.finished:
        output.prepare()
        tell(f"Debate {transcript.header.id} is already decided.")
        return output.deliver(store.report(transcript.header.id))
    return debate(_scenarios.resumed(transcript.runs[-1].scenario, models, **fields), output, state)


def debate(scenario: Scenario, output: Output, state: Mapping[str, Any] | None = None) -> Exit:
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    progress = progress_for(lambda: team._transcript)
    team: DebateTeam = DebateTeam(scenario, store=Store(), on_event=progress.on_event, on_text=progress.on_text)
    if state is None:
        team._panel.header("")
    output.prepare([scenario.proposal, *scenario.files])
    progress.announce(team._panel)

    async def play() -> None:
        if state:
            await team.load_state(state)
        await team.run()

    interrupted, reassurance = False, "Nothing is lost."
    try:
        with progress:
            asyncio.run(play())
    except KeyboardInterrupt:
        interrupted = True
    except DebateError as error:
        if isinstance(error, AlreadyRunning) or not (isinstance(error, StoreError) and progress.started):
            raise
        tell(f"Error: {error}")
        reassurance = "The turns that were stored are safe."
    if not progress.started:
        return Exit.CTRL_C
    report = team.report()
    status = output.deliver(report)
    if team._transcript and not team._transcript.finished:
        tell(f"{reassurance} Carry on with: debate resume {report.id}")
    return Exit.CTRL_C if interrupted else status
