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


def retries(transcript: Transcript) -> list[str]:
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
            lines.append(
                f"{transcript.name(seat)}: trying again after failure {failed}. {calls[-1].model}: {calls[-1].error}"
            )
    return lines
