"""The link to a list's next page."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from ..checked_json import Section
from ..documents.page import Page
from .fields import Field
from .tree_file import field_from_json, field_to_json

_NUMBER = re.compile(r"(\d{1,15})")


@dataclass(frozen=True)
class NextLink:
    field: Field
    #: Later pages have lower numbers in their addresses, as in an archive.
    counts_down: bool = False

    def find(self, page: Page) -> str | None:
        """A first page has no link back, so a rule may match that too on later ones. Addresses tell which."""
        links = [str(value) for _, value in self.field.find_all(page.roots(), page.base_url)]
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
        return field_to_json(self.field) | ({"counts_down": True} if self.counts_down else {})

    @classmethod
    def from_json(cls, content: object, place: str) -> NextLink:
        section = Section(content, place, ("rules", "counts_down"))
        field = field_from_json("next_page", {"rules": section.content.get("rules", [])}, place)
        return cls(field, section.get("counts_down", False))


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
