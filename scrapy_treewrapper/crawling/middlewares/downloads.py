"""Downloader middlewares that close gaps in Scrapy's own."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.defer import ensure_awaitable

from ..component import Component
from ..fetching.cut_short import keep_as_sent
from ..following.links import (
    HOME,
    OFFSITE,
    OURS,
    WAITING,
    headers_for_another_site,
    is_at_home,
    is_offsite,
    site_of,
)


class BoundsMiddleware(Component):
    """Keeps the requests that we make within allowed_domains and robots.txt."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        #: For each other site that a link has led to, the site that the link came from.
        self._homes: dict[str, str] = {}

    async def process_request(self, request: Request) -> None:
        if WAITING in request.meta and is_offsite(self._crawler, request):
            raise IgnoreRequest(f"it {OFFSITE}")
        if not is_at_home(request):
            self._homes[site_of(request.url)] = request.meta[HOME]
        elif request.callback is NO_CALLBACK and (
            home := self._homes.get(request.url.removesuffix("/robots.txt"))
        ):
            request.meta[HOME] = home  # Scrapy asks for that site's rules with the default headers too.
        if OURS in request.meta and not request.meta.get("dont_obey_robotstxt"):
            # Of the requests that wait while robots.txt downloads, Scrapy gives the rules to only one, and
            # lets the others through. If they do their waiting here, the rules are there when it asks.
            robots = self._crawler.get_downloader_middleware(RobotsTxtMiddleware)
            if robots and request.url.startswith("http"):
                await ensure_awaitable(robots.robot_parser(request))


class SecretsMiddleware:
    """Keeps a site's keys from another one that its link, or the redirect of such a link, leads to."""

    def process_request(self, request: Request) -> None:
        if not is_at_home(request):
            request.headers = headers_for_another_site(request.headers)


class SentBodyMiddleware:
    """Lets a compressed body that was cut short be noticed."""

    def process_response(self, request: Request, response: Response) -> Response:
        keep_as_sent(request, response)
        return response
