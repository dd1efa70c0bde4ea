"""Choose who speaks with a plain function: here the risk challenger goes first, and the others read its points."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from autogen_agentchat.messages import BaseChatMessage

from autogen_debate import DebateTeam, to_markdown


def risk_first(messages: Sequence[BaseChatMessage]) -> str | None:
    """None leaves the choice to the phases."""
    return "risk" if messages[-1].source == "user" else None


async def main() -> None:
    team = DebateTeam.from_format("review", proposal=Path(__file__).parent / "inputs/on-call.md", selector=risk_first)
    await team.run(task="Should we adopt this on-call plan?")
    print("Speakers:", ", ".join(turn.speaker for turn in team.report().turns), end="\n\n")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
