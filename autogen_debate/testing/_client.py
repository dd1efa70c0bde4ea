"""A model client that follows a script."""

import json
from collections.abc import AsyncGenerator, Sequence
from typing import Any, Literal, Self

from autogen_core import Component
from autogen_core.models import CreateResult, LLMMessage, ModelInfo, RequestUsage
from pydantic import BaseModel, ValidationError

from ..errors import ScenarioError
from ..models import SCRIPTED, BaseClient, Schema
from ..record import Severity, one_line
from ._replies import MARK, TEXT, filled, proposal_in, schema_in


class Script(BaseModel):
    outcome: Literal["approves", "objects", "fails"]
    problem: str = ""
    quote: str = ""
    severity: Severity = "high"
    decision: str = "approve"


class ScriptedClient(BaseClient, Component[Script]):
    """Build one with `approves`, `objects` or `fails`. Its words, and any report that rests on them, are marked."""

    component_type = "model"
    component_config_schema = Script
    component_provider_override = "autogen_debate.testing.ScriptedClient"

    def __init__(self, outcome: str = "approves", **script: str) -> None:
        try:
            self._script = Script.model_validate({"outcome": outcome, **script})
        except ValidationError as error:
            problem = error.errors()[0]
            raise ScenarioError(f"ScriptedClient: {problem['loc'][0]}: {problem['msg']}.") from None
        self.prompts: list[str] = []
        """Everything that it was shown, a text for each call."""

    @classmethod
    def approves(cls) -> Self:
        """Raises no objection, dismisses those of others, and approves."""
        return cls("approves")

    @classmethod
    def objects(
        cls, problem: str = "A flaw.", *, quote: str = "", severity: Severity = "high", decision: str = "revise"
    ) -> Self:
        """Raises this objection and upholds it. With `quote`, it approves a proposal that lacks those words."""
        return cls("objects", problem=problem, quote=quote, severity=severity, decision=decision)

    @classmethod
    def fails(cls, problem: str = "The call failed.") -> Self:
        """Fails each call at once, and is not tried again."""
        return cls("fails", problem=problem)

    async def create_stream(
        self, messages: Sequence[LLMMessage], **options: Any
    ) -> AsyncGenerator[str | CreateResult, None]:
        parts = (item.content if isinstance(item.content, list) else [item.content] for item in messages)
        prompt = "\n".join(part for content in parts for part in content if isinstance(part, str))
        self.prompts.append(prompt)
        if self._script.outcome == "fails":
            raise RuntimeError(f"{MARK} {self._script.problem}")
        schema = schema_in(prompt)
        reply = json.dumps(filled(schema, self._values(schema, prompt)), ensure_ascii=False) if schema else TEXT
        yield reply
        yield CreateResult(finish_reason="stop", content=reply, usage=RequestUsage(0, 0), cached=False)

    def _values(self, schema: Schema, prompt: str) -> dict[str, Any]:
        script, keys = self._script, schema["properties"]
        values: dict[str, Any] = {"files": [{"path": "scripted.py"}], "content": f"# {TEXT}", "wants_floor": False}
        if script.outcome == "approves" or script.quote not in proposal_in(prompt):
            return values | {"ruling": "dismissed", "status": "resolved", "stance": "disputed", "decision": "approve"}
        decisions = keys.get("decision", {}).get("enum", [script.decision])
        if script.decision not in decisions:
            raise ScenarioError(f"ScriptedClient: {script.decision!r} is no decision. Use: {', '.join(decisions)}.")
        objection = {"problem": f"{MARK} {script.problem}", "quote": script.quote}
        # An objection can only be called a repeat once the ledger has some.
        known = "repeats" in json.dumps(schema) and one_line(objection["problem"]) in prompt
        return values | {
            "objections": [] if known or "follow_ups" in keys else [objection],
            "severity": script.severity,
            "satisfied": False,
            "status": "open",
            "stance": "disputed",
            "ruling": "upheld",
            "decision": script.decision,
        }

    @property
    def model_info(self) -> ModelInfo:
        return ModelInfo(vision=True, function_calling=True, json_output=True, structured_output=False, family=SCRIPTED)

    def remaining_tokens(self, messages: Sequence[LLMMessage], **options: Any) -> int:
        return 1_000_000

    def _to_config(self) -> Script:
        return self._script

    @classmethod
    def _from_config(cls, config: Script) -> Self:
        return cls(**config.model_dump())
