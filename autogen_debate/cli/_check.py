"""`debate check`: one tiny call to each model, made the way a debate makes it."""

import asyncio
import time

from autogen_core.models import LLMMessage, SystemMessage, UserMessage

from ..formats import Scenario
from ..models import Budget, CallContext, Model, ModelFailure, Policy, Request, SeatClient, one_of, read_reply, record
from ..record import printable, say
from ..service import Panel, Resources
from ._exit import Exit

TIMEOUT_SECONDS = 60
REPLY_TOKENS = 256
SCHEMA = record(status=one_of(["ready"]))
MESSAGES: list[LLMMessage] = [
    SystemMessage(content="You are being tested."),
    UserMessage(content='Reply in JSON: {"status": "ready"}', source="user"),
]


def check(scenario: Scenario) -> Exit:
    panel = Panel(scenario.model_copy(update={"proposal": None, "files": []}), Resources())
    return Exit.DECIDED if asyncio.run(_check_all(panel)) else Exit.NO_VERDICT


async def _check_all(panel: Panel) -> bool:
    working = []
    for model in panel.used_models:
        seats = [seat for seat in panel.scenario.roles if any(model is used for used in panel.models[seat])]
        print(printable(f"{model.description}, for {', '.join(seats)}"), flush=True)
        working.append(await _works(model, panel.scenario.timeout or TIMEOUT_SECONDS))
    return all(working)


async def _works(model: Model, timeout: float) -> bool:
    def warn(key: str, **values: object) -> None:
        print(printable(f"  note: {say('en', key, **values)}"))

    await model.prepare()
    client, started = SeatClient(model), time.monotonic()
    client.line = CallContext(0, "check", Policy(timeout, retries=0), Budget(), lambda call: None, warn)
    client.request = Request(SCHEMA, temperature=0.5, max_tokens=REPLY_TOKENS)
    try:
        read_reply(str((await client.create(MESSAGES)).content), SCHEMA)
    except ModelFailure as failure:
        if failure.cause != "unreadable":
            print(printable(f"  FAILED: {model.explain(failure)}"), flush=True)
            return False
        print(printable(f"  note: it answers, but not as asked ({failure.message}). A debate may need extra calls."))
    print(f"  ok, {time.monotonic() - started:.1f} s", flush=True)
    return True
