"""Each option has an advocate, and a judge weighs them in both orders. It prints a decision record."""

import asyncio

from autogen_debate import DebateTeam, to_memo


async def main() -> None:
    team = DebateTeam.from_format(
        "choice",
        options=["PostgreSQL", "DynamoDB", "Kafka"],
        background=(
            "A web shop on AWS takes 40,000 orders a day, and up to 150 a second in a sale. Orders are 60 GB and grow "
            "by half each year. Finance joins them with refunds in new ways each month. The four developers know SQL."
        ),
        goal="Move orders out of the old monolith, into a store that will serve for five years.",
        constraints=["An order and its stock reservation are saved together or not at all.", "At most $1,500 a month."],
    )
    await team.run(task="Which store for orders?")
    print(to_memo(team.report(), stored=False))


if __name__ == "__main__":
    asyncio.run(main())
