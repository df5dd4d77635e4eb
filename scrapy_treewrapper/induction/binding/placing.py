"""Places the labelled records. A value can stand on a page many times, so its spot is chosen jointly."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...examples.example import Label, dotted_labels
from ...judgement.sampling import spread
from ...template.forest import NONE
from ..costs import LABEL_WRONG, LARGE, SLIGHT
from ..lessons import Lesson, Taught
from .spots import Finder, Spot, Wanted

_MAX_BINDINGS = 2
_MAX_PIVOTS = 12
_LABELS_PER_FIELD = 3
_NEAREST = 4
_SHORT = 3
_VOTING_SPOTS = 60


class Placed(NamedTuple):
    """One way in which a record stands in its scope."""

    record: Taught
    scope: int
    #: The spot of its most telling label.
    pivot: Spot
    #: By dotted field.
    spots: dict[str, list[Spot]]
    cost: float
    #: The fields whose label is so short that it stands in many places. They do not shape the record.
    weak: frozenset[str] = frozenset()

    def sure_spots(self, left_out: Container[str] = ()) -> list[Spot]:
        fields = (
            spots for name, spots in self.spots.items() if name not in left_out and name not in self.weak
        )
        return [self.pivot, *(spot for spots in fields for spot in spots)]


@dataclass(eq=False)
class _Record:
    taught: Taught
    scope: int
    wanted: dict[str, list[Wanted]]


def bindings(finder: Finder, lessons: Sequence[Lesson]) -> list[list[Placed]]:
    """The likeliest ways to place all records, each with its key values in one kind of element."""
    records = [
        _Record(taught, scope, wanted)
        for scope, lesson in enumerate(lessons)
        for taught in lesson.records
        if (wanted := _wanted(finder, taught, scope))
    ]
    placer = _Placer(finder, records)
    options = {record: placer.options(record) for record in records}
    votes = Counter(
        kind for found in options.values() for kind in dict.fromkeys(placer.signature(p.pivot) for p in found)
    )
    chosen = sorted(
        (placer.choose(options, kind) for kind, _ in votes.most_common(6)), key=lambda one: one[0]
    )
    distinct = {tuple(placed.pivot.node for placed in binding): binding for _, binding in reversed(chosen)}
    ranked = list(dict.fromkeys(tuple(placed.pivot.node for placed in binding) for _, binding in chosen))
    return [distinct[pivots] for pivots in ranked[:_MAX_BINDINGS]]


def _wanted(finder: Finder, taught: Taught, scope: int) -> dict[str, list[Wanted]]:
    labels: dict[str, list[Wanted]] = {}
    by_name: dict[str, list[Label]] = {}
    for name, label in dotted_labels(taught.labels):
        if not isinstance(label, bool):
            by_name.setdefault(name, []).append(label)
    for name, values in by_name.items():
        for label in spread(values, _LABELS_PER_FIELD):
            if (one := finder.find(label, scope, taught.places.get((name,), ()))).spots:
                labels.setdefault(name, []).append(one)
    return labels


class _Placer:
    def __init__(self, finder: Finder, records: list[_Record]) -> None:
        self.forest = finder.forest
        self.records = records
        self._signatures: dict[tuple[int, str], Hashable] = {}
        self._whole: dict[Wanted, list[Spot]] = {}
        #: For each field, how many records have it, and how many of those have each kind of spot for it.
        self.having = Counter(name for record in records for name in record.wanted)
        self.votes = Counter(
            (name, signature)
            for record in records
            for name, (one, *_) in record.wanted.items()
            for signature in {self.signature(spot) for spot in self._likely(one)[:_VOTING_SPOTS]}
        )
        self.keys = sorted(self.having, key=self._vagueness)

    def signature(self, spot: Spot) -> Hashable:
        key = spot.node, spot.attribute
        if key not in self._signatures:
            line = [spot.node, *self.forest.ancestors(spot.node, 3)]
            line = (
                line[1:]
                if self.forest.tags[spot.node] in ("b", "em", "strong", "mark") and line[1:]
                else line[:3]
            )
            self._signatures[key] = (
                spot.attribute,
                self.forest.embedded_root_of(spot.node) != NONE,
                *map(self.forest.kind, line),
            )
        return self._signatures[key]

    def _likely(self, one: Wanted) -> list[Spot]:
        if one not in self._whole:
            self._whole[one] = [spot for spot in one.spots if spot.is_whole] or one.spots
        return self._whole[one]

    def _vagueness(self, name: str) -> float:
        """How badly a field's values tell the records apart."""
        ones = [(record.scope, record.wanted[name][0]) for record in self.records if name in record.wanted]
        distinct = len({(scope, one.label) for scope, one in ones})
        spots = sum(
            math.log2(len(one.spots)) + min(s.doubt for s in one.spots[:20]) for _, one in ones
        ) / len(ones)
        is_short = sum(len(str(one.label)) < 4 for _, one in ones) / len(ones)
        return 8 * (1 - distinct / len(self.records)) + spots / 2 + 2 * is_short + 2 * ("." in name)

    def options(self, record: _Record) -> list[Placed]:
        key = next(name for name in self.keys if name in record.wanted)
        one = record.wanted[key][0]
        twins = 0 if len(one.spots) <= _MAX_PIVOTS else len(self.records)
        pivots = sorted(one.spots, key=lambda spot: self._doubt(key, spot))[: _MAX_PIVOTS + min(twins, 40)]
        return [self._around(record, key, pivot) for pivot in sorted(pivots)]

    def _around(self, record: _Record, key: str, pivot: Spot) -> Placed:
        spots: dict[str, list[Spot]] = {}
        total = self._doubt(key, pivot)
        for name, ones in record.wanted.items():
            for one in ones:
                if one is record.wanted[key][0] and name == key and name not in spots:
                    cost, spot = 0.0, pivot
                else:
                    cost, spot = min((self._cost(name, s, pivot), s) for s in self._near(one, pivot))
                spots.setdefault(name, []).append(spot)
                total += cost / len(ones)
        weak = (
            n
            for n, (one, *_) in record.wanted.items()
            if len(str(one.label)) <= _SHORT and one.spots[1:] and one.clicked == NONE
        )
        return Placed(record.taught, record.scope, pivot, spots, total, frozenset(weak))

    def _near(self, one: Wanted, pivot: Spot) -> Iterator[Spot]:
        for spots in (one.spots,) if len(one.spots) <= 2 * _NEAREST else (one.spots, self._likely(one)):
            at = bisect_left(spots, (pivot.tick,))
            yield from spots[max(0, at - _NEAREST) : at + _NEAREST]

    def _doubt(self, name: str, spot: Spot) -> float:
        agreement = max(self.votes[name, self.signature(spot)], 1) / self.having[name]
        is_embedded = self.forest.embedded_root_of(spot.node) != NONE
        return spot.doubt + LARGE * (1 - agreement) + (SLIGHT if is_embedded else 0)

    def _cost(self, name: str, spot: Spot, pivot: Spot) -> float:
        holder = self.forest.common_ancestor([spot.node, pivot.node])
        size = self.forest.ends[holder] - holder
        return self._doubt(name, spot) + SLIGHT * math.log2((1 + abs(spot.tick - pivot.tick)) * size)

    def choose(self, options: dict[_Record, list[Placed]], signature: Hashable) -> tuple[float, list[Placed]]:
        """Each record takes a pivot of its own, where it can of this kind and after the one before."""
        taken: set[Spot] = set()
        binding: list[Placed] = []
        total = 0.0
        for record in self.records:
            last = binding[-1].pivot.tick if binding and binding[-1].scope == record.scope else NONE
            costs = [
                placed.cost
                + (LARGE if self.signature(placed.pivot) != signature else 0)
                + (SLIGHT if placed.pivot.tick < last else 0)
                + (LABEL_WRONG.first if placed.pivot in taken else 0)
                for placed in options[record]
            ]
            binding.append(options[record][costs.index(min(costs))])
            taken.add(binding[-1].pivot)
            total += min(costs)
        return total, binding
