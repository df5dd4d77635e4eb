"""Classifies each page, and notes which items came from it for the pipelines."""

from __future__ import annotations

from typing import Any

from itemadapter import is_item
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from ..fetching.responses import is_html, is_successful
from ..items.judge import PageJudge
from ..notices import Notices


class ClassifyMiddleware(BaseSpiderMiddleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._judge = PageJudge.of(crawler)
        self._notices = Notices(crawler)
        for finished in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(self._judge.forget, finished)

    def process_spider_input(self, response: Response) -> None:
        """Classify now, because the callback may change the tree."""
        try:
            if is_successful(response) and is_html(response):
                self._judge.classify(response)
        except Exception as error:  # It would go to the errback, and cost the spider its own items.
            self._notices.failure("classifier/errors", f"classify {response.url}", error)

    def get_processed_item(self, item: Any, response: Response | None) -> Any:
        if response is not None and is_item(item):
            self._judge.note_origin(item, response)
        return item
