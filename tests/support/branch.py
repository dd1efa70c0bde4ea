"""A branch whose bug shows only in a caller, and a model that looks things up."""

import json

from .replies import challenge, judgement, objection
from .repository import Repository
from .server import Completion

PRICES = '''"""Prices."""

RATE = 0.2


def net(order):
    return sum(line.price for line in order.lines)


def total(order):
    """With tax."""
    amount = net(order)
    amount += order.shipping
    amount -= order.discount
    amount = max(amount, 0)
    amount *= 1 + RATE
    return round(amount * 100)


def unrelated():
    return "far from the change"
'''
CHANGED = "return round(amount, 2)"
CALLER = "gateway.charge(cents=total(order))"
CHECKOUT = f"from shop.prices import total\n\n\ndef pay(order, gateway):\n    {CALLER}\n"
PROBLEM = "total now gives euros, and pay charges them as cents."


def shop(root, base=None, change=None):
    """With the branch `feature` checked out."""
    repository = Repository(root)
    repository.commit({"shop/prices.py": PRICES, "shop/checkout.py": CHECKOUT} | (base or {}))
    repository.git("switch", "-qc", "feature")
    repository.write({"shop/prices.py": PRICES.replace("return round(amount * 100)", CHANGED)} | (change or {}))
    repository.git("add", "-A")
    repository.git("commit", "-qm", "Give totals in euros\n\nThe invoice needs them so.")
    return repository


def calling(*calls):
    """Each call is a tool's name and its arguments."""
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    tool_calls = [{"id": f"c{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return Completion(None, "tool_calls", {"tool_calls": tool_calls})


def results(request):
    return [message["content"] for message in request.body["messages"] if message["role"] == "tool"]


def raising(*objections, calls=()):
    """The correctness seat makes these calls and raises these objections. The other reviewers find nothing."""

    def script(request):
        if "objections" not in request.keys:
            return None
        if request.seat != "maintainability_reviewer" or "This is the sweep" in request.prompt:
            return challenge(request)
        if calls and "tools" in request.body and not results(request):
            return calling(*calls)
        return challenge(request, *objections)

    return script


def finding_the_caller():
    return raising(objection(PROBLEM, CALLER, "high"), calls=[("search", {"text": "total("})])


def ruling(*objections, **group):
    """As `raising`, and the judge gives each objection a group with these keys."""
    reviewing = raising(*objections, calls=[("search", {"text": "total("})])

    def script(request):
        if "groups" not in request.keys:
            return reviewing(request)
        pairs = zip(request.ids("rulings"), objections, strict=True)
        groups = [{"objections": [key], "title": item["problem"], "weight": "required"} | group for key, item in pairs]
        return judgement(request) | {"groups": groups}

    return script
