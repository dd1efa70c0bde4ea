"""Put the panel into your own AutoGen team: a writer drafts, and the panel answers with one message."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.ui import Console

from autogen_debate import DebateAgent
from autogen_debate.models import client_for
from autogen_debate.termination import VerdictTermination


async def main() -> None:
    writer = AssistantAgent("writer", client_for(), system_message="Write a concrete plan in at most six sentences.")
    panel = DebateAgent.from_format("review", name="panel")
    team = RoundRobinGroupChat([writer, panel], termination_condition=VerdictTermination(), max_turns=2)
    await Console(team.run_stream(task="How should we move 3 million user accounts to a new login service in May?"))


if __name__ == "__main__":
    asyncio.run(main())
