"""Review a diff. Each finding names the changed file and line."""

import asyncio
from pathlib import Path

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format("code-review", proposal=Path(__file__).parent / "inputs/refunds.diff")
    await team.run(task="Can this change be merged?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
