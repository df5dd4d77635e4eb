"""Records that have no element of their own: finds the siblings that open or separate them."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...template.builds import like_parents
from ...template.forest import NONE
from ...template.places import likeness, texture_of
from ...template.slots import Template
from ...wrappers.model import BETWEEN, RUN
from .placing import Placed
from .spots import Spot

_SEPARATORS = ("hr", "br", "p")
_FARTHEST_OPENER = 4
_MAX_MARKINGS = 3
_ALIKE = 0.45


class Marking(NamedTuple):
    #: The siblings at which the labelled records start or end.
    markers: list[int]
    #: Their like, beside unlabelled records.
    alike: list[int]
    #: Siblings within labelled records, which must not be taken for markers.
    inside: list[int]
    #: Where the markers are every n-th sibling of their tag: n.
    period: int = 0


class _Span(NamedTuple):
    """A record among the children of its parent. Child `n` is at `2n + 1`, and the text before it at `2n`."""

    parent: int
    first: int
    last: int
    pivot: int


def markings(
    template: Template, binding: Sequence[Placed], shared: Collection[str]
) -> Iterator[tuple[str, Marking]]:
    siblings = _Siblings(template, binding, shared)
    found: dict[tuple[str, tuple[int, ...]], Marking] = {}
    for kind, markers in siblings.candidates():
        if len(found) < _MAX_MARKINGS and (marking := siblings.marking(markers, kind)):
            key = kind, tuple(sorted({*marking.markers, *marking.alike}))
            if key not in found:
                found[key] = marking
                yield kind, marking


class _Siblings:
    def __init__(self, template: Template, binding: Sequence[Placed], shared: Collection[str]) -> None:
        self.template = template
        forest = self.forest = template.forest
        self._children: dict[int, list[int]] = {}
        lines = [[placed.pivot.node, *forest.ancestors(placed.pivot.node)] for placed in binding]
        pivots = Counter(node for line in lines for node in line)
        # The records' parent holds all of a record's labels, and another record too if any element does.
        depths = Counter(
            len(forest.ancestors(next((n for n in line if n <= holder and pivots[n] > 1), holder)))
            for placed, line in zip(binding, lines, strict=True)
            for holder in [forest.common_ancestor(spot.node for spot in placed.sure_spots(shared))]
        )
        depth = depths.most_common(1)[0][0]
        self.spans: list[_Span] = []
        for placed, line in zip(binding, lines, strict=True):
            if len(line) > depth:
                parent = line[-1 - depth]
                places = [
                    self._place(parent, s) for s in placed.sure_spots(shared) if forest.holds(parent, s.node)
                ]
                self.spans.append(_Span(parent, min(places), max(places), places[0]))
        self.spans.sort()
        # A value that a neighbour has too may have been placed there. Such a span shrinks to its pivot.
        overlapping = {
            s for a, b in pairwise(self.spans) if a.parent == b.parent and a.last >= b.first for s in (a, b)
        }
        self.spans = [s._replace(first=s.pivot, last=s.pivot) if s in overlapping else s for s in self.spans]

    def children(self, parent: int) -> list[int]:
        if parent not in self._children:
            self._children[parent] = self.forest.children(parent)
        return self._children[parent]

    def _place(self, parent: int, spot: Spot) -> int:
        number = bisect_right(self.children(parent), spot.tick) - 1
        return 2 * number + 2 if spot.node == parent and not spot.attribute else max(2 * number + 1, 0)

    def candidates(self) -> Iterator[tuple[str, list[int]]]:
        if not self.spans:
            return
        fullest = max(span.last - span.first for span in self.spans)
        spans = [span for span in self.spans if span.last - span.first == fullest]
        opens_with_element = all(span.first % 2 for span in self.spans)
        if opens_with_element:
            yield RUN, self._at(self.spans, 0)
        for after, tag in ((after, tag) for tag in _SEPARATORS for after in (True, False)):
            yield BETWEEN, [n for span in self.spans if (n := self._separator(span, tag, after)) != NONE]
        for back in range(opens_with_element, _FARTHEST_OPENER):
            yield RUN, self._at(spans, back)

    def _at(self, spans: Sequence[_Span], back: int) -> list[int]:
        """The commonest kind of element that stands so far before the first value of each record."""
        numbers = [(span.parent, (span.first - 1) // 2 - back) for span in spans]
        nodes = [self.children(parent)[number] for parent, number in numbers if number >= 0]
        kinds = Counter(self.forest.tags[node] for node in nodes).most_common(1)
        return [node for node in nodes if self.forest.tags[node] == kinds[0][0]]

    def _separator(self, span: _Span, tag: str, after: bool) -> int:
        children, text = self.children(span.parent), self.forest.text
        start = (span.last + 1) // 2
        near = (
            children[start : start + _FARTHEST_OPENER]
            if after
            else children[: span.first // 2][::-1][:_FARTHEST_OPENER]
        )
        found = [node for node in near if self.forest.tags[node] == tag and not text.length(node)]
        if after and len(found) > 1 and self._is_blank_line(found[1]):
            return found[1]
        return found[0] if found else NONE

    def _is_blank_line(self, node: int) -> bool:
        before, text = int(self.forest.previous[node]), self.forest.text
        return before != NONE and self.forest.tags[before] == "br" and text.stops[before] == text.starts[node]

    def marking(self, markers: list[int], kind: str) -> Marking | None:
        """None unless the markers part the labelled records from each other, and cut none of them."""
        forest = self.forest
        if not markers or (2 * len(markers) < len(self.spans) and kind == BETWEEN and len(self.spans) > 2):
            return None
        tag = forest.tags[markers[0]]
        inside = [
            node
            for parent, first, last, _ in self.spans
            for node in self.children(parent)[(first + 1) // 2 : (last + 1) // 2]
            if forest.tags[node] == tag and node not in markers
        ]
        parents = sorted(like_parents(self.template, {span.parent for span in self.spans}))
        siblings = [node for parent in parents for node in self.children(parent) if forest.tags[node] == tag]
        shared = frozenset.intersection(*(forest.kind(node)[1] for node in markers))
        alike, period = self._alike(markers, shared, inside, siblings), 0
        known = set(alike or ())
        is_named = bool(shared.difference(*(forest.kind(node)[1] for node in inside)))
        # Two markers in a row would leave a record with less than any labelled one has. But a name that
        # only the markers have is surer than that.
        is_cramped = (
            not is_named
            and len(inside) >= len(markers)
            and any(a in known and b in known for a, b in pairwise(siblings))
            and self._periodic(markers, siblings)[1]
        )
        if alike is None or is_cramped:
            alike, period = self._periodic(markers, siblings)
        if not self._parts_records({*markers, *alike}):
            return None
        return Marking(markers, [node for node in alike if node not in markers], inside, period)

    def _alike(
        self, markers: list[int], shared: frozenset[str], inside: list[int], siblings: list[int]
    ) -> list[int] | None:
        """The siblings that look more like a marker than like anything within a record."""
        forest = self.forest

        # Where each marker has a class of its own, the ones that they share say what a marker is.
        are_varied = len({forest.kind(node)[1] for node in markers}) > 1

        def looks(node: int) -> tuple[object, ...]:
            names = forest.kind(node)[1]
            return shared if are_varied and shared and shared <= names else names, self._is_blank_line(node)

        known = {looks(node) for node in markers}
        same = [node for node in siblings if looks(node) in known]
        models = {texture_of(forest, node) for node in markers[:20]}
        others = {texture_of(forest, node) for node in inside[:40] if looks(node) in known}
        if models & others:
            return None
        scores = {
            texture: (
                max(likeness(texture, m) for m in models),
                max((likeness(texture, o) for o in others), default=0),
            )
            for texture in {texture_of(forest, node) for node in same}
        }
        least = 0.0 if forest.kind(markers[0])[1] or not forest.text.length(markers[0]) else _ALIKE
        return [node for node in same if (s := scores[texture_of(forest, node)])[0] >= max(s[1], least)]

    def _periodic(self, markers: list[int], siblings: list[int]) -> tuple[list[int], int]:
        positions = self.forest.positions(self.forest.tags[markers[0]])
        gaps = [
            positions[b][0] - positions[a][0]
            for a, b in pairwise(markers)
            if self.forest.parents[a] == self.forest.parents[b]
        ]
        period, first = min(gaps, default=0), min(positions[node][0] for node in markers)
        if period < 2 or any(gap % period for gap in gaps):
            return [], 0
        return [
            n for n in siblings if positions[n][0] >= first and (positions[n][0] - first) % period == 0
        ], period

    def _parts_records(self, markers: set[int]) -> bool:
        cuts = {
            parent: [2 * n + 1 for n, child in enumerate(self.children(parent)) if child in markers]
            for parent in {span.parent for span in self.spans}
        }
        runs = [
            [(s.parent, bisect_right(cuts[s.parent], at)) for at in (s.first, s.last)] for s in self.spans
        ]
        return all(first == last for first, last in runs) and len({first for first, _ in runs}) == len(runs)
