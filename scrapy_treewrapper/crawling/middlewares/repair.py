"""The downloader middleware in which failing pages wait while their wrapper is repaired.

They wait before the spider has seen them. So each page reaches its callback once, and its records, links and
next page are then found as on any other. A waiting page counts as a download, which bounds their number.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from ..component import Component
from ..fetching.responses import is_successful
from ..following.links import WAITING
from ..reading.healer import Healer
from ..reading.outcomes import is_failure, looks_redesigned
from ..settings.options import Options
from .extract import ExtractMiddleware

#: In seconds: the longest wait for more failing pages, and how often the crawl is looked at meanwhile.
_PATIENCE, _TICK = 30, 0.1
#: The crawl stands still if nothing has been downloading for this many ticks.
_STILL_TICKS = 3


@dataclass
class _Round:
    """The pages that wait for one attempt."""

    for_a_join: bool
    waiting: list[Deferred[None]] = field(default_factory=list)
    has_started: bool = False

    async def end(self) -> None:
        self.waiting.append(ended := Deferred[None]())
        await maybe_deferred_to_future(ended)


class RepairMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._options = Options.read(crawler.settings)
        if self._options.repair == "off":
            raise NotConfigured
        self._healers: dict[str, Healer] = {}
        self._rounds: dict[str, _Round] = {}
        self._held = 0

    @cached_property
    def _extractor(self) -> ExtractMiddleware | None:
        return self._crawler.get_spider_middleware(ExtractMiddleware)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_page = request.callback is not NO_CALLBACK and is_successful(response)
        if is_page and isinstance(response, TextResponse) and (extractor := self._extractor):
            response.request = response.request or request  # As the engine is about to.
            self._held += 1
            try:
                for name, wrapper in extractor.wrappers_for(response).items():
                    if name not in self._healers:
                        self._healers[name] = Healer(
                            self._crawler, self._options, name, wrapper, extractor.reader
                        )
                    await self._attend(name, response, extractor)
            finally:
                self._held -= 1
        return response

    async def _attend(self, name: str, response: TextResponse, extractor: ExtractMiddleware) -> None:
        healer, for_a_join = self._healers[name], WAITING in response.meta
        while outcome := extractor.reader.preview(name, response, for_a_join=for_a_join):
            if not looks_redesigned(outcome.problems):
                if not any(map(is_failure, outcome.problems)):
                    healer.note_healthy(outcome)
                return
            current = self._rounds.get(name)
            if current and current.has_started:
                # Too late to be its evidence, but it may serve this page too.
                await current.end()
                continue
            healer.note_failing(response)
            if current:
                await current.end()
            elif healer.may_try:
                await self._hold_round(name, healer, _Round(for_a_join))
            return

    async def _hold_round(self, name: str, healer: Healer, current: _Round) -> None:
        self._rounds[name] = current
        try:
            if await self._keeps_failing(healer, current):
                current.has_started = True
                await healer.attempt()
        finally:
            del self._rounds[name]
            for ended in current.waiting:
                ended.callback(None)

    async def _keeps_failing(self, healer: Healer, current: _Round) -> bool:
        """Wait for more failing pages. There may be none to come, as when the next link has broken too."""
        still = 0
        for _ in range(round(_PATIENCE / _TICK)):
            if healer.has_enough or still >= _STILL_TICKS or not healer.has_pages:
                break
            tick = Deferred[None]()
            call_later(_TICK, tick.callback, None)
            await maybe_deferred_to_future(tick)
            still = still + 1 if self._stands_still(current) else 0
        return healer.has_pages

    def _stands_still(self, current: _Round) -> bool:
        # The repair of a list will bring more of its detail pages, and their own repair is surer with those.
        if current.for_a_join and not all(other.for_a_join for other in self._rounds.values()):
            return False
        return len(self._crawler.engine.downloader.active) <= self._held
