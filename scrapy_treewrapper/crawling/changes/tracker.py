"""Compares each record of a crawl with the last run's, and gives those that are gone at its end."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.utils.asyncio import sleep
from scrapy.utils.defer import deferred_from_coro

from ...errors import TreeWrapperError
from ...wrappers import Wrapper
from ..following.searches import QUERY_FIELD
from ..items.marks import combined
from ..items.rows import ItemMaker, Row
from ..notices import Notices, close_spider
from ..settings.options import CHANGE_FIELD, OLD_FIELD, Options, SettingError
from ..verdict.account import LIMIT, Gap
from ..verdict.auditor import Auditor
from .keys import PAGE_ADDRESS, comparable, is_same, key_fields
from .store import Known, Store

NEW, CHANGED, REMOVED, UNCHANGED = KINDS = ("new", "changed", "removed", "unchanged")

#: A list of at least this size that has lost half of it is more likely broken than emptied.
_SMALLEST_GUARDED = 5
#: A few records may share a key, as an advert does with the product that it copies.
_SHARED_KEYS = 0.2
_SHRUNK, _NO_KEY = "shrunk lists", "shared keys"


class Tracker:
    def __init__(
        self, crawler: Crawler, options: Options, wrappers: dict[str, Wrapper], maker: ItemMaker
    ) -> None:
        """`wrappers` are those whose records become items."""
        assert options.changes is not None
        self._crawler, self._options, self._maker = crawler, options, maker
        self._auditor, self._notices = Auditor.of(crawler), Notices(crawler)
        if not wrappers or options.output != "items" or self._auditor.shares_queue:
            raise SettingError(
                "TREEWRAPPER_CHANGES compares the records of wrappers. It needs TREEWRAPPER_WRAPPERS, the "
                'TREEWRAPPER_OUTPUT "items", and a queue that no other process shares.'
            )
        self._keys = {name: key_fields(name, one, options.changes_key) for name, one in wrappers.items()}
        self._has_kinds = len({one.fields for one in wrappers.values()}) > 1
        self._store = Store(options.changes)
        self._lists: set[tuple[str, str]] = set()
        self._records = self._shared = 0
        self._is_removing = self._has_removed = False
        crawler.signals.connect(self._idle, signals.spider_idle)
        crawler.signals.connect(self._stopped, signals.engine_stopped)

    def note_list(self, wrapper: str, name: str) -> None:
        """This run reads the list from its start, so it can tell what the list has lost."""
        self._lists.add((wrapper, name))

    def item_for(self, row: Row, response: Any) -> Any:
        """None if nothing has changed."""
        key, known = self._slot_for(row)
        if known and known.run == self._store.run:  # The site shows it twice.
            return None
        record, marks = row["record"], row["marks"]
        if known and marks["problems"]:  # A value that could not be read has not gone.
            record = {
                name: known.record.get(name) if one in (None, []) else one for name, one in record.items()
            }
        before, dates = known.record if known else {}, marks.get("relative_dates", [])
        old = {
            name: one
            for name, one in before.items()
            if name in record and not is_same(one, record[name], dates)
        }
        if gone := [name for name in before if name not in record]:
            self._notices.warn_once(
                "other fields",
                f"The records in {self._store.path} have fields that this crawl lacks, so no change is told "
                f"in them: {', '.join(gone)}.",
            )
        self._store.put(key, row.get("list", ""), row["wrapper"], record, row["source"])
        kind = NEW if known is None else CHANGED if old else UNCHANGED
        self._notices.count(f"changes/{kind}")
        if kind == UNCHANGED:
            return None
        source = {**row["source"], CHANGE_FIELD: kind, OLD_FIELD: old or None}
        return self._maker.as_item({**row, "record": record, "source": source}, response)

    def finish(self, is_delivered: bool) -> None:
        """Unless its changes have reached their feeds, the next run gives them again."""
        auditor = self._auditor
        with closing(self._store):
            if is_delivered and not auditor.has_lost_items and _NO_KEY not in auditor.account.gaps:
                self._store.commit(auditor.starts)

    def _slot_for(self, row: Row) -> tuple[str, Known | None]:
        record, name = row["record"], row["wrapper"]
        values = [
            row.get("url") if field == PAGE_ADDRESS else record.get(field) for field in self._keys[name]
        ]
        own = comparable(values if any(one is not None for one in values) else record)
        stem = json.dumps([name if self._has_kinds else "", row["source"].get(QUERY_FIELD), own])
        self._records += 1
        for number in count():
            known = self._store.get(key := f"{stem}{number or ''}")
            if known is None or known.run < self._store.run or is_same(known.record, record, []):
                break
            self._shared += not number
            if self._has_no_key():  # The run fails, so there is no need to look further.
                return key, None
        return key, known

    def _has_no_key(self) -> bool:
        return self._shared > max(2, _SHARED_KEYS * self._records)

    def _idle(self) -> None:
        if self._has_removed:
            return
        if not self._is_removing:
            self._is_removing = True
            deferred_from_coro(self._remove())
        raise DontCloseSpider

    async def _remove(self) -> None:
        engine = self._crawler.engine
        await sleep(0)  # Another handler of the signal may have more requests.
        try:
            if not engine.spider_is_idle():
                return
            self._has_removed = True
            if self._may_remove():
                self._store.claim(self._auditor.starts, self._lists)
                for known in self._store.take_missing(self._auditor.starts):
                    source = {**known.source, CHANGE_FIELD: REMOVED, OLD_FIELD: None}
                    vector: list[tuple[str, float]] | None = [] if self._options.keywords else None
                    row = Row(
                        wrapper=known.wrapper,
                        record=known.record,
                        source=source,
                        vector=vector,
                        encodings={},
                        marks=combined([]),
                    )
                    self._notices.count(f"changes/{REMOVED}")
                    await engine.scraper.start_itemproc_async(self._maker.as_item(row, None), response=None)
        except TreeWrapperError as error:
            self._notices.failure("errors", "give the removed records", error)
        finally:
            self._is_removing = False
        close_spider(self._crawler, "finished")

    def _may_remove(self) -> bool:
        account = self._auditor.account
        if self._has_no_key():
            names = " or ".join(sorted({", ".join(one) or "address" for one in self._keys.values()}))
            account.gaps[_NO_KEY] = Gap(
                f"Many different records have the same {names}, so their changes cannot be told. Name fields "
                "that tell them apart, with --key or TREEWRAPPER_CHANGES_KEY."
            )
        verdict = account.verdict(None, by_limit=False)
        is_all = verdict.is_whole and not verdict.endings[LIMIT] and not self._auditor.is_resumed
        if not is_all or self._auditor.has_lost_items:
            return False
        if not self._options.changes_may_shrink and (why := next(self._shrunk_lists(), None)):
            account.gaps[_SHRUNK] = Gap(
                f"{why}, so none is taken as removed. If that is right, run it once with "
                "-s TREEWRAPPER_CHANGES_MAY_SHRINK=1."
            )
            return False
        return True

    def _shrunk_lists(self) -> Iterator[str]:
        starts, now = self._auditor.starts, self._store.sizes_now()
        before: Counter[str] = Counter()
        read = {name for _, name in self._lists}
        for (crawl, name), size in self._store.sizes_before.items():
            if crawl == starts or name in read:
                before[name] += size
        # A list's address may have a token, so those that are in only one run count as one.
        sizes: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        for counter, lists in zip(sizes, (before, now), strict=True):
            for name, size in lists.items():
                counter[name if name in before and (name in now or name in read) else ""] += size
        for name, size in sizes[0].items():
            if size >= _SMALLEST_GUARDED and 2 * sizes[1][name] < size:
                address, _, query = name.partition(" ")
                which = f"The list at {address}" if name else "A list"
                which += f' for "{query}"' if query else ""
                yield f"{which} had {size} records, and now has {sizes[1][name]}"

    def _stopped(self) -> None:
        """The command finishes it, once its feeds are in place."""
        if not self._auditor.is_commanded:
            try:
                self.finish(is_delivered=self._auditor.verdict is not None)
            except TreeWrapperError as error:
                self._notices.failure("errors", "remember this run", error)
