"""A chaired meeting that ends in a conclusion, actions and minutes."""

import asyncio

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format(
        "roundtable",
        background="Support gets 400 tickets a week, and half are password resets. Ines leads its three agents.",
        constraints=["No new hires", "Results by 30 June"],
    )
    await team.run(task="How do we halve the time that customers wait for support?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
