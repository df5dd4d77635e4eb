"""Goes on with a list that has no pager, such as an API's, by changing the request that fetched it."""

from __future__ import annotations

import re

from ..documents.exchange import Call
from ..documents.page import Page
from .json_facts import JsonFacts
from .parameters import CURSOR, OFFSET, PAGE, parameters_of, role_of, with_parameter

#: In an address that the user gave, these can as well name a year or a product.
_AMBIGUOUS = re.compile(r"(^|\.)(p|pg|pn|start|from)$", re.IGNORECASE)
_COUNT = re.compile(r"\d{1,9}").fullmatch


def facts_of(page: Page) -> JsonFacts | None:
    """What the JSON of the page, or around its fragment, says."""
    sent = page.answer or page
    return JsonFacts(sent) if sent.is_json else None


def continued(page: Page, size: int, cursor_name: str = "") -> Call | None:
    """The page's own request, one page on. `size` is the number of its records.

    `cursor_name` is the parameter for a cursor, which the first request of a list lacks.
    """
    facts = facts_of(page)
    if not (facts or page.answer) or (facts and facts.has_more() is False) or has_link_header(page):
        return None
    call = page.call
    own = parameters_of(call)
    named = {role_of(name): name for name in reversed(own) if page.answer or not _AMBIGUOUS.search(name)}
    if (name := cursor_name or named.get(CURSOR)) and facts and (cursor := facts.cursor()):
        return with_parameter(call, name, cursor) if cursor != own.get(name) else None
    for role, step in ((OFFSET, size), (PAGE, 1)):
        if size and (name := named.get(role)) and _COUNT(own[name]):
            return with_parameter(call, name, int(own[name]) + step)
    return None


def has_link_header(page: Page) -> bool:
    """A site that pages by this header leaves only `next` out of it on the last page."""
    return any(re.search(r'rel="?(prev|first|last)', one) for one in page.exchange.headers_named("Link"))
