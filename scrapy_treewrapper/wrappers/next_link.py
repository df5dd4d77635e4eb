"""The link to a list's next page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from w3lib.url import add_or_replace_parameter, url_query_parameter

from ..checked_json import Section
from ..documents.effort import Effort
from ..documents.page import Element, Page
from ..health.problems import Problem
from ..paging.addresses import is_start_of, page_step
from ..paging.pager import Pager
from .extraction import Extraction
from .model import Field
from .tree_file import field_from_json, field_to_json

NEXT_LINK_MISSED = "next_link_missed"

_OPTIONS = ("counts_down", "parameter", "step", "start", "by_pager")
_NUMBER = re.compile(r"\d{1,15}")


@dataclass(frozen=True)
class NextLink:
    field: Field
    #: Later pages have lower numbers in their addresses, as in an archive.
    counts_down: bool = False
    #: For an API: the query parameter that takes what `field` reads, such as a cursor.
    parameter: str = ""
    #: In place of a field: what is added to the parameter, and its value where an address lacks it.
    step: int = 0
    start: int = 0
    #: Where the rules find nothing, the page's own pager is read. No label said what the link looks like.
    by_pager: bool = False

    def find(self, page: Page, records: Sequence[Element]) -> str | None:
        """`records` are the elements of the page's list."""
        link = self._by_rule(page)
        if link is None and self.by_pager and (onward := Pager(page, records).onward):
            return onward.address
        return link

    def why_missed(self, page: Page, records: Sequence[Element]) -> Problem | None:
        """For a page where `find` found nothing: whether that is because the pager has changed."""
        onward = None if self.parameter or self.by_pager else Pager(page, records).onward
        if onward is None or onward.address is None:
            return None
        return Problem(
            NEXT_LINK_MISSED,
            f"The rule for the next page finds nothing, but the page links to {onward.address[:200]}. "
            "Repair the wrapper from this page.",
        )

    def _by_rule(self, page: Page) -> str | None:
        with Effort(page):
            found = Extraction(page).all_values(self.field.rules, page.roots())
        links = [str(value) for _, value in found]
        if not self.parameter:
            return self._onward(page, links)
        if self.step:
            here = url_query_parameter(page.url, self.parameter, str(self.start)) or ""
            links = [str(int(here) + self.step)] if _NUMBER.fullmatch(here) else []
        link = add_or_replace_parameter(page.url, self.parameter, links[0]) if links and page.url else None
        return link if link != page.url else None

    def _onward(self, page: Page, links: list[str]) -> str | None:
        """A first page has no link back, so a rule may match that too on later ones. Addresses tell which."""
        # A pager's last page often keeps a dead link in the place of the next one.
        links = [link for link in links if link.partition("#")[0] not in ("", page.url)]
        steps = {
            link: page_step(page.url, link) for link in links if not link.lower().startswith("javascript:")
        }
        onward = {link: abs(step) for link, step in steps.items() if step and (step < 0) == self.counts_down}
        if onward:
            return min(onward, key=onward.__getitem__)
        return next(
            (link for link, step in steps.items() if not step and not is_start_of(page.url, link)), None
        )

    def to_json(self) -> dict[str, Any]:
        options = {key: value for key in _OPTIONS if (value := getattr(self, key))}
        return (field_to_json(self.field) if self.field.rules else {}) | options

    @classmethod
    def from_json(cls, content: object, place: str) -> NextLink:
        section = Section(content, place, ("rules", *_OPTIONS))
        parameter, step = section.get("parameter", ""), section.get("step", 0)
        if step and not parameter:
            section.fail("step", 'needs a "parameter" to count with, such as "page".')
        rules = {"rules": section.content.get("rules", [])}
        by_pager = section.get("by_pager", False)
        needs_no_rule = step or (by_pager and not rules["rules"])
        field = Field("next_page") if needs_no_rule else field_from_json("next_page", rules, place)
        return cls(
            field, section.get("counts_down", False), parameter, step, section.count("start"), by_pager
        )
