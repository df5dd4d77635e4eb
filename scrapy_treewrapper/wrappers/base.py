"""What every kind of wrapper offers, whichever method learned it."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..documents.effort import collector_paused
from ..documents.inputs import PageLike, as_page, read_once
from ..documents.page import HTML, Element, Page
from ..documents.parser import parser_caveat
from ..health.diagnosis import find_problems
from ..health.problems import Dispute, Problem
from ..health.profile import Profile
from ..paging.pager import Onward
from ..storage.files import Format, PathLike
from .checking.trust import Trusts
from .extraction import Finding
from .extraction import Record as Record
from .next_link import NextLink
from .unclear import problems_of_unclear
from .urls import UrlPatterns

WRAPPER_FILE = Format("wrapper", version=3, noun="wrapper")


@dataclass
class Match:
    """A record with its place in the page. It keeps the tree alive, so never store one."""

    record: Record
    #: The sibling elements that make up the record; empty when it is the page's single record.
    elements: Sequence[Element] = ()
    #: For each field of records, their matches.
    inner: dict[str, list[Match]] = field(default_factory=dict)
    finding: Finding | None = None

    @cached_property
    def sources(self) -> dict[str, list[Element]]:
        """For each field, the element that each of its values was read from."""
        values = self.finding.values if self.finding else {}
        return {name: [element for element, _ in found] for name, found in values.items()}


def elements_in(matches: Sequence[Match]) -> list[Element]:
    return [element for match in matches for element in match.elements]


def count_entries(matches: Sequence[Match]) -> int:
    """The size of a list as its site may count it: with what stands among the records, such as adverts."""
    heads = [match.elements[0] for match in matches if match.elements]
    if any(len(match.elements) > 1 for match in matches):
        return len(matches)
    places = {(parent, head.tag) for head in heads if (parent := head.getparent()) is not None}
    return max(len(matches), sum(child.tag == tag for parent, tag in places for child in parent))


class Setting(NamedTuple):
    """What a wrapper holds besides the rules for its records."""

    urls: tuple[str, ...] = ()
    next_link: NextLink | None = None
    profile: Profile | None = None
    #: What it takes its pages for. A wrapper for HTML reads any response as that.
    pages: str = HTML
    #: False if its profile says too little to judge single records by.
    has_doubts: bool = True

    @property
    def reads_data(self) -> bool:
        return self.pages != HTML


NO_SETTING = Setting()


class Wrapper(ABC):
    """Turns each page of one template into records. Get one from `learn` or `load`."""

    def __init__(
        self, method: str, fields: Sequence[str], list_fields: Sequence[str], setting: Setting
    ) -> None:
        self.method = method
        self.fields = tuple(fields)
        self.list_fields = frozenset(list_fields)
        self.html_fields: frozenset[str] = frozenset()
        self.setting = setting
        self._urls = UrlPatterns(setting.urls)

    @property
    def url_patterns(self) -> tuple[str, ...]:
        """The addresses that a crawl applies this wrapper to; `*` is any text. None means every address."""
        return self.setting.urls

    def applies_to(self, url: str) -> bool:
        return self._urls.matches(url)

    def extract(self, page: PageLike, url: str | None = None) -> list[Record]:
        """The page's records, in page order. `url` is the page's address, for making links absolute."""
        return [match.record for match in self.matches(as_page(page, url))]

    def next_page(self, page: PageLike, url: str | None = None) -> str | None:
        """The address of the next page, if the wrapper knows the way there and it takes no POST."""
        onward = self.onward(as_page(page, url))
        return onward.address if onward else None

    @collector_paused
    def diagnose(self, page: PageLike, url: str | None = None) -> list[Problem]:
        """What looks broken on this page; nothing if it is healthy."""
        return read_once(self._diagnosis, page, url)

    def _diagnosis(self, page: Page) -> list[Problem]:
        matches = self.matches(page)
        is_last = self.onward_from(page, matches) is None
        return self.problems(page, matches) + (self.pager_problems(page, matches) if is_last else [])

    def save(self, path: PathLike) -> None:
        WRAPPER_FILE.write(path, self.to_json(), folded=["profile"])

    def __repr__(self) -> str:
        return f"<Wrapper {self.method}: {', '.join(self.fields)}>"

    def __reduce__(self) -> tuple[Callable[[bytes, str], Wrapper], tuple[bytes, str]]:
        """Pickled and copied as its file, which holds nothing compiled."""
        from . import loads

        return loads, (json.dumps(self.as_file()).encode(), "the pickled wrapper")

    def as_file(self) -> dict[str, Any]:
        return {"format": WRAPPER_FILE.name, "version": WRAPPER_FILE.version, **self.to_json()}

    @property
    def has_next_page(self) -> bool:
        return self.setting.next_link is not None

    @property
    def reads_lists(self) -> bool:
        return bool(self.setting.profile and self.setting.profile.is_list)

    def onward(self, page: Page) -> Onward | None:
        link = self.setting.next_link
        return self.onward_from(page, self.matches(page) if link and link.needs_records else [])

    def onward_from(self, page: Page, matches: Sequence[Match]) -> Onward | None:
        """`onward`, for a caller that has just taken the page's matches. It always has a call."""
        link = self.setting.next_link
        if link is None:
            return None
        if not link.needs_records:
            return link.find(self.view(page), (), 0)
        return link.find(self.view(page), elements_in(matches), count_entries(matches))

    def with_link(self, link: NextLink | None) -> Wrapper:
        return self.with_setting(self.setting._replace(next_link=link))

    def pager_problems(self, page: Page, matches: Sequence[Match]) -> list[Problem]:
        """For a page on which no next link was found."""
        link = self.setting.next_link
        problem = link.why_missed(self.view(page), elements_in(matches)) if link and matches else None
        return [problem] if problem else []

    def view(self, page: Page) -> Page:
        return page.read_as(self.setting.pages)

    @collector_paused
    def problems(self, page: Page, matches: Sequence[Match], trusts: Trusts | None = None) -> list[Problem]:
        """`diagnose`, for a caller that has just taken the page's matches. A crawl gives its `trusts`."""
        page = self.view(page)
        faults = [Problem(*fault) for fault in page.faults]  # Before the rivals add their own.
        faults += problems_of_unclear([match.finding for match in matches if match.finding])
        if not page.keeps_source and (caveat := parser_caveat(page.root)):
            faults.append(Problem("old_parser", caveat))
        records = [match.record for match in matches]
        problems = find_problems(
            self.setting.profile, page, records, faults, lambda: self._disputes(page, matches, trusts)
        )
        told = {problem.field for problem in problems}
        return problems + [one for one in self._unread(page, matches) if told.isdisjoint((one.field, None))]

    def _unread(self, page: Page, matches: Sequence[Match]) -> list[Problem]:
        """The texts that stand in a field's place and gave no value."""
        return []

    def _disputes(self, page: Page, matches: Sequence[Match], trusts: Trusts | None) -> list[Dispute]:
        """Where the wrapper is likely to have erred."""
        return []

    def to_json(self) -> dict[str, Any]:
        urls, next_link, profile, pages, has_doubts = self.setting
        return {
            "method": self.method,
            "urls": list(urls),
            **({"pages": pages} if pages != HTML else {}),
            **self._rules_to_json(),
            **({"next_page": next_link.to_json()} if next_link else {}),
            **({} if has_doubts else {"doubts": False}),
            **({"profile": profile.concealed().to_json()} if profile else {}),
        }

    @abstractmethod
    def with_setting(self, setting: Setting) -> Wrapper:
        """The same rules in another setting."""

    @abstractmethod
    def matches(self, page: Page) -> list[Match]:
        """The page's records with their places, in page order."""

    @abstractmethod
    def _rules_to_json(self) -> dict[str, Any]:
        """The keys of the stored file that belong to this kind of wrapper."""

    @abstractmethod
    def describe(self) -> str:
        """The rules, in words."""

    @abstractmethod
    def describe_xpath(self) -> str:
        """The rules as selectors for plain parsel, or a TreeWrapperError if they have no such form."""
