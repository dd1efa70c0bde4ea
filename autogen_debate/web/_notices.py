"""What a debate's page must say beside the report, before a person acts."""

from ..record import Report, Transcript, describe_absences


def unheard(transcript: Transcript, report: Report) -> list[str]:
    """The seats and the parts of the proposal that an answer at this gate would pass over."""
    # While the argument goes on, a challenger that has not read everything may yet do so.
    seats = [*report.unheard, *(transcript.unheard() if transcript.argued else [])]
    lines = [describe_absences(transcript, [seat]) for seat in seats]
    for gap in transcript.lasting_gaps():
        lines.append(transcript.say("absent", name=transcript.name(gap.speaker), cause=gap.message))
    lines += [transcript.say("file_skipped", cause=cause) for cause in report.unread]
    return list(dict.fromkeys(lines))
