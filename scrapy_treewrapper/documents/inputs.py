"""Makes a Page of a Scrapy response, a parsel selector, a string or bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from traceback import clear_frames
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from parsel import Selector
from w3lib.encoding import html_to_unicode

from ..errors import PageError
from . import json_trees
from .browser import as_in_a_browser
from .exchange import NO_EXCHANGE, Exchange
from .mhtml import saved_in
from .page import HTML, JsonPage, Page, XmlPage, html_page
from .parser import (
    HTML_CLASSES,
    PLAIN_CLASSES,
    READS_HTML5,
    Element,
    check_depth,
    for_this_parser,
    with_elements,
)
from .xml_trees import looks_like_xml

if TYPE_CHECKING:
    from scrapy.http import Response

PageLike: TypeAlias = "Page | Response | Selector | str | bytes"

T = TypeVar("T")

MAX_PAGE_BYTES = 64 * 2**20

_ADDRESS = re.compile(r"(?:(?:https?|file)://|www\.)[^\s<>]+", re.IGNORECASE).fullmatch
_FILE_NAME = re.compile(r'[^<>"\n]+\.(?:[sx]?html?|json|xml|txt|php|aspx?)', re.IGNORECASE).fullmatch
#: Spares most responses the closer look. A browser that shows JSON writes a head with only empty tags.
_PLAINLY_HTML = re.compile(
    rb"\s*<(?:(?:!doctype html|html)(?![^>]*>(?:<(?:html|head|meta|link)[^>]*>)*</head>)"
    rb"|base href|head>|body\b)",
    re.IGNORECASE,
).match


def as_page(page: PageLike, url: str | None = None) -> Page:
    """View `page` as a Page, reusing its tree if it has one. `url` replaces the page's own address."""
    if isinstance(page, Page):
        return page if url is None or url == page.url else page.at(url)
    if hasattr(page, "body") and hasattr(page, "url"):
        return _from_response(page, url or page.url)
    if isinstance(page, str):
        _check_is_content(page)
        is_mail = page[:1].isalpha() and "multipart/related" in page[:4096]
        return (is_mail and page_of_mhtml(page.encode(errors="replace"), url)) or page_of_text(
            page, url or ""
        )
    if isinstance(page, bytes | bytearray):
        check_size(len(page), url)
        return page_of_mhtml(bytes(page), url) or page_of_text(
            html_to_unicode(None, bytes(page))[1], url or ""
        )
    if isinstance(page, Selector):
        return _from_selector(page, url)
    if isinstance(page, PathLike):
        raise _file_name_error(str(page))
    raise PageError(
        "A page must be a Scrapy response, a parsel Selector, or HTML or JSON as a string or bytes, "
        f"not {type(page).__name__}."
    )


def read_once(read: Callable[[Page], T], page: PageLike, url: str | None) -> T:
    """For a `read` that keeps no element. It gets quicker ones, which are gone when a spider looks again."""
    view = as_page(page, url)
    if isinstance(page, Page) or view.kind != HTML or not view.keeps_source:
        return read(view)
    root = with_elements(view.root, PLAIN_CLASSES)
    try:
        return read(view)
    except PageError as error:
        clear_frames(error.__traceback__)
        raise
    finally:
        del view
        with_elements(root, HTML_CLASSES)


def page_of_text(text: str, url: str, exchange: Exchange = NO_EXCHANGE) -> Page:
    check_size(len(text), url)
    return _data_page(text, url, exchange) or html_page(text, url, exchange)


def page_of_mhtml(data: bytes, url: str | None) -> Page | None:
    """None unless `data` is MHTML."""
    saved = saved_in(data)
    return saved and page_of_text(saved.text, url or saved.url, Exchange({"Date": saved.date}))


def text_of_response(response: Any, exchange: Exchange) -> str:
    """JSON is UTF-8, whatever its server declares."""
    text: str = response.text
    if exchange.encoding != "utf-8" and _is_json(text, exchange.header("Content-Type")):
        with suppress(UnicodeError):
            return str(response.body.decode("utf-8-sig"))
    return text


def _data_page(text: str, url: str, exchange: Exchange) -> Page | None:
    content_type = exchange.header("Content-Type")
    if _is_json(text, content_type):
        return JsonPage(text, url, exchange)
    return XmlPage(text, url, exchange) if looks_like_xml(text, content_type) else None


def check_size(size: int, name: str | None) -> None:
    """Refuse a page that is too large, before any work is spent on it."""
    if size > MAX_PAGE_BYTES:
        raise PageError(
            f"{name or 'The page'} is {size / 2**20:.0f} MB, past the limit of "
            f"{MAX_PAGE_BYTES // 2**20} MB for one page. Split it, or ask the site for fewer results."
        )


def _is_json(text: str, content_type: str) -> bool:
    return "json" in content_type.partition(";")[0].lower() or json_trees.looks_like_json(text)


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


def _from_selector(selector: Selector, url: str | None) -> Page:
    response = getattr(selector, "response", None)
    url = url or (response.url if response is not None else "")
    if selector.type == "json":
        return page_of_text(json.dumps(selector.root, ensure_ascii=False), url or "", Exchange.of(response))
    if selector.type == "xml" and isinstance(selector.root, Element):
        return page_of_text(f'<?xml version="1.0"?>{selector.get()}', url or "", Exchange.of(response))
    if selector.type != "html" or not isinstance(selector.root, Element):
        return page_of_text(str(selector.get()), url or "", Exchange.of(response))
    url = url or selector.root.getroottree().docinfo.URL
    check_depth(selector.root, url or "")
    return Page(selector.root, url or "", None, Exchange.of(response))


def _from_response(response: Any, url: str) -> Page:
    check_size(len(response.body), url)
    exchange = Exchange.of(response)
    if not hasattr(type(response), "encoding"):  # An image or another binary body has no text to read.
        return page_of_text("", url, exchange)
    if not _PLAINLY_HTML(response.body) and (
        data := _data_page(text_of_response(response, exchange), url, exchange)
    ):
        return data
    # The tree comes first: Scrapy parses the bytes as they are, unless it has decoded them already.
    shared, text = _tree_of(response), response.text
    if shared is None:
        return html_page(text, url, exchange)
    try:
        root = as_in_a_browser(with_elements(shared, PLAIN_CLASSES), text, url)
    finally:
        with_elements(shared, HTML_CLASSES)
    return Page(root, url, lambda: text, exchange)


def _tree_of(response: Any) -> Element | None:
    """The one that its spider gets, if that serves."""
    if not READS_HTML5 and for_this_parser(response.text) != response.text:
        return None
    try:
        selector = response.selector
    except ValueError:  # A malformed <base>, with the last w3lib that Python 3.10 can have.
        return None
    return selector.root if selector.type == "html" and isinstance(selector.root, Element) else None
