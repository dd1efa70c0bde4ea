"""Ways to script the test server, and to read what a debate left behind."""

import json
import random
from itertools import count

from autogen_debate import DebateTeam

from .replies import FLAWS, QUESTION, challenge, default_reply, judgement, objection
from .server import Completion, count_tokens

STREAMING = {"unstreamed": {}, "streamed": {"on_text": lambda seat, text: None}}


def always(seat, reply):
    """`reply`, which may be a function of the request, whenever this seat asks."""
    return lambda request: (reply(request) if callable(reply) else reply) if request.seat == seat else None


def at_first(seat, *replies):
    """These replies to the seat's first requests, and good ones afterwards."""
    left = list(replies)

    def next_reply(request):
        reply = left.pop(0) if left else None
        return reply(request) if callable(reply) else reply

    return always(seat, next_reply)


def prolific(objections):
    """Challengers that raise this many objections a turn, no two alike."""
    numbers = count(1)

    def fresh():
        number = next(numbers)
        return objection(" ".join(f"w{number * 7919 * place % 10007}" for place in range(1, 9)))

    def script(request):
        if "objections" in request.keys:
            allowed = request.schema["properties"]["objections"].get("maxItems", objections)
            return challenge(request, *(fresh() for _ in range(min(objections, allowed))))
        return None

    return script


def debating(words):
    """Speakers that always want the floor, and say so many new words each time."""
    rng = random.Random(words)

    def script(request):
        if "text" not in request.keys:
            return None
        text = " ".join("".join(rng.choices("abcdefghijklmnop", k=5)) for _ in range(words))
        return default_reply(request) | {"text": text, "wants_floor": True}

    return script


def first_review(request):
    """O1 is medium, and O2 and O3 are high. O4 repeats O2, O5 is minor and O6 is dismissed."""
    if "objections" in request.keys:
        if "This is the sweep" not in request.prompt:
            quote, problem = FLAWS[request.seat]
            return challenge(request, objection(problem, quote, "medium" if request.seat == "correctness" else "high"))
        more = [
            objection("Admins can read them.", FLAWS["risk"][0], "high", repeats="O2"),
            objection("No owner.", severity="low"),
        ]
        return challenge(request, *([*more, objection("It is ugly.")] if request.seat == "risk" else []))
    if request.seat != "judge":
        return None
    reply = judgement(request)
    reply["rulings"]["O6"] = {"reason": "Mere taste.", "ruling": "dismissed"}
    titles = {"O2": "Protect the passwords", "O3": "Take backups", "O1": "Spread the load"}
    return reply | {
        "groups": [{"objections": [key], "title": title, "weight": "required"} for key, title in titles.items()]
    }


def latest(request):
    return request.body["messages"][-1]["content"]


def limit_of(request):
    return request.body.get("max_tokens") or request.body.get("max_completion_tokens")


def within_limit(script):
    """Cuts a reply off at the limit that was asked for, as a real server does."""

    def limited(request):
        text = json.dumps(script(request) or default_reply(request))
        if count_tokens(text) <= limit_of(request):
            return text
        return Completion(text[: (limit_of(request) - 1) * 4], "length")

    return limited


async def run_team(question=QUESTION, **keywords):
    """Like the `review` fixture, for tests that need the team afterwards."""
    team = DebateTeam.from_format("review", **{"backoff": 0} | keywords)
    await team.run(task=question)
    return team


async def resumed(team, **keywords):
    other = DebateTeam.from_format("review", **{"backoff": 0} | keywords)
    await other.load_state(await team.save_state())
    await other.run()
    return other.report()


async def events(team, type):
    return [event for event in (await team.save_state())["transcript"]["events"] if event["type"] == type]
