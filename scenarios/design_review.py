"""Review a design document, and watch the debate in AutoGen's console."""

import asyncio
from pathlib import Path

from autogen_agentchat.ui import Console

from autogen_debate import DebateTeam


async def main() -> None:
    team = DebateTeam.from_format(
        "review",
        proposal=Path(__file__).parent / "inputs/gift-cards.md",
        goal="Sell gift cards safely through the December peak.",
        constraints=["Two engineers", "Six weeks"],
    )
    await Console(team.run_stream(task="Should we launch gift cards with this design?"))


if __name__ == "__main__":
    asyncio.run(main())
