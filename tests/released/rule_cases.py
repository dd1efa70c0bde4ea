"""Reviews of a submitted proposal whose result rests on one rule of the ledger each. Only `write.py` runs them."""

from tests.support.replies import answer, challenge, judgement, objection

PASSWORDS, LEAK = "Passwords are stored in plain text.", "A leak of the table exposes every customer's account."


def raising(*rounds, follow_up="open"):
    """A challenger that raises these objections, one a round, and then no more."""
    left = list(rounds)
    return lambda request: challenge(request, *([left.pop(0)] if left else []), follow_up=follow_up)


def overwriting(request):
    edits = {
        "O1": {"find": PASSWORDS, "replace": "Passwords are hashed with bcrypt."},
        "O2": {"find": "Passwords are hashed with bcrypt.", "replace": "Passwords are kept in a vault."},
    }
    return {"answers": {key: {"reason": "Agreed.", "stance": "fixed", "edit": edits[key]} for key in edits}}


def script(seats):
    """Challengers that are not named are satisfied. The proposer and the judge give the server's default replies."""

    def reply(request):
        if request.seat in seats:
            return seats[request.seat](request)
        return challenge(request) if "objections" in request.keys else None

    return reply


def leak(severity, **more):
    return objection(LEAK, PASSWORDS, severity, **more)


def approving(request):
    return judgement(request, "approve")


CASES = {
    "challenger gave way": {"risk": raising(leak("high"), follow_up="resolved"), "judge": approving},
    "judge lowered severity": {
        "risk": raising(leak("high")),
        "judge": lambda request: judgement(request, "approve", severity="low"),
    },
    "accepted and upheld": {
        "risk": raising(leak("medium"), follow_up="resolved"),
        "proposer": lambda request: answer(request, "accepted"),
    },
    "graver repeat of a dismissed objection": {
        "risk": raising(leak("low"), objection("Regulators will fine us.", PASSWORDS, "high", repeats="O1")),
        "judge": approving,
    },
    "near copy": {
        "correctness": raising(leak("low")),
        "risk": raising(objection(LEAK.replace("every", "each"), PASSWORDS, "high")),
    },
    "reject with nothing standing": {
        "risk": raising(leak("medium")),
        "judge": lambda request: judgement(request, "reject", "dismissed"),
    },
    "approval turned into revise": {"risk": raising(leak("high")), "judge": approving},
    "edit overwrites an edit": {
        "correctness": raising(leak("high"), follow_up="resolved"),
        "risk": raising(objection("Nobody rotates the secrets.", PASSWORDS), follow_up="resolved"),
        "proposer": overwriting,
    },
}
