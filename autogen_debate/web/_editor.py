"""The panel editor's routes. The YAML is its only state: a change is made to it, and the rest drawn from it."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from pydantic import Field

from ..errors import ScenarioError
from ..formats import (
    STAGES,
    PanelEditor,
    Phase,
    Scenario,
    Stage,
    can_leave,
    open_jobs,
    phases_of,
    phases_only_of,
    rewritten,
)
from ..service import Panels
from ._api import Jobs, ServerSettings
from ._rendering import page, words_for
from ._requests import Body, Draft, NamedPanel, Text
from ._settings import Settings, models_in, yaml_of
from ._yaml_lines import problems

router = APIRouter()


class SetSeat(Body):
    do: Literal["set_seat"]
    seat: Text
    key: Literal["display_name", "profile", "focus", "model"]
    text: Text


class AddSeat(Body):
    do: Literal["add_seat"]
    name: Text
    focus: Text
    job: Text


class RemoveSeat(Body):
    do: Literal["remove_seat"]
    seat: Text


class SetRounds(Body):
    do: Literal["set_rounds"]
    rounds: Text


class SetGate(Body):
    do: Literal["set_gate"]
    gate: Text
    on: bool


class MovePhase(Body):
    do: Literal["move_phase"]
    name: Text
    place: int = Field(ge=0, le=10_000)
    stage: Stage


Change = Annotated[SetSeat | AddSeat | RemoveSeat | SetRounds | SetGate | MovePhase, Field(discriminator="do")]


class Editing(Draft):
    change: Change | None = None


@router.post("/flow", include_in_schema=False)
def flow(request: Request, draft: Draft, settings: ServerSettings) -> HTMLResponse:
    """The seats, diagram and gates of a scenario, or what is wrong with it and on which line."""
    try:
        data = settings.data(draft)
        scenario = settings.resolve(data)
    except ScenarioError as error:
        return page(request, "flow.html", scenario=None, problems=problems(error, draft.scenario or ""))
    _ = words_for(request)
    return page(
        request,
        "flow.html",
        scenario=scenario,
        problems=[],
        stages=STAGES,
        models=settings.choices(),
        chosen_models=models_in(data),
        jobs=open_jobs(scenario),
        can_leave=partial(can_leave, scenario),
        phases_of=partial(phases_of, scenario),
        phases_only_of=partial(phases_only_of, scenario),
        step=partial(_step, scenario),
        seat_name=partial(scenario.display_name, language=_.language),
        phase_names=lambda phases: _(", ").join(_.phase(phase.name) for phase in phases),
    )


def _step(scenario: Scenario, phase: Phase, by: int) -> tuple[int, Stage] | None:
    """Where one step up or down takes a phase: past its neighbour, or else over the edge of its stage."""
    place, stage = scenario.phases.index(phase), phase.stage
    if 0 <= place + by < len(scenario.phases) and scenario.phases[place + by].stage == stage:
        return place + by, stage
    beyond = STAGES.index(stage) + by
    return (place, STAGES[beyond]) if 0 <= beyond < len(STAGES) else None


@router.post("/edit", include_in_schema=False)
def edit(editing: Editing, settings: ServerSettings) -> dict[str, str]:
    """The YAML after a change. With or without one, it is a whole scenario file, which names what it extends."""
    return {"scenario": _edited(settings, editing, editing.change)}


def _edited(settings: Settings, draft: Draft, change: Change | None = None) -> str:
    editor = PanelEditor(settings.data(draft), settings.resolve)
    if change:
        getattr(editor, change.do)(**change.model_dump(exclude={"do"}))
    return rewritten(yaml_of(draft), editor.checked())


@router.get("/api/panels")
def list_panels(jobs: Jobs) -> dict[str, str]:
    """The YAML of each saved panel. Send one as a debate's `scenario`."""
    return Panels(jobs.repository).all()


@router.post("/api/panels")
def save_panel(panel: NamedPanel, jobs: Jobs, settings: ServerSettings) -> dict[str, str]:
    """Save a panel under a name. 409 if the name is taken, unless `replace` is true."""
    name, scenario = Panels(jobs.repository).save(panel.name, _edited(settings, panel), replace=panel.replace)
    return {"name": name, "scenario": scenario}


@router.delete("/api/panels", status_code=204)
def delete_panel(name: str, jobs: Jobs) -> None:
    """Delete a saved panel. Its debates stay."""
    Panels(jobs.repository).delete(name)
