"""Checks an LR-Wrapper against the labels, and names the field that it fails on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice

from ...examples.example import Example, LabelledRecord, LabelledValue, labels_in
from ...examples.not_found import quoted
from ...examples.pairing import Extracted
from ...wrappers.base import Record
from ...wrappers.lr import LRWrapper
from .lr_placing import NoFitError, PlacedRecord
from .lr_source import PageSource


def find_flaw(
    wrapper: LRWrapper, example: Example, source: PageSource, rows: Sequence[PlacedRecord], as_first: bool
) -> NoFitError | None:
    """With `as_first`, the labelled records must also be the first that the page gives."""
    first, page = wrapper.fields[0], source.page
    records = wrapper.records_in(source.text, page.base_url)
    leading = Extracted(list(islice(records, len(rows))), page, ())
    pairs = zip(rows, [*leading.records, *({} for _ in rows)], strict=False)
    if as_first and any(_differing(leading, row.labels, record) for row, record in pairs):
        return NoFitError(first, "other records come first")
    found = Extracted([*leading.records, *records], page, ())
    partners = found.pair([{**row.labels} for row in rows], complete=False)
    for number, row in enumerate(rows):
        if name := _differing(
            found, row.labels, found.records[partners[number]] if number in partners else {}
        ):
            reason = "its delimiters also stand earlier in the page, or that record is written differently"
            return NoFitError(name, f"it is missed in {row.origin}, because {reason}")
    if example.complete and len(found.records) > len(rows):
        return NoFitError(
            first, f"what stands before its values also gives extra records in {example.origin}"
        )
    singles: list[LabelledRecord] = [
        {name: value} for name, values in example.rejected_values.items() for value in values
    ]
    for rejected in filter(found.described_by, [*example.rejected_records, *singles]):
        name = next(name for name in wrapper.fields if name in rejected)
        value = quoted(str(rejected[name]))
        return NoFitError(name, f"its delimiters also lead to {value}, which {example.origin} rejects")
    return None


def _differing(found: Extracted, labels: Mapping[str, LabelledValue], record: Record) -> str | None:
    """The first labelled field that the record has otherwise."""
    for name, label in labels.items():
        if any(found.differences(name, labels_in(label), labels_in(record.get(name)))):
            return name
    return None
