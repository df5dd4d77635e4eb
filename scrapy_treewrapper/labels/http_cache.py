"""Reads Scrapy's filesystem HTTP cache. Its pickles are never opened, since loading one can run code."""

from __future__ import annotations

import ast
import asyncio
import gzip
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes
from scrapy.statscollectors import DummyStatsCollector
from w3lib.http import headers_raw_to_dict

from ..crawling.fetching.cut_short import GZIP_SIGNATURE, keep_as_sent, why_cut_short
from ..crawling.fetching.responses import is_page
from ..documents.inputs import MAX_PAGE_BYTES, as_page
from ..documents.page import Page
from ..errors import PageError
from ..values.links import joined

_MAX_NOTE_BYTES = 2**16


@dataclass(frozen=True)
class CachedResponse:
    folder: Path
    url: str
    status: int
    #: Whether HTTPCACHE_GZIP was on, which compresses each file, even a body that was sent compressed.
    is_gzipped: bool

    @classmethod
    def read(cls, folder: Path) -> CachedResponse:
        is_gzipped = _read(folder / "meta", False, _MAX_NOTE_BYTES).startswith(GZIP_SIGNATURE)
        try:
            meta = ast.literal_eval(_read(folder / "meta", is_gzipped, _MAX_NOTE_BYTES).decode())
            return cls(folder, str(meta["response_url"]), int(meta["status"]), is_gzipped)
        except (
            SyntaxError,
            ValueError,
            TypeError,
            LookupError,
            ArithmeticError,
            RecursionError,
            MemoryError,
        ):
            raise PageError(f"{folder / 'meta'} is damaged.") from None

    def redirect_target(self) -> str | None:
        location = self._headers().get("Location") if 300 <= self.status < 400 else None
        try:
            return joined(self.url, location.decode(errors="replace")) if location else None
        except ValueError:
            return None

    def page(self) -> Page:
        headers = self._headers()
        body = _read(self.folder / "response_body", self.is_gzipped, MAX_PAGE_BYTES)
        try:
            kind = responsetypes.from_args(headers=headers, url=self.url, body=body)
            request = Request(self.url)
            response: Any = kind(self.url, headers=headers, body=body, request=request)
            keep_as_sent(request, response)
            response = _finished(_unpacker().process_response(request, response))
        except Exception as error:  # Each compression library has errors of its own.
            raise PageError(f"The cached copy of {self.url} cannot be unpacked: {error}.") from None
        if reason := why_cut_short(response):
            raise PageError(f"The cached copy of {self.url} was cut short: {reason}.")
        if not is_page(response):
            raise PageError(f"{self.url} is neither HTML nor JSON.")
        return as_page(response)

    def _headers(self) -> Headers:
        raw = _read(self.folder / "response_headers", self.is_gzipped, _MAX_NOTE_BYTES)
        return Headers(headers_raw_to_dict(raw))


def is_cache_entry(file_names: list[str]) -> bool:
    return "meta" in file_names and "response_body" in file_names


@cache
def _unpacker() -> HttpCompressionMiddleware:
    """The cache keeps a body as it was sent, and this is what unpacks it in a crawl."""
    limits = {"DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES, "DOWNLOAD_WARNSIZE": 0, "COMPRESSION_MAX_ENCODINGS": 3}
    crawler = Crawler(Spider, limits)
    crawler.stats = DummyStatsCollector(crawler)
    return HttpCompressionMiddleware.from_crawler(crawler)


def _finished(result: Any) -> Any:
    """Scrapy unpacks in a coroutine from 2.20 on. It gets its own thread, as this one may have a loop."""
    if not asyncio.iscoroutine(result):
        return result
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, result).result()


def _read(path: Path, is_gzipped: bool, max_bytes: int) -> bytes:
    try:
        with gzip.open(path) if is_gzipped else open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise PageError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > max_bytes:
        raise PageError(f"{path} is too large.")
    return data
