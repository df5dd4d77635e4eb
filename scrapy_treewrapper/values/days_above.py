"""In a programme, each row has only its time, and the day is a heading above the rows."""

from __future__ import annotations

import re

from ..documents.page import Element, Page
from ..documents.text import seen_text
from .date_spellings import calendar_dates

is_bare_time = re.compile(
    r"[0-2]?\d(?:[:.h][0-5]\d|(?= ?[ap]))(?: ?(?:[ap]\.?m\.?|Uhr))?", re.IGNORECASE
).fullmatch
_LONGEST_HEADING = 60
_LARGEST_HEADING = 6


def time_under_its_day(element: Element, page: Page) -> str:
    text = seen_text(element)
    return f"{day} {text}" if text and (day := _day_above(element, page)) else ""


def _day_above(element: Element, page: Page) -> str:
    """The nearest text before it, or before an element around it, that is mostly a date."""
    known: dict[Element, str] = page.notes.setdefault("days", {})
    passed, day = [], ""
    node: Element | None = element
    while node is not None and not day and node not in known:
        passed.append(node)
        before = node.getprevious()
        node, day = (node.getparent(), "") if before is None else (before, _day_in(before, page))
    day = day or (known[node] if node is not None else "")
    known.update(dict.fromkeys(passed, day))
    return day


def _day_in(element: Element, page: Page) -> str:
    is_small = isinstance(element.tag, str) and len(element) <= _LARGEST_HEADING
    text = seen_text(element) if is_small else ""
    found = next(calendar_dates(text, page), None) if len(text) <= _LONGEST_HEADING else None
    is_heading = found and found.clock is None and not re.search(r"\d:\d\d", text)
    return (
        text[found.start : found.stop]
        if found and is_heading and 3 * (found.stop - found.start) > len(text)
        else ""
    )
