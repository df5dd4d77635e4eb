"""Labels that cannot all be right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from itertools import combinations

from ..errors import LabelError
from ..examples.example import Example, LabelledRecord, labels_in
from ..values.texts import value_key
from ..wrappers import Wrapper
from .alignment import find_cores, spots_in
from .training import Labelled, Training

_MAX_RECORDS = 40
_FEW_RECORDS = 4


def merged(examples: Sequence[Example]) -> list[Example]:
    """One example for each page, however often it is labelled."""
    by_source: dict[str, Example] = {}
    for example in examples:
        source = example.page.source
        by_source[source] = _merge(by_source[source], example) if source in by_source else example
    for example in by_source.values():
        _check_rejections(example)
    return list(by_source.values())


def _merge(one: Example, other: Example) -> Example:
    both = copy(one)
    both.records, both._record_origins = (
        list(one.records),
        [one._origin_of(n) for n in range(len(one.records))],
    )
    known = {frozenset(_values(record).items()) for record in one.records}
    for number, record in enumerate(other.records):
        if frozenset(_values(record).items()) in known:
            continue
        origin = other._origin_of(number)
        twin = next((n for n, old in enumerate(one.records) if _agree(old, record, in_part=True)), None)
        if twin is not None and _agree(one.records[twin], record):
            both.records[twin] = {**one.records[twin], **record}
        elif twin is not None and len(one.records) == len(other.records) == 1:
            raise _contradiction(
                f"{one._origin_of(twin)} and {origin} label the same page", one.records[twin], record
            )
        elif one.complete:
            raise _contradiction(
                f'{one.origin} is "complete", but {origin} gives the same page another record', record
            )
        else:
            both.records.append(record)
            both._record_origins.append(origin)
    if other.complete and len(both.records) > len(other.records):
        raise _contradiction(
            f'{other.origin} is "complete", but {one.origin} gives the same page another record'
        )
    both.complete, both.next_page = one.complete or other.complete, one.next_page or other.next_page
    both.rejected_records = [*one.rejected_records, *other.rejected_records]
    names = {**one.rejected_values, **other.rejected_values}
    both.rejected_values = {
        n: [*one.rejected_values.get(n, ()), *other.rejected_values.get(n, ())] for n in names
    }
    return both


def _check_rejections(example: Example) -> None:
    for number, record in enumerate(
        example.records if example.rejected_values or example.rejected_records else ()
    ):
        values = _values(record)
        for name, labels in example.rejected_values.items():
            if clash := [label for label in labels if value_key(label) in values.get(name, ())]:
                place = f'{example._origin_of(number)}, field "{name}"'
                raise _contradiction(
                    f'{place} has {clash[0]!r}, which is also among the page\'s "rejected_values"'
                )
        if any(
            _values(rejected) and _values(rejected).items() <= values.items()
            for rejected in example.rejected_records
        ):
            raise _contradiction(
                f'{example._origin_of(number)} is also among the page\'s "rejected_records"', record
            )


def check_consistent(training: Training, unfitted: Collection[str], patched: Collection[str]) -> None:
    """Look for the cause, among the fields that no rule fits and those that needed several."""
    places = _Places(training)
    for one, other in combinations(places.records, 2):
        for name, second in combinations(sorted({*unfitted, *patched}), 2):
            if places.are_swapped(one, other, name, second):
                raise _contradiction(
                    f'{one.origin} and {other.origin} have "{name}" and "{second}" the other way round',
                    *({field: record.labels[field] for field in (name, second)} for record in (one, other)),
                )
    for name in sorted(unfitted):
        for one, other in places.disagreements(name):
            raise _contradiction(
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
                    raise _contradiction(f'{record.origin} takes "{a}" and "{b}" from {where}', record.labels)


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


def _values(record: LabelledRecord) -> dict[str, frozenset[object]]:
    return {
        name: frozenset(map(value_key, labels))
        for name, value in record.items()
        if (labels := labels_in(value))
    }


def _agree(one: LabelledRecord, other: LabelledRecord, in_part: bool = False) -> bool:
    a, b = _values(one), _values(other)
    return (any if in_part else all)(a[name] == b[name] for name in a.keys() & b.keys())


def _contradiction(cause: str, *records: LabelledRecord) -> LabelError:
    shown = f" ({' against '.join(str(record)[:200] for record in records)})" if records else ""
    return LabelError(f"The labels contradict each other: {cause}{shown}. Correct or remove one of them.")
