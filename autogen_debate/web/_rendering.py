"""A template as a response, in the reader's language."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse

from ..reports import environment
from ._language import LANGUAGES, Words, language_of


def words_for(request: Request) -> Words:
    return Words(language_of(request))


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    words = words_for(request)
    values |= {"_": words, "page_language": LANGUAGES[words.language]}
    return HTMLResponse(environment(__package__).get_template(template).render(values), status)
