"""From a scenario and the caller's objects to a panel: documents read, models chosen, everything checked."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autogen_agentchat.base import ChatAgent
from autogen_core.memory import Memory
from autogen_core.models import ChatCompletionClient
from autogen_core.tools import BaseTool, Workbench

from ..agents import CLERK_ROLE, ModelBackend, TurnRunner, UserAgentBackend, prompt, template_values
from ..errors import InputError, ScenarioError
from ..evidence import Background, Reader, Snapshot, placed, proposal_title
from ..formats import CLERK, Role, Scenario, render, translated
from ..interop import info_of
from ..models import (
    EMBEDDED,
    Backend,
    Budget,
    Capabilities,
    Connect,
    Model,
    ModelSpec,
    Policy,
    address_of,
    adopt,
    connect,
    default_spec,
    priced,
)
from ..record import Brief, Document, Header, RunStarted, Transcript, detect_language, encodable, say
from ._advocates import add_options, seat_advocates
from ._conversation import Submission

Clients = ChatCompletionClient | Sequence[ChatCompletionClient]
Tool = BaseTool[Any, Any] | Callable[..., Any]


@dataclass
class Resources:
    """The objects that the caller supplied, by role or group."""

    model_client: Clients | None = None
    model_clients: Mapping[str, Clients] = field(default_factory=dict)
    agents: Mapping[str, ChatAgent] = field(default_factory=dict)
    tools: Mapping[str, Sequence[Tool]] = field(default_factory=dict)
    memory: Memory | Sequence[Memory] | None = None
    workbench: Workbench | Sequence[Workbench] | None = None

    @property
    def memories(self) -> list[Memory]:
        return _all_of(Memory, self.memory, "memory")

    @property
    def workbenches(self) -> list[Workbench]:
        return _all_of(Workbench, self.workbench, "workbench")


def _all_of(kind: Any, given: Any, keyword: str) -> list[Any]:
    items = list(given) if isinstance(given, list | tuple) else [] if given is None else [given]
    if not all(isinstance(item, kind) for item in items):
        raise ScenarioError(f"{keyword} takes an AutoGen {kind.__name__}, or a list of them.")
    return items


class Panel:
    """Holds no state of any one debate, so several can share it."""

    def __init__(self, scenario: Scenario, resources: Resources, connect: Connect = connect) -> None:
        self.resources, self.skipped, self._connect = resources, list[str](), connect
        self.scenario = scenario.model_copy(deep=True)
        self._memories, self._workbenches = resources.memories, resources.workbenches
        seat_advocates(self.scenario, Reader(self.skipped, html_as_source=scenario.html_as_source))
        self._check_resources()
        self._read_documents()
        self._connected: dict[object, Model] = {}
        self.models = {seat: self.models_for(seat, role) for seat, role in self.scenario.roles.items()}
        self.settle_scenario()
        self._check_templates()

    def _for_seat(self, given: Mapping[str, Any], seat: str) -> Any:
        role = self.scenario.roles.get(seat, CLERK_ROLE)
        return given.get(seat) or given.get(role.group or "")

    def _tools_of(self, seat: str) -> tuple[Sequence[Tool], Sequence[Workbench]]:
        return self._for_seat(self.resources.tools, seat) or (), () if seat == CLERK else self._workbenches

    def _check_resources(self) -> None:
        resources, scenario = self.resources, self.scenario
        for keyword, names in (("model_clients", resources.model_clients.keys() - {CLERK}), ("tools", resources.tools)):
            if unknown := [name for name in names if not scenario.members(name)]:
                raise ScenarioError(f"{keyword}: {unknown[0]!r} is no role or group. Use: {scenario.known_names()}.")
        for seat, agent in resources.agents.items():
            if seat not in scenario.roles:
                raise ScenarioError(f"agents: {seat!r} is no role. Use one of: {', '.join(scenario.roles)}.")
            if not isinstance(agent, ChatAgent):
                raise ScenarioError(f"agents: {agent!r} is no AutoGen agent. Give a ChatAgent for {seat}.")

    def _read_documents(self) -> None:
        scenario = self.scenario
        reader = Reader(self.skipped, html_as_source=scenario.html_as_source)
        if isinstance(scenario.proposal, Path):
            scenario.proposal = replace(reader, allow_empty=bool(scenario.on_empty)).joined(scenario.proposal)
        elif isinstance(scenario.proposal, str):
            if os.path.isfile(scenario.proposal):
                raise InputError(
                    f"proposal= takes a str as text. To review the file, pass Path({scenario.proposal!r})."
                )
            scenario.proposal = reader.verbatim(scenario.proposal, "proposal")
        if scenario.proposal and not scenario.proposal.text.strip() and not scenario.on_empty:
            raise InputError(f"{scenario.proposal.name} is empty. Give some text, or leave it out to have one drafted.")
        scenario.files = [
            document
            for file in scenario.files
            for document in (reader.path(file) if isinstance(file, Path) else [file])
        ]

    def models_for(self, seat: str, role: Role) -> list[Model]:
        if role.person:
            return []
        clients = self._for_seat(self.resources.model_clients, seat) or self.resources.model_client
        if seat in self.resources.agents:
            label = f"agent:{self.resources.agents[seat].name}"
            models = [priced(Model(label, None, "other", Capabilities()), self.scenario.prices)]  # type: ignore[arg-type]
            role.model = None
        elif clients:
            chain = clients if isinstance(clients, list | tuple) else [clients]
            models = [self._model(id(client), adopt, client) for client in chain]
            role.model = None
        else:
            role.model = self._pinned(role.model or self.scenario.model or default_spec())
            models = [self._model(role.model.model_dump_json(), self._connect, role.model)]
        role.fallback = [self._pinned(spec) for spec in role.fallback or self.scenario.fallback]
        models += [self._model(spec.model_dump_json(), self._connect, spec) for spec in role.fallback]
        for model in models:
            model.learn(info_of(model.client or self.resources.agents[seat]))
            model.context_tokens = min(model.context_tokens, self.scenario.context_tokens or model.context_tokens)
            self._check_model(seat, model)
        return models

    def _check_model(self, seat: str, model: Model) -> None:
        if self.scenario.budget_usd and model.cost(1, 1) is None:
            raise ScenarioError(
                f"budget_usd: the price of {model.label} is unknown. Add it to the scenario, in dollars per million "
                f"tokens, as prices: {{{model.name}: {{input: 0.5, output: 1.5}}}}; or limit tokens instead."
            )
        wants_tools = any(self._tools_of(seat)) and seat not in self.resources.agents
        if wants_tools and not model.client.model_info["function_calling"]:
            raise ScenarioError(f"tools: {model.label} cannot call tools. Give {seat} another model.")

    def _model(self, key: object, build: Callable[[Any], Model], source: object) -> Model:
        if key not in self._connected:
            self._connected[key] = priced(build(source), self.scenario.prices)
        return self._connected[key]

    def _pinned(self, spec: ModelSpec) -> ModelSpec:
        """With its address written in, so that a resume sends the documents nowhere new."""
        if spec.embedded:
            folder = Path(spec.model).expanduser()
            return spec.model_copy(update={"name": f"{EMBEDDED}:{folder.resolve()}"}) if folder.is_dir() else spec
        pinned = spec.model_copy(update={"base_url": self.scenario.base_url or spec.base_url})
        pinned.base_url = address_of(pinned)
        pinned.send_key = spec.send_key and pinned.base_url not in self.scenario.keyless_urls
        return pinned

    def settle_scenario(self) -> None:
        scenario = self.scenario
        primaries = [models[0] for models in self.models.values() if models]
        if scenario.base_url and primaries and all(model.family == "embedded" for model in self._connected.values()):
            raise ScenarioError("A base URL needs a model to ask for. Add --model openai:NAME.")
        if CLERK in self.resources.model_clients:
            self.models[CLERK] = self.models_for(CLERK, CLERK_ROLE.model_copy())
        elif scenario.clerk:
            scenario.clerk = self._pinned(scenario.clerk)
            self.models[CLERK] = [self._model(scenario.clerk.model_dump_json(), self._connect, scenario.clerk)]
            self._check_model(CLERK, self.models[CLERK][0])
        else:
            seats = (*scenario.seats_that("challenge"), *scenario.roles)
            shared = (self.models[seat] for seat in seats if seat not in self.resources.agents)
            self.models[CLERK] = next(filter(None, shared), [])
        if any(model.family == "embedded" for model in primaries):
            for key, value in scenario.on_embedded.model_dump(exclude_none=True).items():
                setattr(scenario, key, value)
        scenario.on_embedded = type(scenario.on_embedded)()
        scenario.model, scenario.fallback, scenario.base_url = None, [], None

    def _check_templates(self) -> None:
        scenario = self.scenario
        for phase in scenario.phases:
            for seat in scenario.speakers(phase):
                values = template_values(scenario, scenario.roles[seat], seat, "en", "")
                render(phase.instruction, values, f"phases.{phase.name}.instruction")
                for key in {"system", phase.kind} & scenario.prompts.keys():
                    prompt(scenario, key, values)

    @property
    def used_models(self) -> list[Model]:
        return list({id(model): model for chain in self.models.values() for model in chain}.values())

    @property
    def uses_embedded_model(self) -> bool:
        return any(model.family == "embedded" for model in self.used_models)

    def seating(self) -> dict[str, str]:
        seats = [*self.scenario.roles, CLERK] if self.scenario.clerk else list(self.scenario.roles)
        return {seat: ", then ".join(model.description for model in self.models[seat]) or "a person" for seat in seats}

    def run_started(self) -> RunStarted:
        return RunStarted(scenario=self.scenario.settings(), models=self.seating())

    def limits(self) -> tuple[Policy, Budget]:
        """A budget counts what is spent, so each run gets its own."""
        scenario = self.scenario
        policy = Policy(scenario.timeout, scenario.retries, scenario.backoff, scenario.concurrency)
        return policy, Budget(scenario.budget_tokens, scenario.budget_usd, scenario.budget_seconds)

    def header(self, question: str, proposal: Document | None = None) -> Header:
        scenario = self.scenario
        if proposal is None and isinstance(scenario.proposal, Document):
            proposal = scenario.proposal
        question = encodable(question.strip() or scenario.question.strip())
        if not question and (proposal is None or scenario.options):
            wanted = " that the options answer" if scenario.options else ", a proposal or both"
            raise InputError(f"There is nothing to debate. Give a question{wanted}.")
        if proposal is None and scenario.seats_that("challenge") and not scenario.seats_that("propose"):
            raise InputError(
                f"The format {scenario.name} drafts nothing itself. Give the text to review as --proposal."
            )
        if not question and scenario.parent and scenario.parent.relation == "follows":
            raise InputError("A follow-up needs a question. Give one.")
        language = scenario.language or detect_language(question or (proposal.text if proposal else ""))
        if language == "und" and proposal and detect_language(proposal.text) == "en" and question.isascii():
            language = "en"
        header = Header(
            format=scenario.name,
            language=language,
            names={seat: scenario.display_name(seat, language) for seat in scenario.roles},
            challengers=scenario.seats_that("challenge"),
            contenders=scenario.seats_that("position"),
            titles={
                key: translated(asked.title, language, key)
                for phase in scenario.phases
                for key, asked in phase.fields.items()
            },
            reported={phase.name: translated(phase.report, language, "") for phase in scenario.phases if phase.report},
            proposal_file=next((phase.files[0] for phase in scenario.phases_that("propose") if phase.files), None),
            foregone=scenario.on_empty if proposal and not proposal.text.strip() else None,
            parent=scenario.parent,
            git=scenario.git,
            carried=placed(scenario.carried, proposal) if scenario.carried and proposal else None,
            title=proposal_title(proposal) if proposal else "",
            brief=Brief(
                question=question or say(language, "default_question"),
                proposal=proposal,
                documents=[file for file in scenario.files if isinstance(file, Document)],
                **scenario.model_dump(include={"background", "goal", "constraints", "focus", "pinned"}),
            ),
        )
        return add_options(header, scenario)

    def header_for(self, submission: Submission) -> Header:
        header = self.header(submission.question, submission.proposal)
        header.brief.documents += submission.remarks
        header.brief.authors, header.brief.pictures = submission.authors, submission.pictures
        return header

    def speakers(self, transcript: Transcript) -> dict[str, TurnRunner]:
        header, scenario = transcript.header, self.scenario
        code = Snapshot(Path(header.git.root), header.git.head) if header.git else None
        background = Background(header.brief.documents, self._memories, code)
        speakers = {}
        for seat, role in (scenario.roles | {CLERK: CLERK_ROLE}).items():
            values = template_values(scenario, role, transcript.name(seat), header.language, header.brief.question)
            system = prompt(scenario, "system", values)
            own = self.resources.agents.get(seat)
            tools = (*self._tools_of(seat), None if seat == CLERK else code)
            backends: list[Backend] = [
                UserAgentBackend(own, system, model) if own and not index else ModelBackend(seat, system, model, *tools)
                for index, model in enumerate(self.models[seat])
            ]
            speakers[seat] = TurnRunner(seat, system, backends, scenario, transcript, background)
        return speakers
