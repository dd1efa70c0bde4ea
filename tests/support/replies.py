"""Replies for the test server.

By default each challenger raises one objection and holds to it, the proposer disputes it, and the judge upholds it.
"""

QUESTION = "Should we shard the orders table?"
PROPOSAL = """Shard the orders table by customer id.
Writes go to both tables for a week.
Passwords are stored in plain text.
We will take backups later."""

FLAWS = {
    "correctness": ("Shard the orders table by customer id.", "Large customers make one shard hot."),
    "risk": ("Passwords are stored in plain text.", "A leak exposes every account."),
    "operations": ("We will take backups later.", "One disk failure loses all orders."),
}


def objection(problem, quote="", severity="medium", **more):
    details = {"scenario": "On a busy day.", "impact": "Orders fail.", "fix": f"Prevent this: {problem}"}
    return {"quote": quote, "problem": problem, **details, "severity": severity, **more}


def challenge(request, *objections, follow_up="open"):
    follow_ups = {key: {"reason": "I checked.", "status": follow_up} for key in request.ids("follow_ups")}
    return {"follow_ups": follow_ups, "objections": list(objections), "satisfied": not objections}


def answer(request, stance="disputed", edit=None):
    return {
        "answers": {key: {"reason": "It is rare.", "stance": stance, "edit": edit} for key in request.ids("answers")}
    }


def judgement(request, decision="revise", ruling="upheld", **more):
    entry = {"reason": "The text bears it out.", "ruling": ruling, "change": "Change it.", "check": "Test it.", **more}
    return {
        "earlier": {key: {"reason": "It is as it was.", "result": "standing"} for key in request.ids("earlier")},
        "rulings": dict.fromkeys(request.ids("rulings"), entry),
        "key_decisions": ["Shard by customer."],
        "assumptions": ["Traffic is even."],
        "risks": ["Rebalancing is slow."],
        "reason": "The rulings say so.",
        "decision": decision,
    }


def inputs_for(format):
    """What any format can debate."""
    return {"options": ["Shard", "Archive", "Wait"]} if format == "choice" else {"proposal": PROPOSAL}


def rivals_in(request):
    return request.schema["properties"]["objections"]["items"]["properties"].get("against", {}).get("enum", [])


def default_reply(request):
    keys = request.keys
    if "objections" in keys and (rivals := rivals_in(request)):
        raised = [objection(f"{request.seat} finds a gap in {rival}.", against=rival) for rival in rivals]
        opening = {"case": f"{request.seat} makes its case."}
        return opening | challenge(request, *raised) if "case" in keys else challenge(request)
    if "objections" in keys:
        quote, problem = FLAWS.get(request.seat, ("", f"{request.seat} finds a gap."))
        return challenge(request) if problem in request.prompt else challenge(request, objection(problem, quote))
    if "answers" in keys:
        return answer(request)
    if "table" in keys:
        return filled(request.schema) | {"choice": min(request.schema["properties"]["choice"]["enum"][:-2])}
    if "rulings" in keys or "earlier" in keys or "decision" in keys:
        allowed = request.schema["properties"].get("decision", {}).get("enum", ["revise"])
        return filled(request.schema) | judgement(request, "revise" if "revise" in allowed else allowed[0])
    if "answer" in keys:
        return {"text": f"The reasons of seat {len(request.seat)}.", "answer": f"Plan {len(request.seat)}"}
    if "files" in keys:
        return {"files": [{"path": path, "purpose": "A part."} for path in ("core.py", "cli.py", "pkg/util.py")]}
    if "content" in keys:
        return {"content": f"# Written by the {request.seat}"}
    if "choice" in keys:
        return filled(request.schema) | {"choice": min(request.schema["properties"]["choice"]["enum"])}
    if "support" in keys:
        fresh = " ".join(str(len(request.prompt) * factor) for factor in range(1, 6))
        return {"text": f"{request.seat} argues {fresh}.", "support": 90 if "you are for" in request.prompt else 10}
    if "text" in keys:
        return filled(request.schema) | {
            "text": PROPOSAL if "concrete proposal" in request.prompt else f"{request.seat} speaks."
        }
    return filled(request.schema) if request.schema else "Hello."


def filled(schema):
    """The plainest value that fits a schema."""
    if "anyOf" in schema:
        return None
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {key: filled(part) for key, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [filled(schema["items"])] * schema.get("minItems", 0)
    return {"string": "Because.", "boolean": True, "integer": 5}[schema["type"]]
