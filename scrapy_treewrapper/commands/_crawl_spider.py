"""The spider of `scrapy treewrapper crawl`. It only starts and reports: the add-on does the rest."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.extensions.feedexport import StdoutFeedStorage
from scrapy.http import Response
from scrapy.utils.defer import deferred_from_coro

from ..crawling.catalogue import can_read
from ..errors import PageError
from ..responses import content_type, why_it_failed
from ..wrappers import Wrapper
from ._terminal import report

READER_GONE = "output_closed"


class WrapperSpider(Spider):
    name = "treewrapper"
    wrapper: Wrapper
    starts: list[Request]

    async def start(self) -> AsyncIterator[Request]:
        self.crawler.signals.connect(self.show_progress, signals.response_received)
        # With JOBDIR, `state` outlives the process, so a resumed job does not read its start pages again.
        started = getattr(self, "state", {}).setdefault("started", set())
        for request in self.starts:
            if request.url not in started:
                yield request.replace(errback=self.not_downloaded)
                started.add(request.url)

    def parse(self, response: Response, **kwargs: Any) -> None:
        if not can_read(response, self.wrapper):
            self.not_read(PageError(f"{response.url} is not an HTML page, but {content_type(response)}."))

    def not_downloaded(self, failure: Any) -> None:
        self.not_read(PageError(f"Cannot download {failure.request.url}: {why_it_failed(failure)}"))

    def not_read(self, error: PageError) -> None:
        self.crawler.stats.inc_value("treewrapper/unread_pages")
        _show_status("")
        report(f"error: {error}")

    def show_progress(self) -> None:
        count = self.crawler.stats.get_value
        _show_status(
            f"{count('response_received_count', 0)} downloads, {count('item_scraped_count', 0)} records"
        )

    def closed(self, reason: str) -> None:
        _show_status("")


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
            _show_status("")
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            deferred_from_coro(self._spider.crawler.engine.close_spider_async(reason=READER_GONE))
        return len(data)


def _show_status(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\x1b[K{text}", end="\r", file=sys.stderr, flush=True)
