"""Requests that submit a search form, and whether the site has heeded them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from zlib import crc32

from scrapy import Request
from scrapy.http import Response

from ...documents.inputs import as_page
from ...documents.page import Page
from ...errors import TreeWrapperError
from ...forms.searching import search_on
from ...health.notices import notices_of_emptiness, visible_text
from ..reading.catalogue import CHOICE
from .links import CONSTANTS, SEARCH, link_encoding, request_for
from .progress import PROGRESS

QUERY_FIELD = "query"


def search_request(
    response: Response,
    query: str,
    *,
    form: str | None = None,
    fields: Mapping[str, str] | None = None,
    **arguments: Any,
) -> Request:
    """The request that submits the page's search form with `query`, in the session of `response`.

    `form` is a CSS selector for another form. `fields` sets other fields by name, and a value that holds
    `{query}` makes its field the search box. Other arguments are those of `scrapy.Request`. A page with no
    search form raises TreeWrapperError.
    """
    if not isinstance(response, Response) or not isinstance(query, str):
        raise TreeWrapperError("search_request takes a Scrapy response, and the words to search for as text.")
    page, parent = as_page(response), response.request or Request(response.url)
    search = search_on(page, query, form, {name: str(value) for name, value in (fields or {}).items()})
    meta, headers = arguments.pop("meta", None), arguments.pop("headers", None)
    # Two searches can be one request, or lead to one address, where the site keeps them in a session.
    request = request_for(search.call, parent, link_encoding(response), **{"dont_filter": True, **arguments})
    if request is None:
        raise TreeWrapperError(f"The search form of {response.url} is not sent to a web address.")
    for key in (CHOICE, PROGRESS):  # These were for the form's own page.
        request.meta.pop(key, None)
    mentions = _mentions(page, query) if search.may_need_script else -1
    of_the_form = (query, _digest_of(page), mentions, sorted(notices_of_emptiness(page)))
    request.meta[SEARCH] = () if search.is_shown else of_the_form
    request.meta[CONSTANTS] = {QUERY_FIELD: query}
    request.meta.update(meta or {})
    request.headers.update(headers or {})
    return request


def why_unheeded(response: Response) -> str | None:
    """Where a script does the searching, the form leads to its own page again, whose list is no result."""
    if not response.meta.get(SEARCH):
        return None
    (query, digest, mentions, idle_notices), page = response.meta[SEARCH], as_page(response)
    # An advert can change the page's text, so a doubtful form must show its words, lead elsewhere, or say
    # that nothing was found. A notice that the form's own page had says nothing about this search.
    is_no_echo = _mentions(page, query) == mentions and "redirect_urls" not in response.meta
    if digest != _digest_of(page) and (not is_no_echo or notices_of_emptiness(page).difference(idle_notices)):
        return None
    return (
        f'The search for "{query}" gave the page with the form again, so it seems to need JavaScript. Search '
        "in your browser, and give the address of the results with {query} in place of your words."
    )


def _digest_of(page: Page) -> int:
    return crc32(visible_text(page).encode(errors="replace"))


def _mentions(page: Page, query: str) -> int:
    return page.source.casefold().count(max(query.casefold().split(), key=len, default=""))
