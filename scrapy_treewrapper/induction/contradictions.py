"""Labels that cannot all be right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations

from ..examples.example import labels_in
from ..examples.merging import contradiction
from ..wrappers import Wrapper
from .alignment import find_cores, spots_in
from .training import Labelled, Training

_MAX_RECORDS = 40
_FEW_RECORDS = 4


def check_consistent(training: Training, unfitted: Collection[str], patched: Collection[str]) -> None:
    """Look for the cause, among the fields that no rule fits and those that needed several."""
    places = _Places(training)
    for one, other in combinations(places.records, 2):
        for name, second in combinations(sorted({*unfitted, *patched}), 2):
            if places.are_swapped(one, other, name, second):
                raise contradiction(
                    f'{one.origin} and {other.origin} have "{name}" and "{second}" the other way round',
                    *({field: record.labels[field] for field in (name, second)} for record in (one, other)),
                )
    for name in sorted(unfitted):
        for one, other in places.disagreements(name):
            raise contradiction(
                f'{one.origin} and {other.origin} are built alike, but take "{name}" from different places',
                *({name: record.labels[name]} for record in (one, other)),
            )


def check_records_apart(training: Training, wrapper: Wrapper) -> None:
    """Refuse a record whose values stand in several of the records that the other labels define."""
    if len(training.records) > _FEW_RECORDS:  # Among many, it is outvoted and only reported.
        return
    for page, example in enumerate(training.examples):
        extracted = wrapper.extract(example.page)
        for record in (record for record in training.records if record.page == page):
            places = {
                name: {
                    n
                    for n, other in enumerate(extracted, 1)
                    if any(map(one.accepts, labels_in(other.get(name))))
                }
                for name, (one, *_) in record.wanted.items()
                if len(str(one.label)) > 3  # A shorter one is in other records by chance.
            }
            for a, b in combinations(places, 2):
                if places[a] and places[b] and not places[a] & places[b]:
                    where = f"the page's records {min(places[a])} and {min(places[b])}"
                    raise contradiction(f'{record.origin} takes "{a}" and "{b}" from {where}', record.labels)


class _Places:
    """Where in its record each label stands."""

    def __init__(self, training: Training) -> None:
        self.forest, self.text = training.forest, training.finder.text
        self.cores = {record: core.node for record, core in find_cores(training).items()}
        if training.is_one_per_page:
            self.cores = {record: self.forest.ranges[record.page].start for record in self.cores}
        # Records that share a core have no places of their own to compare.
        uses = Counter(self.cores.values())
        self.records = [record for record, node in self.cores.items() if uses[node] == 1][:_MAX_RECORDS]

    def are_swapped(self, one: Labelled, other: Labelled, name: str, second: str) -> bool:
        a, b, c, d = (self._kinds(record, field) for record in (one, other) for field in (name, second))
        return bool(a & d and b & c and not a & c and not b & d)

    def disagreements(self, name: str) -> Iterator[tuple[Labelled, Labelled]]:
        """Records of the same build whose labels differ in place, unless a clear majority settles it."""
        groups: dict[tuple[object, ...], list[Labelled]] = {}
        for record in self.records:
            if self._offsets(record, name):
                nodes = range(self.cores[record], self.forest.ends[self.cores[record]])
                groups.setdefault(tuple(map(self.forest.kind, nodes)), []).append(record)
        for group in groups.values():
            offsets = {record: self._offsets(record, name) for record in group}
            usual = max(
                group, key=lambda record: sum(bool(offsets[record] & other) for other in offsets.values())
            )
            odd = [record for record in group if not offsets[record] & offsets[usual]]
            if 4 * len(odd) >= sum(name in record.wanted for record in self.cores):
                yield usual, odd[0]

    def _nodes(self, record: Labelled, name: str) -> list[int]:
        core = self.cores[record]
        spots = (
            spots_in(record.wanted[name][0], core, self.forest.ends[core]) if name in record.wanted else ()
        )
        return [
            spot.node
            for spot in spots[:20]
            if spot.is_whole or not isinstance(record.wanted[name][0].label, str)
        ]

    def _offsets(self, record: Labelled, name: str) -> set[int]:
        return {node - self.cores[record] for node in self._nodes(record, name)}

    def _kinds(self, record: Labelled, name: str) -> set[object]:
        kinds: set[object] = set()
        for node in self._nodes(record, name):
            before = int(self.forest.previous[node])
            caption = (
                self.text.of(before)[:40] if before >= 0 and self.forest.tags[before] in ("th", "dt") else ""
            )
            tag, classes = self.forest.kind(node)
            is_placed = not classes and tag in ("td", "span", "div", "li")
            position = None if not is_placed else self.forest.kind(before) if before >= 0 else "first"
            kinds.add((tag, classes, caption, position))
        return kinds
