"""A labelled page: what every learner is given."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ..documents.page import PageLike, as_page
from ..errors import LabelError
from .places import Places

Label: TypeAlias = str | int | float
LabelledRecord: TypeAlias = dict[str, Label | list[Label] | None]


class Example:
    """A page and some or all of its records.

    A list marks a field that can hold several values. `None` or `[]` says that a record lacks the field;
    a field that is left out is only not labelled, unless the page is `complete`. `complete` says that these
    are all of the page's records. `next_page` is the address or the text of the link to the next page.
    `rejected_records` and `rejected_values` (a list for each field) are counter-examples. `origin` names
    the example in messages, and `record_origins` each of its records.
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
        self._record_origins = list(record_origins)
        self._places = Places()
        if not isinstance(complete, bool):
            raise LabelError(f'{self.origin}: "complete" must be true or false, not {complete!r}.')
        if next_page is not None and not isinstance(next_page, str):
            raise LabelError(f'{self.origin}: "next_page" must be the address or the text of a link.')
        self.complete = complete
        self.next_page = (next_page or "").strip() or None
        self.records = [
            _checked_record(record, self._origin_of(number))
            for number, record in enumerate(_as_list(records, "records", self.origin))
        ]
        self.rejected_records = [
            _checked_record(record, f"{self.origin}, rejected record")
            for record in _as_list(rejected_records, "rejected_records", self.origin)
        ]
        rejected = _checked_record(rejected_values or {}, f'{self.origin}, "rejected_values"')
        self.rejected_values = {name: labels_in(value) for name, value in rejected.items()}

    def _origin_of(self, number: int) -> str:
        """Where the record at this index was written."""
        if number < len(self._record_origins):
            return self._record_origins[number]
        return f"{self.origin}, record {number + 1}"

    def __repr__(self) -> str:
        return f"<Example {self.origin}: {len(self.records)} records>"


def labels_in(value: Label | list[Label] | None) -> list[Label]:
    """A field's labels, whether it holds none, one or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _as_list(records: object, key: str, origin: str) -> Sequence[object]:
    if not isinstance(records, list | tuple):
        raise LabelError(f'{origin}: "{key}" must be a list of records, such as [{{"title": "Green tea"}}].')
    return records


def _checked_record(record: object, origin: str) -> LabelledRecord:
    if not isinstance(record, Mapping):
        raise LabelError(
            f'{origin}: a record must map field names to values, as in {{"title": "Green tea"}}.'
        )
    checked: LabelledRecord = {}
    for name, value in record.items():
        if not isinstance(name, str) or not name.strip():
            raise LabelError(f"{origin}: a field needs a name, and {name!r} is not one.")
        place = f'{origin}, field "{name}"'
        if isinstance(value, list | tuple):
            labels = (_checked_label(entry, place) for entry in value)
            checked[name] = [label for label in labels if label is not None]
        else:
            checked[name] = _checked_label(value, place)
    return checked


def _checked_label(value: object, place: str) -> Label | None:
    if value is None:
        return None
    if isinstance(value, str):
        return str(value) if value.strip() else None
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**100:
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise LabelError(
        f"{place}: a value must be text or a number as the page shows it, or a list of those. "
        f"This is a {type(value).__name__}."
    )
