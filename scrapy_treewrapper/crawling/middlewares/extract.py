"""The spider middleware: applies wrappers to each page, and annotates every item that a page gives."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin
from weakref import WeakKeyDictionary

from itemadapter import is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response, TextResponse
from scrapy.http.request import NO_CALLBACK
from twisted.python.failure import Failure

from ...documents.effort import collector_paused
from ...wrappers import Wrapper
from ..changes.tracker import Tracker
from ..component import Component
from ..fetching.responses import GONE, is_html, is_successful, status_of, why_it_failed, why_not_a_page
from ..following.joins import Joiner, plan_joins
from ..following.links import CONSTANTS, ENTRY, LISTED, SEARCH, WAITING, link_encoding
from ..following.pagination import Lists, Turn
from ..following.progress import PROGRESS, Progress
from ..following.searches import QUERY_FIELD, why_unheeded
from ..following.sitemaps import is_sitemap
from ..items.marks import RecordMarks
from ..items.rows import ItemMaker, Row, Vector, paired
from ..reading.catalogue import CHOICE, Chooser, can_read, check_fields, load_wrappers
from ..reading.monitor import AccountPlace
from ..reading.outcomes import Outcome
from ..reading.reader import Reader
from ..settings.options import CHANGE_FIELD, OLD_FIELD, OUTPUTS, Options, SettingError, choice
from ..verdict.account import Gap
from ..verdict.auditor import Auditor

#: In `Request.meta`: overrides TREEWRAPPER_OUTPUT.
OUTPUT = "treewrapper_output"
#: In `Response.meta`: the page's records, when they are handed to the callback.
RECORDS = "treewrapper_records"


@dataclass
class _Visit:
    """What was read from a page before its callback ran. It must not refer to the response."""

    output: str
    #: The page's, in the crawl's account.
    key: str = ""
    #: The rows of each wrapper that gave any.
    tables: list[list[Row]] = field(default_factory=list)
    #: By wrapper, the problems of a page that gave it no rows, for the items that should have gained them.
    blanks: dict[str, RecordMarks] = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)
    page_vector: Vector | None = None
    #: The callback's items, since pairing them with records needs their number.
    held: list[Any] = field(default_factory=list)


class ExtractMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._options = options = Options.read(crawler.settings)
        self._wrappers = wrappers = load_wrappers(options.wrappers)
        plans = plan_joins(options.follow, wrappers)
        joined = {step.target for steps in plans.values() for step in steps}
        self._chooser = Chooser(crawler, wrappers, joined)
        self._check_added_fields()
        if options.repair == "use":
            check_fields(options.repair_may_lose, wrappers, "TREEWRAPPER_REPAIR_MAY_LOSE")
        self.reader = Reader(crawler, options, wrappers)
        self._maker = ItemMaker(crawler, options, wrappers)
        self.tracker = None
        if options.changes and crawler.spider is not None:
            emitting = {name: wrapper for name, wrapper in wrappers.items() if name not in joined}
            self.tracker = Tracker(crawler, options, emitting, self._maker)
        as_item = self.tracker.item_for if self.tracker else self._maker.as_item
        self._joiner = Joiner(crawler, plans, wrappers, self.reader, as_item)
        self._auditor = Auditor.of(crawler)
        self._lists = Lists(crawler, options, wrappers)
        crawler.signals.connect(self._callback_failed, signals.spider_error)
        self._visits: WeakKeyDictionary[Response, _Visit] = WeakKeyDictionary()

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
        retries = self._auditor.take_retries()
        async for entry in start:
            if self._wrappers and isinstance(entry, Request):
                self._lists.note(entry)
                self._auditor.note_start(f"{self._auditor.key_of(entry)} {entry.meta.get(CONSTANTS)}")
                if names := self._names_at(entry):
                    key = self._auditor.key_of(entry)
                    self._auditor.expect(entry, key, f"{names[0]} {key}" if self._is_list(names[0]) else "")
                    if entry.dont_filter:
                        retries.pop(key, None)
            yield entry
        for key, request in retries.items():
            if gap := self._auditor.account.gaps.get(key):
                self._auditor.expect(request, key, gap.list_key)
                yield request

    def not_downloaded(self, request: Request, result: Response | Failure) -> None:
        """Account for a request that has failed for good. A join does that itself."""
        if WAITING in request.meta or request.callback is NO_CALLBACK:
            return
        status, why = status_of(result), f"Cannot download {request.url}: {why_it_failed(result)}"
        if LISTED in request.meta and status in GONE:
            self._auditor.account.close(request.meta.pop(ENTRY, ""))
            self._auditor.account.note_link(request.meta.pop(LISTED), why)
            request.meta[CHOICE] = False  # A failure can be told twice.
            return
        if ENTRY in request.meta:
            self._lists.not_read(request, request.meta[ENTRY], why, status)
            return
        # The spider's own request: it may well have chosen to ignore it, or to handle its redirect.
        is_chosen = 300 <= status < 400 or (
            not status and isinstance(getattr(result, "value", None), IgnoreRequest)
        )
        if not is_chosen:
            for name in self._names_at(request)[:1]:
                if status in GONE:
                    self._auditor.account.note_link(name, why)
                else:
                    self._auditor.account.gaps[self._auditor.key_of(request)] = Gap(why)

    @collector_paused
    def process_spider_input(self, response: Response) -> None:
        """Extract now, because the callback may change the tree."""
        meta = response.meta
        if WAITING in meta:
            return
        meta.pop(RECORDS, None)
        visit = _Visit(self._options.output)
        try:
            visit.output = choice(meta, OUTPUT, OUTPUTS, visit.output)
            if is_successful(response):
                self._arrive(response, visit)
        except Exception as error:  # It would go to the errback, and cost the spider its own items.
            self._notices.failure("errors", f"apply wrappers to {response.url}", error)
        # Taken out, so that a callback that copies meta does not pass them on to some other page.
        meta.pop(PROGRESS, None)
        meta.pop(ENTRY, None)
        if visit.output == "callback":
            meta[RECORDS] = [self._maker.as_dict(row) for rows in visit.tables for row in rows]

    async def process_spider_output(
        self, response: Response | None, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        visit = None if response is None else self._visits.pop(response, None)
        if visit is None:
            async for entry in result:
                yield self._noted(entry)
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
        if not is_absent and not (visit and (visit.tables or visit.turns)):
            return None

        def recovered() -> Iterator[Any]:
            if visit:
                visit.output = "items" if is_absent else visit.output
                yield from self._emitted(response, visit)
                if visit.output == "merge" and visit.tables:
                    self._notices.count("lost_records")
                yield from self._next_requests(visit)
            if not is_absent:
                raise exception

        return recovered()

    def _noted(self, entry: Any) -> Any:
        """A search is awaited as a start page is."""
        is_search = isinstance(entry, Request) and SEARCH in entry.meta and ENTRY not in entry.meta
        if is_search:
            self._auditor.note_start(str(entry.meta.get(CONSTANTS)))
        if is_search and (names := self._names_at(entry)):
            key = self._auditor.key_of(entry)
            self._auditor.expect(entry, key, f"{names[0]} {key}")
        return entry

    def _callback_failed(self, response: Response | Failure) -> None:
        if isinstance(response, Response) and response.meta.get(RECORDS):
            self._notices.count("lost_records")

    def _names_at(self, request: Request) -> list[str]:
        with suppress(SettingError):  # It is reported when the page is read.
            return self._chooser.names_at(request.url, request.meta)
        return []

    def _is_list(self, name: str) -> bool:
        wrapper = self._wrappers[name]
        return wrapper.has_next_page or wrapper.reads_lists

    def _arrive(self, response: Response, visit: _Visit) -> None:
        request, meta, account = response.request, response.meta, self._auditor.account
        assert request is not None
        progress, names = self._lists.progress_in(meta), []
        if ENTRY in meta and not progress and (meta.get(CHOICE) is False or is_sitemap(response)):
            account.close(meta[ENTRY])  # It only leads to pages.
            return
        if ENTRY in meta and (why := why_unheeded(response)):
            self._lists.not_read(request, meta[ENTRY], why)
            return
        if meta.get(CHOICE) is not False and isinstance(response, TextResponse) and response.status != 204:
            names = self._chooser.choose(response, progress["wrapper"] if progress else None)
            if names or is_html(response):
                self._visits[response] = visit
        if not names:
            if ENTRY in meta:
                self._pass_over(response, progress is not None)
            return
        assert isinstance(response, TextResponse)
        self._auditor.begin()
        own_key = self._auditor.key_of(request)
        key = visit.key = meta.get(ENTRY, own_key)
        account.close(key)
        # Scrapy asks for the start_urls again each time that a job is resumed.
        is_again = self._auditor.is_resumed and meta.get("is_start_request") and key in account.read
        if is_again and visit.output == "items":
            return
        if LISTED in meta and self._is_for_another_template(response, names[0]):
            account.read.update((key, own_key))
            account.close(own_key)
            return
        if self._read(response, names, visit, key, progress):
            account.read.update((key, own_key))
            if own_key != key:
                account.close(own_key)
        elif ENTRY in meta:
            self._auditor.retry_when_resumed(key, request)
        if ENTRY not in meta or LISTED in meta:
            account.note_link(names[0])

    def _is_for_another_template(self, response: TextResponse, name: str) -> bool:
        """A sitemap has all kinds of pages. Only URL patterns can say that one should be a wrapper's."""
        outcome = self.reader.preview(name, response, for_a_join=False)
        if not outcome or not any(problem.kind == "foreign_template" for problem in outcome.problems):
            return False
        if asked := response.meta.get("redirect_urls"):
            self._auditor.account.note_link(name, f"{asked[0]} leads to {response.url}, which has no record.")
        elif self._wrappers[name].applies_to(urljoin(response.url, "/any-page")):
            self._auditor.account.note_foreign(name, response.url)
        else:
            return False
        self.reader.forget(response)
        return True

    def _pass_over(self, response: Response, is_next_page: bool) -> None:
        """An awaited page has come, and no wrapper can read it."""
        assert response.request is not None
        meta = response.meta
        if "redirect_urls" in meta and not is_next_page and not self._names_at(response.request):
            why = (
                f"{meta['redirect_urls'][0]} led to {response.url}, which no wrapper applies to. If that is "
                'the right page, add its address to the wrapper\'s "urls".'
            )
        elif is_next_page or meta.get(CHOICE):
            why = f"{response.url} {why_not_a_page(response)}"
        else:  # Such as a sitemap, where a wrapper applies to every address.
            self._auditor.account.close(meta[ENTRY])
            return
        self._lists.not_read(response.request, meta[ENTRY], why, response.status)

    def _read(
        self, response: TextResponse, names: list[str], visit: _Visit, key: str, progress: Progress | None
    ) -> bool:
        """False if the page has failed and given nothing."""
        encoding, has_failed = link_encoding(response), False
        rank_field = self._options.rank_field
        for name in names:
            source = self._source(response, self._wrappers[name])
            outcome, turn = self.reader.outcome(name, response), None
            if isinstance(outcome, Outcome) and self._is_list(name):
                visit.turns.append(turn := self._lists.turn(name, response, key, outcome, progress))
            before = turn.before if turn else progress
            reading = self.reader.read(
                name, response, outcome, AccountPlace(key, before["key"] if before else "")
            )
            has_failed |= reading.has_failed
            if turn and turn.is_repeat and visit.output == "items":
                continue
            marks, first_rank = reading.marks(), 1 + (turn.before["records"] if turn else 0)
            list_name = _list_name(turn, source) if turn else ""
            # Two bodies may be sent to one address, and then only the query tells their lists apart.
            is_named = (
                turn and not turn.before["pages"] and (QUERY_FIELD in source or not _has_body(response))
            )
            if self.tracker and is_named:
                self.tracker.note_list(name, list_name)
            rows = [
                Row(
                    wrapper=name,
                    record=record,
                    source={**source, rank_field: first_rank + index} if rank_field else dict(source),
                    vector=self._page_vector(response, visit) if vector is None else vector,
                    encodings={name: encoding},
                    marks=marks[index],
                    url=response.url,
                    list=list_name,
                )
                for index, (record, vector) in enumerate(zip(reading.records, reading.vectors, strict=True))
            ]
            if rows:
                visit.tables.append(rows)
            elif self._options.problems_field or self._options.repaired_field:
                visit.blanks[name] = marks[0]
        return bool(visit.tables) or not has_failed

    def _source(self, response: Response, wrapper: Wrapper) -> dict[str, Any]:
        source = dict(response.meta.get(CONSTANTS, ()))
        if QUERY_FIELD in source and QUERY_FIELD in wrapper.fields:
            source[f"search_{QUERY_FIELD}"] = source.pop(QUERY_FIELD)
        if self._options.url_field:
            source[self._options.url_field] = response.url
        return source

    def _page_vector(self, response: TextResponse, visit: _Visit) -> Vector | None:
        if visit.page_vector is None:
            visit.page_vector = self.reader.page_vector(response)
        return visit.page_vector

    def _emitted(self, response: Response, visit: _Visit) -> list[Any]:
        if visit.output != "items" or response.request is None:
            return []
        rows = (row for rows in visit.tables for row in rows)
        entries = (self._joiner.complete(row, response.request, response) for row in rows)
        return [entry for entry in entries if entry is not None]

    def _passes(self, entry: Any, response: TextResponse, visit: _Visit) -> bool:
        """Take note of one output of the callback, and say whether it goes on at once."""
        if isinstance(entry, Request):
            if self._wrappers:
                self._lists.note(entry)
            if SEARCH in self._noted(entry).meta and not visit.tables:  # It was only the form's page.
                self._auditor.account.close(visit.key)
            for turn in visit.turns:
                self._lists.yield_to(entry, turn)
                if turn.open_end and turn.before["wrapper"] in self._names_at(entry):
                    self._lists.leave_to_spider(turn)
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
        return [*visit.held, *self._next_requests(visit)]

    def _next_requests(self, visit: _Visit) -> list[Request]:
        return [turn.request for turn in visit.turns if turn.request and self._lists.allows(turn.request)]

    def _merge(self, response: TextResponse, visit: _Visit) -> None:
        merged: dict[int, list[Row]] = {id(item): [] for item in visit.held}
        for rows in visit.tables:
            name = rows[0]["wrapper"]
            items = [item for item in visit.held if self._maker.takes(item, name)]
            if items and len(rows) in (1, len(items)):
                for item, row in zip(items, paired(items, rows), strict=True):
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
        if self._options.keywords and self._maker.wants_vector(item):
            own = (row["vector"] for row in merged if row["vector"] is not visit.page_vector)
            vector = next(own, None) or self._page_vector(response, visit)
            self._maker.annotate(item, vector or [], merged)

    def _check_added_fields(self) -> None:
        for name, wrapper in self._wrappers.items():
            if self._options.changes:
                for wanted in {CHANGE_FIELD, OLD_FIELD}.intersection(wrapper.fields):
                    raise SettingError(
                        f'Changes are told in the field "{wanted}", so rename that of "{name}".'
                    )
            for setting, wanted in self._options.added_fields.items():
                if wanted in wrapper.fields:
                    raise SettingError(
                        f'{setting}: "{wanted}" is a field of the wrapper "{name}". Choose another name.'
                    )


def _list_name(turn: Turn, source: dict[str, Any]) -> str:
    return f"{turn.before['start']} {source.get(QUERY_FIELD, '')}".strip()


def _has_body(response: Response) -> bool:
    return bool(response.request and response.request.body)


def _is_missing_callback(spider: Spider | None, exception: Exception) -> bool:
    message = f"{type(spider).__name__}.parse callback is not defined"
    return isinstance(exception, NotImplementedError) and str(exception) == message
