"""Getting the answer to a gate inside the run, from the user's function or from a UserProxyAgent."""

import inspect
import re
import unicodedata
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from autogen_agentchat.agents import UserProxyAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseAgentEvent, TextMessage
from autogen_core import CancellationToken

from ..agents import TurnRunner
from ..errors import InputError
from ..formats import Scenario
from ..interop import with_prompt
from ..record import Event, Gate, Report, Transcript, build_report, label, one_line, printable
from ._gates import Reply

Answer = Mapping[str, Any] | str | None
OnGate = UserProxyAgent | Callable[[Gate, Report], Answer | Awaitable[Answer]]

MOST_ASKS = 3
_ACTIONS = {"approve": "approve", "批准": "approve", "通过": "approve", "reject": "reject", "否决": "reject"}
_OVERRULE = re.compile(r"(O\d+|decision)=(\S+)", re.IGNORECASE)


@dataclass
class Asking:
    scenario: Scenario
    transcript: Transcript
    speakers: Mapping[str, TurnRunner]
    emit: Callable[[BaseAgentEvent], None]

    async def events(self, who: OnGate, gate: Gate) -> list[Event]:
        """What the answer becomes. With none, the debate goes on waiting."""
        if isinstance(who, UserProxyAgent):
            return await self._from_person(who, gate)
        answer = who(gate, build_report(self.transcript))
        return await self._read(await answer if inspect.isawaitable(answer) else answer, gate, "user")

    async def _from_person(self, proxy: UserProxyAgent, gate: Gate) -> list[Event]:
        prompt = question = self._question(gate)
        for _ in range(MOST_ASKS):
            try:
                return await self._read(await self._typed(proxy, printable(f"{prompt}\n> ")), gate, proxy.name)
            except InputError as error:
                prompt = f"{question}\n{error}"
        return []

    async def _typed(self, proxy: UserProxyAgent, prompt: str) -> str:
        token, words = CancellationToken(), ""
        try:
            shown = [TextMessage(content=prompt, source="debate")]
            async for item in with_prompt(proxy, prompt).on_messages_stream(shown, token):
                if isinstance(item, Response):
                    words = item.chat_message.to_text()
                elif isinstance(item, BaseAgentEvent):
                    self.emit(item)  # Console's UserInputManager waits for it.
        finally:
            token.cancel()
        return words

    def _question(self, gate: Gate) -> str:
        if gate.seat:
            return f"{gate.view}\n\n{gate.text}"
        language, objections = self.transcript.header.language, self.transcript.ledger.originals
        lines = [
            f"{item.id} [{label(language, item.severity)}, {label(language, item.status)}] {one_line(item.problem)}"
            for item in objections
        ]
        checks = (f"- {item}" for item in gate.checklist)
        return "\n".join(
            [self.transcript.header.brief.question, *lines, gate.text, *checks, self.transcript.say("how_gate")]
        )

    async def _read(self, answer: object, gate: Gate, by: str) -> list[Event]:
        if answer is None or (isinstance(answer, str) and not answer.strip()):
            return []
        if isinstance(answer, str):
            answer = {"say": answer} if gate.seat else _keywords(answer)
        known = [item.name for item in fields(Reply)]
        if not isinstance(answer, Mapping) or answer.keys() - known:
            raise InputError(f"on_gate returned {answer!r}. Return None, a text, or a dict of: {', '.join(known)}.")
        return await Reply(**{"by": by, **answer}).events(self.scenario, self.transcript, self.speakers)


def _keywords(line: str) -> dict[str, Any]:
    """Only the word itself approves: "approve if legal agrees" is guidance."""
    plain = unicodedata.normalize("NFKC", line).strip()
    head, _, reason = plain.partition(":")
    if action := _ACTIONS.get(head.strip(" .!。").casefold()):
        return {action: True, "reason": reason.strip()}
    pairs = [_OVERRULE.fullmatch(word) for word in head.split()]
    if pairs and all(pairs):
        return {"overrule": {pair[1]: pair[2] for pair in pairs if pair}, "reason": reason.strip()}
    return {"guidance": line}
