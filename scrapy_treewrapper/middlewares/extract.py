"""The spider middleware: applies wrappers to each page, and annotates every item that a page gives."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any
from weakref import WeakKeyDictionary

from itemadapter import is_item
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from ..crawling.catalogue import CHOICE, Chooser, can_read, check_fields, load_wrappers
from ..crawling.joins import Joiner, plan_joins
from ..crawling.links import WAITING, link_encoding
from ..crawling.marks import Marks
from ..crawling.pagination import PROGRESS, Pager, Progress, digest_of, first_page
from ..crawling.reader import Reader
from ..crawling.rows import ItemMaker, Row, Vector
from ..notices import Notices
from ..responses import is_html, is_successful
from ..settings import OUTPUTS, Options, SettingError, choice
from ..wrappers import Wrapper

#: In `Request.meta`: overrides TREEWRAPPER_OUTPUT.
OUTPUT = "treewrapper_output"
#: In `Response.meta`: the page's records, when they are handed to the callback.
RECORDS = "treewrapper_records"
#: In `Request.meta`: fields for every record of the page and of its next pages.
CONSTANTS = "_treewrapper_fields"


@dataclass
class _Visit:
    """What was read from a page before its callback ran. It must not refer to the response."""

    output: str
    #: The rows of each wrapper that gave any.
    tables: list[list[Row]] = field(default_factory=list)
    #: By wrapper, the problems of a page that gave it no rows, for the items that should have gained them.
    blanks: dict[str, Marks] = field(default_factory=dict)
    next_requests: list[Request] = field(default_factory=list)
    page_vector: Vector | None = None
    #: The callback's items, since pairing them with records needs their number.
    held: list[Any] = field(default_factory=list)


class ExtractMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._options = options = Options.read(crawler.settings)
        self._notices = Notices(crawler)
        self._wrappers = wrappers = load_wrappers(options.wrappers)
        plans = plan_joins(options.follow, wrappers)
        self._chooser = Chooser(
            crawler, wrappers, {step.target for steps in plans.values() for step in steps}
        )
        self._check_added_fields()
        if options.repair == "use":
            check_fields(options.repair_may_lose, wrappers, "TREEWRAPPER_REPAIR_MAY_LOSE")
        self.reader = Reader(crawler, options, wrappers)
        self._maker = ItemMaker(crawler, options, wrappers)
        self._joiner = Joiner(crawler, plans, wrappers, self.reader, self._maker)
        self._pager = Pager(crawler, options.max_pages)
        self._paginates = any(wrapper._has_next_page for wrapper in wrappers.values())
        self._visits: WeakKeyDictionary[Response, _Visit] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> ExtractMiddleware:
        return cls(crawler)

    def wrappers_for(self, response: TextResponse) -> dict[str, Wrapper]:
        """Those that will read this response once it reaches the spider."""
        assert response.request is not None
        meta, names = response.meta, []
        if WAITING in meta:
            name = self._joiner.awaited_wrapper(response.request)
            names = [name] if name and can_read(response, self._wrappers[name]) else []
        elif meta.get(CHOICE) is not False:
            with suppress(SettingError):  # It is reported when the page is read.
                names = self._chooser.names_for(response, meta.get(PROGRESS, {}).get("wrapper"))
        return {name: self._wrappers[name] for name in names}

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for entry in start:
            if self._paginates and isinstance(entry, Request):
                self._pager.note(entry)
            yield entry

    def process_spider_input(self, response: Response) -> None:
        """Extract now, because the callback may change the tree."""
        meta = response.meta
        if WAITING in meta:
            return
        # Taken out, so that a callback that copies meta does not pass it on to some other page.
        progress = meta.pop(PROGRESS, None)
        meta.pop(RECORDS, None)
        visit = _Visit(self._options.output)
        try:
            visit.output = choice(meta, OUTPUT, OUTPUTS, visit.output)
            if (
                meta.get(CHOICE) is not False
                and is_successful(response)
                and isinstance(response, TextResponse)
            ):
                if is_html(response):
                    self._visits[response] = visit
                if names := self._chooser.choose(response, progress["wrapper"] if progress else None):
                    self._visits[response] = visit
                    self._read(response, names, visit, progress)
        except Exception as error:  # It would go to the errback, and cost the spider its own items.
            self._notices.failure("errors", f"apply wrappers to {response.url}", error)
        if visit.output == "callback":
            meta[RECORDS] = [self._maker.as_dict(row) for rows in visit.tables for row in rows]

    # Before Scrapy 2.19 a user's middleware may be synchronous. Were ours only asynchronous, Scrapy would
    # collect all output for that one, and lose it if the callback raised.
    def process_spider_output(self, response: Response | None, result: Iterable[Any]) -> Iterator[Any]:
        visit = None if response is None else self._visits.pop(response, None)
        if visit is None:
            yield from result
            return
        assert isinstance(response, TextResponse)
        yield from self._emitted(response, visit)
        try:
            for entry in result:
                if self._passes(entry, response, visit):
                    yield entry
        except Exception:
            yield from self._remaining(response, visit)
            raise
        yield from self._remaining(response, visit)

    async def process_spider_output_async(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        visit = None if response is None else self._visits.pop(response, None)
        if visit is None:
            async for entry in result:
                yield entry
            return
        assert isinstance(response, TextResponse)
        for entry in self._emitted(response, visit):
            yield entry
        failure = None
        try:
            async for entry in result:
                if self._passes(entry, response, visit):
                    yield entry
        except Exception as error:
            failure = error
        for entry in self._remaining(response, visit):
            yield entry
        if failure is not None:
            raise failure

    def process_spider_exception(self, response: Response, exception: Exception) -> Iterator[Any] | None:
        """A callback that raises at once skips the output hook, and so does a spider with no callback."""
        visit = self._visits.pop(response, None)
        is_absent = bool(self._wrappers) and _is_missing_callback(self._crawler.spider, exception)
        if not is_absent and not (visit and (visit.tables or visit.next_requests)):
            return None

        def recovered() -> Iterator[Any]:
            if visit:
                visit.output = "items" if is_absent else visit.output
                yield from self._emitted(response, visit)
                yield from filter(self._pager.allows, visit.next_requests)
            if not is_absent:
                raise exception

        return recovered()

    def _read(
        self, response: TextResponse, names: list[str], visit: _Visit, progress: Progress | None
    ) -> None:
        assert response.request is not None
        encoding = link_encoding(response)
        for name in names:
            reading = self.reader.read(name, response)
            before = progress if progress and progress["wrapper"] == name else first_page(name)
            if before["seen"] and digest_of(reading.records) in before["seen"]:
                # Past its last page, many a site shows that page again, with one more "next" link.
                self._notices.count(f"{name}/repeated_pages")
                if visit.output == "items":
                    continue
            elif reading.next_page:
                request = self._pager.next_request(
                    response.request, reading.next_page, encoding, before, reading.records
                )
                visit.next_requests += [request] if request else []
            marks = reading.marks()
            rows = [
                Row(
                    wrapper=name,
                    record=record,
                    source=self._source(response, before["records"] + index + 1),
                    vector=self._page_vector(response, visit) if vector is None else vector,
                    encodings={name: encoding},
                    marks=marks[index],
                )
                for index, (record, vector) in enumerate(zip(reading.records, reading.vectors, strict=True))
            ]
            if rows:
                visit.tables.append(rows)
            elif self._options.problems_field or self._options.repaired_field:
                visit.blanks[name] = marks[0]

    def _source(self, response: Response, rank: int) -> dict[str, Any]:
        source = dict(response.meta.get(CONSTANTS, ()))
        if self._options.url_field:
            source[self._options.url_field] = response.url
        if self._options.rank_field:
            source[self._options.rank_field] = rank
        return source

    def _page_vector(self, response: TextResponse, visit: _Visit) -> Vector | None:
        if visit.page_vector is None:
            visit.page_vector = self.reader.page_vector(response)
        return visit.page_vector

    def _emitted(self, response: Response, visit: _Visit) -> list[Any]:
        if visit.output != "items" or response.request is None:
            return []
        return [
            self._joiner.complete(row, response.request, response) for rows in visit.tables for row in rows
        ]

    def _passes(self, entry: Any, response: TextResponse, visit: _Visit) -> bool:
        """Take note of one output of the callback, and say whether it goes on at once."""
        if isinstance(entry, Request):
            if self._paginates:
                self._pager.note(entry)
                self._pager.yield_to(entry, visit.next_requests)
        elif visit.output == "merge" and (visit.tables or visit.blanks) and is_item(entry):
            visit.held.append(entry)
            return False
        elif self._options.keywords and is_item(entry):
            self._annotate(entry, response, visit, [])
        return True

    def _remaining(self, response: TextResponse, visit: _Visit) -> list[Any]:
        """What follows the callback's own output."""
        if visit.output == "merge":
            self._merge(response, visit)
        return [*visit.held, *filter(self._pager.allows, visit.next_requests)]

    def _merge(self, response: TextResponse, visit: _Visit) -> None:
        merged: dict[int, list[Row]] = {id(item): [] for item in visit.held}
        for rows in visit.tables:
            name = rows[0]["wrapper"]
            items = [item for item in visit.held if self._maker.takes(item, name)]
            if items and len(rows) in (1, len(items)):
                for item, row in zip(items, cycle(rows)):
                    merged[id(item)].append(row)
                    self._maker.merge(row, item, response)
                continue
            self._notices.count(f"{name}/unmerged_records", len(rows))
            self._notices.warn_once(
                (name, "unmerged"),
                f'Cannot merge the {len(rows)} records of "{name}" into the {len(items)} items from '
                f"{response.url}, so the records are left out. Yield one item for each record, name the "
                'class that takes them in TREEWRAPPER_MERGE_INTO, or set TREEWRAPPER_OUTPUT to "items" or '
                '"callback".',
            )
        for item in visit.held:
            self._annotate(item, response, visit, merged[id(item)])
            lacking = [marks for name, marks in visit.blanks.items() if self._maker.takes(item, name)]
            if parts := [row["marks"] for row in merged[id(item)]] + lacking:
                self._maker.mark(item, parts)

    def _annotate(self, item: Any, response: TextResponse, visit: _Visit, merged: list[Row]) -> None:
        if self._options.keywords and self._maker.lacks_vector(item):
            own = (row["vector"] for row in merged if row["vector"] is not visit.page_vector)
            vector = next(own, None) or self._page_vector(response, visit)
            self._maker.annotate(item, vector or [], merged)

    def _check_added_fields(self) -> None:
        for name, wrapper in self._wrappers.items():
            for setting, wanted in self._options.added_fields.items():
                if wanted in wrapper.fields:
                    raise SettingError(
                        f'{setting}: "{wanted}" is a field of the wrapper "{name}". Choose another name.'
                    )


def _is_missing_callback(spider: Spider | None, exception: Exception) -> bool:
    message = f"{type(spider).__name__}.parse callback is not defined"
    return isinstance(exception, NotImplementedError) and str(exception) == message
