"""A labelled page: what every learner is given."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any, TypeAlias

from ..documents.inputs import PageLike, as_page
from ..errors import LabelError
from .places import Places

Label: TypeAlias = str | int | float | bool
LabelledValue: TypeAlias = "Label | list[Label] | LabelledRecord | list[LabelledRecord] | None"
LabelledRecord: TypeAlias = dict[str, LabelledValue]

#: How many levels of records may stand inside a record.
MAX_NESTING = 32


class Example:
    """A page and some or all of its records.

    A value is a text, a number, a boolean, a date in ISO form or another record. A list marks a field that
    can hold several. `None`, `[]` or `{}` says that a record lacks the field; a field that is left out is
    only not labelled, unless the page is `complete`. `complete` says that these are all of the page's
    records. `next_page` is the address or the text of the link to the next page.

    `rejected_records` and `rejected_values` (a list for each field) are counter-examples. An inner record
    is rejected as `{"reviews": [{"title": "Ad"}]}`, and an inner value as `{"reviews.title": ["Ad"]}`.
    `origin` names the example in messages, and `record_origins` each of its records.
    """

    def __init__(
        self,
        page: PageLike,
        records: Sequence[Mapping[str, Any]],
        *,
        url: str | None = None,
        complete: bool = False,
        next_page: str | None = None,
        rejected_records: Sequence[Mapping[str, Any]] = (),
        rejected_values: Mapping[str, Sequence[Label]] | None = None,
        origin: str | None = None,
        record_origins: Sequence[str] = (),
    ) -> None:
        self.page = as_page(page, url)
        self.origin = origin or self.page.url or "the example"
        self.record_origins = list(record_origins)
        self.places = Places()
        #: The page as its label file names it, for reports.
        self.page_name = ""
        self.is_from_spreadsheet = False
        if not isinstance(complete, bool):
            raise LabelError(f'{self.origin}: "complete" must be true or false, not {complete!r}.')
        if next_page is not None and not isinstance(next_page, str):
            raise LabelError(f'{self.origin}: "next_page" must be the address or the text of a link.')
        self.complete = complete
        self.next_page = (next_page or "").strip() or None
        self.records = [
            _checked_record(record, self.origin_of(number))
            for number, record in enumerate(_as_list(records, "records", self.origin))
        ]
        self.rejected_records = [
            _checked_record(record, f"{self.origin}, rejected record")
            for record in _as_list(rejected_records, "rejected_records", self.origin)
        ]
        rejected = _checked_record(rejected_values or {}, f'{self.origin}, "rejected_values"')
        self.rejected_values: dict[str, list[Label]] = {}
        for name, label in dotted_labels(rejected):
            self.rejected_values.setdefault(name, []).append(label)

    def origin_of(self, number: int) -> str:
        """Where the record at this index was written."""
        if number < len(self.record_origins):
            return self.record_origins[number]
        return f"{self.origin}, record {number + 1}"

    def __repr__(self) -> str:
        return f"<Example {self.origin}: {len(self.records)} records>"


def labels_in(value: LabelledValue) -> list[Label]:
    """A field's labels, whether it holds none, one or several. A field of records has none of its own."""
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if entry is not None and not isinstance(entry, dict)]


def records_in(value: LabelledValue) -> list[LabelledRecord]:
    """A field's inner records, whether it holds none, one or several."""
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, dict)]


def dotted_labels(record: LabelledRecord, prefix: str = "") -> Iterator[tuple[str, Label]]:
    """Every label of a record and of those inside it, each with a name such as `reviews.title`."""
    for name, value in record.items():
        for label in labels_in(value):
            yield prefix + name, label
        for inner in records_in(value):
            yield from dotted_labels(inner, f"{prefix}{name}.")


def labels_of(examples: Iterable[Example]) -> Iterator[tuple[str, Label]]:
    """The `dotted_labels` of all their records."""
    return (pair for example in examples for record in example.records for pair in dotted_labels(record))


def labelled_fields(examples: Iterable[Example]) -> list[str]:
    """The dotted names of the fields that have a label."""
    return list(dict(labels_of(examples)))


def changed(
    record: LabelledRecord, change: Callable[[str, Any], LabelledValue], prefix: str = ""
) -> LabelledRecord:
    """A record with `change(dotted name, value)` for each plain value or list, at every level.

    What holds nothing after that is left out, so the result never says that a record lacks a field.
    """
    result: LabelledRecord = {}
    for name, value in record.items():
        if inner := records_in(value):
            kept = [left for one in inner if (left := changed(one, change, f"{prefix}{name}."))]
            value = kept if isinstance(value, list) or not kept else kept[0]
        elif labels_in(value):
            value = change(prefix + name, value)
        if labels_in(value) or records_in(value):
            result[name] = value
    return result


def rejections_in(rejected: LabelledRecord, prefix: str = "") -> Iterator[tuple[str, LabelledRecord]]:
    """The records that an entry of `rejected_records` rules out, each with a prefix such as `reviews.`.

    An entry with a value of its own describes a record at its level. One without only leads to those inside.
    """
    if any(map(labels_in, rejected.values())):
        yield prefix, rejected
        return
    for name, value in rejected.items():
        for inner in records_in(value):
            yield from rejections_in(inner, f"{prefix}{name}.")


def _as_list(records: object, key: str, origin: str) -> Sequence[object]:
    if not isinstance(records, list | tuple):
        raise LabelError(f'{origin}: "{key}" must be a list of records, such as [{{"title": "Green tea"}}].')
    return records


def _checked_record(record: object, origin: str, within: tuple[str, ...] = ()) -> LabelledRecord:
    if not isinstance(record, Mapping):
        raise LabelError(
            f'{origin}: a record must map field names to values, as in {{"title": "Green tea"}}.'
        )
    if len(within) > MAX_NESTING:
        raise LabelError(
            f'{origin}, field "{within[0]}": records are nested past the limit of {MAX_NESTING} levels. '
            "Leave the deepest ones out."
        )
    checked: LabelledRecord = {}
    for name, value in record.items():
        if not isinstance(name, str) or not name.strip():
            raise LabelError(f"{origin}: a field needs a name, and {name!r} is not one.")
        checked[name] = _checked_value(value, origin, (*within, name))
    return checked


def _checked_value(value: object, origin: str, names: tuple[str, ...]) -> LabelledValue:
    if isinstance(value, Mapping):
        return _checked_record(value, origin, names) or None
    place = f'{origin}, field "{".".join(names)}"'
    if not isinstance(value, list | tuple):
        return _checked_label(value, place)
    records = [_checked_record(v, origin, names) for v in value if isinstance(v, Mapping) and v]
    checked = (_checked_label(entry, place) for entry in value if not isinstance(entry, Mapping))
    labels = [label for label in checked if label is not None]
    if records and labels:
        raise LabelError(
            f"{place}: the list holds both records and the plain value {labels[0]!r}. Keep one kind."
        )
    return records or labels


def _checked_label(value: object, place: str) -> Label | None:
    if value is None:
        return None
    if isinstance(value, str):
        return str(value) if value.strip() else None
    if isinstance(value, int) and abs(value) < 10**100:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, date):
        return value.isoformat()
    raise LabelError(
        f"{place}: a value must be text or a number as the page shows it, true or false, a record, "
        f"or a list of those. This is a {type(value).__name__}."
    )
