"""The spider of `scrapy treewrapper crawl`. It only starts and reports: the add-on does the rest."""

from __future__ import annotations

import io
import sys
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import StdoutFeedStorage
from scrapy.http import Response

from ..exporters.failures import report_failure
from ..middlewares.extract import ExtractMiddleware
from ..notices import close_spider
from ._terminal import discard_output, show_crawl_status, show_status

READER_GONE = "output_closed"


class WrapperSpider(Spider):
    name = "treewrapper"
    is_treewrapper_command = True
    starts: list[Request]

    async def start(self) -> AsyncIterator[Request]:
        # With JOBDIR, `state` outlives the process, so a resumed job does not read its start pages again.
        started = getattr(self, "state", {}).setdefault("started", set())
        for request in self.starts:
            if request.url not in started:
                yield request.replace(errback=self.not_downloaded)
                started.add(request.url)

    def parse(self, response: Response, **kwargs: Any) -> None:
        pass

    def not_downloaded(self, failure: Any) -> None:
        """Only an errback hears of some failures, such as endless redirects."""
        if extractor := self.crawler.get_spider_middleware(ExtractMiddleware):
            extractor.not_downloaded(failure.request, failure)


def show_progress(crawler: Crawler) -> None:
    downloads = crawler.stats.get_value("response_received_count", 0)
    records = crawler.stats.get_value("item_scraped_count", 0)
    show_crawl_status(crawler, f"{downloads} downloads, {records} records")


class StandardOutput(StdoutFeedStorage):
    def open(self, spider: Spider) -> Any:
        return _Pipe(spider)


class _Pipe(io.RawIOBase):
    """Passes each record on at once, and ends the crawl when the reader has gone, as in `... | head`."""

    def __init__(self, spider: Spider) -> None:
        self._spider = spider

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            show_status("")
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except OSError as error:
            discard_output()
            if isinstance(error, BrokenPipeError):
                close_spider(self._spider.crawler, READER_GONE)
            else:
                report_failure(self._spider.crawler, "<stdout>", error)
        return len(data)
