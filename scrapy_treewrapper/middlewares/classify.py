"""Classifies each page, and notes which items came from it for the pipelines."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

from itemadapter import is_item
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from ..crawling.judge import Judge
from ..notices import Notices
from ..responses import is_html, is_successful


class ClassifyMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._judge = Judge.of(crawler)
        self._notices = Notices(crawler)
        for finished in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(self._judge.forget, finished)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> ClassifyMiddleware:
        return cls(crawler)

    def process_spider_input(self, response: Response) -> None:
        """Classify now, because the callback may change the tree."""
        try:
            if is_successful(response) and is_html(response):
                self._judge.classify(response)
        except Exception as error:  # It would go to the errback, and cost the spider its own items.
            self._notices.failure("classifier/errors", f"classify {response.url}", error)

    # Both forms, for the reason that ExtractMiddleware gives.
    def process_spider_output(self, response: Response | None, result: Iterable[Any]) -> Iterator[Any]:
        for entry in result:
            yield self._noted(entry, response)

    async def process_spider_output_async(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for entry in result:
            yield self._noted(entry, response)

    def _noted(self, entry: Any, response: Response | None) -> Any:
        if response is not None and is_item(entry):
            self._judge.note_origin(entry, response)
        return entry
