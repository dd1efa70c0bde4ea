"""One proposer, one opponent and a judge, for a choice that has to be made today."""

import asyncio

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format(
        "triad", background="We are five people with one product. Our own login code had two security bugs this year."
    )
    await team.run(task="Should we keep our own login code or move to a hosted login service?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
