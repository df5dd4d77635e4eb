"""Requests for links that wrappers find."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.http import Headers, Response
from scrapy.utils.httpobj import urlparse_cached
from w3lib.url import safe_url_string

from ...documents.exchange import Call
from ...values.links import joined
from ..fetching.pagefiles import is_url
from ..fetching.responses import is_html

#: In `Request.meta`: marks a request that we made.
OURS = "_treewrapper_request"
#: In `Request.meta`: the record that waits for this page.
WAITING = "_treewrapper_join"
#: In `Request.meta`: the key under which the crawl's account awaits this page.
ENTRY = "_treewrapper_entry"
#: In `Request.meta`: the site that the spider itself asked, and that its headers are meant for.
HOME = "_treewrapper_home"
#: In `Request.meta`: fields for every record of the page and of its next pages.
CONSTANTS = "_treewrapper_fields"
#: In `Request.meta`: what tells whether the site has heeded the search that this request submits.
SEARCH = "_treewrapper_search"
#: In `Request.meta`: names the session of a search that has cookies of its own.
SESSION = "_treewrapper_session"
#: In `Request.meta`: a sitemap lists this page.
LISTED = "_treewrapper_listed"
#: In `Request.meta`: the method, body and headers that it was made with, which a redirect takes off.
_AS_MADE = "_treewrapper_call"

OFFSITE = "is outside the spider's allowed_domains"
TOO_DEEP = "is past DEPTH_LIMIT"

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
        ENTRY,
    }
)
_OF_ONE_REQUEST = (SEARCH, LISTED, _AS_MADE)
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
    return _address_of(link, base, encoding) if isinstance(link, str) else None


@lru_cache(maxsize=16)  # A next link is checked when its page is read, and again when it is requested.
def _address_of(link: str, base: str, encoding: str) -> str | None:
    with suppress(ValueError):
        if is_url(url := joined(base, link)) and urlsplit(url).hostname:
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
    request = Request(url, encoding=encoding, meta={OURS: True, HOME: site_of(parent.url)}, **arguments)
    same_site = is_at_home(request)
    headers = Headers({n: v for n, v in parent.headers.items() if not n.startswith(_HEADERS_OF_ONE_REQUEST)})
    if _AS_MADE in parent.meta and not same_template:  # They may ask for a fragment in place of a page.
        for name, _ in Call("", *parent.meta[_AS_MADE]).headers:
            headers.pop(name, None)
    request.headers = headers if same_site else headers_for_another_site(headers)
    for key, value in _lasting_meta(parent).items():
        is_for_this_page = key not in _OF_ONE_REQUEST and (same_template or key not in _OF_ONE_TEMPLATE)
        if is_for_this_page and (same_site or not str(key).startswith(_OF_ONE_SITE)):
            request.meta[key] = value
    if not _has_chosen_slot(parent):
        request.meta.pop("download_slot", None)
    return request


def request_for(call: Call, parent: Request, encoding: str, **arguments: Any) -> Request | None:
    """As `request_after`, for another page of the same template."""
    request = request_after(parent, call.url, encoding, same_template=True, **arguments)
    return None if request is None else as_call(request, call)


def as_call(request: Request, call: Call) -> Request:
    """With the method, the body and the headers of `call`."""
    if call == Call(call.url):
        return request
    request = request.replace(method=call.method, body=call.body)
    request.headers.update(dict(call.headers))
    request.meta[_AS_MADE] = call[1:]
    return request


def once_more(request: Request) -> Request:
    """The request as it was first made, to be sent again."""
    url = request.meta.get("redirect_urls", [request.url])[0]
    again = request.replace(url=url, meta=_lasting_meta(request), dont_filter=True)
    return as_call(again, Call(url, *request.meta.get(_AS_MADE, ())))


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def is_at_home(request: Request) -> bool:
    """False if a link of ours has led it to another site."""
    home = request.meta.get(HOME)
    return home is None or is_same_site(home, request.url)


def is_same_site(home: str, url: str) -> bool:
    """The secure form of a site is the same site, but not the other way round."""
    return site_of(url) in (site_of(home), site_of(home).replace("http:", "https:", 1))


def headers_for_another_site(headers: Headers) -> Headers:
    """Any other header may hold a key, and so may the rest of the referring address."""
    kept = Headers(
        {name: values for name, values in headers.items() if name.startswith(_HEADERS_FOR_ANY_SITE)}
    )
    if referer := headers.get("Referer"):
        scheme, _, site = site_of(referer.decode("latin-1")).partition("://")
        kept["Referer"] = f"{scheme}://{site.rpartition('@')[2]}/"
    return kept


def why_out_of_bounds(crawler: Crawler, request: Request) -> str | None:
    """Scrapy drops such a request without calling its errback, so this is asked beforehand."""
    if 0 < crawler.settings.getint("DEPTH_LIMIT") <= request.meta.get("depth", 0):
        return TOO_DEEP
    if 0 < crawler.settings.getint("URLLENGTH_LIMIT") < len(request.url):
        return "is longer than URLLENGTH_LIMIT"
    return OFFSITE if is_offsite(crawler, request) else None


def is_offsite(crawler: Crawler, request: Request) -> bool:
    """Scrapy does not ask this of a request that bypasses the duplicate filter, or of its redirects."""
    offsite, spider = crawler.get_downloader_middleware(OffsiteMiddleware), crawler.spider
    if offsite is None or spider is None or request.meta.get("allow_offsite"):
        return False
    return not offsite.should_follow(request, spider)


def _lasting_meta(request: Request) -> dict[str, Any]:
    meta = {key: value for key, value in request.meta.items() if key not in _OF_ONE_DOWNLOAD}
    # scrapy-playwright leaves in each method a result that no queue can store.
    if isinstance(methods := meta.get("playwright_page_methods"), dict):
        meta["playwright_page_methods"] = {name: _unused(method) for name, method in methods.items()}
    elif methods:
        meta["playwright_page_methods"] = list(map(_unused, methods))
    return meta


def _unused(page_method: Any) -> Any:
    if hasattr(fresh := copy(page_method), "result"):
        fresh.result = None
    return fresh


def _has_chosen_slot(request: Request) -> bool:
    """Where the user chose no slot, Scrapy notes the first host that it asked."""
    first_url = request.meta.get("redirect_urls", [request.url])[0]
    hosts = (urlsplit(first_url).hostname, urlparse_cached(request).hostname)
    return request.meta.get("download_slot") not in hosts
