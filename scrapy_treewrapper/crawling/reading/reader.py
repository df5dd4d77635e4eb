"""Applies one wrapper to one response. Nothing in a PageResult keeps the page's tree alive."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ...documents.inputs import as_page
from ...documents.page import Page
from ...documents.text import text_of
from ...values.date_phrases import relative_dates
from ...values.date_spellings import calendar_dates
from ...values.dates import is_iso_date
from ...wrappers import Problem, Wrapper
from ...wrappers.base import Match, Record
from ...wrappers.checking.trust import Trusts
from ..items.marks import RecordMarks, as_mark
from ..items.rows import Vector
from ..notices import Notices
from ..settings.options import Options
from .monitor import AccountPlace, Monitor
from .outcomes import ERROR, Outcome
from .repairs import Repair, best_outcome


@dataclass
class PageResult:
    records: list[Record] = field(default_factory=list)
    #: For each record of a list, its own vector; None for a record that stands for the whole page.
    vectors: list[Vector | None] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    is_repaired: bool = False
    has_failed: bool = False
    #: For each record, if changes are tracked.
    relative_dates: list[list[str]] = field(default_factory=list)

    def marks(self) -> list[RecordMarks]:
        """For each record, or for the page if it gave none. A problem that names no record is of them all."""
        marks: list[RecordMarks] = [
            {"problems": [], "repaired": self.is_repaired} for _ in range(len(self.records) or 1)
        ]
        for one, dates in zip(marks, self.relative_dates, strict=False):
            one["relative_dates"] = dates
        for problem in self.problems:
            for number in problem.records or range(len(marks)):
                marks[number]["problems"].append(as_mark(problem))
        return marks


class Reader:
    def __init__(self, crawler: Crawler, options: Options, wrappers: dict[str, Wrapper]) -> None:
        self._wrappers = wrappers
        self._repairs: dict[str, list[Repair]] = defaultdict(list)
        self._trusts: dict[str, Trusts] = defaultdict(Trusts)
        self._previews: WeakKeyDictionary[TextResponse, dict[str, Outcome]] = WeakKeyDictionary()
        self._monitor = Monitor(crawler, options, wrappers)
        self._notices = Notices(crawler)
        self._tracks_changes = bool(options.changes)
        self._vectorizer = None
        if options.keywords:
            from ..settings.relevance import vectorizer  # numpy is slow to import, so only on demand.

            self._vectorizer = vectorizer(crawler.settings)

    def adopt(self, name: str, repair: Repair) -> None:
        self._repairs[name].append(repair)
        self._previews.clear()

    def preview(self, name: str, response: TextResponse, *, for_a_join: bool) -> Outcome | None:
        """What `outcome` will find. It is kept for that, and any error is left to `read` to report."""
        with suppress(Exception):
            outcome = self._best(name, response, for_a_join)
            self._previews.setdefault(response, {})[name] = outcome
            return outcome
        return None

    def forget(self, response: TextResponse) -> None:
        """A preview that is not taken would keep its response alive."""
        self._previews.pop(response, None)

    def outcome(self, name: str, response: TextResponse, *, for_a_join: bool = False) -> Outcome | Exception:
        """A joined page's next page is not looked for."""
        try:
            return self._previews.get(response, {}).pop(name, None) or self._best(name, response, for_a_join)
        except Exception as error:
            return error

    def _best(self, name: str, response: TextResponse, for_a_join: bool) -> Outcome:
        return best_outcome(
            self._wrappers[name], self._repairs[name], response, for_a_join, self._trusts[name]
        )

    def read(
        self,
        name: str,
        response: TextResponse,
        outcome: Outcome | Exception,
        place: AccountPlace,
        *,
        for_a_join: bool = False,
    ) -> PageResult:
        """Reports on the outcome too. A joined page adds fields to a record that has its vector."""
        if isinstance(outcome, Exception):
            self._monitor.observe_error(name, response, outcome, place)
            return PageResult(problems=[Problem(ERROR, str(outcome))], has_failed=True)
        page, matches = outcome.page, outcome.matches
        records = [match.record for match in matches]
        has_failed = self._monitor.observe(name, response, records, outcome.problems, place)
        reading = PageResult(
            records, [None] * len(matches), outcome.problems, outcome.is_repaired, has_failed
        )
        if self._tracks_changes:
            reading.relative_dates = [list(_relative_dates_in(match, page)) for match in matches]
        if outcome.is_repaired:
            self._notices.count(f"{name}/repair/pages")
            self._notices.count(f"{name}/repair/records", len(records))
        if not for_a_join and (len(matches) > 1 or any(match.elements for match in matches)):
            reading.vectors = self._record_vectors(page, matches)
        return reading

    def page_vector(self, response: TextResponse) -> Vector | None:
        """None if vectors are off."""
        if self._vectorizer is None:
            return None
        try:
            return self._vectorizer.of_page(as_page(response))
        except Exception as error:
            self._notices.failure("keyword_errors", f"find the keywords of {response.url}", error)
            return []

    def _record_vectors(self, page: Page, matches: list[Match]) -> list[Vector | None]:
        if self._vectorizer is None:
            return [None] * len(matches)
        try:
            return list(self._vectorizer.of_records(page, matches))
        except Exception as error:
            self._notices.failure("keyword_errors", f"find the keywords of {page.url}", error)
            return [[] for _ in matches]


def _relative_dates_in(match: Match, page: Page) -> Iterator[str]:
    for name, sources in match.sources.items():
        value = match.record[name]
        if isinstance(value, str) and is_iso_date(value) and sources:
            text = text_of(sources[0])
            if not any(calendar_dates(text, page)) and any(relative_dates(text, page)):
                yield value
    for inner in (one for ones in match.inner.values() for one in ones):
        yield from _relative_dates_in(inner, page)
