"""The commands on stored debates."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..errors import InputError
from . import _flags as flags

app = typer.Typer()


@app.command()
def show(
    debate: flags.DebateId,
    full: flags.Full = False,
    json: flags.Json = False,
    html: Annotated[bool, Option("--html", help="Print one self-contained HTML file.")] = False,
    record: Annotated[bool, Option("--record", help="Print the whole record as JSON: every prompt and reply.")] = False,
) -> None:
    """Print the memo or the report of a stored debate."""
    from ..history import with_versions
    from ..store import Repository
    from . import _output

    if json + html + record > 1:
        raise InputError("Only one form can be printed. Choose --json, --html or --record.")
    repository = Repository()
    transcript = repository.transcript(debate)
    if record:
        _output.print_json(transcript.dump())
        return
    report = with_versions(repository, repository.report(transcript))
    if html:
        from ..reports import to_html

        print(to_html(transcript, report))
    else:
        _output.Output(json, full=full).deliver(report, transcript)


@app.command("list")
def list_debates(json: flags.Json = False) -> None:
    """List the stored debates, the latest first."""
    from ..store import Repository
    from . import _output

    repository, if_none = Repository(), "No debate is stored yet. Start one with `debate run`."
    _output.print_entries(repository, repository.entries(), if_none, as_json=json)


@app.command()
def search(words: list[str], json: flags.Json = False) -> None:
    """Find the debates whose brief, proposal or turns hold all these words."""
    from ..store import Repository
    from . import _output

    query = " ".join(f'"{word}"' if " " in word and '"' not in word else word for word in words)
    repository = Repository()
    _output.print_entries(repository, repository.search(query), "No debate matches.", as_json=json)


@app.command()
def delete(debate: flags.DebateId) -> None:
    """Erase a stored debate."""
    from ..store import Repository

    print(f"Deleted {Repository().delete(debate)}.")


@app.command()
def compare(
    first: Annotated[str, Argument(metavar="A")],
    second: Annotated[str, Argument(metavar="B")],
    json: flags.Json = False,
) -> None:
    """Compare two debates: verdict, settings, objections and cost."""
    from ..history import compare
    from ..store import Repository
    from . import _output

    comparison = compare(Repository(), first, second)
    _output.Output(json).publish(comparison.markdown(), comparison.model_dump(mode="json"))


@app.command()
def stats(
    debate: Annotated[str | None, Argument(metavar="[ID|last]", help="Default: all debates.")] = None,
    score_gain: Annotated[bool, Option("--score-gain", help="Have a model score first and final proposal.")] = False,
    model: flags.OneModel = None,
    base_url: flags.BaseUrl = None,
    json: flags.Json = False,
) -> None:
    """Measure one debate, or all."""
    from ..history import described, measure
    from ..store import Repository
    from . import _output

    repository = Repository()
    debates = [repository.find(debate)] if debate else [entry.id for entry in repository.entries()]
    if score_gain:
        import asyncio

        from ..service import Service
        from ._config import with_defaults

        settings = with_defaults({"model": model, "base_url": base_url})
        asyncio.run(Service(repository=repository).score_gains(debates, _output.tell, **settings))
    measures = measure(repository, debates)
    if json:
        _output.print_json(measures.model_dump(mode="json"))
    else:
        _output.print_rows(described(measures))


@app.command()
def outcome(
    debate: flags.DebateId,
    text: Annotated[str, Argument(metavar="TEXT", help="What really went wrong.")],
    objection: Annotated[str | None, Option(metavar="ID", help="The objection that foresaw it, if one did.")] = None,
) -> None:
    """Record what went wrong later, for the measure of risk coverage."""
    from ..history import record_incident
    from ..store import Repository

    record_incident(Repository(), debate, text, objection)
    print("Recorded as foreseen." if objection else "Recorded as not foreseen.")


@app.command()
def export(debates: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Default: all.")] = None) -> None:
    """Print JSON Lines for training: each role's prompts and replies, with a reward from the rulings."""
    from ..history import examples
    from ..store import Repository
    from . import _output

    repository = Repository()
    for debate in debates or [entry.id for entry in repository.entries()]:
        for example in examples(repository.transcript(debate)):
            print(_output.as_json(example, indent=None), end="")


@app.command()
def verify(
    debate: Annotated[str, Argument(metavar="ID|last|REPORT.json", help="The verdict to check against.")],
    proposal: Annotated[str, Option(metavar="FILE|-", help="The revised document, diff or folder.")],
    tests: Annotated[bool, Option("--tests", help="Also write each check as a pytest file. None is run.")] = False,
    model: flags.OneModel = None,
    base_url: flags.BaseUrl = None,
    context_tokens: flags.ContextTokens = None,
    timeout: flags.Timeout = None,
    fail_on: Annotated[flags.Severity, Option(help="Exit 4 while a check this grave is unmet.")] = flags.Severity.high,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write verification.md, .json and the tests here.")] = None,
    json: flags.Json = False,
) -> None:
    """Say which of a verdict's checks a revision meets."""
    from . import _output, _verify

    output = _output.Output(json, out, fail_on.value, "verification")
    settings = {"model": model, "base_url": base_url, "context_tokens": context_tokens, "timeout": timeout}
    raise typer.Exit(_verify.verify(debate, proposal, tests, output, settings))


@app.command()
def waive(
    debate: Annotated[str, Argument(metavar="ID|last|REPORT.json", help="The review that raised or carries it.")],
    objections: Annotated[list[str], Argument(metavar="OBJECTION...", help="Such as O3.")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why the risk is acceptable.")],
    by: Annotated[str, Option(metavar="NAME", help="Who accepts it. Default: your login name.")] = "",
) -> None:
    """Accept the risk of an objection, so that it blocks no check and is not raised again."""
    from . import _waive

    _waive.waive(debate, objections, reason, by)
