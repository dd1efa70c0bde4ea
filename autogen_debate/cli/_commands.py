"""The commands and their flags. The work is imported late, so that --help answers at once.

A parameter that is named after a scenario field reaches the scenario through `context.params`.
"""

import atexit
import gc
import io
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import DebateError, InputError
from . import _flags as flags
from . import _history_commands, _many_commands, _mcp, _post, _serve
from ._exit import Exit

app = typer.Typer(
    help="A panel of models attacks a proposal, and a judge rules on every objection.",
    epilog="Exit status: 0 decided, 1 no verdict, 2 bad input, 3 waiting for a person, 4 --fail-on met, 130 Ctrl-C.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"autogen-debate {version('autogen-debate')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[bool, Option("--version", callback=_print_version, help="Print the version and exit.")] = False,
) -> None:
    pass


@app.command()
def run(
    context: typer.Context,
    question: Annotated[str, Argument(metavar="[QUESTION]", help="What to decide.", show_default=False)] = "",
    format: flags.Format = None,
    scenario: flags.ScenarioFile = None,
    trust_scenario: flags.Trust = False,
    proposal: flags.Proposal = None,
    git: Annotated[
        str | None, Option(metavar="REV", help="Review the commits that this branch adds to REV, as code-review.")
    ] = None,
    file: flags.Files = None,
    option: flags.Options = None,
    background: flags.Background = None,
    goal: flags.Goal = None,
    constraints: flags.Constraints = None,
    focus: flags.Focus = None,
    pinned: flags.Pinned = None,
    revise: Annotated[
        str | None, Option(metavar="ID|last|REPORT.json", help="Review the next version of its proposal.")
    ] = None,
    fresh: Annotated[bool, Option("--fresh", help="With --git: ignore the branch's last review.")] = False,
    follow_up: Annotated[str | None, Option(metavar="ID|last", help="Ask a question that follows from it.")] = None,
    precedent: Annotated[list[str] | None, Option(metavar="ID", help="Show that verdict as background.")] = None,
    repeat: Annotated[int, Option(metavar="N", min=1, help="Run N debates, and report how far they agree.")] = 1,
    person: Annotated[list[str] | None, Option(metavar="ROLE", help="A person takes this seat.")] = None,
    gates: flags.Gates = None,
    checklist: flags.Checklist = None,
    language: flags.Language = None,
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    rounds: flags.Rounds = None,
    timeout: flags.Timeout = None,
    budget_tokens: flags.BudgetTokens = None,
    budget_usd: flags.BudgetUsd = None,
    budget_seconds: flags.BudgetSeconds = None,
    temporal: flags.Temporal = None,
    fail_on: flags.FailOn = None,
    out: flags.Out = None,
    full: flags.Full = False,
    json: flags.Json = False,
) -> None:
    """Debate a question, or review a proposal."""
    from ..service import BRANCH_FORMAT, Service, on_branch
    from . import _output, _run, _scenarios

    if fresh and revise:
        raise InputError("--fresh ignores the last review, and --revise carries on from one. Leave one out.")
    if git is not None and not (format or scenario):
        format = context.params["format"] = BRANCH_FORMAT
    inputs = _scenarios.inputs(question, proposal, file or [], format)
    inputs["options"] = _scenarios.options(option or [])
    chosen = _scenarios.Scenarios(context.params, model, **inputs).one(person or [])
    if git is not None:
        chosen = on_branch(chosen, Path.cwd(), git)
    output = _output.Output(json, out, fail_on, full=full)
    service = Service(temporal)
    revises = _run.revised(service, chosen, output, revise, fresh or repeat > 1 or bool(follow_up))
    earlier = {"revises": revises, "follows": follow_up, "precedents": precedent or []}
    raise typer.Exit(_run.start(service, chosen, output, repeat, **earlier))


@app.command()
def resume(
    context: typer.Context,
    debate: flags.DebateId,
    approve: Annotated[bool, Option("--approve", help="At a gate: go on. At sign-off: confirm the checklist.")] = False,
    reject: Annotated[bool, Option("--reject", help="At a gate: end the debate with the decision reject.")] = False,
    guide: Annotated[str, Option(metavar="TEXT", help="At a gate: guidance for every later turn.")] = "",
    grant_round: Annotated[bool, Option("--grant-round", help="At a gate: allow one more round.")] = False,
    overrule: Annotated[
        list[str] | None, Option(metavar="ID=RULING", help="At a gate: such as O2=dismissed, or decision=revise.")
    ] = None,
    say: Annotated[str, Option(metavar="TEXT|-", help="The turn of the seat that a person holds.")] = "",
    reason: Annotated[str, Option(metavar="TEXT", help="Why you answer as you do.")] = "",
    by: Annotated[str, Option(metavar="NAME", help="Who answers. Default: your login name.")] = "",
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    rounds: flags.Rounds = None,
    timeout: flags.Timeout = None,
    budget_tokens: flags.BudgetTokens = None,
    budget_usd: flags.BudgetUsd = None,
    budget_seconds: flags.BudgetSeconds = None,
    temporal: flags.Temporal = None,
    here: Annotated[bool, Option("--here", help="Run in this process, though it last ran on Temporal.")] = False,
    fail_on: flags.FailOn = None,
    out: flags.Out = None,
    full: flags.Full = False,
    json: flags.Json = False,
) -> None:
    """Carry on with a debate that stopped. No finished call is repeated."""
    from ..service import Service
    from . import _config, _gates, _output, _run, _scenarios

    if model:
        _config.Config.load().set_address()
    answer = {"approve": approve, "reject": reject, "guidance": guide, "grant_round": grant_round, "reason": reason}
    reply = _gates.from_flags(answer, overrule or [], say, by)
    changes = _scenarios.fields(context.params) | {"models": model or [], "here": here}
    raise typer.Exit(
        _run.resume(Service(temporal), debate, reply, _output.Output(json, out, fail_on, full=full), **changes)
    )


@app.command()
def rerun(
    debate: flags.DebateId,
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    rounds: flags.Rounds = None,
    fail_on: flags.FailOn = None,
    out: flags.Out = None,
    full: flags.Full = False,
    json: flags.Json = False,
) -> None:
    """Hold a new debate with the scenario and documents of a stored one."""
    from ..service import Service
    from . import _config, _output, _run

    if model:
        _config.Config.load().set_address()
    service = Service()
    chosen = service.rerun(debate, model or [], base_url=base_url, rounds=rounds)
    raise typer.Exit(_run.start(service, chosen, _output.Output(json, out, fail_on, full=full)))


app.command()(_serve.serve)
app.command()(_post.post)
app.command()(_mcp.mcp)


@app.command()
def formats(name: Annotated[str | None, Argument(help="Print this one, as a scenario file to edit.")] = None) -> None:
    """List the built-in formats, or print one."""
    from ..formats import format_names, format_source, from_format

    if name:
        print(format_source(name), end="")
        return
    for known in format_names():
        print(f"{known:<12} {from_format(known).description}")


@app.command()
def check(
    context: typer.Context,
    format: flags.Format = None,
    scenario: flags.ScenarioFile = None,
    trust_scenario: flags.Trust = False,
    model: flags.Models = None,
    base_url: flags.BaseUrl = None,
    timeout: flags.Timeout = None,
) -> None:
    """Test each seat's model with one tiny call."""
    from . import _check, _scenarios

    raise typer.Exit(_check.check(_scenarios.Scenarios(context.params, model).one()))


app.add_typer(_many_commands.app)
app.add_typer(_history_commands.app)


def main() -> None:
    # Collecting among the libraries' objects, as they load and again at exit, took a third of a short command's time.
    gc.set_threshold(20_000, 2, 2)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows, or the C locale, could not carry Chinese.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        app(prog_name="debate")
    except DebateError as error:
        from ._output import tell

        tell(f"Error: {error}")
        sys.exit(Exit.BAD_INPUT)
