"""Change the panel: a staff representative takes the place of the correctness challenger."""

import asyncio
from pathlib import Path

from autogen_debate import DebateTeam, Role, to_markdown

STAFF = Role(
    display_name="Staff representative",
    group="challengers",
    profile="You speak for the engineers who will carry the pager.",
    focus="What would make people exhausted, treated unfairly or ready to quit?",
    do_not=["comment on technology"],
)


async def main() -> None:
    team = DebateTeam.from_format(
        "review", proposal=Path(__file__).parent / "inputs/on-call.md", roles={"correctness": None, "staff": STAFF}
    )
    await team.run(task="Should we adopt this on-call plan?")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
