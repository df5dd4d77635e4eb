"""What a record is, given where the labelled ones stand: one element, a run of siblings, or neither."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...examples.example import dotted_labels
from ...examples.schema import Schema
from ...template.builds import are_twins
from ...template.forest import NONE, Forest
from ...template.names import is_an_id
from ...template.slots import Template
from ...wrappers.model import COLUMN, ELEMENT, ORDER
from ...wrappers.paths import JSON
from .placing import Placed
from .runs import Marking, markings

_MAX_LEVELS = 6


@dataclass
class Outline:
    kind: str
    binding: Sequence[Placed]
    #: Fields that stand outside the records.
    shared: frozenset[str] = frozenset()
    #: For ELEMENT: each labelled record's element, at each level that could be the record, from inside.
    levels: list[list[int]] = field(default_factory=list)
    #: For RUN and BETWEEN.
    marking: Marking | None = None
    #: Its shared fields do not look like headings. They are only not in the records.
    is_forced: bool = False


def outlines(template: Template, binding: Sequence[Placed], schema: Schema) -> Iterator[Outline]:
    """The likeliest first."""
    shapes = _Shapes(template, binding)
    far = shapes.far_fields()
    plain = far.intersection(schema.fields)
    shared = frozenset(name for name in plain if shapes.is_shared(name))
    if far == shared:
        yield Outline(ELEMENT, binding, shared, shapes.levels(shared))
    for kind, marking in markings(template, binding, shared):
        yield Outline(kind, binding, shared, marking=marking)
    if far != shared:
        yield Outline(ELEMENT, binding, frozenset(plain), shapes.levels(far), is_forced=True)
    if not schema.inner and not schema.boolean_fields and len(schema.fields) > 1:
        yield from (Outline(kind, binding) for kind in (COLUMN, ORDER))


class _Shapes:
    def __init__(self, template: Template, binding: Sequence[Placed]) -> None:
        self.template = template
        self.forest: Forest = template.forest
        self.binding = binding
        self.pivots = sorted(placed.pivot.node for placed in binding)

    def _crowds(self, node: int, placed: Placed) -> bool:
        """Whether an element holds another labelled record too, other than as a reply holds replies."""
        forest = self.forest
        first, last = bisect_left(self.pivots, node), bisect_left(self.pivots, forest.ends[node])
        if last - first < 2:
            return False
        own = placed.pivot.node
        other = self.pivots[first + (self.pivots[first] == own)]
        inner = [outer for outer in forest.ancestors(other) if outer > node and not forest.holds(outer, own)]
        if own == other or (other < own and self.pivots[last - 1] != own):
            return True
        depth = len([outer for outer in forest.ancestors(own) if outer >= node])
        line = [other, *inner]
        return not (0 < depth < len(line) and forest.kind(line[depth]) == forest.kind(node))

    def far_fields(self) -> set[str]:
        """The fields that most records cannot share an element with, without taking in another record."""
        far: Counter[str] = Counter()
        total: Counter[str] = Counter()
        sizes = Counter(placed.scope for placed in self.binding)
        for placed in self.binding:
            if sizes[placed.scope] > 1 or len(sizes) == len(self.binding):
                for name, spots in placed.spots.items():
                    if name in placed.weak:
                        continue
                    holder = self.forest.common_ancestor([placed.pivot.node, *(spot.node for spot in spots)])
                    total[name] += 1
                    far[name] += self._crowds(holder, placed) or self._spans_twins(holder, placed, name)
        return {name for name in total if 2 * far[name] > total[name]}

    def _spans_twins(self, holder: int, placed: Placed, name: str) -> bool:
        """Whether the holder takes in unlabelled records, as that of a heading and a row under it does."""
        forest, pivot = self.forest, placed.pivot.node
        if holder == pivot:
            return False
        core = forest.common_ancestor(spot.node for spot in placed.sure_spots([name]))
        if core in (pivot, holder) or not forest.holds(holder, core):
            return False
        return any(self._holds_twin(node, core) for node in (core, *forest.ancestors(core)) if node > holder)

    def _holds_twin(self, node: int, core: int) -> bool:
        """Whether a sibling of `node`, which holds `core`, holds the like of `core`."""
        forest = self.forest
        depth = len([outer for outer in forest.ancestors(core) if outer >= node])
        twins = [
            n
            for n in forest.children(forest.parents[node])
            if n != node and forest.kind(n) == forest.kind(node)
        ][:4]
        for _ in range(depth):
            twins = [child for twin in twins for child in forest.children(twin)][:40]
        return any(forest.kind(twin) == forest.kind(core) and are_twins(forest, core, twin) for twin in twins)

    def is_shared(self, name: str) -> bool:
        """Whether the field has fewer values than there are records, as headings do."""
        having = [placed for placed in self.binding if name in placed.spots]
        spots = [placed.spots[name][0] for placed in having]
        slot = self.template.slot_of(spots[0].node, {spots[0].node, *self.forest.ancestors(spots[0].node, 2)})
        pivot = having[0].pivot.node
        pivots = self.template.slot_of(pivot, {pivot, *self.forest.ancestors(pivot, 6)})
        if any(
            self.forest.holds(spot.node, placed.pivot.node)
            for spot, placed in zip(spots, having, strict=True)
        ):
            return False
        is_before = all(spot.tick <= placed.pivot.tick for spot, placed in zip(spots, having, strict=True))
        if len(set(spots)) < len(spots) and len(slot.members) < len(pivots.members):
            return True
        is_beside = self.forest.parents[spots[0].node] == self.forest.parents[pivot]
        return (
            is_before
            and not is_beside
            and 1.5 * len(slot.members) <= len(pivots.members)
            and len(having) == len(self.binding)
        )

    def levels(self, left_out: frozenset[str] | set[str]) -> list[list[int]]:
        forest = self.forest
        lines = [self._line(placed, left_out) for placed in self.binding]
        fullest = max(len(placed.spots) for placed in self.binding)
        full = [
            line for line, placed in zip(lines, self.binding, strict=True) if len(placed.spots) == fullest
        ]
        usual = Counter(tuple(map(forest.kind, line)) for line in full).most_common(1)[0][0]
        model = next(line for line in full if tuple(map(forest.kind, line)) == usual)
        placed = self.binding[lines.index(model)]
        is_bare = len({spot.node for spots in placed.spots.values() for spot in spots}) == 1
        for height, inner in enumerate(model[:-1], 1):
            if self._holds_twin(inner, model[0]) and (not is_bare or self._is_entry(inner)):
                model = model[:height]
                break
        if forest.tags[model[0]] == JSON:  # An entry of an array, or of an object that is keyed by id.
            model = [node for node in model if is_an_id(forest.elements[node].get("class", ""))][:2] or model
        # The record should hold its short labels too, where it can.
        short = [spot.node for name in placed.weak - left_out for spot in placed.spots[name]]
        model = [node for node in model if all(forest.holds(node, inner) for inner in short)] or model[-1:]
        has_marks = any(
            isinstance(v, bool) or n not in placed.spots for n, v in dotted_labels(placed.record.labels)
        )
        model = model[-1:] if has_marks else model
        levels = [[self._counterpart(node, line) for line in lines] for node in model]
        distinct = list({tuple(level): level for level in levels}.values())
        return distinct if len(distinct) <= _MAX_LEVELS else [*distinct[:2], *distinct[2 - _MAX_LEVELS :]]

    def _is_entry(self, node: int) -> bool:
        """Whether like siblings of a lone value are records too, and not the other cells of its row."""
        slot = self.template.slot_of(node)
        return slot.repeats and (
            bool(self.forest.kind(node)[1]) or self.forest.tags[node] in ("li", "tr", "json")
        )

    def _line(self, placed: Placed, left_out: frozenset[str] | set[str]) -> list[int]:
        """The elements that hold all of a record's labels and no other labelled record, from the inside."""
        forest, pivot = self.forest, placed.pivot.node
        holders = [forest.common_ancestor([pivot, spot.node]) for spot in placed.sure_spots(left_out)]
        line = [min((node for node in holders if not self._crowds(node, placed)), default=pivot)]
        embedded_root = forest.embedded_root_of(line[0])
        embedded_trees = {
            forest.embedded_root_of(other.pivot.node)
            for other in self.binding[:50]
            if other.scope == placed.scope
        }
        if (
            embedded_root != NONE and len(embedded_trees) > 1 and not self._crowds(embedded_root, placed)
        ):  # Each record has a tree of its own.
            line = [forest.parents[embedded_root]]
        for outer in forest.ancestors(line[0], 40):
            if forest.parents[outer] == NONE or outer in forest.openings or self._crowds(outer, placed):
                break
            line.append(outer)
        return line

    def _counterpart(self, model: int, line: list[int]) -> int:
        """The element of a record that is most like the model's, and the outermost if none is."""
        forest = self.forest
        tag, names = forest.kind(model)
        depth = len(forest.ancestors(model))
        first = len(forest.ancestors(line[0]))

        def likeness(height: int) -> tuple[float, ...]:
            own_tag, own = forest.kind(line[height])
            in_common = len(own & names) / len(own | names) if own or names else 0.5
            is_level = first - height == depth
            return in_common + (0.4 if is_level else 0) if own_tag == tag else 0, height

        return line[max(range(len(line)), key=likeness)]
