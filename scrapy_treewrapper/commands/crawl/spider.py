"""The spider of `scrapy treewrapper crawl`. It gets to the records' pages: the add-on does the rest."""

from __future__ import annotations

import io
import sys
from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple

from scrapy import Request, Spider
from scrapy.extensions.feedexport import StdoutFeedStorage
from scrapy.http import Response

from ...crawling.exporters.failures import report_failure
from ...crawling.following.links import CONSTANTS, LISTED, request_after
from ...crawling.following.sitemaps import is_sitemap, sitemap_contents
from ...crawling.middlewares.extract import ExtractMiddleware
from ...crawling.notices import close_spider
from ...crawling.reading.catalogue import CHOICE
from ...crawling.settings.options import whole_number
from ...crawling.verdict.account import Gap
from ...crawling.verdict.auditor import Auditor
from ...errors import PageError, TreeWrapperError
from ...wrappers import Wrapper
from ..arguments.starts import Start
from ..reports.terminal import discard_output, show_status

READER_GONE = "output_closed"


class Planned(NamedTuple):
    start: Start
    #: Its wrappers, by name.
    wrappers: dict[str, Wrapper]
    #: Fields for each of its records.
    constants: dict[str, str]
    #: Whether the record of a sitemap's page is given that page's address.
    shows_url: bool

    @property
    def meta(self) -> dict[str, Any]:
        return {CHOICE: list(self.wrappers), CONSTANTS: self.constants}


class WrapperSpider(Spider):
    name = "treewrapper"
    is_treewrapper_command = True
    plan: dict[str, Planned]
    #: The sitemaps and their pages that were asked for in this run, by start.
    listed: dict[str, set[str]]
    sitemaps: set[str]

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.listed, self.sitemaps = {}, set()

    async def start(self) -> AsyncIterator[Request]:
        # With JOBDIR, `state` outlives the process, so a resumed job does not read its start pages again.
        started = getattr(self, "state", {}).setdefault("started", set())
        for key, planned in self.plan.items():
            if key in started:
                continue
            request = planned.start.request().replace(errback=self.not_downloaded, cb_kwargs={"key": key})
            if planned.start.form:
                yield self._awaited(request.replace(callback=self.search), wrappers=False)
            else:
                request.meta.update(planned.meta)
                yield request
            started.add(key)

    def search(self, response: Response, key: str) -> Iterator[Request]:
        if planned := self.plan.get(key):
            try:
                yield planned.start.search_on(response, errback=self.not_downloaded, meta=planned.meta)
            except TreeWrapperError as error:
                self._note_gap(response, str(error))

    def parse(self, response: Response, key: str = "") -> Iterator[Request]:
        if key in self.plan and is_sitemap(response):
            yield from self.read_sitemap(response, key)

    def read_sitemap(self, response: Response, key: str) -> Iterator[Request]:
        assert response.request is not None
        try:
            contents = sitemap_contents(response)
        except PageError as error:
            self._note_gap(response, str(error))
            return
        listed, planned = self.listed.setdefault(key, set()), self.plan[key]
        limit = whole_number(self.settings, "TREEWRAPPER_MAX_PAGES", 0)  # A sitemap has no default limit.
        account = Auditor.of(self.crawler).account
        if response.meta.get("is_start_request"):
            patterns = ", ".join(one for wrapper in planned.wrappers.values() for one in wrapper.url_patterns)
            account.gaps[key] = Gap(
                f'No page in the sitemap {response.url} matches the wrapper\'s "urls": {patterns}.'
            )
            self.sitemaps.add(response.url)
        for url in contents.urls:
            if 0 < limit <= len(listed):
                break
            names = [name for name, wrapper in planned.wrappers.items() if wrapper.applies_to(url)]
            seen = self.sitemaps if contents.is_index else listed
            if url in seen or not (names or contents.is_index):
                continue
            seen.add(url)
            request = request_after(
                response.request, url, "utf-8", same_template=True, errback=self.not_downloaded
            )
            assert request is not None
            if contents.is_index:
                # Pages first, so that few of them wait.
                onward = request.replace(callback=self.read_sitemap, cb_kwargs={"key": key}, priority=-1)
                yield self._awaited(onward, wrappers=False)
                continue
            account.close(key)
            has_url = any("url" in planned.wrappers[name].fields for name in names)
            own = {"url": url} if planned.shows_url and not has_url else {}
            request.meta.update({LISTED: names[0], CONSTANTS: own | planned.constants})
            yield self._awaited(request, names)

    def _awaited(self, request: Request, wrappers: list[str] | bool) -> Request:
        auditor = Auditor.of(self.crawler)
        request.meta[CHOICE] = wrappers
        auditor.expect(request, auditor.key_of(request))
        return request

    def _note_gap(self, response: Response, why: str) -> None:
        assert response.request is not None
        auditor = Auditor.of(self.crawler)
        key = auditor.key_of(response.request)
        auditor.account.gaps[key] = Gap(why)
        auditor.retry_when_resumed(key, response.request)

    def not_downloaded(self, failure: Any) -> None:
        """Only an errback hears of some failures, such as endless redirects."""
        if extractor := self.crawler.get_spider_middleware(ExtractMiddleware):
            extractor.not_downloaded(failure.request, failure)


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
            show_status("")
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except OSError as error:
            discard_output()
            if isinstance(error, BrokenPipeError):
                close_spider(self._spider.crawler, READER_GONE)
            else:
                report_failure(self._spider.crawler, "<stdout>", error)
        return len(data)
