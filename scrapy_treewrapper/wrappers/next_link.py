"""The link to a list's next page."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from w3lib.url import add_or_replace_parameter, url_query_parameter

from ..checked_json import Section
from ..documents.effort import Effort
from ..documents.page import Page
from .extraction import Extraction
from .model import Field
from .tree_file import field_from_json, field_to_json

_OPTIONS = ("counts_down", "parameter", "step", "start")
_NUMBER = re.compile(r"(\d{1,15})")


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

    def find(self, page: Page) -> str | None:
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
            (link for link, step in steps.items() if not step and not _is_first_page(page.url, link)), None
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
        field = Field("next_page") if step else field_from_json("next_page", rules, place)
        return cls(field, section.get("counts_down", False), parameter, step, section.count("start"))


def page_step(url: str, link: str) -> int:
    """By how much the one number in which two addresses differ rises; 0 if they differ otherwise."""
    here, there = _NUMBER.split(url), _NUMBER.split(link.partition("#")[0])
    if here[::2] != there[::2]:
        return 0
    steps = [int(b) - int(a) for a, b in zip(here[1::2], there[1::2], strict=True) if a != b]
    return steps[0] if len(steps) == 1 else 0


def _is_first_page(url: str, link: str) -> bool:
    """Whether `link` is `url` without its page number."""
    start = link.rstrip("/?&")
    return url.startswith(start) and bool(re.fullmatch(r"[/?&_-]\D{0,12}\d+\D{0,6}", url[len(start) :]))
