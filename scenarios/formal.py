"""A debate on a motion, judged in both orders."""

import asyncio

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format("formal")
    await team.run(task="Our company should move to a four-day working week.")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
