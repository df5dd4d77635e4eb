"""One view of a page, whether it came as a Scrapy response, a parsel selector or a string."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from urllib.parse import urljoin

from lxml import etree
from parsel import Selector

from ..errors import PageError

if TYPE_CHECKING:
    from scrapy.http import Response

Element: TypeAlias = etree._Element
PageLike: TypeAlias = "Page | Response | Selector | str"

MAX_PAGE_BYTES = 64 * 2**20
MAX_DEPTH = 2048


class Page:
    """A parsed page. Its tree may be shared with a spider, so nothing here may change it."""

    def __init__(self, root: Element, url: str, source: Callable[[], str]) -> None:
        _check_depth(root, url)
        self.root = root
        self.url = url
        self._source = source

    @property
    def source(self) -> str:
        """The HTML as it was sent; for a selector, which does not keep that, as it was parsed."""
        return self._source()

    @cached_property
    def base_url(self) -> str:
        """What relative links are relative to; empty if the page has no address."""
        for base in self.root.iter("base"):
            if href := base.get("href", "").strip():
                with suppress(ValueError):
                    return urljoin(self.url, href)
        return self.url

    def roots(self) -> list[Element]:
        """The top elements: markup after `</html>` is parsed into siblings of the root."""
        if self.root.getparent() is not None:
            return [self.root]
        return [self.root, *self.root.itersiblings(etree.Element)]


def as_page(page: PageLike, url: str | None = None) -> Page:
    """View `page` as a Page, reusing its tree if it has one. `url` replaces the page's own address."""
    if isinstance(page, Page):
        return page if url is None else Page(page.root, url, page._source)
    if isinstance(page, str):
        html = page
        return Page(_parse(html, url), url or "", lambda: html)
    if isinstance(page, Selector):
        return _from_selector(page, url)
    if hasattr(page, "body") and hasattr(page, "url"):
        return _from_response(page, url or page.url)
    raise PageError(
        f"A page must be a Scrapy response, a parsel Selector or an HTML string, not {type(page).__name__}."
    )


def attributes_of(element: Element) -> list[tuple[str, str]]:
    return cast("list[tuple[str, str]]", element.items())


def check_size(size: int, name: str | None) -> None:
    """Refuse a page that is too large, before any work is spent on it."""
    if size > MAX_PAGE_BYTES:
        raise PageError(
            f"{name or 'The page'} is {size / 2**20:.0f} MB, past the limit of "
            f"{MAX_PAGE_BYTES // 2**20} MB for one page. Split it, or ask the site for fewer results."
        )


def _check_depth(root: Element, url: str) -> None:
    """The parser stops at its depth limit without a word, which leaves its last element that deep."""
    node: Element | None = root
    for _ in range(MAX_DEPTH - 1):
        if node is None or (node := next(reversed(node), None)) is None:
            return
    raise PageError(
        f"{url or 'The page'} is nested past the limit of {MAX_DEPTH:,} levels, where the HTML parser drops "
        "the rest of the page. Its tags are probably never closed."
    )


def _from_selector(selector: Selector, url: str | None) -> Page:
    if selector.type != "html" or not isinstance(selector.root, Element):
        return as_page(str(selector.get()), url)
    response = getattr(selector, "response", None)
    own_url = response.url if response is not None else selector.root.getroottree().docinfo.URL
    return Page(selector.root, url or own_url or "", selector.get)


def _from_response(response: Any, url: str) -> Page:
    check_size(len(response.body), url)
    if not hasattr(type(response), "encoding"):  # An image or another binary body has no text to read.
        return as_page("", url)
    with suppress(ValueError):  # Before w3lib 2.6, Scrapy cannot parse a page with a malformed <base>.
        selector = response.selector
        if selector.type == "html" and isinstance(selector.root, Element):
            return Page(selector.root, url, lambda: response.text)
    return Page(_parse(response.text, url), url, lambda: response.text)


def _parse(html: str, url: str | None) -> Element:
    check_size(len(html), url)
    body = html.encode(errors="replace")  # Strings read from JSON can hold half of a surrogate pair.
    root: Element = Selector(body=body or b" ", type="html").root
    return root
