"""A page that is open for labelling."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from ..documents import json_trees
from ..documents.page import Element, Page, attributes_of
from ..errors import PageError
from .candidates import Candidates

MAX_ELEMENTS = 300_000


class EmbeddedJson(NamedTuple):
    """JSON in a page, with where it stands there."""

    title: str
    root: Element


class Sheet:
    """A page with its elements numbered in page order. The browser names an element by that number.

    The values of the JSON in the page are numbered after them, once they are needed.
    """

    def __init__(self, name: str, page: Page, written_url: str | None = None) -> None:
        #: The "page" and "url" of its entry in the label file.
        self.name = name
        self.written_url = written_url
        self.page = page
        self._data: list[EmbeddedJson] | None = None
        self._candidates: dict[tuple[Element, ...], Candidates] = {}
        self._numbering, self._studying = threading.Lock(), threading.Lock()

    @cached_property
    def elements(self) -> list[Element]:
        if _size(self.page.root) > MAX_ELEMENTS:
            raise PageError(
                f"{self.name} has more than {MAX_ELEMENTS:,} elements, too many to show. Label a shorter "
                "page of the same kind: the wrapper will work on this one too."
            )
        return [element for root in self.page.roots() for element in root.iter(etree.Element)]

    @cached_property
    def numbers(self) -> dict[Element, int]:
        return {element: number for number, element in enumerate(self.elements)}

    def number_of(self, element: Element | None) -> int | None:
        if element is None:
            return None
        if element not in self.numbers and element.tag == json_trees.TAG:
            self.data()
        return self.numbers.get(element)

    @cached_property
    def may_hold_data(self) -> bool:
        return next(self._data_hosts(), None) is not None

    def data(self) -> list[EmbeddedJson]:
        with self._numbering:
            if self._data is None:
                self._data = []
                room = MAX_ELEMENTS
                for element, attribute in self._data_hosts():
                    root = self._json_in(element, attribute)
                    if root is not None and _size(root) <= room:
                        room -= _size(root)
                        self._data.append(EmbeddedJson(_title(element, attribute), root))
                        for value in root.iter():
                            self.numbers[value] = len(self.elements)
                            self.elements.append(value)
            return self._data

    def _data_hosts(self) -> Iterator[tuple[Element, str]]:
        """Scripts that declare JSON come first, as they hold the most and the best."""
        roots = [] if self.page.is_json else self.page.roots()
        scripts = [script for root in roots for script in root.iter("script") if script.text]
        yield from ((one, "") for one in sorted(scripts, key=lambda one: "json" not in one.get("type", "")))
        for element in (element for root in roots for element in root.iter("*")):
            for name, value in attributes_of(element):
                if value.startswith(("{", "[{", '["')):
                    yield element, name

    def _json_in(self, element: Element, attribute: str) -> Element | None:
        # The page would count broken JSON among its faults, although no wrapper reads it.
        with suppress(json_trees.BrokenJson):
            if json_trees.tree_in(element, attribute) is not None:
                return self.page.json_in(element, attribute)
        return None

    def span(self, element: Element) -> range:
        """The numbers of an element and of all that is in it."""
        last = element
        while (child := next(last.iterchildren("*", reversed=True), None)) is not None:
            last = child
        return range(self.numbers[element], self.numbers[last] + 1)

    def candidates(self, node: int) -> Candidates:
        """Those of the tree that a node is in: the page's own, or that of some JSON in it."""
        element = self.elements[node]
        top = [element, *element.iterancestors()][-1]
        roots = tuple(self.page.roots()) if top in self.page.roots() else (top,)
        with self._studying:
            if roots not in self._candidates:
                self._candidates[roots] = Candidates(self.page, roots)
            return self._candidates[roots]


def _size(root: Element) -> int:
    return int(root.xpath("count(//*)"))  # type: ignore[arg-type]


def _title(element: Element, attribute: str) -> str:
    if attribute:
        return f"<{element.tag!s} {attribute}>"
    return f"<script {element.get('id') or element.get('type') or ''}".strip() + ">"
