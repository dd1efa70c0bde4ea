"""The flags that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Severity(StrEnum):
    high = "high"
    medium = "medium"
    low = "low"


DebateId = Annotated[str, Argument(metavar="ID|last", help="A debate's id, its first characters, or 'last'.")]

Format = Annotated[str | None, Option("--format", metavar="NAME", help="A built-in format. Default: review.")]
ScenarioFile = Annotated[Path | None, Option("--scenario", metavar="FILE", help="A scenario file, in YAML.")]
Trust = Annotated[bool, Option("--trust-scenario", help="Let the scenario file choose servers and read hidden files.")]

Proposal = Annotated[
    str | None,
    Option("--proposal", metavar="FILE|-", help="The text under review. Without it, the proposer drafts one."),
]
Files = Annotated[list[str] | None, Option("--file", metavar="PATH", help="A file or folder of background.")]
Options = Annotated[
    list[str] | None,
    Option("--option", metavar="NAME|FILE", help="One of the options to choose among. It selects the format choice."),
]
Background = Annotated[str | None, Option("--background", metavar="TEXT", help="What the panel should know.")]
Goal = Annotated[str | None, Option("--goal", metavar="TEXT", help="What the proposal has to achieve.")]
Constraints = Annotated[list[str] | None, Option("--constraint", metavar="TEXT", help="A limit that it must respect.")]
Focus = Annotated[list[str] | None, Option("--focus", metavar="TEXT", help="A dimension to review.")]
Pinned = Annotated[list[str] | None, Option("--pin", metavar="TEXT", help="A fact that every turn sees word for word.")]
Language = Annotated[
    str | None, Option("--language", metavar="CODE", help="Such as en or zh. Default: the question's.")
]

Models = Annotated[
    list[str] | None,
    Option("--model", metavar="[ROLE=]PROVIDER:NAME", help="The model of all seats, or of one role or group."),
]
OneModel = Annotated[
    str | None, Option("--model", metavar="PROVIDER:NAME", help="Default: DEBATE_MODEL, the config file, or local.")
]
BaseUrl = Annotated[str | None, Option("--base-url", metavar="URL", help="The server of every model but a local: one.")]
ContextTokens = Annotated[int | None, Option("--context-tokens", metavar="N", help="The models' context length.")]

Rounds = Annotated[int | None, Option("--rounds", metavar="N", help="The most rounds of argument.")]
Timeout = Annotated[float | None, Option("--timeout", metavar="SECONDS", help="The whole deadline of one model call.")]
BudgetTokens = Annotated[int | None, Option("--budget-tokens", metavar="N", help="The most tokens for the debate.")]
BudgetUsd = Annotated[float | None, Option("--budget-usd", metavar="X", help="The most US dollars for the debate.")]
BudgetSeconds = Annotated[float | None, Option("--budget-seconds", metavar="N", help="The most time for the debate.")]

Concurrency = Annotated[
    int | None, Option("--concurrency", metavar="N", help="The most calls in flight to one endpoint. Default: 8.")
]
Temporal = Annotated[
    str | None, Option("--temporal", metavar="ADDRESS", help="Run on the workers of this Temporal server.")
]

Gates = Annotated[
    list[str] | None,
    Option(
        "--gate",
        metavar="WHEN",
        help="Wait for a person: after:PHASE, no_consensus, refused_high, budget, drift or sign_off.",
    ),
]
Checklist = Annotated[list[str] | None, Option("--checklist", metavar="TEXT", help="An item to confirm at sign-off.")]

FailOn = Annotated[
    Severity | None, Option("--fail-on", help="Exit 4 on a reject, or on an upheld objection this grave or graver.")
]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Write the reports, the revised text and any files.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Full = Annotated[bool, Option("--full", help="Give the whole ledger and transcript in place of the memo.")]
