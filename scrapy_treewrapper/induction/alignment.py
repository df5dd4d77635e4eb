"""Finds where each labelled record stands, although its values may occur all over the page.

A record's core is the smallest element that holds all of its values. The cores are chosen jointly: small,
made of whole texts, and alike from record to record.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from .forest import NONE
from .spots import Spot, Wanted
from .training import Labelled, Training

_MAX_PIVOTS = 150


class Core(NamedTuple):
    node: int
    #: A spot of the record's rarest value.
    pivot: Spot
    cost: float


def find_cores(training: Training, shared: Collection[str] = ()) -> dict[Labelled, Core]:
    forest = training.forest
    options = {record: _cores(training, own) for record in training.records if (own := own_labels(record, shared))}
    lines: dict[int, tuple[str, ...]] = {}
    votes: Counter[object] = Counter()
    for cores in options.values():
        for core in cores:
            lines.setdefault(core.node, tuple(forest.tags[n] for n in (core.node, *forest.ancestors(core.node))))
        votes.update({key for core in cores for key in _keys(training, core, lines)})
    chosen: dict[Labelled, Core] = {}
    taken: set[Spot] = set()
    last: dict[int, int] = {}
    for record, cores in options.items():

        def cost(core: Core, page: int = record.page) -> float:
            agreement = sum(votes[key] for key in _keys(training, core, lines)) / len(options)
            is_out_of_order = core.pivot.tick < last.get(page, NONE)
            return core.cost - 2 * agreement + 5 * (core.pivot in taken) + 0.3 * is_out_of_order

        chosen[record] = core = min(cores, key=cost)
        taken.add(core.pivot)
        last[record.page] = core.pivot.tick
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
        # A value that is by chance a part of another would make the core too small, so look a little further.
        options = []
        for outer in (node, *forest.ancestors(node)[:3]):
            within = (spots_in(one, outer, forest.ends[outer])[:50] for one in labels if one is not rarest)
            doubt = sum(min((spot.doubt for spot in spots), default=5) for spots in within)
            options.append(Core(outer, pivot, pivot.doubt + doubt + 0.5 * math.log2(forest.ends[outer] - outer + 3)))
        cores.append(min(options, key=lambda core: core.cost))
    return cores


def _keys(training: Training, core: Core, lines: dict[int, tuple[str, ...]]) -> tuple[object, ...]:
    """What cores of one kind have in common."""
    element = training.forest.elements[core.node]
    return lines[core.node], (element.tag, tuple(element.get("class", "").split()[:1])), lines[core.node][-6:-1] + ("",)
