"""Whether a scenario's roles and phases fit together. Each error starts with the key to change."""

import difflib
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any, get_args

from ..record import TRAITS, Kind, path_problem
from ._fields import ScenarioFields
from ._parts import STAGES, Phase
from ._prompts import default_prompts

TRIGGERS = ("no_consensus", "refused_high", "budget", "drift", "sign_off")
_CHOICE = ["frame", "plead", "defend", "weigh"]

# Hiding these from the seats that must act on them would lose an objection, an answer or an option.
_READERS: dict[Kind, tuple[Kind, ...]] = {
    "propose": ("challenge", "answer", "rule"),
    "challenge": ("answer", "rule"),
    "answer": ("challenge", "rule"),
    "position": ("vote",),
    "plead": ("defend", "weigh"),
    "defend": ("weigh",),
}


def check(scenario: ScenarioFields) -> None:
    for index, phase in enumerate(scenario.phases):
        _check_phase(scenario, phase, scenario.phases[:index])
    for seat in scenario.roles:
        _check_role(scenario, seat)
    _check_choice(scenario)
    if not scenario.seats_that("rule", "vote", "weigh"):
        raise ValueError("phases: nobody decides. Add a phase of kind rule or vote")
    if scenario.seats_that("rule") and not scenario.decisions:
        raise ValueError("decisions: the judge has nothing to choose from. Add each decision and its meaning")
    if scenario.seats_that("challenge") and not scenario.seats_that("rule"):
        raise ValueError("phases: nobody rules on the objections. Add a phase of kind rule")
    if scenario.rounds == 0 and any(TRAITS[phase.kind].raises for phase in scenario.stage("argument")):
        raise ValueError("rounds: with 0, no challenger would be heard. Use 1 or more")
    if len(scenario.seats_that("position")) > len(ascii_uppercase):
        raise ValueError(f"roles: at most {len(ascii_uppercase)} can take a position. Remove some")
    if unknown := scenario.prompts.keys() - default_prompts().keys():
        raise ValueError(f"prompts.{min(unknown)}: unknown prompt. Use one of: {', '.join(default_prompts())}")
    if scenario.on_empty and scenario.on_empty not in scenario.decisions:
        raise ValueError(f"on_empty: {scenario.on_empty!r} is no decision. Use: {', '.join(scenario.decisions)}")
    gates = [*TRIGGERS, *(f"after:{phase.name}" for phase in scenario.phases)]
    for gate in scenario.gates:
        if gate not in gates:
            choices = difflib.get_close_matches(gate, gates, 1) or gates
            raise ValueError(f"gates: {gate!r} is no gate. Use: {', '.join(choices)}")


def has_vote(phases: list[Any]) -> bool:
    """Of phases that have not been checked yet."""
    return any(isinstance(phase, Mapping) and phase.get("kind") in ("vote", "weigh") for phase in phases)


def _check_choice(scenario: ScenarioFields) -> None:
    kinds = [phase.kind for phase in scenario.phases if phase.kind != "speak"]
    if not {*kinds} & {*_CHOICE}:
        return
    if kinds != _CHOICE or scenario.phases_that("weigh")[0].stage != "closing":
        raise ValueError(
            f"phases: a choice has one each of {', '.join(_CHOICE)}, in that order, the last in the closing stage. "
            "Add only phases of kind speak"
        )
    advocates = scenario.seats_that("plead")
    if advocates != scenario.seats_that("defend"):
        raise ValueError("phases: those who plead must also defend. Give both phases the same speakers")
    if len(advocates) == 1 and scenario.roles[advocates[0]].group:
        raise ValueError(
            f"roles.{advocates[0]}.group: this role becomes a group, with a seat for each option. Remove it"
        )


def _check_role(scenario: ScenarioFields, seat: str) -> None:
    role = scenario.roles[seat]
    if role.group in scenario.roles:
        raise ValueError(f"roles.{seat}.group: {role.group!r} is a role's id too. Rename one of them")
    if not any(seat in scenario.speakers(phase) for phase in scenario.phases):
        raise ValueError(
            f"roles.{seat}: it never speaks. Add it to a phase's speakers, or give it the group of one, "
            f"from: {scenario.known_names()}"
        )
    topics = dict.fromkeys([*(phase.name for phase in scenario.phases), *get_args(Kind)])
    if unknown := [topic for topic in role.subscribes or () if topic not in topics]:
        raise ValueError(f"roles.{seat}.subscribes: {unknown[0]!r} is no phase or kind. Use: {', '.join(topics)}")


def _check_phase(scenario: ScenarioFields, phase: Phase, earlier: list[Phase]) -> None:
    where, speakers = f"phases.{phase.name}", scenario.speakers(phase)
    audience = [name for name in phase.visible_to if name not in ("all", "author")]
    for key, names in (("speakers", phase.speakers), ("visible_to", audience), ("between", phase.between)):
        if unknown := [name for name in names if not scenario.members(name)]:
            raise ValueError(f"{where}.{key}: {unknown[0]!r} is no role or group. Use: {scenario.known_names()}")
    if any(other.name == phase.name for other in earlier):
        raise ValueError(f"{where}: two phases have this name. Rename one")
    if earlier and STAGES.index(phase.stage) < STAGES.index(earlier[-1].stage):
        raise ValueError(f"{where}.stage: {phase.stage} cannot follow {earlier[-1].stage}. Reorder the phases")
    if TRAITS[phase.kind].one_speaker and len(speakers) > 1:
        raise ValueError(f"{where}.speakers: a phase of kind {phase.kind} has one speaker. Name a single role")
    if unknown := [decision for decision in phase.skip_on if decision not in scenario.decisions]:
        raise ValueError(f"{where}.skip_on: {unknown[0]!r} is no decision. Use: {', '.join(scenario.decisions)}")
    for seat in scenario.seats_that(*_READERS.get(phase.kind, ())):
        if not all(scenario.can_see(seat, phase, author) for author in speakers):
            raise ValueError(f"{where}.visible_to: {seat} must see these turns to do its job. Add or subscribe it")
    _check_inputs(scenario, phase, earlier)


def _check_inputs(scenario: ScenarioFields, phase: Phase, earlier: list[Phase]) -> None:
    where, before = f"phases.{phase.name}", {other.kind for other in earlier}
    if phase.between and len(scenario.seats_of(phase.between)) < 2:
        raise ValueError(f"{where}.between: a choice needs two sides. Name another role")
    if (phase.about_others or (phase.kind == "vote" and not phase.between)) and "position" not in before:
        raise ValueError(f"{where}: there is nothing to weigh. Put a phase of kind position before it")
    if phase.quorum and phase.quorum > len(scenario.speakers(phase)):
        raise ValueError(f"{where}.quorum: it is more than the number of voters. Lower it")
    if phase.kind == "write" and not phase.files and "plan" not in before:
        raise ValueError(f"{where}.files: nothing says what to write. List the files, or put a plan phase before it")
    if phase.kind == "propose" and len(phase.files) > 1:
        raise ValueError(f"{where}.files: a proposal is one file. Remove the others")
    taken = [path for other in earlier for path in other.files]
    for place, path in enumerate(phase.files):
        if problem := path_problem(path, [*taken, *phase.files[:place]]):
            raise ValueError(f"{where}.files: {problem}. Rename it")
