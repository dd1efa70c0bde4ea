"""What happened in a debate, and what follows from it. Nothing here imports AutoGen."""

from ._carried import Carried, Counts, Origin, Version, Waiver
from ._choice import Choice
from ._draft import Draft, find_passage
from ._events import (
    EVENT,
    Absence,
    Alternative,
    Brief,
    Call,
    Checkout,
    Closing,
    Document,
    Event,
    Execution,
    Gate,
    Guard,
    Header,
    Intervention,
    Note,
    Option,
    Parent,
    Picture,
    Poll,
    RunEnded,
    RunStarted,
    SeatEvent,
    Status,
    StepEnded,
    StepStarted,
    Summary,
    Turn,
)
from ._files import path_problem
from ._groups import CheckedGroup, checked_groups, lone_group
from ._ledger import Ledger, Objection
from ._moves import (
    LEAST_NOVELTY,
    MOVE,
    NO_CHOICE,
    SEVERITIES,
    TRAITS,
    Answer,
    Ballot,
    BaseMove,
    Challenge,
    Criterion,
    Decision,
    Edit,
    Fields,
    Fit,
    Frame,
    Judgement,
    Kind,
    Location,
    Mend,
    Move,
    Plan,
    Position,
    Proposal,
    Raise,
    Ruling,
    Severity,
    Span,
    Speech,
    Task,
    Weighing,
    Weight,
    Work,
    graver,
)
from ._polls import Standing, Tally, majority, positions, spelling
from ._report import Report, Usage, Verdict, build_report
from ._text import encodable, every_word, one_line, printable, readable, split_heading, texts
from ._transcript import STATE_TYPE, Transcript
from ._verdict import can_reject, describe_absences, is_groundless, no_result, outcome_of
from ._versions import carried_from, reviewed_text, with_waivers
from ._wording import base_language, catalogue, detect_language, label, say
