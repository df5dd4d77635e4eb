"""Several pages or records as one tree of numbers, so that a question is put to all of them at once."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from ..documents.page import MAX_DEPTH, Element, Page
from ..documents.text import UNSEEN, emoji_in
from ..wrappers.notation import can_be_tested
from ..wrappers.paths import HTML, JSON, Step
from ..wrappers.scopes import Run, Scope, roots_of
from .names import lasting_names
from .text import ForestText

Nodes: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Kind: TypeAlias = tuple[str, frozenset[str]]
#: For an element that holds other trees as text: the step into each, and its root.
EmbeddedTrees: TypeAlias = dict[Element, list[tuple[Step, Element]]]

#: The number of no node. Every array has a spare last entry, so it can be used as an index.
NONE = -1
_SPANNING_TABLES = etree.XPath("descendant-or-self::table[tr/*/@rowspan > 1 or */tr/*/@rowspan > 1]")


def spelled(tag: str) -> str:
    """Broken pages have tags that XPath cannot spell. A path that names this one matches nothing."""
    return tag if can_be_tested(tag) and "{" not in tag else "unreadable"


class Region(NamedTuple):
    """One page, or one record on it."""

    page: Page
    scope: Scope


class Forest:
    """A node's subtree is the numbers from its own up to its end.

    An element's embedded trees are its first children. A table cell that spans rows is a child of each.
    """

    def __init__(self, regions: Sequence[Region], embedded_trees: EmbeddedTrees | None = None) -> None:
        self.regions = regions
        self.embedded_trees = embedded_trees or {}
        self.elements: list[Element] = []
        self.parents: list[int] = []
        self.ends: list[int] = []
        self.ranges: list[range] = []
        #: For the root of each embedded tree, the step into it.
        self.openings: dict[int, Step] = {}
        #: The cells that stand in a row only because they span into it.
        self.inherited: set[int] = set()
        self.text = ForestText()
        for page, scope in regions:
            first = len(self.elements)
            for root in roots_of(scope):
                self._add_tree(root, NONE, page)
            self.ranges.append(range(first, len(self.elements)))
        self.text.finish()
        tags = [element.tag for element in self.elements]
        spellings = {tag: spelled(tag) for tag in set(tags)}
        self.tags: list[str] = [spellings[tag] for tag in tags]
        self.parent: Nodes = np.array([*self.parents, NONE], dtype=np.intp)
        self.end: Nodes = np.array([*self.ends, 0], dtype=np.intp)
        self._firsts = [nodes.start for nodes in self.ranges]
        self._numbers: dict[int, dict[Element, int]] = {}
        self._positions: dict[str, dict[int, tuple[int, int]]] = {}
        self._by_element: dict[int, dict[Element, int]] = {}
        self._kinds: dict[int, Kind] = {}

    def _add_tree(self, root: Element, outer: int, page: Page) -> None:
        elements, parents, ends, embedded_trees = self.elements, self.parents, self.ends, self.embedded_trees
        starts, stops, offsets, add_text = self.text.starts, self.text.stops, self.text.offsets, self.text.add
        spanning = self._spanning_cells(root, page)
        open_nodes = [outer]
        for event, element in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
            if event == "start":
                node = len(elements)
                elements.append(element)
                parents.append(open_nodes[-1])
                ends.append(0)
                starts.append(offsets[-1])
                stops.append(0)
                open_nodes.append(node)
                if embedded_trees and element in embedded_trees:
                    for step, inner in embedded_trees[element]:
                        self.openings[len(elements)] = step
                        self._add_tree(inner, node, page)
                if spanning:
                    for cell in spanning.get(element, ()):
                        self.inherited.add(len(elements))
                        self._add_tree(cell, node, page)
                text = element.text or (element.tag == "img" and emoji_in(element))
                is_opened = (
                    embedded_trees and element in embedded_trees and embedded_trees[element][0][0].tag == HTML
                )
                if text and element.tag not in UNSEEN and not text.isspace() and not is_opened:
                    add_text(text, node)
                continue
            if event == "end":
                node = open_nodes.pop()
                ends[node], stops[node] = len(elements), offsets[-1]
            if (text := element.tail) and len(open_nodes) > 1 and not text.isspace():
                add_text(text, open_nodes[-1])

    def _spanning_cells(self, root: Element, page: Page) -> dict[Element, list[Element]]:
        """For each row that has any, the cells that reach down into it."""
        if root.tag == "tr":
            tables = list(root.iterancestors("table"))[:1]
        else:
            tables = cast("list[Element]", _SPANNING_TABLES(root)) if root.tag != JSON else []
        spanning: dict[Element, list[Element]] = {}
        for table in tables:
            grid = page.grid(table)
            rows = [root] if root.tag == "tr" else [*table.findall("tr"), *table.findall("*/tr")]
            if grid.has_spans:
                for row in set(rows) - grid.heading_rows:
                    cells = [
                        c for c in grid.cells(row) if c.getparent() is not row and c.find(".//table") is None
                    ]
                    spanning |= {row: cells} if cells else {}
        return spanning

    def by_scope(self, nodes: Iterable[int]) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for node in nodes:
            found.setdefault(self.scope_of(node), []).append(node)
        return found

    def scope_of(self, node: int) -> int:
        return bisect_right(self._firsts, node) - 1

    def page_of(self, node: int) -> Page:
        return self.regions[self.scope_of(node)].page

    def original(self, node: int) -> Element:
        """The page's own element; that of a run's node is not the copy that the forest holds."""
        scope, element = self.regions[self.scope_of(node)].scope, self.elements[node]
        return scope.original(element) if isinstance(scope, Run) else element

    def numbers_in(self, scope: int) -> dict[Element, int]:
        """The node of each of the page's elements in a scope."""
        if scope not in self._numbers:
            nodes, region = self.ranges[scope], self.regions[scope]
            elements = self.elements[nodes.start : nodes.stop]
            if isinstance(region.scope, Run):
                elements = list(map(region.scope.original, elements))
            numbers = dict(zip(elements, nodes, strict=True))
            if self.inherited:  # A cell's own place counts.
                numbers |= dict(zip(reversed(elements), reversed(nodes), strict=True))
            self._numbers[scope] = numbers
        return self._numbers[scope]

    @cached_property
    def _with_tag(self) -> dict[str, list[int]]:
        nodes: dict[str, list[int]] = {}
        for node, tag in enumerate(self.tags):
            nodes.setdefault(tag, []).append(node)
        return nodes

    def with_tag(self, tag: str) -> Sequence[int]:
        return range(len(self.elements)) if tag == "*" else self._with_tag.get(tag, [])

    def holds(self, outer: int, inner: int) -> bool:
        return outer <= inner < self.ends[outer]

    def are_nested(self, nodes: Iterable[int]) -> bool:
        return any(self.holds(*pair) for pair in pairwise(sorted(nodes)))

    def ancestors(self, node: int, most: int = MAX_DEPTH) -> list[int]:
        """From the parent outwards."""
        found: list[int] = []
        while len(found) < most and (node := self.parents[node]) != NONE:
            found.append(node)
        return found

    def children(self, node: int) -> list[int]:
        found, child, ends, end = [], node + 1, self.ends, self.ends[node]
        while child < end:
            found.append(child)
            child = ends[child]
        return found

    def common_ancestor(self, nodes: Iterable[int]) -> int:
        nodes = list(nodes)
        node, last = min(nodes), max(nodes)
        while not self.holds(node, last) and self.parents[node] != NONE:
            node = self.parents[node]
        return node

    def child_towards(self, outer: int, inner: int) -> int:
        while self.parents[inner] not in (outer, NONE):
            inner = self.parents[inner]
        return inner

    def embedded_root_of(self, node: int) -> int:
        """The root of the embedded tree that holds the node, or NONE."""
        return int(self.embedded_root[node])

    @cached_property
    def embedded_root(self) -> Nodes:
        embedded_root = np.full(len(self.elements) + 1, NONE, dtype=np.intp)
        for root in self.openings:
            embedded_root[root : self.ends[root]] = root
        return embedded_root

    def kind(self, node: int) -> Kind:
        """The node's tag, and the classes that others of its kind would have too."""
        if node not in self._kinds:
            self._kinds[node] = self.tags[node], lasting_names(self.elements[node].get("class", ""))
        return self._kinds[node]

    @cached_property
    def previous(self) -> Nodes:
        """Each node's sibling before it."""
        previous = np.full(len(self.elements) + 1, NONE, dtype=np.intp)
        nodes = np.arange(len(self.elements))
        following = self.end[:-1]
        is_sibling = (self.parent[following] == self.parent[:-1]) & (self.parent[:-1] != NONE)
        previous[following[is_sibling]] = nodes[is_sibling]
        return previous

    def neighbours(self, node: int) -> list[int]:
        """Its siblings right before it and right after it, where it has them."""
        return [one for one in (int(self.previous[node]), self.following(node)) if one != NONE]

    def following(self, node: int) -> int:
        return self.ends[node] if self.previous[self.ends[node]] == node else NONE

    def positions(self, tag: str) -> dict[int, tuple[int, int]]:
        """Each node's place among the siblings with its tag, counted from 1 and from -1."""
        if tag not in self._positions:
            nodes = [n for n in self.with_tag(tag) if self.parents[n] != NONE and n not in self.inherited]
            sizes, seen = Counter(self.parents[node] for node in nodes), dict[int, int]()
            places = self._positions[tag] = {}
            for node in nodes:
                parent = self.parents[node]
                seen[parent] = place = seen.get(parent, 0) + 1
                places[node] = place, place - sizes[parent] - 1
        return self._positions[tag]

    def child_for(self, parent: int, element: Element) -> int:
        if parent not in self._by_element:
            self._by_element[parent] = {self.elements[child]: child for child in self.children(parent)}
        return self._by_element[parent].get(element, NONE)

    def nodes_of(self, elements: Sequence[Element], scope: int) -> list[int]:
        """For elements that a path found from a scope's roots."""
        if not elements:
            return []
        nodes = self.ranges[scope]
        if len(nodes) * len(elements) > 2000 and not isinstance(self.regions[scope].scope, Run):
            numbers = self.numbers_in(scope)
            return [numbers[element] for element in elements if element in numbers]
        own = self.elements[nodes.start : nodes.stop]
        return [nodes.start + own.index(element) for element in elements if element in own]
