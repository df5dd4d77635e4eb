"""What the learner sees in one tree of a page, before any label: its lists, and which elements are alike."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence

from ..documents.page import Element, Page
from ..induction.discovery.main_list import RankedLists
from ..induction.study import Study
from ..template.forest import NONE, Forest, Region
from ..template.repeats import LEAST_TEXT, Repeat
from ..template.slots import Slot
from ..wrappers.model import BETWEEN, ELEMENT


class Candidates:
    def __init__(self, page: Page, roots: Sequence[Element]) -> None:
        self._study = Study([Region(page, roots)], {}, in_record=False)
        forest = self._study.forest
        self._numbers = forest.numbers_in(0)
        #: The likeliest to be the page's main one first.
        self.lists = [Listing(forest, *one) for one in RankedLists(self._study).with_minor_ones()]

    def slot_of(self, element: Element, by_place: bool = False) -> Slot:
        """Look-alikes share it. `by_place` tells like siblings apart if each has a steady place."""
        forest, node = self._study.forest, self._numbers[element]
        line = forest.ancestors(node) if by_place else [node, *forest.ancestors(node)]
        return self._study.template.slot_of(node, {n for n in line if forest.tags[n] not in ("td", "th")})

    def look_alikes(self, element: Element) -> Iterator[Element]:
        return map(self._study.forest.elements.__getitem__, self.slot_of(element).members)


class Listing:
    """One way to cut a part of the page into records."""

    def __init__(self, forest: Forest, repeat: Repeat, chance: float) -> None:
        self._forest, self._kind, self.chance = forest, repeat.kind, chance
        self.size, self._kinds = len(repeat.nodes), set(map(forest.kind, repeat.nodes))
        self._members = set(repeat.nodes)
        self._markers: dict[int, list[tuple[int, int]]] = {}
        for node in repeat.nodes:
            self._markers.setdefault(forest.parents[node], []).append((forest.text.starts[node], node))

    def record_at(self, element: Element, offset: int = 0) -> Hashable | None:
        """Equal for what stands in one record. `offset` is a place in the element's own text."""
        forest = self._forest
        node = inner = forest.numbers_in(0).get(element, NONE)
        while node != NONE:
            if self._kind == ELEMENT and self._is_record(node):
                return node
            if self._kind != ELEMENT and (markers := self._markers.get(node)):
                # Text that lies loose among the markers has their parent as its element.
                place = forest.text.starts[inner] + offset, forest.ends[node] if inner == node else inner
                count = bisect_right(markers, place)
                return (node, count) if count or self._kind == BETWEEN else None
            node = forest.parents[node]
        return None

    def _is_record(self, node: int) -> bool:
        """Also one that says too little to have shown the list."""
        forest = self._forest
        is_beside = forest.parents[node] in self._markers and forest.kind(node) in self._kinds
        return node in self._members or (is_beside and forest.text.length(node) < LEAST_TEXT)

    def is_card_of(self, element: Element) -> bool:
        """Whether its record says more than the element, as a title's does and a tag's does not."""
        record, text = self.record_at(element), self._forest.text
        own = text.length(self._forest.numbers_in(0)[element])
        return not isinstance(record, int) or text.length(record) > own + 1
