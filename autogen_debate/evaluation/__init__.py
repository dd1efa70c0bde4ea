"""Whether a debate is worth its cost, on cases with known results."""

from ._arms import CaseResult, Trial
from ._cases import ANSWER_FORMAT, CASE_KEYS, Case, case_of
from ._summary import evaluation_markdown, summarise
