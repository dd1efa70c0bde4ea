"""From an idea to requirements, a design, code and tests.

The code is printed, not run. To run its tests, pass an AutoGen executor, best a container:
code_executor=DockerCommandLineCodeExecutor(). `debate run --format pipeline --out DIR` writes the files.
"""

import asyncio

from autogen_debate import DebateTeam, to_markdown


async def main() -> None:
    team = DebateTeam.from_format("pipeline", constraints=["Standard library only"])
    await team.run(task="Write a Python function that converts a temperature between Celsius and Fahrenheit.")
    print(to_markdown(team.report()))


if __name__ == "__main__":
    asyncio.run(main())
