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

MAX_ELEMENTS = 300_000


class Data(NamedTuple):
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
        self._data: list[Data] | None = None
        self._shapes: list[int] = []
        self._numbering = threading.Lock()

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

    def data(self) -> list[Data]:
        with self._numbering:
            if self._data is None:
                self._data = []
                room = MAX_ELEMENTS
                for element, attribute in self._data_hosts():
                    root = self._json_in(element, attribute)
                    if root is not None and _size(root) <= room:
                        room -= _size(root)
                        self._data.append(Data(_title(element, attribute), root))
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

    @property
    def shapes(self) -> list[int]:
        """For each element, a number that look-alikes share: they agree in path, class and table column."""
        if len(self._shapes) != len(self.elements):
            self._shapes = _shapes_of(list(self.elements))
        return self._shapes


def _size(root: Element) -> int:
    return int(root.xpath("count(//*)"))  # type: ignore[arg-type]


def _title(element: Element, attribute: str) -> str:
    if attribute:
        return f"<{element.tag!s} {attribute}>"
    return f"<script {element.get('id') or element.get('type') or ''}".strip() + ">"


def _shapes_of(elements: list[Element]) -> list[int]:
    paths: dict[tuple[int, str], int] = {}
    shapes: dict[Element | None, tuple[int, str, int]] = {None: (-1, "", 0)}
    cells: dict[Element | None, int] = {}
    for element in elements:
        parent = element.getparent()
        path, name, column = shapes[parent]
        if element.tag in ("td", "th"):
            column = cells[parent] = cells.get(parent, 0) + 1
        # The first class says what a thing is; later ones tend to be its state. Digits mark one instance.
        own = (one for one in element.get("class", "").split() if not any(map(str.isdigit, one)))
        name = "" if element.tag in ("tr", "li") else next(own, name)
        step = element.get("class", "") if element.tag == json_trees.TAG else element.tag
        shapes[element] = (paths.setdefault((path, step), len(paths)), name, column)
    known: dict[tuple[int, str, int], int] = {}
    return [known.setdefault(shapes[element], len(known)) for element in elements]
