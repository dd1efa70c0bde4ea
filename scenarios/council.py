"""Three members answer blind, read each other, revise and vote. rounds=0 makes it best-of-N."""

import asyncio

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format(
        "council", background="Two developers know SQL well. The app keeps orders and payments, about 5 GB in all."
    )
    await team.run(task="Which database should our booking app use: PostgreSQL, MongoDB or DynamoDB?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
