"""How crawl components speak up: everything is counted, and each kind of trouble is logged once."""

from __future__ import annotations

import logging
from collections.abc import Hashable

from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

from ..errors import TreeWrapperError
from ..privacy.masking import mask_record

logger = logging.getLogger("scrapy_treewrapper")
logger.addFilter(mask_record)


class Notices:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._said: set[Hashable] = set()

    def count(self, stat: str, amount: int = 1) -> None:
        self._crawler.stats.inc_value(f"treewrapper/{stat}", amount)

    def warn_once(self, kind: Hashable, message: str) -> None:
        if kind not in self._said:
            self._said.add(kind)
            logger.warning("%s", message, extra={"spider": self._crawler.spider})

    def failure(self, stat: str, doing: str, error: Exception) -> None:
        """Count and log an error of ours. One that input cannot explain gets a traceback, the first time."""
        self.count(stat)
        kind = (stat, type(error).__name__)
        traceback = error if kind not in self._said and not isinstance(error, TreeWrapperError) else None
        self._said.add(kind)
        logger.error(
            "Cannot %s: %s", doing, error, exc_info=traceback, extra={"spider": self._crawler.spider}
        )


def close_spider(crawler: Crawler, reason: str) -> None:
    """End the crawl, unless it is ending already."""

    async def close() -> None:
        if crawler.engine.spider is not None:
            await crawler.engine.close_spider_async(reason=reason)

    if crawler.crawling:
        deferred_from_coro(close())
