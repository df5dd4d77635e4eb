"""The base of our middlewares and pipelines."""

from __future__ import annotations

from scrapy.crawler import Crawler
from typing_extensions import Self

from .notices import Notices


class Component:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._notices = Notices(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
