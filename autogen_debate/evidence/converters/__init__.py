"""Text out of the files that are not plain text. Each library is imported when its kind of file is first read."""

from ._extracted import Extracted
from ._html import holds_markup, html_text, is_page, without_pictures
from ._notebooks import notebook_text
from ._office import office_text
from ._pdf import pdf_text
