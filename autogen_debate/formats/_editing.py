"""Changes to a panel, made to its own YAML data. Each touches only the keys that it is about."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import count
from typing import Any

from ..errors import ScenarioError
from ..record import TRAITS, Kind, one_line
from ._loader import format_names, from_format
from ._parts import RESERVED_NAMES, Phase, Stage, listed
from ._scenario import Scenario

Data = dict[str, Any]

# What a format asks of any seat with this job, whoever it is.
_OF_THE_JOB = {"group", "do_not", "output", "subscribes"}


@cache
def built_in_formats() -> dict[str, Scenario]:
    return {name: from_format(name) for name in format_names()}


def phases_of(scenario: Scenario, seat: str) -> list[Phase]:
    return [phase for phase in scenario.phases if seat in scenario.speakers(phase)]


def open_jobs(scenario: Scenario) -> dict[str, list[Phase]]:
    """The groups and single seats that a new seat can join, with their phases. Those that argue come first."""
    jobs = {}
    for seat, role in scenario.roles.items():
        name = role.group or seat
        phases = [phase for phase in scenario.phases if name in phase.speakers]
        is_single = any(TRAITS[phase.kind].one_speaker or phase.files for phase in phases)
        if phases and not (is_single or role.side or seat in scenario.seats_that("plead")):
            jobs[name] = phases
    return dict(sorted(jobs.items(), key=lambda job: not any(TRAITS[phase.kind].raises for phase in job[1])))


def phases_only_of(scenario: Scenario, seat: str) -> list[Phase]:
    return [phase for phase in scenario.phases if scenario.speakers(phase) == [seat]]


def can_leave(scenario: Scenario, seat: str) -> bool:
    """The phases in which it alone speaks go with it, so they must be mere talk or not the only challenge."""
    own = phases_only_of(scenario, seat)
    spare = scenario.phases_that("speak")
    if any(phase not in own for phase in scenario.phases_that("challenge")):
        spare += scenario.phases_that("challenge")
    sides = (scenario.seats_of(phase.between) for phase in scenario.phases)
    return all(phase in spare for phase in own) and not any(seat in pair and len(pair) == 2 for pair in sides)


class PanelEditor:
    """`resolve` gives the scenario that the data amounts to, with whatever it extends."""

    def __init__(self, data: Data, resolve: Callable[[Data], Scenario]) -> None:
        self.data: Data = _unshared(data)
        self.scenario, self._resolve = resolve(deepcopy(data)), resolve

    def checked(self) -> Data:
        self._resolve(deepcopy(self.data))
        return self.data

    def set_seat(self, seat: str, key: str, text: str) -> None:
        self._require_seat(seat)
        own, role = _part(_part(self.data, "roles"), seat), self.scenario.roles[seat]
        if key == "display_name":
            text = self._free_name(text, seat)
        for name in ("procedure", "sweep") if key == "focus" else ():
            # A format's steps would lead the seat away from its new focus. A person's own steps stay.
            built_in = (getattr(known, name) for each in built_in_formats().values() for known in each.roles.values())
            if (steps := getattr(role, name)) in built_in:
                own.pop(name, None)
            else:
                own[name] = steps
        own[key] = text.strip()
        if key == "model" and not text:
            del own[key]

    def add_seat(self, name: str, focus: str, job: str) -> None:
        scenario, name = self.scenario, self._free_name(name)
        if job not in open_jobs(scenario):
            raise ScenarioError("No further seat can take that part. Choose another.")
        if not focus.strip():
            raise ScenarioError("Say what the new seat looks for.")
        seat = self._free_id(name)
        shared = scenario.roles[scenario.members(job)[0]].model_dump(include=_OF_THE_JOB, exclude_defaults=True)
        _part(self.data, "roles")[seat] = {"display_name": name, "focus": focus.strip(), **shared}
        if job in scenario.roles:
            self._replace_names(lambda names: [*names, seat] if job in names else names)
        self._drop_description()

    def remove_seat(self, seat: str) -> None:
        scenario = self.scenario
        self._require_seat(seat)
        if not can_leave(scenario, seat):
            raise ScenarioError("The debate cannot do without this seat. Add another with the same part first.")
        self._replace_names(lambda names: [name for name in names if scenario.members(name) != [seat]])
        for phase in phases_only_of(scenario, seat):
            self._remove_phase(phase.name)
        self._drop_description()
        roles = _part(self.data, "roles")
        roles.pop(seat, None)
        with suppress(ScenarioError):
            if seat not in self._resolve(deepcopy(self.data)).roles:
                return
        roles[seat] = None  # It comes from the format that this one extends.

    def set_rounds(self, rounds: str) -> None:
        self.data["rounds"] = rounds
        if isinstance(lighter := self.data.get("on_embedded"), dict):
            lighter.pop("rounds", None)

    def set_gate(self, gate: str, on: bool) -> None:
        others = [other for other in self.scenario.gates if other != gate]
        self.data["gates"] = [*others, gate] if on else others

    def move_phase(self, name: str, place: int, stage: Stage) -> None:
        if name not in [phase.name for phase in self.scenario.phases]:
            raise ScenarioError(f"There is no phase {name!r}. Look at the panel again.")
        if not isinstance(self.data.get("phases"), list):  # Only a list has an order.
            self.data["phases"] = [phase.model_dump(exclude_unset=True) for phase in self.scenario.phases]
        phases, moved = self.data["phases"], self._phase(name)
        phases.remove(moved)
        phases.insert(place, moved)
        if stage != self.scenario.phase(name).stage:
            moved["stage"] = stage
        _check_order(self._resolve(deepcopy(self.data)))

    def _require_seat(self, seat: str) -> None:
        if seat not in self.scenario.roles:
            raise ScenarioError(f"There is no seat {seat!r}. Look at the panel again.")

    def _free_name(self, name: str, seat: str = "") -> str:
        name, others = one_line(name), self.scenario.roles.keys() - {seat}
        if not name:
            raise ScenarioError("A seat needs a name. Give one.")
        if any(name == self.scenario.display_name(other, language) for other in others for language in ("en", "zh")):
            raise ScenarioError(f"Another seat is called {name}. Give this one a different name.")
        return name

    def _free_id(self, name: str) -> str:
        def is_free(seat: str) -> bool:
            taken = seat in RESERVED_NAMES or seat in (self.data.get("roles") or {}) or self.scenario.members(seat)
            return seat.isascii() and seat.isidentifier() and not taken

        plain = re.sub(r"\W+", "_", name.lower()).strip("_")[:30]
        return plain if is_free(plain) else next(filter(is_free, (f"seat_{number}" for number in count(1))))

    def _phase(self, name: str) -> Data:
        if isinstance(phases := self.data.get("phases"), list):
            found: Data = next(phase for phase in phases if phase["name"] == name)
            return found
        return _part(_part(self.data, "phases"), name)

    def _replace_names(self, replace: Callable[[list[str]], list[str]]) -> None:
        for phase in self.scenario.phases:
            for key in ("speakers", "visible_to", "between"):
                if (names := replace(getattr(phase, key))) != getattr(phase, key):
                    self._phase(phase.name)[key] = names

    def _remove_phase(self, name: str) -> None:
        if isinstance(phases := self.data["phases"], list):
            phases.remove(self._phase(name))
        else:
            phases[name] = None
        if "gates" in self.data:
            gates: Any = listed(self.data["gates"])
            self.data["gates"] = [gate for gate in gates if gate != f"after:{name}"]
        for seat, role in self.scenario.roles.items():
            if role.subscribes and name in role.subscribes and name not in TRAITS:
                _part(_part(self.data, "roles"), seat)["subscribes"] = [
                    item for item in role.subscribes if item != name
                ]

    def _drop_description(self) -> None:
        """A format's own description counts its seats."""
        if self.scenario.description in [known.description for known in built_in_formats().values()]:
            self.data["description"] = ""


def _part(data: Data, key: str) -> Data:
    if data.get(key) is None:
        data[key] = {}
    part: Data = data[key]
    return part


def _unshared(value: Any) -> Any:
    """A copy in which a change to what an alias names shows in one place only."""
    if isinstance(value, dict):
        return {key: _unshared(item) for key, item in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value


def _check_order(scenario: Scenario) -> None:
    """Orders that would run, but leave the proposal unchallenged or an objection without a ruling."""

    def places(phases: Sequence[Phase]) -> list[int]:
        return list(map(scenario.phases.index, phases))

    kinds: tuple[Kind, ...] = ("propose", "challenge", "answer", "rule")
    proposals, challenges, answers, rulings = (places(scenario.phases_that(kind)) for kind in kinds)
    if challenges and proposals and proposals[0] > challenges[0]:
        raise ScenarioError("A proposal must be made before it is challenged. Keep that order.")
    if challenges and rulings[-1] < max([challenges[0], *answers]):
        raise ScenarioError("The judge must rule after the objections are raised and answered. Keep that order.")
