"""What is voted on, and the count. Code counts: no model announces a winner."""

import random
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import mean
from string import ascii_uppercase
from typing import Literal, cast

from pydantic import BaseModel

from ._events import Guard, Header, Option, Poll, StepStarted, Turn
from ._moves import NO_CHOICE, Ballot, Position, Speech

Result = Literal["winner", "tie", "no_majority", "too_close", "none_of_these", "no_quorum"]


class Comment(BaseModel):
    by: str
    text: str


class Standing(Option):
    label: str
    votes: int
    """Ballots; in a ranked vote, points."""
    score: float | None = None
    comments: list[Comment] = []


class CastBallot(Ballot):
    by: str


class Tally(BaseModel):
    phase: str
    method: str
    result: Result
    standings: list[Standing]
    """Best first."""
    ballots: list[CastBallot]
    missing: list[str]
    """The voters who gave no whole ballot."""
    voters: int
    quorum: int
    certain: bool
    """No missing ballot could change the result."""


def majority(count: int) -> int:
    return count // 2 + 1


def labels(header: Header) -> dict[str, str]:
    """A letter for each seat that takes a position. It is drawn by lot, so it gives nothing away."""
    seats = list(header.contenders)
    random.Random(header.id).shuffle(seats)
    return dict(zip(seats, ascii_uppercase, strict=False))


def spelling(answer: str) -> str:
    return " ".join(answer.casefold().split()).rstrip(".。")


def positions(header: Header, turns: Iterable[Turn], guards: Iterable[Guard]) -> dict[str, Option]:
    """Each seat's latest position. Equal and merged answers are one option, so that they cannot split their vote."""
    latest = {turn.speaker: turn.move for turn in turns if isinstance(turn.move, Position)}
    meanings: dict[str, frozenset[str]] = {}
    for guard in guards:
        joined = frozenset(word for key in map(spelling, guard.same) for word in meanings.get(key, [key]))
        meanings |= dict.fromkeys(joined, joined)
    options: dict[str, Option] = {}
    by_meaning: dict[object, Option] = {}
    for seat, label in labels(header).items():
        if position := latest.get(seat):
            key = spelling(position.answer)
            new = Option(text=position.answer, reasons=position.text, authors=[])
            option = by_meaning.setdefault(meanings.get(key, key), new)
            if option is new:
                options[label] = option
            elif key not in map(spelling, [option.text, *option.also]):
                option.also.append(position.answer)
            option.authors.append(seat)
    return options


def tallies(header: Header, steps: Sequence[StepStarted], turns: Sequence[Turn]) -> list[Tally]:
    """One for each vote that was called, even if nobody answered."""
    counted, spoken = [], {turn.step for turn in turns}
    # A failed try at making up an earlier turn does not split a vote in two.
    for _, group in groupby(
        (step for step in steps if step.poll or step.step in spoken), lambda step: (step.phase, step.round)
    ):
        vote = list(group)
        if poll := vote[-1].poll:
            numbers = {step.step for step in vote}
            ballots = [
                CastBallot(**turn.move.model_dump(), by=turn.speaker)
                for turn in turns
                if turn.step in numbers and isinstance(turn.move, Ballot) and turn.move.ranking
            ]
            tally = _count(vote[-1].phase, poll, ballots)
            _attach_comments(tally, header, [turn for turn in turns if turn.step < vote[0].step])
            counted.append(tally)
    return counted


def _count(phase: str, poll: Poll, ballots: list[CastBallot]) -> Tally:
    by_voter = {seat: [ballot for ballot in ballots if ballot.by == seat] for seat in poll.voters}
    whole = [own[-poll.orders :] for own in by_voter.values() if len(own) >= poll.orders]
    # A voter whose choice changes with the order of reading has not made one.
    steady = [own[0].ranking for own in whole if len({ballot.ranking[0] for ballot in own}) == 1]
    standings = []
    for label, option in poll.options.items():
        if poll.method == "ranked":
            votes = sum(len(ranking) - 1 - ranking.index(label) for ranking in steady)
        else:
            votes = sum(ranking[0] == label for ranking in steady)
        scores = [ballot.scores[label] for own in whole for ballot in own if label in ballot.scores]
        standings.append(
            Standing(**option.model_dump(), label=label, votes=votes, score=mean(scores) if scores else None)
        )
    standings.sort(key=lambda standing: -standing.votes)
    counts, missing = [standing.votes for standing in standings], len(poll.voters) - len(whole)
    result = _result(poll, counts, len(whole), len(steady))
    if steady and steady[0][0] in NO_CHOICE and steady[0][0] not in poll.options:
        result = cast(Result, steady[0][0])
    # The worst case for the leader: every missing ballot goes to the runner-up.
    swing = missing * (len(counts) - 1 if poll.method == "ranked" else 1)
    upset = [*counts[:1], *(min(count + swing, counts[0]) for count in counts[1:2])]
    return Tally(
        certain=not missing or result == "winner" == _result(poll, upset, len(poll.voters), len(poll.voters)),
        phase=phase,
        method=poll.method,
        result=result,
        standings=standings,
        ballots=ballots,
        missing=[seat for seat, own in by_voter.items() if len(own) < poll.orders],
        voters=len(poll.voters),
        quorum=poll.quorum,
    )


def _result(poll: Poll, votes: list[int], cast: int, steady: int) -> Result:
    if cast < poll.quorum or not votes:
        return "no_quorum"
    if not steady or votes[1:2] == votes[:1]:
        return "too_close" if steady < cast else "tie"
    # Rounded, so that a share of 0.67 means two in three.
    return "no_majority" if poll.method == "share" and round(votes[0] / cast, 2) < round(poll.share, 2) else "winner"


def _attach_comments(tally: Tally, header: Header, earlier: Sequence[Turn]) -> None:
    letters = labels(header)
    for standing in tally.standings:
        own = {letters.get(seat) for seat in standing.authors}
        for turn in earlier:
            if isinstance(turn.move, Speech):
                said = (text for label, text in turn.move.about.items() if label in own)
                standing.comments += [Comment(by=turn.speaker, text=text) for text in said]
