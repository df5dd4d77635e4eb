"""A pager that is a drop-down list of page numbers."""

from __future__ import annotations

import re

from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..documents.text import collapse
from ..values.links import joined
from .addresses import page_number, turns_a_page
from .controls import names_of
from .parameters import PAGE, role_of, with_parameter

_NUMBER = re.compile(r"(?:[^\W\d]+ )?(\d{1,4})(?: ?(?:/|[^\W\d]+) ?\d+)?").fullmatch
_OF_PAGES = re.compile(r"\bpag(e|er|ing|ina\w*)\b(?![- ]?(size|len))|\bseite\b")


def next_option(page: Page) -> Element | None:
    """The option after the one for this page."""
    for select in (one for root in page.roots() for one in root.iter("select")):
        options = list(select.iter("option"))
        numbers = (_NUMBER(collapse(option.text)) for option in options)
        # Page sizes don't count up from one, and a quantity is not named for pages.
        if all(found and int(found[1]) == n for n, found in enumerate(numbers, 1)) and _names_pages(select):
            selected = (n for n, option in enumerate(options, 1) if "selected" in option.attrib)
            here = next(selected, page_number(page.url) or 1)
            return options[here] if here < len(options) else None
    return None


def call_for(page: Page, option: Element) -> Call | None:
    """None if only a script knows what to do with the option."""
    value = option.get("value", collapse(option.text)).strip()
    name = next(option.iterancestors("select")).get("name", "")
    if value.isdecimal():
        return with_parameter(page.call, name, value) if role_of(name) == PAGE else None
    try:
        address = joined(page.base_url, value)
    except ValueError:
        return None
    return Call(address) if turns_a_page(page.url, address) else None


def _names_pages(select: Element) -> bool:
    holder = select.getparent()
    names = " ".join(names_of(one) for one in (select, holder) if one is not None)
    return role_of(select.get("name", "")) == PAGE or bool(_OF_PAGES.search(names))
