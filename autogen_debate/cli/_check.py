"""`debate check`: one tiny call to each model, made the way a debate makes it."""

import asyncio
import time

from ..agents import ModelBackend
from ..formats import Scenario
from ..models import Budget, CallContext, Model, ModelFailure, Policy, Question, Request, ask, one_of, record
from ..record import printable, say
from ..service import Panel, Resources
from ._exit import Exit

TIMEOUT_SECONDS = 60
REPLY_TOKENS = 256
SCHEMA = record(status=one_of(["ready"]))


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
    backend, started = ModelBackend("check", "You are being tested.", model), time.monotonic()
    context = CallContext(0, "check", Policy(timeout, retries=0, asks=1), Budget(), lambda call: None, warn)
    request = Request(SCHEMA, temperature=0.5, max_tokens=REPLY_TOKENS)
    try:
        await ask(Question("check", 'Reply in JSON: {"status": "ready"}', request), [backend], context)
    except ModelFailure as failure:
        if failure.cause != "unreadable":
            print(printable(f"  FAILED: {failure}"), flush=True)
            return False
        print(printable(f"  note: it answers, but not as asked ({failure}). A debate may need extra calls."))
    print(f"  ok, {time.monotonic() - started:.1f} s", flush=True)
    return True
