"""A review in Chinese: a cheap model argues, and a stronger one judges.

    python scenarios/chinese_review.py deepseek:CHEAP_MODEL glm:STRONG_MODEL

Without names, every seat uses the default model. The embedded one is weak in Chinese.
"""

import asyncio
import sys
from pathlib import Path

from autogen_debate import DebateTeam, to_markdown


async def main(cheap: str | None = None, strong: str | None = None) -> None:
    team = DebateTeam.from_format(
        "review",
        proposal=Path(__file__).parent / "inputs/flash-sale.zh.md",
        constraints=["活动日期不能推迟"],
        model=cheap,
        roles={"judge": {"model": strong}},
    )
    await team.run(task="这个秒杀方案可以上线吗？")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:3]))
