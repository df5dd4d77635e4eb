"""Local feed files, of any format, whose failure ends the crawl and leaves no half of a record."""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from scrapy import Spider
from scrapy.extensions import feedexport

from .failures import FeedError, report_failure
from .formats import LINES_FORMATS


class FileFeedStorage(feedexport.FileFeedStorage):
    """Named as Scrapy's, because stats such as feedexport/success_count/FileFeedStorage hold the name."""

    _has_failed = False

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        is_of_lines = options.get("format") in LINES_FORMATS
        self._is_of_lines = is_of_lines and not options.get("postprocessing")

    def open(self, spider: Spider) -> IO[bytes]:
        def fail(error: OSError) -> None:
            self._has_failed = True
            report_failure(spider.crawler, self.path, error)

        try:
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            file = io.BufferedWriter(_WatchedFile(self.path, self.write_mode, fail))
            if self._is_of_lines and spider.settings.get("TREEWRAPPER_WRAPPERS") and _ends_midline(self.path):
                file.write(b"\n")
            return file
        except OSError as error:
            fail(error)
            return open(os.devnull, "wb")

    def store(self, file: IO[bytes]) -> None:
        file.close()
        if self._has_failed:
            raise FeedError(self.path)  # So that Scrapy counts the feed as failed.


class _WatchedFile(io.FileIO):
    """Each write is made whole or not at all, and nothing is written after one that failed.

    A buffer passes on whole writes, and line-based formats write a record at a time.
    """

    def __init__(self, path: str, mode: str, fail: Callable[[OSError], None]) -> None:
        super().__init__(path, mode)
        self._fail = fail
        self.has_failed = False

    def write(self, data: Any) -> int:
        view, written = memoryview(data), 0
        try:
            while written < len(view) and not self.has_failed:
                written += super().write(view[written:])
        except OSError as error:
            self.has_failed = True
            if written:
                with suppress(OSError):  # A pipe or a device cannot take anything back.
                    self.truncate(self.tell() - written)
            self._fail(error)
        return len(view)


def _ends_midline(path: str) -> bool:
    """An editor may leave off the last line break. A NUL is half of one in UTF-16."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return False
    with open(path, "rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() not in (b"\n", b"\0")


def has_failed(file: IO[bytes]) -> bool:
    raw = getattr(file, "raw", None)
    return isinstance(raw, _WatchedFile) and raw.has_failed
