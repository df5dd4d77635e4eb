"""Several pages or records, numbered in document order, so that a path is tried on all at once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias, cast

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from ..documents.page import MAX_DEPTH, Element, Page, attributes_of
from ..errors import PageError
from ..wrappers.notation import can_be_tested
from ..wrappers.paths import TESTED_TEXTS, Step, Test, compiled

Nodes: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

#: The number of no node. Every array has a spare last entry, so it can be used as an index.
NONE = -1
MAX_ELEMENTS = 1_000_000
_LARGEST_CAPTION = 30


def is_new(values: Nodes) -> Mask:
    """Where each stretch of equal values starts."""
    return np.concatenate(([True], values[1:] != values[:-1]))[: len(values)]


def tag_of(element: Element) -> str:
    """Broken pages have tags that XPath cannot spell. A path that names this one matches nothing."""
    return element.tag if can_be_tested(element.tag) and "{" not in element.tag else "unreadable"


class Forest:
    """A scope is one page or one record. A node's subtree is the numbers from its own up to its `end`."""

    def __init__(self, scopes: Sequence[Sequence[Element]], base_urls: Sequence[str]) -> None:
        self.base_urls = base_urls
        self._scopes = scopes
        self.elements: list[Element] = []
        self.roots: list[int] = []
        self.ranges: list[range] = []
        parents, previous, ends, scope_of = [], [], [], []
        for scope, roots in enumerate(scopes):
            first = len(self.elements)
            for root in roots:
                self.roots.append(len(self.elements))
                open_nodes, closed = [NONE], NONE
                for event, element in etree.iterwalk(root, events=("start", "end")):
                    if event == "start":
                        parents.append(open_nodes[-1])
                        previous.append(closed)
                        ends.append(0)
                        open_nodes.append(len(self.elements))
                        self.elements.append(element)
                        closed = NONE
                    else:
                        closed = open_nodes.pop()
                        ends[closed] = len(self.elements)
            self.ranges.append(range(first, len(self.elements)))
            scope_of += [scope] * (len(self.elements) - first)
        self.tags: list[str] = [tag_of(element) for element in self.elements]
        self.parents: list[int] = parents
        self.ends: list[int] = ends
        self.parent: Nodes = np.array([*parents, NONE], dtype=np.intp)
        self.previous: Nodes = np.array([*previous, NONE], dtype=np.intp)
        self.scope_of: Nodes = np.array([*scope_of, NONE], dtype=np.intp)
        self._end: Nodes = np.array(ends, dtype=np.intp)
        self._by_text: dict[tuple[str, str], dict[str, list[int]]] = {}
        self.is_root = self.mask_of(self.roots)
        self._with_tag: dict[str, list[int]] = {"*": list(range(len(self.elements)))}
        for node, tag in enumerate(self.tags):
            self._with_tag.setdefault(tag, []).append(node)
        self._by_attribute: dict[str, dict[tuple[str, ...], list[int]]] = {}
        self._masks: dict[tuple[str, tuple[Test, ...]], Mask] = {}
        self._previous_with_tag: dict[str, Nodes] = {}

    @classmethod
    def of_pages(cls, pages: Sequence[Page]) -> Forest:
        if sum(cast(float, page.root.xpath("count(//*)")) for page in pages) > MAX_ELEMENTS:
            raise PageError(
                f"The labelled pages are past the limit of {MAX_ELEMENTS:,} elements in all. "
                "Label fewer or shorter pages: the wrapper will still read long ones."
            )
        return cls([page.roots() for page in pages], [page.base_url for page in pages])

    def root_elements(self, scope: int) -> Sequence[Element]:
        return self._scopes[scope]

    def with_tag(self, tag: str) -> list[int]:
        return self._with_tag.get(tag, [])

    def tags_with_class(self, name: str) -> set[str]:
        return self._class_tags.get(name, set())

    @cached_property
    def _class_tags(self) -> dict[str, set[str]]:
        tags: dict[str, set[str]] = {}
        for tag, classes in {(tag_of(element), element.get("class", "")) for element in self.elements}:
            for name in classes.split():
                tags.setdefault(name, set()).add(tag)
        return tags

    def mask_of(self, nodes: Sequence[int] | Nodes) -> Mask:
        mask = np.zeros(len(self.elements) + 1, dtype=bool)
        mask[np.asarray(nodes, dtype=np.intp)] = True
        return mask

    def holds(self, outer: int, inner: int) -> bool:
        return outer <= inner < self.ends[outer]

    def ancestors(self, node: int, most: int = MAX_DEPTH) -> list[int]:
        """From the parent outwards."""
        found: list[int] = []
        while len(found) < most and (node := self.parents[node]) != NONE:
            found.append(node)
        return found

    def kind(self, node: int) -> tuple[str, str]:
        """The node's tag and its classes."""
        return self.tags[node], self.elements[node].get("class", "")

    def lineage(self, node: int) -> tuple[str, ...]:
        """The tags from the node outwards."""
        return tuple(self.tags[n] for n in (node, *self.ancestors(node)))

    def all_ancestors(self, nodes: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for node in nodes:
            while (node := self.parents[node]) != NONE and node not in found:
                found.add(node)
        return found

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.ends[node]:
            found.append(child)
            child = self.ends[child]
        return found

    def common_ancestor(self, nodes: Sequence[int]) -> int:
        node, last = min(nodes), max(nodes)
        while not self.holds(node, last) and self.parents[node] != NONE:
            node = self.parents[node]
        return node

    def previous_with_tag(self, tag: str) -> Nodes:
        """For each node, its nearest earlier sibling with `tag`."""
        if tag not in self._previous_with_tag:
            nearest = [NONE] * (len(self.elements) + 1)
            for node, before in enumerate(self.previous[:-1].tolist()):
                if before != NONE:
                    nearest[node] = before if self.tags[before] == tag else nearest[before]
            self._previous_with_tag[tag] = np.array(nearest, dtype=np.intp)
        return self._previous_with_tag[tag]

    def mask(self, step: Step) -> Mask:
        """The nodes that pass a step's tests, however they are reached."""
        key = step.tag, step.tests
        if key in self._masks:
            return self._masks[key]
        if len(step.tests) > 1:  # Combinations are many and cheap to make, so they are not kept.
            first, *rest = (self.mask(Step(step.tag, (test,))) for test in step.tests)
            for other in rest:
                first = first & other
            return first
        if not step.tests:
            mask = self.mask_of(self.with_tag(step.tag))
        elif step.tests[0].negated:
            passed = self.mask(Step(step.tag, (step.tests[0]._replace(negated=False),)))
            mask = self.mask(Step(step.tag)) & ~passed
        else:
            mask = self.mask_of(self._passing(step.tag, step.tests[0]))
        self._masks[key] = mask
        return mask

    def _passing(self, tag: str, test: Test) -> Sequence[int] | Nodes:
        """What XPath would give. A search asks for hundreds of tests, so the common kinds have indexes."""
        if test.kind in ("class", "attribute", "equals"):
            return self._attribute_index(tag).get((test.kind, test.name, *test.texts), [])
        if test.kind in ("prefix", "contains"):
            fits = str.startswith if test.kind == "prefix" else str.__contains__
            having = self._attribute_index(tag).get(("attribute", test.name), [])
            return [node for node in having if fits(self.elements[node].get(test.name, ""), test.texts[0])]
        if test.kind in TESTED_TEXTS:
            index = self._text_index(tag, test.kind)
            texts = (
                [text for text in index if text.startswith(test.texts)]
                if test.kind == "starts"
                else test.texts
            )
            return [node for text in texts for node in index.get(text, ())]
        nodes = np.array(self.with_tag(tag), dtype=np.intp)
        if test.kind == "position":
            return np.compress((self.positions[nodes] == test.number).any(axis=1), nodes)
        if test.kind == "every":
            steps = self.positions[nodes, 0] - int(test.name)
            return np.compress((steps >= 0) & (steps % test.number == 0), nodes)
        if test.step is not None and test.kind == "has":
            counts = np.cumsum(self.mask(test.step))
            return nodes[counts[self._end[nodes] - 1] > counts[nodes]]
        select = compiled((Step(tag, (test,)),))
        found = {element for root in self.roots for element in select(self.elements[root])}
        return [node for node in self.with_tag(tag) if self.elements[node] in found] if found else []

    @cached_property
    def positions(self) -> Nodes:
        """Each node's place among the siblings with its tag, counted from 1 and from -1. A root has 0."""
        families = list(zip(self.parents, self.tags, strict=True))
        sizes, seen = Counter(families), Counter[tuple[int, str]]()
        places = []
        for family in families:
            seen[family] += 1
            places.append((seen[family], seen[family] - sizes[family] - 1) if family[0] != NONE else (0, 0))
        return np.array(places, dtype=np.intp)

    def _text_index(self, tag: str, kind: str) -> dict[str, list[int]]:
        if (tag, kind) not in self._by_text:
            index = self._by_text[tag, kind] = {}
            read = etree.XPath(TESTED_TEXTS[kind], regexp=False, smart_strings=False)
            for node in self.with_tag(tag):
                if kind != "text" or self.ends[node] - node <= _LARGEST_CAPTION:
                    index.setdefault(str(read(self.elements[node]))[:200], []).append(node)
        return self._by_text[tag, kind]

    def _attribute_index(self, tag: str) -> dict[tuple[str, ...], list[int]]:
        if tag not in self._by_attribute:
            index = self._by_attribute[tag] = {}
            for node in self.with_tag(tag):
                for name, value in attributes_of(self.elements[node]):
                    index.setdefault(("attribute", name), []).append(node)
                    index.setdefault(("equals", name, value), []).append(node)
                    for token in value.split() if name == "class" else ():
                        index.setdefault(("class", token), []).append(node)
        return self._by_attribute[tag]
