"""Measures of one debate and of many. One that has nothing to count is None, never zero."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import mean
from typing import Any

from pydantic import BaseModel, computed_field

from ..errors import InputError
from ..record import encodable
from ..store import Repository

OUTCOME, GAIN = "outcome", "gain"


class Incident(BaseModel):
    """Something that really went wrong, and the objection that foresaw it, if one did."""

    text: str
    objection: str | None
    at: float

    @computed_field  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        """Names it within its debate."""
        return f"{round(self.at * 1e6):x}"


class Measures(BaseModel):
    debates: int
    outcomes: dict[str, int]
    objections: int
    """Of decided debates, without repeats."""
    upheld_share: float | None
    converged: int
    rounds_to_converge: float | None
    gain: float | None
    incidents: list[Incident]
    risk_coverage: float | None
    foreseen_but_dismissed: int
    tokens: int
    alerts: dict[str, int]


def record_incident(repository: Repository, debate: str, text: str, objection: str | None) -> None:
    key = repository.find(debate)
    repository.add_note(key, OUTCOME, _checked(repository, key, text, objection, time.time()))


def correct_incident(repository: Repository, key: str, incident: str, text: str, objection: str | None) -> None:
    note = _note_of(repository, key, incident)
    repository.replace_note(key, OUTCOME, note, _checked(repository, key, text, objection, note["at"]))


def remove_incident(repository: Repository, key: str, incident: str) -> None:
    repository.remove_note(key, OUTCOME, _note_of(repository, key, incident))


def _note_of(repository: Repository, key: str, incident: str) -> dict[str, Any]:
    for note in repository.notes(key, OUTCOME):
        if Incident.model_validate(note).id == incident:
            return note
    raise InputError(f"Debate {key} has no outcome {incident!r}. It may have been removed: look at the debate again.")


def _checked(repository: Repository, debate: str, text: str, objection: str | None, at: float) -> dict[str, Any]:
    transcript, key = repository.transcript(debate), objection.strip().upper() if objection else None
    known = transcript.ledger_so_far().objections
    if not text.strip():
        raise InputError("The outcome is empty. Say what went wrong.")
    if key and key not in known:
        raise InputError(f"Debate {transcript.header.id} has no objection {key!r}. Use: {', '.join(known) or 'none'}.")
    return Incident(text=encodable(text.strip()), objection=key, at=at).model_dump(exclude={"id"})


def measure(repository: Repository, keys: Iterable[str]) -> Measures:
    outcomes, alerts = Counter[str](), Counter[str]()
    tokens = judged = standing = dismissed = 0
    rounds: list[int] = []
    gains: list[float] = []
    incidents: list[Incident] = []
    for key in keys:
        figures = repository.figures(key)
        outcomes[figures.outcome] += 1
        alerts.update(figures.alerts)
        tokens += figures.tokens
        judged += figures.judged
        standing += figures.standing
        if figures.converged_in is not None:
            rounds.append(figures.converged_in)
        gains += [note["gain"] for note in repository.notes(key, GAIN)[-1:]]
        own = [Incident.model_validate(note) for note in repository.notes(key, OUTCOME)]
        dismissed += sum(incident.objection in figures.dismissed for incident in own)
        incidents += own
    return Measures(
        debates=outcomes.total(),
        outcomes=dict(outcomes.most_common()),
        objections=judged,
        upheld_share=round(standing / judged, 3) if judged else None,
        converged=len(rounds),
        rounds_to_converge=_mean(rounds),
        gain=_mean(gains),
        incidents=incidents,
        risk_coverage=_mean([incident.objection is not None for incident in incidents]),
        foreseen_but_dismissed=dismissed,
        tokens=tokens,
        alerts=dict(alerts),
    )


def _mean(values: Sequence[float]) -> float | None:
    return round(mean(map(float, values)), 3) if values else None


def described(
    measures: Measures,
    _: Callable[..., str] = str.format,
    name: Callable[[str], str] = lambda key: key.replace("_", " "),
) -> dict[str, str]:
    """`_` fills in a text and `name` words an outcome or an alert, for a caller that translates them."""

    def counts(counted: dict[str, int]) -> str:
        parts = (_("{count} {what}", count=count, what=name(key)) for key, count in counted.items())
        return _(", ").join(parts) or _("none")

    rows = {_("Debates"): counts(measures.outcomes), _("Tokens"): f"{measures.tokens:,}"}
    if measures.upheld_share is not None:
        rows[_("Objections upheld")] = _("{share:.0%} of {all}", share=measures.upheld_share, all=measures.objections)
    rows[_("Rounds to converge")] = (
        _("{rounds:g} ({count} converged)", rounds=measures.rounds_to_converge, count=measures.converged)
        if measures.converged
        else _("none converged")
    )
    if measures.gain is not None:
        rows[_("Gain, model-scored")] = _("{gain:+g} on a scale of 1 to 10", gain=measures.gain)
    if measures.risk_coverage is not None:
        rows[_("Risk coverage")] = _(
            "{share:.0%} of {all} recorded failures were foreseen; {dismissed} by an objection that was dismissed",
            share=measures.risk_coverage,
            all=len(measures.incidents),
            dismissed=measures.foreseen_but_dismissed,
        )
    return rows | {_("Alerts"): counts(measures.alerts)}
