"""Follows next-page links, up to a limit and never in a loop.

A list's progress travels in `Request.meta`, so any worker, or a resumed job, can go on with it.
"""

from __future__ import annotations

import hashlib
from typing import TypedDict

from scrapy import Request
from scrapy.crawler import Crawler

from ..notices import Notices
from ..wrappers.base import Record
from .links import request_after

PROGRESS = "_treewrapper_list"
# Loops lead back to the start or to a recent page. Scrapy's duplicate filter knows the addresses between.
_REMEMBERED = 50


class Progress(TypedDict):
    wrapper: str
    pages: int
    records: int
    #: Digests of the addresses and of the records of the pages so far.
    seen: list[bytes]


def first_page(name: str) -> Progress:
    return {"wrapper": name, "pages": 0, "records": 0, "seen": []}


def digest_of(records: list[Record]) -> bytes:
    return hashlib.blake2b(repr(records).encode(errors="replace"), digest_size=8).digest()


class Pager:
    def __init__(self, crawler: Crawler, max_pages: int) -> None:
        self._fingerprinter = crawler.request_fingerprinter
        self._notices = Notices(crawler)
        self._max_pages = max_pages
        self._unfiltered: set[bytes] = set()

    def note(self, request: Request) -> None:
        """Remember a spider's request that bypasses the duplicate filter, as start requests do."""
        if request.dont_filter:
            self._unfiltered.add(self._digest(request))

    def next_request(
        self, parent: Request, link: str, encoding: str, before: Progress, records: list[Record]
    ) -> Request | None:
        """The request for the page after `parent`, which goes to the same callback."""
        request = request_after(
            parent,
            link,
            encoding,
            same_template=True,
            callback=parent.callback,
            errback=parent.errback,
            cb_kwargs=parent.cb_kwargs,
            priority=parent.priority,
        )
        seen = [*before["seen"], self._digest(parent), digest_of(records)]
        if request is None or self._digest(request) in seen:
            return None
        del seen[2:-_REMEMBERED]
        request.meta[PROGRESS] = Progress(
            wrapper=before["wrapper"],
            pages=before["pages"] + 1,
            records=before["records"] + len(records),
            seen=seen,
        )
        return request

    def yield_to(self, own: Request, ours: list[Request]) -> None:
        """If the spider asks for the next page itself, its request takes the place of ours."""
        for request in ours:
            if self._digest(request) == self._digest(own):
                own.meta[PROGRESS] = request.meta[PROGRESS]
                ours.remove(request)
                return

    def allows(self, request: Request) -> bool:
        progress: Progress = request.meta[PROGRESS]
        name = progress["wrapper"]
        if self._digest(request) in self._unfiltered or self._max_pages == 1:
            return False
        if 0 < self._max_pages <= progress["pages"]:
            self._notices.count(f"{name}/page_limit_reached")
            self._notices.warn_once(
                name,
                f"Stopped at the limit of {self._max_pages} pages, before {request.url}. "
                "For more, raise TREEWRAPPER_MAX_PAGES; 0 is no limit.",
            )
            return False
        self._notices.count(f"{name}/next_pages")
        return True

    def _digest(self, request: Request) -> bytes:
        return self._fingerprinter.fingerprint(request)
