"""Requests for links that wrappers find."""

from __future__ import annotations

from contextlib import suppress
from typing import Any
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.utils.httpobj import urlparse_cached
from w3lib.url import safe_url_string

from ..pagefiles import is_url
from ..responses import is_html

#: In `Request.meta`: marks a request that we made.
OURS = "_treewrapper_request"
#: In `Request.meta`: the record that waits for this page.
WAITING = "_treewrapper_join"

# These describe one download, and would be false of the next.
_OF_ONE_DOWNLOAD = frozenset(
    {
        "_dont_cache",
        "cache_timestamp",
        "cached_response",
        "download_latency",
        "is_start_request",
        "playwright_page",
        "playwright_security_details",
        "playwright_suggested_filename",
        "redirect_reasons",
        "redirect_times",
        "redirect_ttl",
        "redirect_urls",
        "retry_times",
        "treewrapper_records",
    }
)
# These were written for one kind of page and its callback. Nobody would close another kind of page, and what
# they wait for is not on it.
_OF_ONE_TEMPLATE = frozenset(
    {"playwright_include_page", "playwright_page_event_handlers", "playwright_page_methods"}
)
# Permissions, and a login in keys such as http_pass.
_OF_ONE_SITE = ("allow_offsite", "dont_obey_robotstxt", "http_")
_HEADERS_OF_ONE_REQUEST = (b"Referer", b"Content-", b"If-", b"Host")
_HEADERS_FOR_ANY_SITE = (b"Accept", b"User-Agent", b"Proxy-Authorization")


def link_encoding(response: Response) -> str:
    """As in a browser, the query of a link is sent in the encoding of its page, unless that is UTF-16."""
    return response.encoding if is_html(response) and not response.encoding.startswith("utf") else "utf-8"


def address_of(link: object, base: str, encoding: str = "utf-8") -> str | None:
    """None unless `link` is a web address, so that a page cannot make the crawl read a local file."""
    if not isinstance(link, str):
        return None
    with suppress(ValueError):
        if is_url(url := urljoin(base, link)) and urlsplit(url).hostname:
            with suppress(UnicodeEncodeError):  # A character reference can name what the encoding lacks.
                return safe_url_string(url, encoding)
            return safe_url_string(url)
    return None


def request_after(
    parent: Request, link: object, encoding: str, *, same_template: bool, **arguments: Any
) -> Request | None:
    """A request for `link` in the session of `parent`: its cookie jar, proxy, browser and other meta."""
    if (url := address_of(link, parent.url, encoding)) is None:
        return None
    request = Request(url, encoding=encoding, meta={OURS: True}, **arguments)
    same_site = urlparse_cached(request)[:2] == urlparse_cached(parent)[:2]
    request.headers = Headers(
        {
            name: values
            for name, values in parent.headers.items()
            if (
                not name.startswith(_HEADERS_OF_ONE_REQUEST)
                if same_site
                else name.startswith(_HEADERS_FOR_ANY_SITE)
            )
        }
    )
    for key, value in parent.meta.items():
        if key in _OF_ONE_DOWNLOAD or (key in _OF_ONE_TEMPLATE and not same_template):
            continue
        if same_site or not str(key).startswith(_OF_ONE_SITE):
            request.meta[key] = value
    if not _has_chosen_slot(parent):
        request.meta.pop("download_slot", None)
    return request


def _has_chosen_slot(request: Request) -> bool:
    """Where the user chose no slot, Scrapy notes the first host that it asked."""
    first_url = request.meta.get("redirect_urls", [request.url])[0]
    hosts = (urlsplit(first_url).hostname, urlparse_cached(request).hostname)
    return request.meta.get("download_slot") not in hosts
