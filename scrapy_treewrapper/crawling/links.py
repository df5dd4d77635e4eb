"""Requests for links that wrappers find."""

from __future__ import annotations

from typing import Any
from urllib.parse import urljoin

from scrapy import Request
from scrapy.http import Headers
from scrapy.utils.httpobj import urlparse_cached

from ..pagefiles import is_url

# These describe one download, and would be false of the next.
_OF_ONE_DOWNLOAD = frozenset(
    {
        "_dont_cache",
        "cache_timestamp",
        "cached_response",
        "download_latency",
        "download_slot",
        "is_start_request",
        "redirect_reasons",
        "redirect_times",
        "redirect_ttl",
        "redirect_urls",
        "retry_times",
        "treewrapper_records",
    }
)
_HEADERS_OF_ONE_REQUEST = (b"Referer", b"Content-", b"If-", b"Host")
_HEADERS_FOR_ANY_SITE = (b"Accept", b"User-Agent", b"Proxy-Authorization")


def request_after(parent: Request, link: object, **arguments: Any) -> Request | None:
    """A request for `link` in the session of `parent`: its cookie jar, proxy, browser and other meta.

    None unless `link` is a web address, so that a page cannot make the crawl read a local file.
    """
    try:
        if not isinstance(link, str) or not is_url(url := urljoin(parent.url, link)):
            return None
        request = Request(url, **arguments)
    except ValueError:
        return None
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
        # Keys such as http_pass are a login, which another site must not see.
        if key not in _OF_ONE_DOWNLOAD and (same_site or not str(key).startswith("http_")):
            request.meta[key] = value
    return request
