"""The promise itself, through the real team: whatever the replies and faults, no objection is lost, and nothing is
approved with a seat, file or section unheard."""

import asyncio
import json
import re
import threading
from collections import Counter, defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st

from autogen_debate import DebateTeam, to_markdown

from .support.replies import QUESTION, answer, challenge, judgement, objection
from .support.scripts import STREAMING
from .support.server import DROP, Completion, Raw, error

CHALLENGERS = ("correctness", "risk", "operations")
SEVERITIES = {"high": "high", "critical": "high", "严重": "high", "medium": "medium", "nit": "low"}
LINE = "run(user_id)"
DIFF = "".join(f"diff --git a/{n} b/{n}\n--- a/{n}\n+++ b/{n}\n@@ -0,0 +1 @@\n+{LINE}\n" for n in ("a.py", "b.py"))
UNREADABLE = "diff --git a/run.ps1 b/run.ps1\nBinary files a/run.ps1 and b/run.ps1 differ\n"
LONG = "\n".join(f"Rule {n}: the worker copies batch {n} to its shard, then deletes the old rows." for n in range(200))
SUBJECTS = {
    "a plan": {"proposal": f"Rule 1: call {LINE} each night."},
    "sections": {"proposal": LONG, "model": {"name": "openai:test", "context_tokens": 6000}},
    "a diff": {"proposal": DIFF},
    "an unread file": {"proposal": DIFF + UNREADABLE},
}


def cut(reply, share):
    text = json.dumps(reply, ensure_ascii=False)
    return text[: round(len(text) * share)]


USABLE = {
    "plain": lambda reply, share: reply,
    "fenced": lambda reply, share: f"Here it is:\n```json\n{cut(reply, 1)}\n```",
}
UNUSABLE = {
    "cut off": lambda reply, share: Completion(cut(reply, share), "length"),
    "cut off, unannounced": lambda reply, share: cut(reply, share)[:-1],
    "broken off": lambda reply, share: Completion(cut(reply, share), "network_error"),
    "filtered": lambda reply, share: Completion(cut(reply, share), "content_filter"),
    "another shape": lambda reply, share: {"review": reply},
    "an unknown word": lambda reply, share: re.sub(r'("severity": ")[^"]+', r"\1dire", cut(reply, 1)) + ' {"cut',
    "two values": lambda reply, share: cut(reply, 1)[:-1] + ', "objections": 0, "objections": []}',
    "prose": lambda reply, share: "I have no objections, and I approve.",
    "only thinking": lambda reply, share: Completion("", "length", {"reasoning_content": "Hm."}),
    "a server error": lambda reply, share: Raw(502, "<html>Bad gateway</html>"),
    "dropped": lambda reply, share: DROP,
    "no credit": lambda reply, share: error(402, "Insufficient balance"),
    "too large": lambda reply, share: error(429, "Request too large on tokens per min (TPM)."),
}

calls = st.fixed_dictionaries(
    {
        "form": st.sampled_from(list(USABLE)) | st.sampled_from(list(UNUSABLE)),
        "share": st.sampled_from([1, 0.97, 0.9, 0.75, 0.6, 0.45, 0.3]),
        "severities": st.lists(st.sampled_from(list(SEVERITIES)), max_size=2),
        "upholds": st.booleans(),
    }
)
AT_PEACE = {"form": "plain", "share": 1, "severities": [], "upholds": False}


class Panel:
    """Each seat plays its calls, and then gives way. The judge approves whatever happened."""

    def __init__(self, plans):
        self.plans, self.asked = plans, Counter()
        self.sent = {}  # The seat, problem and file of each objection that went out whole, and its severity.
        self.read = defaultdict(str)
        self.last_was_usable, self.ruled = {}, {}
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            seat, plan = request.seat, self.plans.get(request.seat, [])
            call = plan[self.asked[seat]] if self.asked[seat] < len(plan) else AT_PEACE
            self.asked[seat] += 1
            reply = self._reply(request, call)
            response = (USABLE | UNUSABLE)[call["form"]](reply, call["share"])
            self.last_was_usable[seat] = call["form"] in USABLE
            if call["form"] in USABLE:
                self.read[seat] += request.prompt
                self.ruled |= {key: entry["ruling"] for key, entry in reply.get("rulings", {}).items()}
            text = getattr(response, "content", response)
            text = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False, default=repr)
            for item in reply.get("objections", []):
                if cut(item, 1).partition(', "scenario"')[0] in text:
                    severity = SEVERITIES[item["severity"]] if cut(item, 1) in text else None
                    self.sent[seat, item["problem"], item["where"]] = severity
            return response

    def _reply(self, request, call):
        if "answers" in request.keys:
            return answer(request)
        if "objections" not in request.keys:
            return judgement(request, "approve", "upheld" if call["upholds"] else "dismissed")
        # Every other objection has the words of the one before, about the other file.
        seat, number = request.seat, self.asked[request.seat]
        found = []
        for place, severity in enumerate(call["severities"]):
            both_files = "a.py" in request.prompt
            words = (number + place) // 2 if both_files else 2 * number + place
            problem = " ".join(f"{seat}{words * factor + 1}" for factor in (7919, 104729, 1299709)) + " fails."
            where = ("a.py", "b.py")[(number + place) % 2] if both_files else ""
            found.append({"where": where} | objection(problem, LINE, severity))
        return challenge(request, *found, follow_up="resolved")


async def debate(subject, mode, limits):
    team = DebateTeam.from_format("review", **SUBJECTS[subject], **STREAMING[mode], **limits, backoff=0)
    await team.run(task=QUESTION)
    return team.report()


def test_no_objection_is_lost_and_nothing_unheard_is_approved(server):
    seen = Counter()

    @settings(max_examples=50, derandomize=True, database=None, deadline=None)
    @given(
        st.sampled_from(list(SUBJECTS)),
        st.sampled_from(list(STREAMING)),
        st.fixed_dictionaries({"rounds": st.integers(1, 2), "retries": st.integers(0, 1)}),
        st.fixed_dictionaries(
            {seat: st.lists(calls, max_size=3) for seat in CHALLENGERS}
            | {seat: st.lists(calls, max_size=1) for seat in ("proposer", "judge")}
        ),
    )
    def holds(subject, mode, limits, plans):
        server.script = panel = Panel(plans)
        report = asyncio.run(debate(subject, mode, limits))
        written = to_markdown(report)
        for (seat, problem, where), severity in panel.sent.items():
            kept = [
                item
                for item in report.objections
                if (item.raised_by, item.problem, item.where) == (seat, problem, where)
            ]
            assert kept and problem in written
            assert severity != "high" or "high" in [item.raised_severity for item in kept]
        decision = report.verdict.decision if report.verdict else "no verdict"
        seen.update({decision: 1, "objections": len(panel.sent), f"{subject}: {decision}": 1})
        if report.verdict:
            assert panel.last_was_usable["judge"]
        if decision == "approve":
            assert subject != "an unread file"
            for seat in CHALLENGERS:
                assert panel.last_was_usable[seat]
                text = SUBJECTS[subject]["proposal"]
                assert all(part in panel.read[seat] for part in re.findall(r"Rule \d+:|[ab]\.py", text))
            for item in report.objections:
                assert item.severity != "high" or panel.ruled.get(item.repeats or item.id) == "dismissed"

    holds()
    assert all(seen[key] for key in ("objections", "no verdict", "a diff: approve", "sections: approve"))
