"""A beam search for the path that matches what a judge wants, at the lowest cost.

A path grows from its last step outwards. Each draft keeps the nodes that it still matches, each paired with
the node that its first step stands on, so one more step is one array lookup.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..wrappers.paths import CHILD, INSIDE, LATER, NEXT, Path, Step, Test
from .features import VAGUE, Feature, Features, tag_vagueness
from .forest import NONE, Forest, Mask, Nodes

BEAM_WIDTH = 8
MAX_ROUNDS = 8
_MAX_TESTS = 3
_SEEDS = 3
_FARTHEST_ANCESTOR = 30
_LINK_COSTS = {CHILD: 0.25, INSIDE: 0.3, NEXT: 0.25, LATER: 0.35}


class Verdict(NamedTuple):
    #: What the matches get wrong, in the units of a path's cost.
    loss: float
    #: The part of that which no further test can mend.
    floor: float
    #: How far the matches are from being only the wanted ones.
    impurity: float


class Judge(Protocol):
    good: Mask
    bad: Mask
    #: What an element holds is worth testing even where it keeps no wrong element out.
    is_known_by_contents: bool
    #: Several elements stand side by side, so a step that reaches only one is a poor last step.
    wants_several: bool

    def verdict(self, nodes: Nodes) -> Verdict: ...

    def price(self, feature: Feature, on_target: bool) -> Sequence[Feature]:
        """The feature as it counts for this task: repriced, with variants, or not at all."""


class Scored(NamedTuple):
    score: float
    path: Path
    vagueness: float
    nodes: Nodes


@dataclass
class _Draft:
    path: Path
    targets: Nodes
    tops: Nodes
    cost: float
    vagueness: float
    #: How much less the first step says about the last one than about its own element.
    distance: float = 0.0

    @cached_property
    def nodes(self) -> Nodes:
        targets = self.targets
        return targets[np.concatenate(([True], targets[1:] != targets[:-1]))] if len(targets) else targets


class Search:
    """`within_record` says that the forest's roots are records, which a path can start from."""

    def __init__(
        self, features: Features, judge: Judge, within_record: bool = False, most_vague: float = VAGUE
    ) -> None:
        self.most_vague = most_vague
        self.features = features
        self.forest: Forest = features.forest
        self.judge = judge
        self.within_record = within_record
        self._verdicts: dict[bytes, Verdict] = {}
        self._priced: dict[tuple[int, bool], list[Feature]] = {}

    def best(self, starts: Sequence[tuple[Step, float]], limit: float, most: int = 3) -> list[Scored]:
        """The best paths that end in one of `starts`, or refine it, and score under `limit`."""
        drafts: list[_Draft] = []
        for step, cost in starts:
            nodes = np.flatnonzero(self.forest.mask(step))
            drafts.append(_Draft((step,), nodes, nodes, cost, self._vagueness_of(step, nodes)))
        found: list[Scored] = []
        seen: set[Path] = set()
        for _ in range(MAX_ROUNDS):
            ranked: dict[tuple[bytes, bytes], tuple[float, float, _Draft]] = {}
            for draft in drafts:
                if draft.path in seen:
                    continue
                seen.add(draft.path)
                verdict = self._verdict(draft.nodes)
                score = draft.cost + draft.vagueness + verdict.loss
                if score < limit + 0.5:
                    found.append(Scored(score, draft.path, draft.vagueness, draft.nodes))
                    limit = min(limit, score)
                bound = draft.cost + verdict.floor + min(draft.vagueness, draft.distance) + 0.25
                promise = draft.cost + verdict.floor + verdict.impurity + 0.6 * draft.vagueness
                key = draft.targets.tobytes(), draft.tops.tobytes()
                if (
                    draft.path
                    and draft.path[0].axis == INSIDE
                    and (key not in ranked or promise < ranked[key][0])
                ):
                    ranked[key] = promise, bound, draft
            beam = sorted(
                (entry for entry in ranked.values() if entry[1] < limit), key=lambda entry: entry[0]
            )
            drafts = [
                grown
                for _, bound, draft in beam[: 2 if self.features.is_exhausted else BEAM_WIDTH]
                for grown in self._grown(draft, room=limit - bound + 0.25)
            ]
        return sorted(found, key=lambda scored: (round(scored.score, 6), len(scored.path)))[:most]

    def _verdict(self, nodes: Nodes) -> Verdict:
        key = nodes.tobytes()
        if key not in self._verdicts:
            self._verdicts[key] = self.judge.verdict(nodes)
        return self._verdicts[key]

    def _vagueness_of(self, step: Step, nodes: Nodes) -> float:
        passed = (f for node in nodes[:1].tolist() if step.tests for f in self.features.of(node))
        return min(
            [
                self.most_vague,
                self._tag_vagueness(step.tag),
                *(f.vagueness for f in passed if f.test in step.tests),
            ]
        )

    def _tag_vagueness(self, tag: str) -> float:
        """A record has few elements, so there a tag says more."""
        vagueness = tag_vagueness(tag)
        return (0.4 if vagueness < 2 else 0.8) * vagueness if self.within_record else vagueness

    def _grown(self, draft: _Draft, room: float) -> Iterator[_Draft]:
        """The drafts one move away that match fewer nodes, say more, or open the way to a later move."""
        is_good = self.judge.good[draft.targets]
        seeds = _spread(draft.tops[is_good])
        strays = _spread(draft.tops[self.judge.bad[draft.targets]])
        for grown in self._moves(draft, seeds, strays, room):
            self.features.effort += 1
            is_bridge = (
                len(grown.path) > len(draft.path) and grown.path[1].axis == CHILD and not grown.path[0].tests
            )
            if len(grown.targets) and (
                is_bridge or grown.vagueness < draft.vagueness or len(grown.nodes) < len(draft.nodes)
            ):
                yield grown

    def _moves(self, draft: _Draft, seeds: list[int], strays: list[int], room: float) -> Iterator[_Draft]:
        forest = self.forest
        yield from self._narrowed(draft, self._own_features(draft, seeds, strays), room)
        if self.within_record:
            yield from self._anchored(draft)
        # A record's own element is already known, so it adds nothing to a path within it.
        climbs = [
            forest.ancestors(seed)[: -1 if self.within_record else None][:_FARTHEST_ANCESTOR]
            for seed in seeds
        ]
        parents = [(climb[0], 0.2) for climb in climbs if climb]
        outer = [(node, 0.25 + 0.1 * level) for climb in climbs for level, node in enumerate(climb)]
        # Pages give a list its meaning on its container, and a value on the row or the box that it is in.
        for axis, places in ((CHILD, parents), (INSIDE, outer)):
            for tag, base in self._opened(draft, axis, places):
                nodes = [(node, distance) for node, distance in places if forest.tags[node] == tag]
                yield from self._described(base, nodes, room - _LINK_COSTS[axis])
                if axis == INSIDE:
                    near = [(node, distance) for node, distance in nodes if distance < 0.7]
                    yield from self._beside(replace(base, distance=base.distance + 0.3), near, room - 0.3)
        yield from self._beside(draft, [(seed, 0.0) for seed in seeds], room)

    def _own_features(self, draft: _Draft, seeds: list[int], strays: list[int]) -> list[Feature]:
        if len(draft.path[0].tests) >= _MAX_TESTS:
            return []
        on_target = len(draft.path) == 1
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

    def _narrowed(self, draft: _Draft, features: Sequence[Feature], room: float) -> Iterator[_Draft]:
        """`draft` with one more test on its first step."""
        top = draft.path[0]
        tried: set[Test] = set(top.tests)
        for test, cost, vagueness in features:
            if cost < room and test not in tried and (test.kind != "position" or top.tag != "*"):
                tried.add(test)
                kept = self.forest.mask(Step(top.tag, (test,)))[draft.tops]
                yield _Draft(
                    (Step(top.tag, (*top.tests, test)), *draft.path[1:]),
                    draft.targets[kept],
                    draft.tops[kept],
                    draft.cost + cost,
                    min(draft.vagueness, vagueness + draft.distance),
                    draft.distance,
                )

    def _anchored(self, draft: _Draft) -> Iterator[_Draft]:
        top = draft.path[0]
        kept = self.forest.is_root[self.forest.parent[draft.tops]]
        vagueness = min(draft.vagueness, 1.3 + draft.distance)
        path = (top._replace(axis=CHILD), *draft.path[1:])
        yield _Draft(path, draft.targets[kept], draft.tops[kept], draft.cost + 0.25, vagueness)
        if len(draft.path) == 1 and not top.tests:
            roots = draft.targets[self.forest.is_root[draft.targets]]
            yield _Draft((), roots, roots, draft.cost, 0.7)

    def _opened(
        self, draft: _Draft, axis: str, places: list[tuple[int, float]]
    ) -> Iterator[tuple[str, _Draft]]:
        """`draft` after a new first step without tests, for each tag among `places`."""
        forest = self.forest
        tags = dict.fromkeys(forest.tags[node] for node, _ in places)
        if axis == INSIDE and tags:
            targets, tops = _all_ancestors(forest, draft.targets, draft.tops)
        else:
            targets, tops = draft.targets, (forest.parent if axis == CHILD else forest.previous)[draft.tops]
        for tag in tags:
            if axis == LATER:
                tops = forest.previous_with_tag(tag)[draft.tops]
            kept = forest.mask(Step(tag))[tops]
            path = (Step(tag), draft.path[0]._replace(axis=axis), *draft.path[1:])
            # A tbody comes and goes with the tool that wrote or saved the page.
            cost = draft.cost + _LINK_COSTS[axis] + 0.5 * (tag == "tbody" or (tag, axis) == ("table", CHILD))
            yield tag, _Draft(path, targets[kept], tops[kept], cost, draft.vagueness, draft.distance)

    def _described(self, base: _Draft, nodes: list[tuple[int, float]], room: float) -> Iterator[_Draft]:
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

    def _beside(self, draft: _Draft, nodes: list[tuple[int, float]], room: float) -> Iterator[_Draft]:
        """`draft` after a sibling of its first step: a caption, an icon or a heading."""
        forest = self.forest
        if draft.path[0].tag == "body":
            return
        before = [(int(forest.previous[node]), 0.1) for node, _ in nodes if forest.previous[node] != NONE]
        earlier = []
        for node, _ in nodes:
            tags = set()
            for _ in range(12):
                if (node := int(forest.previous[node])) == NONE:
                    break
                if forest.tags[node] not in tags and forest.tags[node] != draft.path[0].tag:
                    tags.add(forest.tags[node])
                    earlier.append((node, 0.15))
        for axis, places in ((NEXT, before), (LATER, earlier)):
            for tag, base in self._opened(draft, axis, places):
                with_tag = [place for place in places if forest.tags[place[0]] == tag]
                for grown in self._described(base, with_tag, room - _LINK_COSTS[axis]):
                    tests = grown.path[0].tests
                    grown.cost += 0.5 * (axis == NEXT and len(draft.path) == 1 and self.judge.wants_several)
                    if not tests or tests[0].kind not in (
                        "text",
                        "starts",
                    ):  # Only its words make a neighbour a caption.
                        grown.cost += 2.6 if not tests else 0.6 if tag != draft.path[0].tag else 1.6
                        grown.vagueness = min(draft.vagueness, grown.vagueness + 0.5)
                    yield grown


def _all_ancestors(forest: Forest, targets: Nodes, tops: Nodes) -> tuple[Nodes, Nodes]:
    """Each target paired with every ancestor of its top, in the order of the targets."""
    first = np.concatenate(([True], targets[1:] != targets[:-1]))
    # A target's tops are on one line of descent, so the deepest has all of their ancestors.
    targets, tops = targets[first], np.maximum.reduceat(tops, np.flatnonzero(first))
    levels: list[Nodes] = []
    while len(levels) < 4 * _FARTHEST_ANCESTOR and (tops := forest.parent[tops]).max() != NONE:
        levels.append(tops)
    table = np.array(levels, dtype=np.intp).reshape(len(levels), len(targets)).T
    rows, columns = np.nonzero(table != NONE)
    return targets[rows], table[rows, columns]


def _spread(nodes: Nodes) -> list[int]:
    """A few of `nodes`, from first to last."""
    picks = np.linspace(0, len(nodes) - 1, min(len(nodes), _SEEDS)).astype(np.intp)
    return list(dict.fromkeys(nodes[picks].tolist()))
