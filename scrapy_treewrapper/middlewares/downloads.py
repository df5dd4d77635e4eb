"""Downloader middlewares that close gaps in Scrapy's own."""

from __future__ import annotations

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.defer import ensure_awaitable

from ..crawling.links import OURS, WAITING
from ..cut_short import keep_as_sent

#: After Scrapy's check of allowed_domains, and before that of robots.txt.
BOUNDS_PRIORITY = 55
#: Before decompression, on a response's way to the spider.
SENT_BODY_PRIORITY = 595


class BoundsMiddleware:
    """Keeps the requests that we make within allowed_domains and robots.txt."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> BoundsMiddleware:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if WAITING in request.meta and self._is_offsite(request):
            raise IgnoreRequest("it is outside the spider's allowed_domains")
        if OURS in request.meta and not request.meta.get("dont_obey_robotstxt"):
            # Of the requests that wait while robots.txt downloads, Scrapy gives the rules to only one, and
            # lets the others through. If they do their waiting here, the rules are there when it asks.
            robots = self._crawler.get_downloader_middleware(RobotsTxtMiddleware)
            if robots and request.url.startswith("http"):
                await ensure_awaitable(robots.robot_parser(request))

    def _is_offsite(self, request: Request) -> bool:
        """Scrapy does not ask this of a request that bypasses the duplicate filter, or of its redirects."""
        offsite, spider = self._crawler.get_downloader_middleware(OffsiteMiddleware), self._crawler.spider
        if offsite is None or spider is None or request.meta.get("allow_offsite"):
            return False
        return not offsite.should_follow(request, spider)


class SentBodyMiddleware:
    """Lets a compressed body that was cut short be noticed."""

    def process_response(self, request: Request, response: Response) -> Response:
        keep_as_sent(request, response)
        return response
