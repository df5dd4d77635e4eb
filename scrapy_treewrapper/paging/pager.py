"""Finds the control that leads to a list's next page, with no rule and no label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import cast

from lxml import etree

from ..documents.exchange import Call
from ..documents.page import Element, Page
from ..documents.text import collapse
from ..values.links import joined
from . import addresses, drop_down
from .continuing import facts_of
from .controls import WORDED, Control, names_of, words_before

_OF_PAGES = re.compile(r"page|página|pagina|seite|result|older|load more|страница|[页頁]|ページ")
_LAST_NUMBER = re.compile(r"(?<![\d.,])(\d{1,4})\W*$")
_OTHER_WIDGET = re.compile(r"calendar|date-? ?picker|carousel|slider|swiper|slick|gallery|lightbox|\bowl\b")
_NEXT_IN_HEADER = re.compile(r'<([^<>]+)>[^<]*?rel="?next\b')
_CONTROLS = etree.XPath(
    "descendant::*[self::a or self::button or self::link[@rel] or self::input[@type='submit' or "
    "@type='button' or @type='image'] or @onclick or @role='button' or @data-page or @data-url or "
    "@data-href or @hx-get or @data-next or @data-next-url or @data-next-page]"
)
#: A pager stands within this many characters of text after its list.
_NEAR = 200


@dataclass(frozen=True)
class Onward:
    """A way to the next page."""

    #: None if the page does not show where it leads.
    call: Call | None
    #: What it says, to name it in a message.
    wording: str = ""
    #: The links that say so on every page, and so can have a rule. Page numbers can't.
    links: Sequence[Element] = ()
    #: It does nothing that the page shows, like `href="#"`. Many a last page keeps such a link.
    is_idle: bool = False
    #: Only a script knows where it leads.
    needs_script: bool = False
    #: The page has not said that there is a next one.
    is_guess: bool = False

    @property
    def address(self) -> str | None:
        """None unless fetching that address is all that it takes."""
        return self.call.url if self.call and self.call.method == "GET" else None


class Pager:
    """The pager of a page whose list is made of the elements `records`, if those are known."""

    def __init__(self, page: Page, records: Sequence[Element] = ()) -> None:
        self._page = page
        self._records = [record for record in records if record.tag != "json"]

    @cached_property
    def onward(self) -> Onward | None:
        shown = None if self._page.is_json else self._by_control() or self._by_drop_down()
        return shown if shown and shown.call else _beside_the_markup(self._page) or shown

    def by_wording(self, wording: str) -> Onward | None:
        """By the control that says this, whatever it means."""
        said = collapse(wording).lower()
        found = (one for one in reversed(self._controls) if said in one.wordings and one.is_usable)
        return next((Onward(one.call, one.wording) for one in found if one.call), None)

    def _by_control(self) -> Onward | None:
        number = self._next_number
        worded = [control for control in self._controls if self._says_next(control)]
        if number and number.address:  # A link past the next number skips pages, whatever it says.
            worded = [one for one in worded if addresses.page_step(number.address, one.address or "") <= 0]
        # Of equal ones, the last is the list's.
        best = max(reversed(worded), key=lambda one: (one.directness, one.plainness), default=None)
        if number and (best is None or number.directness > best.directness):
            return Onward(number.call, number.wording, needs_script=not number.call)
        if best is None:
            return None
        if best.plainness < WORDED and self._skips(best):
            return Onward(None, best.wording)
        links = [one.element for one in worded if one.link and one.link == best.link]
        return Onward(best.call, best.wording, links, best.is_idle and number is None, not best.call)

    def _by_drop_down(self) -> Onward | None:
        option = drop_down.next_option(self._page)
        if option is None or not set(self._records).isdisjoint(option.iterancestors()):
            return None
        call = drop_down.call_for(self._page, option)
        return Onward(call, collapse(option.text), needs_script=not call)

    @property
    def pages_ahead(self) -> int:
        """How many pages the row of numbers shows after this one."""
        if (first := self._next_number) is None:
            return 0
        row = (
            one for one in self._controls if addresses.page_step(first.address or "", one.address or "") > 0
        )
        return max([first.number, *(one.number for one in row)]) - first.number + 1

    @cached_property
    def _next_number(self) -> Control | None:
        return (
            None if self._page.is_json else next(filter(self._is_next_number, reversed(self._controls)), None)
        )

    @property
    def leads_back(self) -> bool:
        """Whether there is a link to an earlier page, which shows that the pager is still in its place."""
        url = self._page.url
        return any(
            addresses.page_step(url, one.address) < 0 or addresses.is_start_of(url, one.address)
            for one in self._controls
            if one.address
        )

    @cached_property
    def _controls(self) -> list[Control]:
        inside = {part for record in self._records for part in record.iter()}
        found = (element for root in self._page.roots() for element in cast("list[Element]", _CONTROLS(root)))
        controls = [Control(self._page, element) for element in found if element not in inside]
        # A record that is a run of rows can take in the pager that follows the last one.
        ends = (one for record in self._records[-1:] for one in record.iter(etree.Element))
        last = (Control(self._page, one) for one in ends if one.tag == "a" or "hx-get" in one.attrib)
        url = self._page.url
        return controls + [
            one
            for one in last
            if one.plainness and (one.loads_by_itself or addresses.stays_in_place(url, one.address or ""))
        ]

    def _says_next(self, control: Control) -> bool:
        if not control.plainness or not self._may_page(control):
            return False
        names_pages = control.plainness == WORDED and _OF_PAGES.search(" ".join(control.wordings))
        url, link = self._page.url, control.address
        if link is None:
            if control.is_idle and control.follows_the_current_number:
                return False
            # A bare arrow after the list is more likely a carousel's.
            is_beside = control.plainness == WORDED and control.has_words and self._is_near(control)
            return bool(names_pages or control.is_in_pager or is_beside)
        if addresses.page_step(url, link) < 0 or addresses.is_start_of(url, link):
            # An archive counts down. Other pagers lead from their last page to the first again.
            return control.plainness == WORDED and not addresses.is_first_page(link)
        if names_pages or addresses.turns_a_page(url, link):
            return True
        if addresses.turns_a_calendar(url, link) or addresses.names_an_article(url, link):
            return False
        if addresses.stays_in_place(url, link):
            return control.plainness == WORDED or control.is_in_pager or self._is_near(control)
        return control.plainness == WORDED and (control.is_in_pager or self._is_near(control))

    def _may_page(self, control: Control) -> bool:
        """Not if it is switched off, or belongs to a calendar or a carousel that the list is no part of."""
        around_list = set(self._records[0].iterancestors()) if self._records else ()
        own = (control.element, *islice(control.element.iterancestors(), 4))
        widgets = (one for one in own if one not in around_list and one.tag not in ("body", "html"))
        is_elsewhere = (one.tag == "aside" or _OTHER_WIDGET.search(names_of(one)) for one in widgets)
        return control.is_usable and not any(is_elsewhere)

    def _skips(self, control: Control) -> bool:
        there = addresses.page_number(control.address or "")
        return there is not None and there - (addresses.page_number(self._page.url) or 1) > 1

    def _is_next_number(self, control: Control) -> bool:
        if not control.number or not self._may_page(control) or control.is_current:
            return False
        number, url, link = control.number, self._page.url, control.address
        text, holder = words_before(control.element)
        before = _LAST_NUMBER.search(text)
        if not before or int(before[1]) != number - 1:
            return False
        if not (link and addresses.turns_a_page(url, link)):
            is_placed = control.is_in_pager or self._is_near(control)
            if not is_placed or (link and not addresses.stays_in_place(url, link)):
                return False
            if link and addresses.turns_a_calendar(url, link):
                return False
        neighbour = None if holder is None else next(holder.iter("a", "button"), None)
        if neighbour is None or Control(self._page, neighbour).is_current:
            return True
        # Every number is a link, so only the address can tell which page this is.
        is_second = (
            number == 2 and addresses.is_first_page(url) and link and addresses.turns_a_page(url, link)
        )
        return bool(is_second or (link and addresses.page_step(url, link) == 1))

    def _is_near(self, control: Control) -> bool:
        return not self._records or control.element in self._after_the_list

    @cached_property
    def _after_the_list(self) -> set[Element]:
        near, length = set(), 0
        for element in _following(self._records[-1]):
            near.add(element)
            if element.tag not in ("script", "style", "option"):
                length += len(collapse(element.text)) + len(collapse(element.tail))
            if length > _NEAR:
                break
        return near


def _beside_the_markup(page: Page) -> Onward | None:
    """An address in the page's JSON, or in the response's Link header."""
    facts = facts_of(page)
    with suppress(ValueError):
        if facts:
            for key, element in facts.about_next():
                if (text := element.text or "").startswith(("http://", "https://", "/", "?")):
                    call = Call(joined(page.url, text), headers=() if page.call.body else page.call.headers)
                    return Onward(call, key, [element])
        if found := _NEXT_IN_HEADER.search(",".join(page.exchange.headers_named("Link"))):
            return Onward(Call(joined(page.url, found[1])), "the Link header")
    return None


def _following(element: Element) -> Iterator[Element]:
    for node in (element, *element.iterancestors()):
        for sibling in node.itersiblings(etree.Element):
            yield from sibling.iter(etree.Element)
