"""Applies one wrapper to one response. Nothing that it returns keeps the page's tree alive."""

from __future__ import annotations

from dataclasses import dataclass, field

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from ..cut_short import why_cut_short, without_broken_end
from ..documents.page import Page, as_page
from ..notices import Notices
from ..settings import Options
from ..wrappers import Problem, Wrapper
from ..wrappers.base import Match, Record
from .links import address_of
from .monitor import Monitor
from .rows import Vector

CUT_SHORT = "cut_short"
BAD_NEXT_LINK = "bad_next_link"


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    #: For each record of a list, its own vector; None for a record that stands for the whole page.
    vectors: list[Vector | None] = field(default_factory=list)
    next_page: str | None = None


class Reader:
    def __init__(self, crawler: Crawler, options: Options, wrappers: dict[str, Wrapper]) -> None:
        self._wrappers = wrappers
        self._monitor = Monitor(crawler, options)
        self._notices = Notices(crawler)
        self._vectorizer = None
        if options.keywords:
            from ..relevance_settings import vectorizer  # numpy is slow to import, so only on demand.

            self._vectorizer = vectorizer(crawler.settings)

    def read(self, name: str, response: TextResponse, *, for_a_join: bool = False) -> Reading:
        """A joined page adds fields to a record that has its vector, and its next page is not followed."""
        wrapper = self._wrappers[name]
        try:
            cut = why_cut_short(response)
            page = as_page(without_broken_end(response) if cut else response)
            matches = wrapper._matches(page)
            reading = Reading([match.record for match in matches], [None] * len(matches))
            if not for_a_join:
                reading.next_page = wrapper.next_page(page)
            problems = wrapper._problems(page, matches)
            if cut:
                problems = [_cut_short(cut), *problems]
            if reading.next_page and address_of(reading.next_page, response.url) is None:
                problems = [*problems, _bad_next_link(reading.next_page)]
        except Exception as error:
            self._monitor.observe_error(name, response, error)
            return Reading()
        self._monitor.observe(name, response, reading.records, problems)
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


def _cut_short(reason: str) -> Problem:
    return Problem(
        CUT_SHORT,
        f"The page was cut short: {reason}. Its last record may lack values, and later records and pages "
        "may be missing. Fetch it again.",
    )


def _bad_next_link(link: str) -> Problem:
    return Problem(
        BAD_NEXT_LINK, f"The list ends here, because its next link is no web address: {link[:200]!r}."
    )
