"""What happens when a feed cannot be written, or the process is stopped before its feeds are closed."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable
from typing import IO, Any

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager

from ...errors import TreeWrapperError
from ..notices import Notices, close_spider, logger
from .provenance import Provenance

CLOSE_REASON = "treewrapper_feed_failed"


class FeedError(TreeWrapperError):
    """A feed could not be written. That has been reported already."""


def report_failure(crawler: Crawler, name: object, error: Exception) -> None:
    """Say so and end the crawl, since every further item would be lost."""
    Notices(crawler).count("failed_feeds")
    reason = str(getattr(error, "strerror", None) or error).rstrip(".")
    logger.error("Cannot write the feed %s: %s.", name, reason, extra={"spider": crawler.spider})
    close_spider(crawler, CLOSE_REASON)


class Supervised:
    """A base of our exporters, which gives each a supervisor when it is part of a crawl."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> BaseItemExporter:
        build: Callable[..., Any] = cls
        try:
            exporter: BaseItemExporter = build(file, **options)
        except (OSError, LookupError, TypeError, ValueError, TreeWrapperError) as error:
            # Such as an unknown encoding.
            report_failure(crawler, _name_of(file), error)
            return _Discarder()
        _Supervisor(crawler, file, exporter)
        return exporter


class _Discarder(BaseItemExporter):
    def export_item(self, item: Any) -> None:
        """The crawl is closing."""


class _Supervisor:
    """Turns a failure into one message, where Scrapy would log a traceback for each item and crawl on.

    It stands in for the three methods that Scrapy calls, and so covers those of a user's subclass too.
    """

    def __init__(self, crawler: Crawler, file: IO[bytes], exporter: BaseItemExporter) -> None:
        self._crawler, self._file = crawler, file
        self._notices = Notices(crawler)
        self._process = os.getpid()
        self._has_failed = False
        self._start, self._export = exporter.start_exporting, exporter.export_item
        self._finish = exporter.finish_exporting
        vars(exporter).update(
            start_exporting=self.start, export_item=self.export, finish_exporting=self.finish
        )

    def start(self) -> Any:
        atexit.register(self._finish_at_exit)
        return self._attempt(self._start)

    def export(self, item: Any) -> Any:
        try:
            return self._attempt(self._export, item)
        except Exception as error:  # Such as a field's serializer. Other items may fare better.
            if not Provenance.of(self._crawler).has_values:
                raise  # The item is the project's own, and fares as it would without the add-on.
            doing = f"write an item to the feed {_name_of(self._file)}"
            self._notices.failure("unexported_items", doing, error)
            return None

    def finish(self) -> Any:
        atexit.unregister(self._finish_at_exit)
        return self._attempt(self._finish)

    def _finish_at_exit(self) -> None:
        """After a second Ctrl-C, Scrapy stops without closing its feeds."""
        if os.getpid() == self._process:
            self._attempt(self._finish)
            self._attempt(self._flush)

    def _flush(self) -> None:
        file: Any = self._file
        if isinstance(file, PostProcessingManager):
            file.close()  # Ends the compressed stream, and leaves the file under it open.
            file = file.file
        if not file.closed:
            file.flush()

    def _attempt(self, step: Callable[..., Any], *arguments: Any) -> Any:
        """A subclass's step may give a coroutine, which Scrapy awaits."""
        if not self._has_failed:
            try:
                return step(*arguments)
            except OSError as error:
                self._has_failed = True
                report_failure(self._crawler, _name_of(self._file), error)
        return None


def _name_of(file: Any) -> object:
    return getattr(file.file if isinstance(file, PostProcessingManager) else file, "name", "<stdout>")
