"""The report as one HTML file that runs no script and loads nothing. Jinja escapes every value."""

from functools import cache, partial
from typing import Any

import jinja2
from markupsafe import Markup

from ..record import SEVERITIES, Report, SeatEvent, Transcript, label, printable, say
from . import _figures, _progress
from ._decision import readings, sections, title_of
from ._escaping import prose
from ._layout import blocks
from ._margin import margin_of
from ._phrases import (
    as_if_signed,
    change_label,
    deeds,
    headline,
    is_review,
    lowered,
    minor_point,
    moment,
    place,
    severity_changes,
    signatures,
    tally,
)


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def environment(*packages: str) -> jinja2.Environment:
    loaders = [jinja2.PackageLoader(package) for package in (*packages, __package__)]
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters["prose"] = prose
    return made


def report_values(transcript: Transcript, report: Report) -> dict[str, Any]:
    originals = (item for item in report.objections if item.repeats is None)
    proposal, bars = report.proposal, _figures.timeline(transcript)
    entries = (event for event in transcript.events if isinstance(event, SeatEvent))
    signed = as_if_signed(report)
    return {
        "report": report,
        "verdict": report.verdict,
        "say": partial(say, report.language),
        "label": partial(label, report.language),
        "name": transcript.name,
        "deeds": partial(deeds, language=report.language),
        "headline": say(report.language, "in_progress") if report.status == "running" else headline(report),
        "signatures": signatures(report),
        "moment": moment,
        "objections": sorted(originals, key=lambda item: (not item.stands, SEVERITIES.index(item.severity))),
        "is_review": is_review(signed),
        "decision_record": sections(report),
        "readings": readings(report),
        "title_of": partial(title_of, report),
        "place": partial(place, report=report),
        "severity_changes": severity_changes(report),
        "minor_point": partial(minor_point, language=report.language),
        "original_of": {item.id: item.repeats or item.id for item in report.objections},
        "blocks": blocks,
        "change_label": change_label(signed),
        "lowered": lowered(signed),
        "tally": tally(report),
        "count_line": _progress.count_line(report),
        "group_state": partial(_progress.group_state, report=report),
        "history_of": partial(_progress.history_of, language=report.language),
        "mended": _progress.mended_points(report),
        "waived": _progress.waived_points(report),
        "versions": _progress.version_lines(report),
        "in_context": partial(_figures.in_context, transcript=transcript, report=report),
        "margin": margin_of(transcript, signed),
        "changes": list(_figures.diff(proposal.first, proposal.text)) if proposal and proposal.first else [],
        "rounds": _figures.by_round(transcript),
        "bars": bars,
        "duration": max((bar.start + bar.seconds for own in bars.values() for bar in own), default=0) or 1,
        "turns": sorted(
            entries, key=lambda turn: (turn.step, transcript.steps[turn.step - 1].speakers.index(turn.speaker))
        ),
        "linked": False,
    }


def to_html(transcript: Transcript, report: Report) -> str:
    return environment().get_template("standalone.html").render(report_values(transcript, report))
