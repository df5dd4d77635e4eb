"""One view of a page, whether it came as a Scrapy response, a parsel selector, a string or bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Container
from contextlib import suppress
from copy import copy
from datetime import datetime, timezone
from functools import cache, cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from urllib.parse import urljoin

from lxml import etree
from parsel import Selector
from w3lib.encoding import html_to_unicode

from ..errors import PageError
from . import json_trees
from .json_trees import BrokenJson, JsonPastLimit
from .parser import MAX_DEPTH as MAX_DEPTH
from .parser import Element as Element
from .parser import check_depth, for_this_parser, parse_html, with_quick_elements
from .tables import MAX_SLOTS, Grid
from .visibility import HIDING_TAGS, UnseenByAncestors, unseen_in

if TYPE_CHECKING:
    from scrapy.http import Response

PageLike: TypeAlias = "Page | Response | Selector | str | bytes"
#: Gives the value of a header of the response, or "".
Header: TypeAlias = Callable[[str], str]

MAX_PAGE_BYTES = 64 * 2**20

_ADDRESS = re.compile(r"(?:(?:https?|file)://|www\.)[^\s<>]+", re.IGNORECASE).fullmatch
_FILE_NAME = re.compile(r'[^<>"\n]+\.(?:[sx]?html?|json|xml|txt|php|aspx?)', re.IGNORECASE).fullmatch
_LANGUAGE = re.compile(r"\s*([a-zA-Z]{2,3})(?![a-zA-Z])").match
_MARKUP = re.compile("<[a-zA-Z]").search


def _no_header(name: str) -> str:
    return ""


def _no_limit() -> None:
    pass


class Page:
    """A parsed page. Its tree may be shared with a spider, so nothing here may change it."""

    is_json = False

    def __init__(
        self, root: Element, url: str, source: Callable[[], str] | None = None, header: Header = _no_header
    ) -> None:
        check_depth(root, url)
        self._root = root
        self.url = url
        #: The kind and the message of each fault that was met while the page was read.
        self.faults: list[tuple[str, str]] = []
        #: Raises a PageError when a wrapper has worked too long on the page: see `Effort`.
        self.check_effort: Callable[[], None] = _no_limit
        self._source = source
        self._header = header
        self._reported: set[tuple[str, str]] = set()
        self._json: dict[tuple[Element, str], Element | None] = {}
        self._markup: dict[Element, Element | None] = {}
        self._grids: dict[Element, Grid] = {}

    @cached_property
    def root(self) -> Element:
        return self._root

    @property
    def keeps_source(self) -> bool:
        return self._source is not None

    @property
    def source(self) -> str:
        """The text as it was sent; for a selector, which does not keep that, as it was parsed."""
        return self._source() if self._source else str(Selector(root=self.root, type="html").get())

    @cached_property
    def base_url(self) -> str:
        """What relative links are relative to; empty if the page has no address."""
        for base in () if self.is_json else self._rare_elements:
            if base.tag == "base" and (href := base.get("href", "").strip()):
                with suppress(ValueError):
                    return urljoin(self.url, href)
        return self.url

    @cached_property
    def language(self) -> str:
        """As the page or its response declares it, without a region: "de". Empty if neither does."""
        top = self._root.getroottree().getroot()
        declared = top.get("lang") or top.get("xml:lang")
        for meta in () if declared else top.iter("meta"):
            if meta.get("http-equiv", "").lower() == "content-language":
                declared = meta.get("content")
        found = _LANGUAGE(declared or self._header("Content-Language"))
        return found[1].lower() if found else ""

    @cached_property
    def date(self) -> datetime | None:
        """When the response was sent, if it says so."""
        from email.utils import parsedate_to_datetime  # Slow to import, and only dates need it.

        try:
            sent = parsedate_to_datetime(self._header("Date"))
        except (ValueError, OverflowError):
            return None
        return sent if sent.tzinfo else sent.replace(tzinfo=timezone.utc)

    @cached_property
    def unseen(self) -> Container[Element]:
        """The elements that are, or stand in, a template, a noscript or a struck-out amount."""
        if self.is_json:
            return frozenset()
        tagged = [element for element in self._rare_elements if element.tag != "base"]
        return unseen_in(self.roots(), tagged, self._source() if self._source else None)

    @cached_property
    def unseen_by_ancestors(self) -> Container[Element]:
        """The same as `unseen`, and quicker for asking about a few elements."""
        return frozenset() if self.is_json else UnseenByAncestors(self.roots())

    @cached_property
    def _rare_elements(self) -> list[Element]:
        """One walk over the tree serves both `base_url` and `unseen`."""
        first, *later = self.roots()
        return [*first.iter("base", *HIDING_TAGS), *(e for root in later for e in root.iter(*HIDING_TAGS))]

    def report(self, kind: str, message: str) -> None:
        """Note a fault in what was being read, for `diagnose` to tell."""
        if (kind, message) not in self._reported:
            self._reported.add((kind, message))
            self.faults.append((kind, message))

    def roots(self) -> list[Element]:
        """The top elements: markup after `</html>` is parsed into siblings of the root."""
        if self.root.getparent() is not None:
            return [self.root]
        return [self.root, *self.root.itersiblings(etree.Element)]

    def as_html(self) -> Page:
        """The page read as HTML, even if it is JSON."""
        return self

    def json_in(self, element: Element, attribute: str = "") -> Element | None:
        """The tree of the JSON or the JavaScript literals in an element's text, or in an attribute."""
        key = element, attribute
        if key not in self._json:
            self._json[key] = None
            try:
                self._json[key] = json_trees.tree_in(element, attribute)
            except BrokenJson as error:
                place = f'"{attribute}" of <{element.tag!s}>' if attribute else f"<{element.tag!s}>"
                self.report("broken_json", f"The JSON in {place} on line {element.sourceline} {error}.")
        return self._json[key]

    def markup_in(self, element: Element) -> Element | None:
        """The markup in the comments directly in `element`, under one root."""
        if element not in self._markup:
            texts = (comment.text or "" for comment in element.iterchildren(cast(Any, etree.Comment)))
            markup = "".join(filter(_MARKUP, texts))
            self._markup[element] = parse_html(f"<body>{markup}").find("body") if markup else None
        return self._markup[element]

    def grid(self, table: Element) -> Grid:
        if (grid := self._grids.get(table)) is None:
            grid = self._grids[table] = Grid(table)
            if grid.is_past_limit:
                self.report(
                    "table_too_large",
                    f"The cells of the table on line {table.sourceline} span more than {MAX_SLOTS:,} places, "
                    "so its last rows have no columns.",
                )
        return grid


class _JsonPage(Page):
    """A response that is JSON. Its tree is built on first use, as a wrapper may need only its source."""

    is_json = True

    def __init__(self, text: str, url: str, header: Header) -> None:
        super().__init__(etree.Element(json_trees.TAG), url, lambda: text, header)
        self._tree = cache(lambda: json_trees.tree_of_document(text))
        self._as_html = cache(lambda url: Page(parse_html(text), url, lambda: text, header))

    @cached_property
    def root(self) -> Element:
        try:
            return self._tree()
        except JsonPastLimit as error:
            raise PageError(f"{self.url or 'The page'} {error}. Ask the site for fewer results.") from None
        except BrokenJson as error:
            self.report("broken_json", f"The page's JSON {error}.")
            return self._root

    def as_html(self) -> Page:
        return self._as_html(self.url)


def as_page(page: PageLike, url: str | None = None) -> Page:
    """View `page` as a Page, reusing its tree if it has one. `url` replaces the page's own address."""
    if isinstance(page, Page):
        return page if url is None or url == page.url else _moved(page, url)
    if isinstance(page, str):
        _check_is_content(page)
        return page_of_text(page, url or "")
    if isinstance(page, bytes | bytearray):
        check_size(len(page), url)
        return page_of_text(html_to_unicode(None, bytes(page))[1], url or "")
    if isinstance(page, Selector):
        return _from_selector(page, url)
    if hasattr(page, "body") and hasattr(page, "url"):
        return _from_response(page, url or page.url)
    if isinstance(page, PathLike):
        raise _file_name_error(str(page))
    raise PageError(
        "A page must be a Scrapy response, a parsel Selector, or HTML or JSON as a string or bytes, "
        f"not {type(page).__name__}."
    )


def page_of_text(text: str, url: str, header: Header = _no_header) -> Page:
    check_size(len(text), url)
    if _is_json(text, header):
        return _JsonPage(text, url, header)
    return Page(parse_html(text), url, lambda: text, header)


def attributes_of(element: Element) -> list[tuple[str, str]]:
    return cast("list[tuple[str, str]]", element.items())


def check_size(size: int, name: str | None) -> None:
    """Refuse a page that is too large, before any work is spent on it."""
    if size > MAX_PAGE_BYTES:
        raise PageError(
            f"{name or 'The page'} is {size / 2**20:.0f} MB, past the limit of "
            f"{MAX_PAGE_BYTES // 2**20} MB for one page. Split it, or ask the site for fewer results."
        )


def _is_json(text: str, header: Header) -> bool:
    return "json" in header("Content-Type").partition(";")[0].lower() or json_trees.looks_like_json(text)


def _check_is_content(text: str) -> None:
    if len(text) > 2048:
        return
    if _ADDRESS(text := text.strip()):
        raise PageError(
            f"{text} is an address, and a wrapper downloads nothing. Fetch the page, and pass the response, "
            "or its text with url=."
        )
    if _FILE_NAME(text):
        raise _file_name_error(text)


def _file_name_error(name: str) -> PageError:
    return PageError(f"{name} names a file, and is not a page. Pass its content: Path({name!r}).read_bytes()")


def _moved(page: Page, url: str) -> Page:
    moved = copy(page)
    moved.url = url
    vars(moved).pop("base_url", None)
    return moved


def _from_selector(selector: Selector, url: str | None) -> Page:
    response = getattr(selector, "response", None)
    url = url or (response.url if response is not None else "")
    if selector.type == "json":
        return page_of_text(json.dumps(selector.root, ensure_ascii=False), url or "", _headers_of(response))
    if selector.type != "html" or not isinstance(selector.root, Element):
        return page_of_text(str(selector.get()), url or "", _headers_of(response))
    url = url or selector.root.getroottree().docinfo.URL
    return Page(selector.root, url or "", None, _headers_of(response))


def _from_response(response: Any, url: str) -> Page:
    check_size(len(response.body), url)
    header = _headers_of(response)
    if not hasattr(type(response), "encoding"):  # An image or another binary body has no text to read.
        return page_of_text("", url, header)
    text = response.text
    if _is_json(text, header):
        return _JsonPage(text, url, header)
    if for_this_parser(text) == text:
        with suppress(ValueError):  # Before w3lib 2.6, Scrapy cannot parse a page with a malformed <base>.
            selector = response.selector
            if selector.type == "html" and isinstance(selector.root, Element):
                return Page(with_quick_elements(selector.root), url, lambda: text, header)
    return Page(parse_html(text), url, lambda: text, header)


def _headers_of(response: Any) -> Header:
    headers = getattr(response, "headers", None)
    if not headers:
        return _no_header

    def header(name: str) -> str:
        value = headers.get(name) or ""
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)

    return header
