"""A report as people read it."""

from ._html import environment, report_values, to_html
from ._markdown import to_full, to_markdown, to_summary
from ._markup import bullets, escape, fenced, table
from ._memo import to_memo, to_point
from ._phrases import by_score, headline, signatures
