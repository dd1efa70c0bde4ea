"""Rank the possible causes of an incident, and find the check that tells them apart."""

import asyncio
from pathlib import Path

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format("diagnosis", files=[Path(__file__).parent / "inputs/checkout-incident.md"])
    await team.run(task="Why does checkout time out?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
