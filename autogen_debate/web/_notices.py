"""What a debate's page must say beside the report, before a person acts."""

from ..record import Absence, Report, Transcript, describe_absences
from ._language import Words


def unheard(transcript: Transcript, report: Report) -> list[str]:
    """The seats and the parts of the proposal that an answer at this gate would pass over."""
    # While the argument goes on, a challenger that has not read everything may yet do so.
    seats = [*report.unheard, *(transcript.unheard() if transcript.argued else [])]
    lines = [describe_absences(transcript, [seat]) for seat in seats]
    for gap in transcript.lasting_gaps():
        lines.append(transcript.say("absent", name=transcript.name(gap.speaker), cause=gap.message))
    lines += [transcript.say("file_skipped", cause=cause) for cause in report.unread]
    return list(dict.fromkeys(lines))


def retries(transcript: Transcript, _: Words) -> list[str]:
    """The seats of a running debate whose last call failed, and that have not given up."""
    step, lines = transcript.open_step, []
    if step is None:
        return []
    for seat in step.speakers:
        calls = [
            call for call in transcript.calls_by_turn.get((step.step, seat), []) if call.at >= transcript.runs[-1].at
        ]
        if calls and calls[-1].error and seat not in transcript.arrived:
            failed = sum(bool(call.error) for call in calls)
            trying = _("{name}: trying again after failure {count}.", name=transcript.name(seat), count=failed)
            lines.append(f"{trying} {calls[-1].model}: {_.failure(calls[-1].error)}")
    return lines


def remedies(transcript: Transcript, report: Report, _: Words) -> list[str]:
    """What to do about a debate that failures stopped. The report gives their causes in the provider's words."""
    if report.status != "no_verdict":
        return []
    by_cause = {
        "credit": _("The model's account has no credit left. Add some, or pick another model, and resume."),
        "key": _("The provider refused the server's API key. Have it checked, or pick another model, and resume."),
        "not_found": _("The provider does not know this model. Have its name and address checked, or pick another."),
        "filtered": _("The provider's content filter refused this. Pick another model, and resume."),
        "temporary": _("The provider is busy or cannot be reached. Resume in a while."),
        "budget": _("The server's budget for one debate is spent. Have it raised, and resume."),
    }
    otherwise = _("A model gave no usable reply. Resume to ask again, or pick another model.")
    absences = (event for event in transcript.events if isinstance(event, Absence))
    causes = (absence.cause for absence in absences if absence.at >= transcript.runs[-1].at)
    return list(dict.fromkeys(by_cause.get(cause, otherwise) for cause in causes))
