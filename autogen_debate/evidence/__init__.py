"""Documents: reading them, fitting them into a prompt, and checking quotes against them."""

from ._branch import goes_on_from, read_branch, repository_root
from ._changes import Changes, changed_lines, placed
from ._diffs import diff_lines
from ._git import path_in_repository
from ._passages import (
    Part,
    passages,
    section,
    sections,
    sentences,
    split_sentences,
    statements,
    terms,
    title,
    with_passages,
)
from ._patches import is_diff
from ._quotes import FILE_HEADING, cited_lines, is_quoted, locate, span_of
from ._reader import Reader, expanded, joined_text, read_bytes
from ._retrieval import Background
from ._rows import Row, Rows
from ._saving import TextFile
from ._similarity import NEAR_COPY, Similarity, lexical_similarity, near_copies, same_point, same_words_elsewhere
from ._snapshot import Snapshot
from ._text import decode
from ._titles import proposal_title
from .converters import holds_markup
