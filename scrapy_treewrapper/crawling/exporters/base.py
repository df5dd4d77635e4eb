"""What our exporters share."""

from __future__ import annotations

from typing import IO, Any

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from .failures import Supervised
from .provenance import Provenance


class Exporter(Supervised):
    """Goes before one of Scrapy's exporters, which does all the work until the crawl has a value of ours."""

    def __init__(self, file: IO[bytes], *, provenance: Provenance, **options: Any) -> None:
        self._provenance = provenance
        super().__init__(file, **options)  # type: ignore[call-arg]

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> BaseItemExporter:
        return super().from_crawler(crawler, file, provenance=Provenance.of(crawler), **options)
