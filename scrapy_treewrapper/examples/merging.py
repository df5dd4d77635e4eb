"""One example for each page, however often it is labelled."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from ..documents.page import Page
from ..errors import LabelError
from ..values.texts import value_key
from .example import Example, LabelledRecord, dotted_labels, labels_in, records_in, rejections_in
from .places import Place, Places
from .spots import Spots
from .stored_places import places_on

#: A field's dotted name and one of its values, or None if the record is said to lack it.
_Claim: TypeAlias = tuple[str, Hashable]
_Places: TypeAlias = dict[tuple[int | str, ...], list[Place]]

_CANDIDATES = 20  # A value that more records share than this does not tell them apart.


def merged(examples: Sequence[Example]) -> list[Example]:
    by_source: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        by_source[example.page.source].append(example)
    result = []
    for example, *others in by_source.values():
        merger = _Merger(example.page)
        for other in others:
            example = merger.examples(example, other)
        _check_rejections(example)
        result.append(example)
    return result


def joined(example: Example, starts: list[int]) -> Example:
    """`example`, whose records were written in parts that begin at `starts`, without those said twice."""
    placed = _records_of(example, example.places)
    merger = _Merger(example.page, refuses=False)
    records = placed[: starts[0]]
    for start, stop in zip(starts, [*starts[1:], len(placed)], strict=True):
        records = merger.lists(records, placed[start:stop])
    return _with_records(example, records)


def contradiction(cause: str, *records: LabelledRecord) -> LabelError:
    shown = f" ({' against '.join(str(record)[:200] for record in records)})" if records else ""
    return LabelError(f"The labels contradict each other: {cause}{shown}. Correct or remove one of them.")


@dataclass
class _PlacedRecord:
    """A record at any level, with where it was written and where its labels were pointed out."""

    record: LabelledRecord
    origin: str
    #: As in `Places.labels`, without the part of the key that leads to this record.
    places: _Places

    @cached_property
    def values(self) -> set[_Claim]:
        return _values(self.record)

    @cached_property
    def claims(self) -> set[_Claim]:
        return self.values | {(name, None) for name, value in self.record.items() if value in (None, [])}

    def inner(self, name: str) -> list[_PlacedRecord]:
        records = records_in(self.record.get(name))
        places = {key[1:]: found for key, found in self.places.items() if key[0] == name and len(key) > 1}
        return _placed_records(records, [self.origin] * len(records), places)


def _placed_records(
    records: list[LabelledRecord], origins: list[str], places: _Places
) -> list[_PlacedRecord]:
    placed = [_PlacedRecord(record, origin, {}) for record, origin in zip(records, origins, strict=True)]
    for (number, *key), found in places.items():
        if isinstance(number, int) and number < len(placed):
            placed[number].places[tuple(key)] = found
    return placed


def _records_of(example: Example, places: Places) -> list[_PlacedRecord]:
    origins = [example.origin_of(number) for number in range(len(example.records))]
    return _placed_records(example.records, origins, places.labels)


def _with_records(example: Example, records: list[_PlacedRecord]) -> Example:
    changed = copy(example)
    changed.records = [placed.record for placed in records]
    changed.record_origins = [placed.origin for placed in records]
    changed.places = Places(
        {(n, *key): found for n, placed in enumerate(records) for key, found in placed.places.items()},
        dict(example.places.rejected_records),
        dict(example.places.rejected_values),
    )
    return changed


class _Merger:
    def __init__(self, page: Page, refuses: bool = True) -> None:
        self._spots = Spots(page)
        #: Whether two labels that give one record different values are an error, or two records.
        self._refuses = refuses

    def examples(self, one: Example, other: Example) -> Example:
        places = places_on(one.page, other)
        old, new = _records_of(one, one.places), _records_of(other, places)
        records = self.lists(old, new, is_closed=one.complete or other.complete)
        for whole, part in ((one, other), (other, one)):
            if whole.complete and len(records) > len(whole.records):
                extra = records[len(old) :] if whole is one else []
                raise contradiction(
                    f'{whole.origin} is "complete", but {extra[0].origin if extra else part.origin} '
                    "gives the same page another record",
                    *(placed.record for placed in extra[:1]),
                )
        both = _with_records(one, records)
        both.complete, both.next_page = one.complete or other.complete, one.next_page or other.next_page
        both.rejected_records = [*one.rejected_records, *other.rejected_records]
        both.rejected_values = {
            name: [*one.rejected_values.get(name, ()), *other.rejected_values.get(name, ())]
            for name in {**one.rejected_values, **other.rejected_values}
        }
        for number, element in places.rejected_records.items():
            both.places.rejected_records[len(one.rejected_records) + number] = element
        for (name, number), element in places.rejected_values.items():
            both.places.rejected_values[name, len(one.rejected_values.get(name, ())) + number] = element
        return both

    def lists(
        self, old: list[_PlacedRecord], new: list[_PlacedRecord], is_closed: bool = False
    ) -> list[_PlacedRecord]:
        """`old` with the records of `new` merged in. With `is_closed`, one of them lists every record."""
        holders: dict[_Claim, list[int]] = defaultdict(list)
        for number, placed in enumerate(old):
            for value in placed.values:
                holders[value].append(number)
        result = list(old)
        taken: set[int] = set()
        is_only_pair = len(old) == len(new) == 1
        for placed in new:
            shared = Counter(n for value in placed.values for n in _first_free(holders[value], taken))
            candidates = sorted(shared, key=lambda number: (-shared[number], number))
            if is_only_pair and (is_closed or not placed.values or not old[0].values):
                candidates = [0]
            twins = (n for n in candidates if self._are_one(old[n], placed, is_closed, is_only_pair))
            if (twin := next(twins, None)) is None:
                result.append(placed)
            else:
                result[twin] = self._records(old[twin], placed)
                taken.add(twin)
        return result

    def _are_one(self, one: _PlacedRecord, other: _PlacedRecord, is_closed: bool, is_only_pair: bool) -> bool:
        """Whether two labels are of one record. Sharing a brand or a price does not make them so."""
        agree = _agree(one.record, other.record)
        if not agree and not (self._refuses and is_only_pair):
            return False
        pointed = [key for key in one.places.keys() & other.places.keys() if _is_single(one.record, key)]
        if pointed and not any(set(one.places[key]) & set(other.places[key]) for key in pointed):
            return False
        if agree and (is_closed or pointed or one.claims <= other.claims or other.claims <= one.claims):
            return True
        counts = [self._spots.times(key) for _, key in one.values & other.values]
        if agree:
            return 1 in counts or (is_only_pair and not any(counts))
        # A heading stands once too, and belongs to every record under it.
        differing = one.values - other.values, other.values - one.values
        if set(counts) == {1} and not self._spots.are_alike(*differing):
            raise contradiction(
                f"{one.origin} and {other.origin} label the same page", one.record, other.record
            )
        return False

    def _records(self, one: _PlacedRecord, other: _PlacedRecord) -> _PlacedRecord:
        record = one.record | {name: value for name, value in other.record.items() if name not in one.record}
        places: _Places = {key: found for key, found in (other.places | one.places).items() if len(key) == 1}
        for name in record:
            mine, theirs = one.record.get(name), other.record.get(name)
            is_list = isinstance(mine, list) or isinstance(theirs, list)
            old, new = one.inner(name), other.inner(name)
            if old or new:
                inner = self.lists(old, new, is_closed=not is_list)
                record[name] = [placed.record for placed in inner] if is_list else inner[0].record
                for number, placed in enumerate(inner):
                    places.update({(name, number, *key): found for key, found in placed.places.items()})
            elif is_list:
                known = set(map(value_key, labels_in(mine)))
                record[name] = labels_in(mine) + [v for v in labels_in(theirs) if value_key(v) not in known]
                if found := [*one.places.get((name,), ()), *other.places.get((name,), ())]:
                    places[name,] = list(dict.fromkeys(found))
        return _PlacedRecord(record, one.origin, places)


def _first_free(numbers: list[int], taken: set[int]) -> list[int]:
    numbers[:_CANDIDATES] = [number for number in numbers[:_CANDIDATES] if number not in taken]
    return [number for number in numbers[:_CANDIDATES] if number not in taken]


def _is_single(record: LabelledRecord, key: tuple[int | str, ...]) -> bool:
    return len(key) == 1 and not isinstance(record.get(str(key[0])), list)


def _values(record: LabelledRecord, prefix: str = "") -> set[_Claim]:
    return {(name, value_key(label)) for name, label in dotted_labels(record, prefix)}


def _agree(one: LabelledRecord, other: LabelledRecord) -> bool:
    """Whether both can be true of one record. Two lists can, since each may be a sample."""
    for name in one.keys() & other.keys():
        a, b = one[name], other[name]
        if bool(labels_in(a)) != bool(labels_in(b)) or bool(records_in(a)) != bool(records_in(b)):
            return False
        if isinstance(a, list) or isinstance(b, list) or a is None or b is None:
            continue
        if isinstance(a, dict) and isinstance(b, dict):
            if not _agree(a, b):
                return False
        elif _values({name: a}) != _values({name: b}):
            return False
    return True


def _check_rejections(example: Example) -> None:
    """A rejection that has a place may equal a label: it is a copy elsewhere, such as a sponsored one."""
    places = example.places
    values = {
        (name, value_key(label))
        for name, labels in example.rejected_values.items()
        for number, label in enumerate(labels)
        if (name, number) not in places.rejected_values
    }
    records = [
        (prefix, _values(record, prefix))
        for number, rejected in enumerate(example.rejected_records)
        if number not in places.rejected_records
        for prefix, record in rejections_in(rejected)
    ]
    if not values and not records:
        return
    for number, record in enumerate(example.records):
        origin = example.origin_of(number)
        for name, label in dotted_labels(record):
            if (name, value_key(label)) in values:
                raise contradiction(
                    f'{origin}, field "{name}" has {label!r}, which is also among the page\'s '
                    '"rejected_values"'
                )
        for level, inner in _with_inner(record):
            own = _values(inner, level)
            if any(prefix == level and rejected <= own for prefix, rejected in records):
                what = f'{origin}, a record of "{level[:-1]}",' if level else origin
                raise contradiction(f'{what} is also among the page\'s "rejected_records"', inner)


def _with_inner(record: LabelledRecord, prefix: str = "") -> Iterator[tuple[str, LabelledRecord]]:
    yield prefix, record
    for name, value in record.items():
        for inner in records_in(value):
            yield from _with_inner(inner, f"{prefix}{name}.")
