"""Finds where each labelled record stands, although its values may occur all over the page.

A record's core is the smallest element that holds all of its values. The cores are chosen jointly: small,
made of whole texts, and alike from record to record.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median
from typing import NamedTuple

from .forest import NONE, Forest
from .spots import Spot, Wanted
from .training import Labelled, Training

_MAX_PIVOTS = 150
_MAX_CLIMB = 10


class Core(NamedTuple):
    node: int
    #: A spot of the record's rarest value.
    pivot: Spot
    cost: float


def find_cores(training: Training, shared: Collection[str] = ()) -> dict[Labelled, Core]:
    forest = training.forest
    options = {
        record: _cores(training, own) for record in training.records if (own := own_labels(record, shared))
    }
    kinds = {core.node: _kinds(forest, core.node) for cores in options.values() for core in cores}
    chosen = {record: min(cores, key=lambda core: core.cost) for record, cores in options.items()}
    for _ in range(2):
        votes = Counter(kind for core in chosen.values() for kind in kinds[core.node])
        pivots = sorted({core.pivot.node for core in chosen.values()})
        taken: set[Spot] = set()
        last = NONE
        for record, cores in options.items():
            mine, ranked = chosen[record], []
            for core in cores:
                agreeing = sum(votes[kind] - (kind in kinds[mine.node]) for kind in kinds[core.node])
                held = pivots[(at := bisect_left(pivots, core.node)) : at + 2]
                holds_others = any(forest.holds(core.node, n) and n != core.pivot.node for n in held)
                cost = core.cost - 1.5 * agreeing / len(options) + 2 * holds_others
                ranked.append((cost + 8 * (core.pivot in taken) + 0.3 * (core.pivot.tick < last), core))
            chosen[record] = core = min(ranked)[1]
            taken.add(core.pivot)
            last = core.pivot.tick
    return chosen


def own_labels(record: Labelled, shared: Collection[str]) -> list[Wanted]:
    return [one for name, wanted in record.wanted.items() if name not in shared for one in wanted]


def shared_fields(training: Training, cores: dict[Labelled, Core]) -> set[str]:
    """The fields whose one value on the page serves several records, as a heading over them does."""
    users: dict[tuple[str, int, object], list[Labelled]] = {}
    for record in cores:
        for name, wanted in record.wanted.items():
            if len(record.wanted) > 1:
                users.setdefault((name, record.page, wanted[0].label), []).append(record)
    evidence: Counter[str] = Counter()
    for (name, _, _), records in users.items():
        if len(records) > 1:
            ticks = sorted(cores[record].pivot.tick for record in records)
            spots = records[0].wanted[name][0].spots
            least = min(spot.doubt for spot in spots) + 1
            between = sum(ticks[0] <= spot.tick <= ticks[-1] for spot in spots if spot.doubt < least)
            evidence[name] += 1 if between < len(records) - 1 else -1
    shared = {name for name, count in evidence.items() if count > 0}
    return shared if len(shared) < len(training.schema.fields) else set()


def spots_in(one: Wanted, start: int, stop: int) -> Sequence[Spot]:
    """The label's spots in the elements with numbers from `start` up to `stop`."""
    return one.spots[bisect_left(one.spots, (start,)) : bisect_left(one.spots, (stop,))]


def _cores(training: Training, labels: list[Wanted]) -> list[Core]:
    forest = training.forest
    rarest = min(labels, key=lambda one: (min(spot.doubt for spot in one.spots) >= 1, len(one.spots)))
    cores = []
    for pivot in sorted(rarest.spots, key=lambda spot: spot.doubt)[:_MAX_PIVOTS]:
        node = pivot.node
        for one in labels:
            while not spots_in(one, node, forest.ends[node]) and forest.parents[node] != NONE:
                node = forest.parents[node]
        # A value that is by chance a part of another would make the core too small, so look further out.
        least = math.inf
        for outer in (node, *forest.ancestors(node, _MAX_CLIMB)):
            doubt = sum(
                _doubt(one, spots_in(one, outer, forest.ends[outer])[:200])
                for one in labels
                if one is not rarest
            )
            if doubt < least:
                least = doubt
                cores.append(
                    Core(outer, pivot, pivot.doubt + doubt + 0.4 * math.log2(forest.ends[outer] - outer + 3))
                )
            if doubt < 0.5:
                break
    return cores


def _doubt(one: Wanted, spots: Sequence[Spot]) -> float:
    """A very short label is a part of many things."""
    return min((spot.doubt for spot in spots), default=5) * (2 if len(str(one.label)) <= 3 else 1)


def _kinds(forest: Forest, node: int) -> tuple[object, ...]:
    """What the cores of one list have in common."""
    line = forest.lineage(node)
    return (
        line,
        (line[0], forest.elements[node].get("class", "").strip().partition(" ")[0], None),
        (None, *line[-6:]),
    )


def field_order(forest: Forest, cores: dict[Labelled, Core], names: Sequence[str]) -> tuple[str, ...]:
    """The fields in the order in which the page shows them within a record."""
    offsets: dict[str, list[float]] = {name: [] for name in names}
    for record, core in cores.items():
        for name in offsets.keys() & record.wanted.keys():
            spots = spots_in(record.wanted[name][0], core.node, forest.ends[core.node]) or [core.pivot]
            least = min(spot.doubt for spot in spots)
            spot = min(spots, key=lambda s: (s.doubt > least + 0.5, abs(s.tick - core.pivot.tick), s.doubt))
            # An element's attributes come before its text, and that before the text that follows it.
            within_tick = 0 if spot.attribute else 0.3 if spot.node == spot.tick else 0.6
            offsets[name].append(spot.tick - core.pivot.tick + within_tick)
    return tuple(sorted(names, key=lambda name: median(offsets[name] or [0])))
