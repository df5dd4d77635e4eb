"""Checks an LR-Wrapper against the labels, and names the field that it fails on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from ...examples.example import Example, labels_in
from ...examples.not_found import quoted
from ...values.links import absolute
from ...values.texts import value_key
from ...wrappers.lr import LRField, LRWrapper
from .lr_placing import NoFitError, PlacedRecord
from .lr_source import PageSource


def find_flaw(
    wrapper: LRWrapper, example: Example, source: PageSource, rows: Sequence[PlacedRecord], as_first: bool
) -> NoFitError | None:
    """With `as_first`, the labelled records must also be the first that the page gives."""
    fields = wrapper.delimited
    records = wrapper.records_in(source.text, source.page.base_url)
    if as_first and not all(_agrees(fields, row.labels, next(records, {}), source) for row in rows):
        return NoFitError(fields[0].name, "other records come first")
    found = list(wrapper.records_in(source.text, source.page.base_url))
    return _missing(fields, rows, found, source) or _unwanted(fields, example, len(rows), found, source)


def key_of(field: LRField, value: Any, source: PageSource) -> Hashable:
    for label in labels_in(value):
        return value_key(absolute(source.page.base_url, str(label)) if field.type == "link" else label)
    return None


def _keys(fields: Iterable[LRField], record: Mapping[str, Any], source: PageSource) -> tuple[Hashable, ...]:
    return tuple(key_of(field, record.get(field.name), source) for field in fields)


def _agrees(
    fields: Sequence[LRField], labels: Mapping[str, Any], record: Mapping[str, Any], source: PageSource
) -> bool:
    named = [field for field in fields if field.name in labels]
    return _keys(named, labels, source) == _keys(named, record, source)


def _missing(
    fields: Sequence[LRField],
    rows: Sequence[PlacedRecord],
    found: Sequence[Mapping[str, Any]],
    source: PageSource,
) -> NoFitError | None:
    counts: dict[tuple[LRField, ...], Counter[tuple[Hashable, ...]]] = {}
    for row in rows:
        named = tuple(field for field in fields if field.name in row.labels)
        if named not in counts:
            counts[named] = Counter(_keys(named, record, source) for record in found)
        counts[named][key := _keys(named, row.labels, source)] -= 1
        if counts[named][key] < 0:
            field = named[max((_first_difference(key, other) for other in counts[named]), default=0)]
            reason = "its delimiters also stand earlier in the page, or that record is written differently"
            return NoFitError(field.name, f"it is missed in {row.origin}, because {reason}")
    return None


def _first_difference(one: Sequence[Hashable], other: Sequence[Hashable]) -> int:
    return next((at for at, key in enumerate(one) if key != other[at]), 0)


def _unwanted(
    fields: Sequence[LRField],
    example: Example,
    labelled: int,
    found: Sequence[Mapping[str, Any]],
    source: PageSource,
) -> NoFitError | None:
    if example.complete and len(found) > labelled:
        reason = f"what stands before its values also gives extra records in {example.origin}"
        return NoFitError(fields[0].name, reason)
    singles = ({name: value} for name, values in example.rejected_values.items() for value in values)
    for rejected in chain[Mapping[str, Any]](example.rejected_records, singles):
        names = [field.name for field in fields if field.name in rejected]
        if names and any(_agrees(fields, rejected, record, source) for record in found):
            value = quoted(str(rejected[names[0]]))
            return NoFitError(
                names[0], f"its delimiters also lead to {value}, which {example.origin} rejects"
            )
    return None
