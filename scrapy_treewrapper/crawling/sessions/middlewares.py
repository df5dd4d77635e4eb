"""Downloader middlewares that lend a browser's session to the requests for its site, and notice its end."""

from __future__ import annotations

import re
from contextlib import suppress
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response, TextResponse
from scrapy.http.request import NO_CALLBACK

from ...documents.inputs import as_page
from ...errors import PageError
from ...health.notices import gate_in
from ...paging.json_facts import JsonFacts
from ..component import Component
from ..fetching.responses import SIGNED_OUT
from ..following.links import is_same_site
from .curl import saved_request

_OWN_HEADERS = "_treewrapper_own_headers"
#: These describe the saved request, and would be wrong for another kind of page.
_OF_ONE_KIND = re.compile(r"accept|referer|x-requested-with|sec-fetch-.*")
_REFUSALS = (401, 403, 419, 440)
_UNKNOWN_VISITOR = re.compile(r"unauth|expired|log ?in|sign ?in|(invalid|missing) (\w+ )?(token|key|session)")
_SIGN_IN_ADDRESS = re.compile(r"log-?[io]n|sign[-_]?in|/(sso|o?auth2?)/", re.IGNORECASE)
_LONGEST_ERROR = 2000


class _WithSession(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if (saved := saved_request(crawler.settings)) is None:
            raise NotConfigured
        self._saved = saved


class LendingMiddleware(_WithSession):
    """A request has the secrets only while it is sent, so no queue, cache or redirect gets them."""

    def process_request(self, request: Request) -> None:
        saved = self._saved
        if not is_same_site(saved.call.url, request.url):
            return
        request.meta["dont_cache"] = True
        request.meta[_OWN_HEADERS] = dict(request.headers)
        is_alike = urlsplit(request.url).path == urlsplit(saved.call.url).path
        for name, value in saved.headers.items():
            if is_alike or not _OF_ONE_KIND.fullmatch(name):
                request.headers[name] = value
        # What the site has set since then is newer.
        newer = (request.headers.get("Cookie") or b"").decode(errors="replace").split("; ")
        cookies = {name: f"{name}={value}" for name, value in saved.cookies.items()}
        cookies |= {pair.partition("=")[0]: pair for pair in newer if pair}
        if cookies:
            request.headers["Cookie"] = "; ".join(cookies.values())

    def process_response(self, request: Request, response: Response) -> Response:
        self.process_exception(request)
        return response

    def process_exception(self, request: Request, exception: Exception | None = None) -> None:
        if _OWN_HEADERS in request.meta:
            request.headers = Headers(request.meta.pop(_OWN_HEADERS))


class ExpiryMiddleware(_WithSession):
    """Makes a login page a refusal, so that nothing takes it for a page whose design has changed."""

    def process_response(self, request: Request, response: Response) -> Response:
        asked = request.meta.get("redirect_urls", [request.url])[0]
        if request.callback is NO_CALLBACK or not is_same_site(self._saved.call.url, asked):
            return response
        if response.status in _REFUSALS:
            return response.replace(flags=[*response.flags, SIGNED_OUT])
        is_sent_to_sign_in = _SIGN_IN_ADDRESS.search(response.url) and not _SIGN_IN_ADDRESS.search(asked)
        if is_sent_to_sign_in or (isinstance(response, TextResponse) and _asks_for_a_login(response)):
            return response.replace(status=401, flags=[*response.flags, SIGNED_OUT])
        return response


def _asks_for_a_login(response: TextResponse) -> bool:
    if len(response.body) > _LONGEST_ERROR and b"password" not in response.body:
        return False
    with suppress(PageError):
        page = as_page(response)
        if page.is_json:
            return bool(JsonFacts(page).error() and _UNKNOWN_VISITOR.search(page.source.lower()))
        return gate_in(page) == "asks for a login"
    return False
