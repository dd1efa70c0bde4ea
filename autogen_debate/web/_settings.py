"""The server's own settings, and how a request becomes a scenario within them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import ScenarioError
from ..evidence import Reader
from ..formats import CLERK, Scenario, default_format, format_source, from_data
from ..models import default_spec, parse_spec
from ..record import Transcript
from ..service import parsed_flag, seated
from ._requests import Draft, NewDebate, Upload
from ._yaml_lines import NAME, parsed

# Anything that names a file, a model or an address, or that could lift one of the server's limits, is missing here.
OPEN_KEYS = {
    "extends", "name", "description", "question", "background", "goal", "constraints", "focus", "pinned", "language",
    "roles", "phases", "decisions", "on_empty", "prompts", "selector", "close_when", "guards", "gates", "checklist",
    "rounds", "max_objections", "on_embedded", "html_as_source",
}  # fmt: skip
CLOSED_INSIDE = {"model", "fallback", "embedding_model"}


@dataclass(frozen=True)
class Settings:
    models: Sequence[str] = ()
    """As in --model."""
    offers: Sequence[str] = ()
    """Further models that a request may choose."""
    limits: Mapping[str, Any] = field(default_factory=dict)
    """Scenario fields that hold for every debate."""
    token: str | None = None
    hosts: Sequence[str] = ()
    loopback: bool = True

    def choices(self) -> list[str]:
        seats = dict(map(parsed_flag, self.models))
        specs = [
            seats.get("") or default_spec(),
            *seats.values(),
            *(parse_spec(name, "--offer") for name in self.offers),
        ]
        return list(dict.fromkeys(spec.name for spec in specs))

    def data(self, draft: Draft) -> dict[str, Any]:
        """A request's YAML, which then names the format that it builds on."""
        data = parsed(yaml_of(draft))
        builds_on_format = "extends" not in data and not isinstance(data.get("phases"), list)
        return {"extends": draft.format, **data} if builds_on_format else data

    def resolve(self, data: Mapping[str, Any], **fields: Any) -> Scenario:
        """The roles and phases that it asks for. A seat's model is only a name, until `scenario` has checked it."""
        data = dict(data)
        for seat in models_in(data):
            role = {key: value for key, value in data["roles"][seat].items() if key != "model"}
            data["roles"] = data["roles"] | {seat: role}
        _refuse_closed_keys(data)
        return from_data(data, NAME, **fields)

    def scenario(self, request: NewDebate, skipped: list[str]) -> Scenario:
        brief = {"background", "goal", "constraints", "focus", "language", "rounds", "gates", "checklist"}
        proposal = (
            Upload(name="proposal", text=request.proposal) if isinstance(request.proposal, str) else request.proposal
        )
        if "format" not in request.model_fields_set:
            request = request.model_copy(update={"format": default_format(request.options)})
        data = self.data(request)
        outline, given = self.resolve(data), request.model_dump(include=brief)
        for key in ("gates", "checklist"):  # A request adds to its YAML's, so that no sign-off is lost unseen.
            if given[key]:
                given[key] = list(dict.fromkeys([*getattr(outline, key), *given[key]]))
        as_source = outline.html_as_source
        scenario = self.resolve(
            data,
            **given,
            **self.limits,
            question=request.question or None,
            proposal=proposal and proposal.read(Reader(skipped, allow_empty=True, html_as_source=as_source)),
            files=[upload.read(Reader(skipped, html_as_source=as_source)) for upload in request.files],
            options=[
                item if isinstance(item, str) else item.read(Reader(skipped, html_as_source=as_source))
                for item in request.options
            ],
        )
        fitting = [flag for flag in self.models if _is_known(parsed_flag(flag)[0] or CLERK, scenario)]
        unknown = [role for role in request.models if not _is_known(role, scenario)]
        if unknown:
            raise ScenarioError(f"models: {unknown[0]!r} is no role or group. Use: {scenario.known_names()}.")
        named = scenario.seats_of(request.models)
        models = {seat: name for seat, name in models_in(data).items() if seat not in named} | request.models
        chosen = [f"{role}={self._offered(name)}" for role, name in models.items()]
        return seated(seated(scenario, fitting), chosen + self._for_all(request.model))

    def resume_keywords(self, model: str | None, served: Transcript | None) -> dict[str, Any]:
        """The server's address is for its own models only: any other debate keeps the one that it had."""
        base_url = self.limits.get("base_url") if model or (served and self._offers_all(served)) else None
        return {**self.limits, "base_url": base_url, "models": self._for_all(model)}

    def _offers_all(self, transcript: Transcript) -> bool:
        roles = Scenario.model_validate(transcript.runs[-1].scenario).roles.values()
        return {spec.name for role in roles for spec in (role.model, *role.fallback) if spec} <= {*self.choices()}

    def _for_all(self, model: str | None) -> list[str]:
        return [self._offered(model)] if model else []

    def _offered(self, name: str) -> str:
        if name not in self.choices():
            raise ScenarioError(f"This server does not offer the model {name!r}. Use: {', '.join(self.choices())}.")
        return name


def yaml_of(draft: Draft) -> str:
    if draft.scenario and draft.scenario.strip():
        return draft.scenario
    format_source(draft.format)  # It must be the name of one.
    return f"extends: {draft.format}\n"


def models_in(data: Mapping[str, Any]) -> dict[str, str]:
    """The seats for which the YAML names a model."""
    roles = data["roles"] if isinstance(data.get("roles"), Mapping) else {}
    named = {seat: role.get("model") for seat, role in roles.items() if isinstance(role, Mapping)}
    return {seat: name for seat, name in named.items() if isinstance(name, str)}


def _is_known(role: str, scenario: Scenario) -> bool:
    return role == CLERK or bool(scenario.members(role))


def _refuse_closed_keys(data: Mapping[str, Any]) -> None:
    roles = data.get("roles") if isinstance(data.get("roles"), Mapping) else {}
    parts = {"guards": data.get("guards")} | {f"roles.{seat}": role for seat, role in (roles or {}).items()}
    closed = [key for key in data if key in Scenario.model_fields and key not in OPEN_KEYS]
    closed += [
        f"{at}.{key}" for at, part in parts.items() if isinstance(part, Mapping) for key in CLOSED_INSIDE & part.keys()
    ]
    if isinstance(parts["guards"], Mapping) and parts["guards"].get("similarity") == "embeddings":
        closed.append("guards.similarity")
    if closed:
        raise ScenarioError(
            f"{NAME}: {closed[0]}: the server sets models and limits, and reads no file. Remove it, and use the "
            "request's own fields for models and documents."
        )
