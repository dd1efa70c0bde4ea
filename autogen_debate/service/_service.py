"""Starting, resuming and verifying debates. Temporal's SDK is an extra, so it is imported only when it is needed."""

import importlib.util
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import InputError, ScenarioError
from ..formats import NamedOption, Scenario
from ..history import GAIN, with_versions
from ..models import Connect, ModelFailure, connect
from ..record import Document, Report, Transcript, with_waivers
from ..store import ON_TEMPORAL, Repository
from ..teams import Engine, Panel, precedent
from ..verification import StandaloneModel, Verifier, one_seat, score_gain
from ._model_flags import resumed
from ._waivers import checked_waivers


@dataclass(frozen=True)
class Service:
    temporal: str | None = None
    """The address of the Temporal server whose workers run the debates. Without one, they run in this process."""
    connect: Connect = connect
    repository: Repository = field(default_factory=Repository)

    def panel(self, scenario: Scenario) -> Panel:
        return _engine_type(self.temporal).checked_panel(scenario, self.connect)

    def start(
        self,
        scenario: Scenario,
        *,
        revises: str | Report | None = None,
        follows: str | None = None,
        precedents: Sequence[str] = (),
        skipped: Sequence[str] = (),
    ) -> Engine:
        """A new debate, ready to run. `skipped` says which of its files the caller could not read."""
        repository = self.repository
        files = [*scenario.files, *(precedent(repository.transcript(debate)) for debate in precedents)]
        earlier = (
            repository.with_waivers(revises) if isinstance(revises, Report) else revises and repository.state(revises)
        )
        parents = {"revises": earlier, "follows": follows and repository.state(follows)}
        engine = self._engine(scenario.model_copy(update={"files": files}), None, self.temporal, **parents)
        engine.panel.skipped += skipped
        return engine

    def rerun(self, debate: str, models: Sequence[str] = (), **fields: Any) -> Scenario:
        """The scenario of a stored debate, with its brief and documents as they were read then."""
        transcript = self.repository.transcript(debate)
        brief, scenario = transcript.header.brief, resumed(transcript.runs[-1].scenario, models, **fields)
        stored: dict[str, Any] = {"question": brief.question, "proposal": brief.proposal, "files": brief.documents}
        stored |= {"language": transcript.header.language, "carried": transcript.header.carried}
        stored["options"] = [
            NamedOption(name=item.name, text=item if item.text else "") for item in transcript.header.options.values()
        ]
        return scenario.model_copy(update=stored)

    def resume(self, transcript: Transcript, models: Sequence[str] = (), here: bool = False, **fields: Any) -> Engine:
        """A stored debate, ready to take an answer or to run: where it last ran, unless another place is named."""
        if here and self.temporal:
            raise InputError("--here and --temporal name two places. Leave one out.")
        key, address = transcript.header.id, self.temporal
        if not (here or address):
            address = next((note["address"] for note in self.repository.notes(key, ON_TEMPORAL)), None)
        scenario = resumed(transcript.runs[-1].scenario, models, bool(address), **fields)
        engine = self._engine(scenario, transcript, address)
        if here:
            self.repository.remove_notes(key, ON_TEMPORAL)
        return engine

    def report(self, debate: str) -> Report:
        return self.repository.report(self.repository.transcript(debate))

    def report_with_versions(self, debate: str) -> Report:
        """Its `versions` are the proposal's whole line, the later ones too."""
        return with_versions(self.repository, self.report(debate))

    def waive(self, debate: str | Report, objections: Sequence[str], *, reason: str, by: str) -> Report:
        """Record that a person accepts these risks, in this version and every later one. All or none are waived.

        A Report is returned with its waivers, for the caller to keep. The store gets them too, if it has that debate.
        """
        report = debate if isinstance(debate, Report) else self.report(debate)
        waivers = checked_waivers(report, objections, reason, by)
        if self.repository.get(report.id):
            self.repository.waive(report.id, waivers)
        return with_waivers(report, waivers)

    def verify(self, report: Report, revised: Document | Path, *, tests: bool = False, **settings: Any) -> Verifier:
        """A check of a revision against a verdict, ready to run."""
        return Verifier(report, revised, one_seat(**settings), tests=tests)

    async def score_gains(self, debates: Sequence[str], tell: Callable[[str], None], **settings: Any) -> None:
        """Have a model score each first proposal against the final one. A debate is scored once."""
        for report in map(self.report, debates):
            revised = report.verdict and report.proposal and report.proposal.first
            if not revised or self.repository.notes(report.id, GAIN):
                continue
            scorer = StandaloneModel(one_seat(**settings), None, report.question, report.language)
            tell(f"Scoring {report.id} with {scorer.model.description}")
            await scorer.prepare()
            try:
                gain = await score_gain(report, scorer)
            except ModelFailure as failure:
                tell(f"Not scored: {failure.message}")
            else:
                self.repository.add_note(report.id, GAIN, {"gain": gain, "model": scorer.model.label})

    def _engine(
        self, scenario: Scenario, transcript: Transcript | None, address: str | None, **keywords: Any
    ) -> Engine:
        engine = _engine_type(address)(scenario, transcript, self.connect, store=self.repository, **keywords)
        engine.address = address
        return engine


def _engine_type(address: str | None) -> type[Engine]:
    if not address:
        return Engine
    require_temporal()
    from ..temporal import RemoteEngine

    return RemoteEngine


async def warn_if_no_worker(address: str | None, tell: Callable[[str], None]) -> None:
    if address:
        from ..temporal import has_workers

        if not await has_workers(address):
            tell(f"No worker is running yet. Start one: debate worker --temporal {address}")


def require_temporal() -> None:
    if not importlib.util.find_spec("temporalio"):
        raise ScenarioError(
            "The Temporal SDK is not installed. Install autogen-debate with its extra: pip install '.[temporal]'."
        )
