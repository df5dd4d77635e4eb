"""A page that is open for labelling."""

from __future__ import annotations

from functools import cached_property

from lxml import etree

from ..documents.page import Element, Page
from ..errors import PageError

MAX_ELEMENTS = 300_000


class Sheet:
    """A page with its elements numbered in page order. The browser names an element by that number."""

    def __init__(self, name: str, page: Page, written_url: str | None = None) -> None:
        #: The "page" and "url" of its entry in the label file.
        self.name = name
        self.written_url = written_url
        self.page = page

    @cached_property
    def elements(self) -> list[Element]:
        if self.page.root.xpath("count(//*)") > MAX_ELEMENTS:  # type: ignore[operator]
            raise PageError(
                f"{self.name} has more than {MAX_ELEMENTS:,} elements, too many to show. Label a shorter "
                "page of the same kind: the wrapper will work on this one too."
            )
        return [element for root in self.page.roots() for element in root.iter(etree.Element)]

    @cached_property
    def numbers(self) -> dict[Element, int]:
        return {element: number for number, element in enumerate(self.elements)}
