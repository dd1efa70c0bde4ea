"""A proposal's line of versions, as the store has it now."""

from collections.abc import Iterator

from ..record import Report, Version
from ..store import Repository


def with_versions(repository: Repository, report: Report) -> Report:
    """With the later versions too. An earlier one that is not in this store stays as the report remembers it."""
    line = {entry.id: entry for entry in report.versions}
    for other in (*_earlier(repository, report), report, *_later(repository, report.id)):
        line[other.id] = other.as_version()
    versions: list[Version] = sorted(line.values(), key=lambda entry: entry.version)
    return report.model_copy(update={"versions": versions}) if len(versions) > 1 else report


def _earlier(repository: Repository, report: Report) -> Iterator[Report]:
    while report.parent and report.parent.relation == "revises" and (transcript := repository.get(report.parent.id)):
        report = repository.report(transcript)
        yield report


def _later(repository: Repository, key: str) -> Iterator[Report]:
    for revision in repository.revisions(key):
        yield repository.report(repository.transcript(revision))
        yield from _later(repository, revision)
