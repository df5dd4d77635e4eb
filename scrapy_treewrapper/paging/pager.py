"""Finds the control that leads to a list's next page, with no rule and no label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import cast
from urllib.parse import urljoin

from lxml import etree

from ..documents.page import Element, Page
from ..documents.text import collapse, seen_text, text_of
from ..documents.visibility import is_hidden
from . import addresses
from .json_facts import JsonFacts

_NEXT = re.compile(
    r"\W*((go to|view|show|see|load|get) )?(the )?"
    r"(next( (\d+|set of))?( (page|results?|hits|matches|items|products|records)( of results)?)?"
    r"|next \d+ \w+|next page\W.*|older( \w+)?|more (results|products|items|posts|jobs)|load more( \w+)?"
    r"|weiter|(zur )?nächsten?( seite)?|vor(wärts)?|(page )?suivante?|(página )?siguiente"
    r"|próxim[ao]( página)?|(pagina )?successiv[ao]|avanti|volgende( pagina)?"
    r"|następna( strona)?|nästa( sida)?"
    r"|далее|следующая( страница)?|впер[её]д|下一[页頁]|次へ|次のページ|다음( 페이지)?)\W*"
)
_OF_PAGES = re.compile(r"page|página|pagina|seite|result|older|load more|страница|[页頁]|ページ")
_MORE = re.compile(r"\W*((show|see|view) )?more\W*")
_SHOW_MORE = re.compile(r"\W*(show|see|view) more\W*")
_ARROW = re.compile(r"[-=]*[>›→❯▶►]")
_DOUBLE_ARROW = re.compile(r"»|>>+|››|≫")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(\d{1,4})\W*")
_LAST_NUMBER = re.compile(r"(?<![\d.,])(\d{1,4})\W*$")
_ELSEWHERE = re.compile(
    r"\b(last|prev\w*|month|week|day|year|article|post|story|chapter|slide|image|photo|picture|video|step)\b"
)
_PAGER = re.compile(r"pag(er|ing|ina|es\b|e-? ?(nav|link|num|list|item))|load-? ?more|\bpg-?n")
_OTHER_WIDGET = re.compile(r"calendar|date-? ?picker|carousel|slider|swiper|slick|gallery|lightbox|\bowl\b")
_OFF = re.compile(r"disabled|inactive|unavailable")
_HERE = re.compile(r"\b(active|current|selected)")
_NO_ACTION = re.compile(r"(#.*|javascript:\s*(void\W*0\W*|;|return false;?)?|return false;?)?")
_CONTROLS = etree.XPath(
    "descendant::*[self::a or self::button or self::link[@rel] or self::input[@type='submit' or "
    "@type='button' or @type='image'] or @onclick or @role='button' or @data-page or @data-url]"
)
_LONGEST_WORDING = 40
#: A pager stands within this many characters of text after its list.
_NEAR = 200
# How plainly a control says that it is the way on.
_WORDED, _HINTED, _MAY_BE_LAST = 3, 2, 1


@dataclass(frozen=True)
class Onward:
    """A way to the next page."""

    #: None if only a script or a form leads there.
    address: str | None
    #: What it says, to name it in a message.
    wording: str
    #: The links that say so on every page, and so can have a rule. Page numbers can't.
    links: Sequence[Element] = ()
    #: It does nothing that the page shows, like `href="#"`. Many a last page keeps such a link.
    is_idle: bool = False


class Pager:
    """The pager of a page whose list is made of the elements `records`, if those are known."""

    def __init__(self, page: Page, records: Sequence[Element] = ()) -> None:
        self._page = page
        self._records = [record for record in records if record.tag != "json"]

    @cached_property
    def onward(self) -> Onward | None:
        if self._page.is_json:
            return _onward_in_json(self._page)
        number = self._next_number
        worded = [control for control in self._controls if self._says_next(control)]
        if number and number.address:  # A link past the next number skips pages, whatever it says.
            worded = [one for one in worded if addresses.page_step(number.address, one.address or "") <= 0]
        # Of equal ones, the last is the list's.
        best = max(reversed(worded), key=lambda one: (bool(one.address), one.plainness), default=None)
        if number and (best is None or (number.address and not best.address)):
            return Onward(number.address, number.wording)
        if best is None:
            return None
        if best.plainness < _WORDED and self._skips(best):
            return Onward(None, best.wording)
        links = [one.element for one in worded if one.address and one.address == best.address]
        return Onward(best.address, best.wording, links, best.is_idle and number is None)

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
    def _next_number(self) -> _Control | None:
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
    def _controls(self) -> list[_Control]:
        inside = {part for record in self._records for part in record.iter()}
        found = (element for root in self._page.roots() for element in cast("list[Element]", _CONTROLS(root)))
        controls = [_Control(self._page, element) for element in found if element not in inside]
        # A record that is a run of rows can take in the pager that follows the last one.
        last = (_Control(self._page, link) for record in self._records[-1:] for link in record.iter("a"))
        url = self._page.url
        return controls + [
            one for one in last if one.plainness and addresses.stays_in_place(url, one.address or "")
        ]

    def _says_next(self, control: _Control) -> bool:
        if not control.plainness or not self._may_page(control):
            return False
        names_pages = control.plainness == _WORDED and _OF_PAGES.search(control.all_wordings)
        url, link = self._page.url, control.address
        if link is None:
            if control.is_idle and control.follows_the_current_number:
                return False
            # A bare arrow after the list is more likely a carousel's.
            is_beside = control.plainness == _WORDED and control.has_words and self._is_near(control)
            return bool(names_pages or control.is_in_pager or is_beside)
        if addresses.page_step(url, link) < 0 or addresses.is_start_of(url, link):
            # An archive counts down. Other pagers lead from their last page to the first again.
            return control.plainness == _WORDED and not addresses.is_first_page(link)
        if names_pages or addresses.turns_a_page(url, link):
            return True
        if addresses.turns_a_calendar(url, link) or addresses.names_an_article(url, link):
            return False
        if addresses.stays_in_place(url, link):
            return control.plainness == _WORDED or control.is_in_pager or self._is_near(control)
        return control.plainness == _WORDED and (control.is_in_pager or self._is_near(control))

    def _may_page(self, control: _Control) -> bool:
        """Not if it is switched off, or belongs to a calendar or a carousel that the list is no part of."""
        around_list = set(self._records[0].iterancestors()) if self._records else ()
        own = (control.element, *islice(control.element.iterancestors(), 4))
        widgets = (one for one in own if one not in around_list and one.tag not in ("body", "html"))
        is_elsewhere = (one.tag == "aside" or _OTHER_WIDGET.search(_names_of(one)) for one in widgets)
        return control.is_usable and not any(is_elsewhere)

    def _skips(self, control: _Control) -> bool:
        there = addresses.page_number(control.address or "")
        return there is not None and there - (addresses.page_number(self._page.url) or 1) > 1

    def _is_next_number(self, control: _Control) -> bool:
        if not control.number or not self._may_page(control) or control.is_current:
            return False
        number, url, link = control.number, self._page.url, control.address
        text, holder = _before(control.element)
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
        if neighbour is None or _Control(self._page, neighbour).is_current:
            return True
        # Every number is a link, so only the address can tell which page this is.
        is_second = (
            number == 2 and addresses.is_first_page(url) and link and addresses.turns_a_page(url, link)
        )
        return bool(is_second or (link and addresses.page_step(url, link) == 1))

    def _is_near(self, control: _Control) -> bool:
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


class _Control:
    """Something that a visitor can click."""

    def __init__(self, page: Page, element: Element) -> None:
        self._page, self.element = page, element
        self._text = seen_text(element) if len(element) < 5 else "..."
        self.has_words = bool(self._text or element.get("value"))
        self.wording = (self._text or element.get("aria-label") or element.get("value") or "").lower()

    @property
    def number(self) -> int:
        found = _PAGE_NUMBER.fullmatch(self.wording)
        return int(found[1]) if found else 0

    @property
    def follows_the_current_number(self) -> bool:
        text, holder = _before(self.element)
        return text.isdecimal() and (holder is None or not holder.xpath("descendant-or-self::a[@href]"))

    @cached_property
    def _wordings(self) -> list[str]:
        captions = [
            collapse(caption)
            for part in islice(self.element.iter(etree.Element), 5)
            for caption in filter(None, map(part.get, ("aria-label", "title", "alt")))
        ]
        return [self.wording, *(caption.lower() for caption in captions if caption)]

    @property
    def all_wordings(self) -> str:
        return " ".join(self._wordings)

    @cached_property
    def plainness(self) -> int:
        if len(self._text) > _LONGEST_WORDING:
            return 0
        if (
            "next" in self.element.get("rel", "").lower().split()
            or any(map(_NEXT.fullmatch, self._wordings))
            or (_SHOW_MORE.fullmatch(self.wording) and self.element.tag == "button")
        ):
            plainness = _WORDED
        elif _ARROW.fullmatch(self.wording) or re.search(r"\bnext\b", self._own_names):
            plainness = _HINTED
        elif _DOUBLE_ARROW.fullmatch(self.wording):
            plainness = _MAY_BE_LAST
        else:
            turns = _MORE.fullmatch(self.wording) and addresses.turns_a_page(
                self._page.url, self.address or ""
            )
            return _HINTED if turns else 0
        is_elsewhere = _ELSEWHERE.search(self.all_wordings) or (
            plainness < _WORDED and re.search(r"\b(last|prev\w*)\b", _names_of(self.element))
        )
        return 0 if is_elsewhere else plainness

    @cached_property
    def address(self) -> str | None:
        href = self.element.get("href", "").strip()
        if href.startswith("#") or href.lower().startswith("javascript:") or not href:
            return None
        with suppress(ValueError):
            href = urljoin(self._page.base_url, href)
        return None if href.partition("#")[0] == self._page.url.partition("#")[0] else href

    @property
    def is_idle(self) -> bool:
        element = self.element
        if (
            element.tag != "a"
            or self.address
            or any(str(name).startswith("data-") for name in element.attrib)
        ):
            return False
        script = element.get("href", "").strip().lower()
        is_void = not script.startswith("javascript:") or _NO_ACTION.fullmatch(script)
        return bool(is_void and _NO_ACTION.fullmatch(element.get("onclick", "").strip()))

    @cached_property
    def is_usable(self) -> bool:
        element = self.element
        if "disabled" in element.attrib or element.get("aria-disabled") == "true":
            return False
        if _OFF.search(self._own_names):
            return False
        # A script often hides the plain pager that it has replaced.
        return bool(self.address) or not any(map(is_hidden, (element, *islice(element.iterancestors(), 3))))

    @property
    def is_current(self) -> bool:
        element = self.element
        if element.get("aria-current", "false") != "false" or _HERE.search(self._own_names):
            return True
        href = element.get("href")
        if href is None:
            return self.is_idle or not self.is_usable
        return self.address is None and not href.strip().lower().startswith(("#", "javascript:"))

    @property
    def is_in_pager(self) -> bool:
        text, holder = _before(self.element)
        follows_a_number = (
            holder is not None and text.isdecimal() and bool(holder.xpath("descendant-or-self::a"))
        )
        return follows_a_number or any(map(_PAGER.search, self._outer_names))

    @cached_property
    def _own_names(self) -> str:
        """Those of a parent count if it holds nothing else, as in `<li class="next"><a>`."""
        parent = self.element.getparent()
        if parent is None or len(parent) > 1 or parent.tag in ("body", "html"):
            return _names_of(self.element)
        return f"{_names_of(self.element)} {_names_of(parent)}"

    @cached_property
    def _outer_names(self) -> list[str]:
        ancestors = (e for e in islice(self.element.iterancestors(), 4) if e.tag not in ("body", "html"))
        return [_names_of(element) for element in (self.element, *ancestors)]


def _onward_in_json(page: Page) -> Onward | None:
    for key, element in JsonFacts(page).about_next():
        text = element.text or ""
        if text.startswith(("http://", "https://", "/", "?")):
            with suppress(ValueError):
                return Onward(urljoin(page.url, text), key, [element])
    return None


def _names_of(element: Element) -> str:
    """Its class, id and role, in lower case, with a space between the words."""
    names = " ".join(element.get(name, "") for name in ("class", "id", "role", "data-testid", "aria-label"))
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", names).lower()


def _before(element: Element) -> tuple[str, Element | None]:
    """The nearest words or digits before a control, and the element that holds them if it is a neighbour."""
    for node in (element, *islice(element.iterancestors(), 2)):
        for sibling in islice(node.itersiblings(preceding=True), 4):
            if any(map(str.isalnum, sibling.tail or "")):
                return collapse(sibling.tail), None
            if isinstance(sibling.tag, str) and any(map(str.isalnum, text := text_of(sibling))):
                return text, sibling
        parent = node.getparent()
        if parent is not None and any(map(str.isalnum, parent.text or "")):
            return collapse(parent.text), None
    return "", None


def _following(element: Element) -> Iterator[Element]:
    for node in (element, *element.iterancestors()):
        for sibling in node.itersiblings(etree.Element):
            yield from sibling.iter(etree.Element)
