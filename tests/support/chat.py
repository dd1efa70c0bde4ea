"""Parts of an outer AutoGen app, and what its panel was shown."""

import re

from autogen_agentchat.agents import AssistantAgent, UserProxyAgent

from autogen_debate import DebateAgent, Report

from .replies import challenge, default_reply, judgement
from .server import Completion


def panel(cls=DebateAgent, **keywords):
    return cls.from_format("review", **{"name": "panel", "rounds": 1, "backoff": 0} | keywords)


def full_report(message):
    return Report.model_validate_json(message.metadata["report"])


def sources(result):
    """Who spoke, without the events."""
    return [message.source for message in result.messages if not message.type.endswith("Event")]


def proposals(server, seat="risk"):
    """The proposal in each prompt of this seat."""
    found = (
        re.search(r'<material name="proposal">\n(.*?)\n</material>', item.prompt, re.S) for item in server.of(seat)
    )
    return [match and match[1] for match in found]


def tool_call(name, arguments="{}", said=None):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return Completion(said, "tool_calls", {"tool_calls": [call]})


def approving(request):
    if "objections" in request.keys:
        return challenge(request)
    return default_reply(request) | judgement(request, "approve") if "decision" in request.keys else None


def person(name, *lines, prompts=None):
    left = list(lines)

    def type_line(prompt):
        if prompts is not None:
            prompts.append(prompt)
        return left.pop(0)

    return UserProxyAgent(name, input_func=type_line)


class App:
    """Builds AssistantAgents that give set replies. `panel` scripts every other request."""

    def __init__(self, server, client):
        self.client, self.replies, self.panel = client, {}, lambda request: None
        server.script = lambda request: (
            self.replies[request.model].pop(0) if request.model in self.replies else self.panel(request)
        )

    def agent(self, name, *replies, **keywords):
        self.replies[name] = list(replies)
        return AssistantAgent(name, self.client(name), **keywords)
