"""The nodes of a forest that pass a test. A search asks for hundreds, so the common kinds have indexes."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ...documents.page import attributes_of
from ...documents.text import seen_text
from ...health.shapes import form_of
from ...template.forest import NONE, Forest, Nodes
from ...values.texts import folded, offsets_of
from ...wrappers.checks import cell_finder, check_of, respelled
from ...wrappers.paths import Step, Test

_LONGEST_FORM = 60


class Matcher:
    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self._nodes: dict[Step, Nodes] = {}
        self._attributes: dict[str, dict[tuple[str, ...], list[int]]] = {}
        self._forms: dict[int, str] = {}

    def nodes(self, step: Step) -> Nodes:
        """In page order, for a step of at most one test, which is not negated."""
        if step not in self._nodes:
            found = self._passing(step.tag, step.tests[0]) if step.tests else self.forest.with_tag(step.tag)
            self._nodes[step] = np.asarray(found, dtype=np.intp)
        return self._nodes[step]

    def form(self, node: int) -> str:
        if node not in self._forms:
            is_short = 0 < self.forest.text.length(node) <= _LONGEST_FORM
            self._forms[node] = form_of(seen_text(self.forest.elements[node])) if is_short else ""
        return self._forms[node]

    def after(self, step: Step) -> Nodes:
        """The siblings that directly follow a step's nodes."""
        forest, nodes = self.forest, self.nodes(step)
        following = forest.end[nodes]
        return np.sort(following[forest.previous[following] == nodes])

    def under(self, step: Step) -> Nodes:
        """The siblings that follow a step's nodes, up to the next with its tag."""
        forest, found = self.forest, []
        for caption in self.nodes(step).tolist():
            parent, node = forest.parents[caption], forest.ends[caption]
            while parent != NONE and node < forest.ends[parent]:
                found.append(node)
                node = forest.ends[parent] if forest.tags[node] == step.tag else forest.ends[node]
        return np.array(sorted(found), dtype=np.intp)

    def _passing(self, tag: str, test: Test) -> Sequence[int] | Nodes:
        forest = self.forest
        if test.kind in ("class", "attribute", "equals"):
            return self._index(tag).get((test.kind, test.name, *test.texts), [])
        if test.kind in ("prefix", "contains"):
            fits = str.startswith if test.kind == "prefix" else str.__contains__
            having = self._index(tag).get(("attribute", test.name), [])
            return [node for node in having if fits(forest.elements[node].get(test.name, ""), test.texts[0])]
        if test.kind == "position":
            return [node for node, places in forest.positions(tag).items() if test.number in places]
        if test.kind == "every":
            places = forest.positions(tag).items()
            return [
                node
                for node, (n, _) in places
                if n >= int(test.name) and (n - int(test.name)) % test.number == 0
            ]
        if test.kind == "form":
            return [node for node in forest.with_tag(tag) if self.form(node) in test.texts]
        if test.kind == "column":
            return self._in_column(tag, test)
        if test.step is not None:
            nodes, inner = self.nodes(Step(tag)), self.nodes(test.step)
            return nodes[np.searchsorted(inner, forest.end[nodes]) > np.searchsorted(inner, nodes + 1)]
        near = self._near_words(test) if test.texts else forest.with_tag(tag)
        checks = {check_of(step := Step(tag, (test,))), check_of(respelled(step))}
        return [
            node
            for node in near
            if forest.tags[node] == tag
            and any(passes(forest.elements[node], forest.page_of(node)) for passes in checks)
        ]

    def _near_words(self, test: Test) -> list[int]:
        """The nodes that a test's words open, end or stand before."""
        forest, text, near = self.forest, self.forest.text, set()
        for words in (folded(re.split("[:：]", one)[0] or one) for one in test.texts):
            if words:
                for start in offsets_of(text.text, words, 0, len(text.text)):
                    piece = text.piece_at(start)
                    if text.offsets[piece] == start or test.kind == "unit":
                        owner, following = text.owners[piece], text.ticks[piece] + 1
                        near.update(
                            [following] if test.kind == "after-text" else [owner, *forest.ancestors(owner, 4)]
                        )
        return sorted(node for node in near if node < len(forest.elements))

    def _in_column(self, tag: str, test: Test) -> list[int]:
        forest, cell_in, found = self.forest, cell_finder(test), []
        for row in forest.with_tag("tr"):
            cell = cell_in(forest.elements[row], forest.page_of(row))
            if cell is not None and cell.tag == tag:
                found.append(forest.child_for(row, cell))
        return sorted(node for node in found if node != NONE)

    def _index(self, tag: str) -> dict[tuple[str, ...], list[int]]:
        if tag not in self._attributes:
            by_attribute: dict[tuple[str, str], list[int]] = {}
            elements = self.forest.elements
            for node in self.forest.with_tag(tag):
                for attribute in attributes_of(elements[node]):
                    by_attribute.setdefault(attribute, []).append(node)
            index = self._attributes[tag] = {}
            for (name, value), nodes in by_attribute.items():
                index["equals", name, value] = nodes
                index.setdefault(("attribute", name), []).extend(nodes)
                if name == "class":
                    for token in set(value.split()):
                        index.setdefault(("class", token), []).extend(nodes)
            for nodes in index.values():
                nodes.sort()
        return self._attributes[tag]
