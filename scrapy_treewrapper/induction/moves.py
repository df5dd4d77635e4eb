"""Grows a path from its last step outwards, one move at a time.

Each sketch of a path keeps the nodes that it still matches, each paired with the node that its first step
stands on, so one more step is one array lookup.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..sampling import spread
from ..wrappers.paths import CHILD, INSIDE, LATER, NEXT, Path, Step, Test
from .features import VAGUE, Feature, Features, tag_vagueness
from .forest import NONE, Forest, Nodes, is_new
from .judging import Judge

_MAX_TESTS = 3
_SEEDS = 3
_FARTHEST_ANCESTOR = 30
_LINK_COSTS = {CHILD: 0.25, INSIDE: 0.3, NEXT: 0.25, LATER: 0.35}


@dataclass
class Sketch:
    path: Path
    targets: Nodes
    tops: Nodes
    cost: float
    vagueness: float
    #: How much less the first step says about the last one than about its own element.
    distance: float = 0.0

    @cached_property
    def nodes(self) -> Nodes:
        return self.targets[is_new(self.targets)]


class Moves:
    """`within_record` says that the forest's roots are records, which a path can start from."""

    def __init__(self, features: Features, judge: Judge, within_record: bool) -> None:
        self.features = features
        self.forest = features.forest
        self.judge = judge
        self.within_record = within_record
        self._priced: dict[tuple[int, bool], list[Feature]] = {}

    def start(self, tag: str, cost: float, most_vague: float) -> Sketch:
        nodes = np.flatnonzero(self.forest.mask(Step(tag)))
        return Sketch((Step(tag),), nodes, nodes, cost, min(most_vague, self._tag_vagueness(tag)))

    def _tag_vagueness(self, tag: str) -> float:
        """A record has few elements, so there a tag says more."""
        vagueness = tag_vagueness(tag)
        return (0.4 if vagueness < 2 else 0.8) * vagueness if self.within_record else vagueness

    def grown(self, sketch: Sketch, room: float) -> Iterator[Sketch]:
        """The sketches one move away that match fewer nodes, say more, or open the way to a later move."""
        seeds, strays = (
            list(dict.fromkeys(spread(sketch.tops[mask[sketch.targets]].tolist(), _SEEDS)))
            for mask in (self.judge.good, self.judge.bad)
        )
        for grown in self._moves(sketch, seeds, strays, room):
            self.features.effort += 1
            is_bridge = (
                len(grown.path) > len(sketch.path) and grown.path[1].axis == CHILD and not grown.path[0].tests
            )
            if len(grown.targets) and (
                is_bridge or grown.vagueness < sketch.vagueness or len(grown.nodes) < len(sketch.nodes)
            ):
                yield grown

    def _moves(self, sketch: Sketch, seeds: list[int], strays: list[int], room: float) -> Iterator[Sketch]:
        forest = self.forest
        yield from self._narrowed(sketch, self._own_features(sketch, seeds, strays), room)
        if self.within_record:
            yield from self._anchored(sketch)
        # A record's own element is already known, so it adds nothing to a path within it.
        climbs = [
            forest.ancestors(seed)[: -1 if self.within_record else None][:_FARTHEST_ANCESTOR]
            for seed in seeds
        ]
        parents = [(climb[0], 0.2) for climb in climbs if climb]
        outer = [(node, 0.25 + 0.1 * level) for climb in climbs for level, node in enumerate(climb)]
        for axis, places in ((CHILD, parents), (INSIDE, outer)):
            for tag, base in self._opened(sketch, axis, places):
                nodes = [(node, distance) for node, distance in places if forest.tags[node] == tag]
                yield from self._described(base, nodes, room - _LINK_COSTS[axis])
                if axis == INSIDE:
                    near = [(node, distance) for node, distance in nodes if distance < 0.7]
                    yield from self._beside(replace(base, distance=base.distance + 0.3), near, room - 0.3)
        yield from self._beside(sketch, [(seed, 0.0) for seed in seeds], room)

    def _own_features(self, sketch: Sketch, seeds: list[int], strays: list[int]) -> list[Feature]:
        if len(sketch.path[0].tests) >= _MAX_TESTS:
            return []
        on_target = len(sketch.path) == 1
        features = [feature for seed in seeds for feature in self._features(seed, on_target)]
        if strays or self.judge.is_known_by_contents:
            contents = [f for seed in seeds[:2] for f in self.features.contents(seed)]
            features += [priced for f in contents for priced in self.judge.price(f, on_target)]
        if strays:
            wanted = {feature.test for feature in features}
            for stray in strays:
                inner = (self.judge.price(feature, on_target) for feature in self.features.contents(stray))
                unwanted = [*self._features(stray, on_target), *(f for options in inner for f in options)]
                unwanted += self.features.surroundings(stray) if on_target else []
                features += [
                    Feature(f.test._replace(negated=True), f.cost + 0.7)
                    for f in unwanted
                    if f.test not in wanted
                ]
        return features

    def _features(self, node: int, on_target: bool) -> list[Feature]:
        if (node, on_target) not in self._priced:
            priced = (self.judge.price(feature, on_target) for feature in self.features.of(node))
            self._priced[node, on_target] = [feature for options in priced for feature in options]
        return self._priced[node, on_target]

    def _narrowed(self, sketch: Sketch, features: Sequence[Feature], room: float) -> Iterator[Sketch]:
        """`sketch` with one more test on its first step."""
        top = sketch.path[0]
        tried: set[Test] = set(top.tests)
        for test, cost, vagueness in features:
            if cost < room and test not in tried and (test.kind != "position" or top.tag != "*"):
                tried.add(test)
                kept = self.forest.mask(Step(top.tag, (test,)))[sketch.tops]
                yield Sketch(
                    (Step(top.tag, (*top.tests, test)), *sketch.path[1:]),
                    sketch.targets[kept],
                    sketch.tops[kept],
                    sketch.cost + cost,
                    min(sketch.vagueness, vagueness + sketch.distance),
                    sketch.distance,
                )

    def _anchored(self, sketch: Sketch) -> Iterator[Sketch]:
        top = sketch.path[0]
        kept = self.forest.is_root[self.forest.parent[sketch.tops]]
        vagueness = min(sketch.vagueness, 1.3 + sketch.distance)
        path = (top._replace(axis=CHILD), *sketch.path[1:])
        yield Sketch(path, sketch.targets[kept], sketch.tops[kept], sketch.cost + 0.25, vagueness)
        if len(sketch.path) == 1 and not top.tests:
            roots = sketch.targets[self.forest.is_root[sketch.targets]]
            yield Sketch((), roots, roots, sketch.cost, 0.7)

    def _opened(
        self, sketch: Sketch, axis: str, places: list[tuple[int, float]]
    ) -> Iterator[tuple[str, Sketch]]:
        """`sketch` after a new first step without tests, for each tag among `places`."""
        forest = self.forest
        tags = dict.fromkeys(forest.tags[node] for node, _ in places)
        if axis == INSIDE and tags:
            targets, tops = _all_ancestors(forest, sketch.targets, sketch.tops)
        else:
            targets, tops = sketch.targets, (forest.parent if axis == CHILD else forest.previous)[sketch.tops]
        for tag in tags:
            if axis == LATER:
                tops = forest.previous_with_tag(tag)[sketch.tops]
            kept = forest.mask(Step(tag))[tops]
            path = (Step(tag), sketch.path[0]._replace(axis=axis), *sketch.path[1:])
            # A tbody comes and goes with the tool that wrote or saved the page.
            cost = sketch.cost + _LINK_COSTS[axis] + 0.5 * (tag == "tbody" or (tag, axis) == ("table", CHILD))
            yield tag, Sketch(path, targets[kept], tops[kept], cost, sketch.vagueness, sketch.distance)

    def _described(self, base: Sketch, nodes: list[tuple[int, float]], room: float) -> Iterator[Sketch]:
        """`base` as it is, and with each test that one of `nodes` passes."""
        if not nodes or room <= 0:
            return
        distance = base.distance + min(distance for _, distance in nodes)
        vagueness = self._tag_vagueness(base.path[0].tag) + distance
        if base.path[1].axis != INSIDE or tag_vagueness(base.path[0].tag) < VAGUE:
            yield replace(base, distance=distance, vagueness=min(base.vagueness, vagueness))
        done: set[Test] = set()
        for node, gap in sorted(nodes, key=lambda place: place[1]):
            features = [f for f in self._features(node, False) if f.test not in done]
            done.update(feature.test for feature in features)
            yield from self._narrowed(replace(base, distance=base.distance + gap), features, room)

    def _beside(self, sketch: Sketch, nodes: list[tuple[int, float]], room: float) -> Iterator[Sketch]:
        """`sketch` after a sibling of its first step: a caption, an icon or a heading."""
        forest = self.forest
        if sketch.path[0].tag == "body":
            return
        before = [(int(forest.previous[node]), 0.1) for node, _ in nodes if forest.previous[node] != NONE]
        earlier = []
        for node, _ in nodes:
            tags = set()
            for _ in range(12):
                if (node := int(forest.previous[node])) == NONE:
                    break
                if forest.tags[node] not in tags and forest.tags[node] != sketch.path[0].tag:
                    tags.add(forest.tags[node])
                    earlier.append((node, 0.15))
        for axis, places in ((NEXT, before), (LATER, earlier)):
            for tag, base in self._opened(sketch, axis, places):
                with_tag = [place for place in places if forest.tags[place[0]] == tag]
                is_among_several = self.judge.wants_several and len(sketch.path) == 1
                is_same_tag = tag == sketch.path[0].tag
                for grown in self._described(base, with_tag, room - _LINK_COSTS[axis]):
                    tests = grown.path[0].tests
                    grown.cost += 0.5 * (is_among_several and axis == NEXT)
                    # Only its words make a neighbour a caption. Otherwise it is little more than a position.
                    if tests and tests[0].kind in ("text", "starts"):
                        yield grown
                    elif not (is_among_several and is_same_tag):
                        grown.cost += 2.6 if not tests else 1.6 if is_same_tag else 0.6
                        grown.vagueness = min(sketch.vagueness, grown.vagueness + 0.5)
                        yield grown


def _all_ancestors(forest: Forest, targets: Nodes, tops: Nodes) -> tuple[Nodes, Nodes]:
    """Each target paired with every ancestor of its top, in the order of the targets."""
    first = is_new(targets)
    # A target's tops are on one line of descent, so the deepest has all of their ancestors.
    targets, tops = targets[first], np.maximum.reduceat(tops, np.flatnonzero(first))
    levels: list[Nodes] = []
    while len(levels) < 4 * _FARTHEST_ANCESTOR and (tops := forest.parent[tops]).max() != NONE:
        levels.append(tops)
    table = np.array(levels, dtype=np.intp).reshape(len(levels), len(targets)).T
    rows, columns = np.nonzero(table != NONE)
    return targets[rows], table[rows, columns]
