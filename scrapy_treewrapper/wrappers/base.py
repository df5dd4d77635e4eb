"""What every kind of wrapper offers, whichever method learned it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ..documents.page import Element, Page, PageLike, as_page
from ..health.diagnosis import Problem, find_problems
from ..health.profile import Profile
from ..storage import Format, PathLike
from .next_link import NextLink
from .urls import UrlPatterns

WRAPPER_FILE = Format("wrapper", version=1, noun="wrapper")

Value: TypeAlias = str | int | float
Record: TypeAlias = dict[str, Any]


@dataclass
class Match:
    """A record with its place in the page. It keeps the tree alive, so never store one."""

    record: Record
    #: The sibling elements that make up the record; empty when it is the page's single record.
    elements: Sequence[Element] = ()
    #: For each field, the element that each of its values was read from.
    sources: dict[str, list[Element]] = field(default_factory=dict)


class Wrapper(ABC):
    """Turns each page of one template into records. Get one from `learn` or `load`."""

    def __init__(
        self,
        method: str,
        fields: Sequence[str],
        list_fields: Sequence[str],
        url_patterns: Sequence[str] = (),
        profile: Profile | None = None,
    ) -> None:
        self.method = method
        self.fields = tuple(fields)
        self._list_fields = frozenset(list_fields)
        self._html_fields: frozenset[str] = frozenset()
        self._next_link: NextLink | None = None
        self._urls = UrlPatterns(url_patterns)
        self._profile = profile

    @property
    def url_patterns(self) -> tuple[str, ...]:
        """The addresses that a crawl applies this wrapper to; `*` is any text. None means every address."""
        return self._urls.patterns

    def applies_to(self, url: str) -> bool:
        return self._urls.matches(url)

    def extract(self, page: PageLike) -> list[Record]:
        """The page's records, in page order."""
        return [match.record for match in self._matches(as_page(page))]

    def next_page(self, page: PageLike) -> str | None:
        """The address of the next page, if that link was labelled and this page has one."""
        return self._next_link.find(as_page(page)) if self._next_link else None

    def diagnose(self, page: PageLike) -> list[Problem]:
        """What looks broken on this page; nothing if it is healthy."""
        page = as_page(page)
        return self._problems(page, self.extract(page))

    def save(self, path: PathLike) -> None:
        content = {"method": self.method, "urls": list(self.url_patterns), **self._rules_to_json()}
        if self._next_link is not None:
            content["next_page"] = self._next_link.to_json()
        if self._profile is not None:
            content["profile"] = self._profile.to_json()
        WRAPPER_FILE.write(path, content)

    def __repr__(self) -> str:
        return f"<Wrapper {self.method}: {', '.join(self.fields)}>"

    @property
    def _has_next_page(self) -> bool:
        return self._next_link is not None

    def _problems(self, page: Page, records: list[Record]) -> list[Problem]:
        """`diagnose`, for a caller that already has the page's records."""
        return find_problems(self._profile, page, records)

    @abstractmethod
    def _matches(self, page: Page) -> list[Match]:
        """The page's records with their places, in page order."""

    @abstractmethod
    def _rules_to_json(self) -> dict[str, Any]:
        """The keys of the stored file that belong to this kind of wrapper."""

    @abstractmethod
    def _describe(self) -> str:
        """The rules, in words."""

    @abstractmethod
    def _describe_xpath(self) -> str:
        """The rules as selectors for plain parsel, or a TreeWrapperError if they have no such form."""
