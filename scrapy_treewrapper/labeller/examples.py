"""From marks to the examples that the learner and the label file are given, and back."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from ..examples.example import Example, Label, LabelledRecord, labels_in, records_in
from ..examples.places import Place, Places
from ..labels.entry import LabelEntry
from ..values.dates import is_iso_date
from ..values.texts import value_key
from .grouping import in_page_order
from .marks import (
    BOOLEAN,
    DATE,
    NUMBER,
    RECORDS,
    TEXT,
    FieldChoices,
    Group,
    Marks,
    PageMarks,
    Pick,
    RejectedRecord,
    dotted,
    holders_of,
    inside,
    is_within,
    own_name,
)
from .sheet import Sheet
from .spelling import label_of, place_of, placed_at, text_at

_Key: TypeAlias = tuple[int | str, ...]


def examples_of(marks: Marks, sheets: Sequence[Sheet]) -> dict[int, Example]:
    """An example for each labelled page, by the index of its sheet."""
    writer = RecordWriter(marks)
    return {
        index: writer.example(page, sheets[index], f"Page {index + 1}")
        for index, page in enumerate(marks.pages)
        if not page.is_blank
    }


def entries_of(marks: Marks, sheets: Sequence[Sheet]) -> list[LabelEntry]:
    return [
        replace(LabelEntry.of_example(example, sheets[index].name), url=sheets[index].written_url)
        for index, example in examples_of(marks, sheets).items()
    ]


class RecordWriter:
    def __init__(self, marks: Marks) -> None:
        self._fields, self._lists = marks.fields, marks.list_fields()
        taught = marks.taught_fields()
        self._taught = [name for name in marks.fields if name in taught]

    def label(self, pick: Pick, sheet: Sheet) -> Label | None:
        return label_of(pick, self._fields.get(pick.field, FieldChoices()), sheet)

    def record(self, group: Group, sheet: Sheet) -> LabelledRecord:
        return self._record(group, sheet, self._taught)

    def example(self, page: PageMarks, sheet: Sheet, origin: str) -> Example:
        places = Places()
        records = [
            self._record(group, sheet, self._taught, (number,), places.labels)
            for number, group in enumerate(page.groups)
        ]
        rejected_records = []
        for number, rejection in enumerate(page.rejected_records):
            picks = rejection.described_by
            own = dict.fromkeys(name for pick in picks for name in (*holders_of(pick.field), pick.field))
            rejected_records.append(self._record(picks, sheet, list(own)))
            if rejection.node is not None:
                places.rejected_records[number] = sheet.elements[rejection.node]
        rejected_values: dict[str, list[Any]] = {}
        for pick in page.rejected_values:
            labels = rejected_values.setdefault(dotted(pick.field), [])
            if pick.node is not None:
                places.rejected_values[dotted(pick.field), len(labels)] = sheet.elements[pick.node]
            labels.append(self.label(pick, sheet))
        example = Example(
            sheet.page,
            records,
            complete=page.complete,
            next_page=page.next_page,
            rejected_records=rejected_records,
            rejected_values=rejected_values,
            origin=origin,
        )
        example.places = places
        return example

    def _record(
        self,
        picks: Sequence[Pick],
        sheet: Sheet,
        names: Sequence[str],
        key: _Key = (0,),
        places: dict[_Key, list[Place]] | None = None,
    ) -> dict[str, Any]:
        """The record at `key`, of the fields in `names`. The places of its labels are added to `places`."""
        depth = len(key) // 2
        record: dict[str, Any] = {}
        for name in (name for name in names if len(holders_of(name)) == depth):
            own = [pick for pick in picks if is_within(pick.field, name)]
            if not own:
                continue
            here = (*key, own_name(name))
            present = [pick for pick in own if pick.value is not None or pick.field != name]
            values: list[Any]
            if any(pick.field != name for pick in present):
                inner: dict[int, list[Pick]] = {}
                for pick in present:
                    inner.setdefault(pick.inner[depth], []).append(pick)
                values = [
                    self._record(one, sheet, names, (*here, number), places)
                    for number, one in enumerate(inner.values())
                ]
            else:
                values = [self.label(pick, sheet) for pick in present]
                if places is not None:
                    found = (place_of(*labelled, sheet) for labelled in zip(present, values, strict=True))
                    if known := [place for place in found if place]:
                        places[here] = known
            record[own_name(name)] = values if name in self._lists else next(iter(values), None)
        return record


def marks_from(examples: Sequence[Example | None], sheets: Sequence[Sheet]) -> Marks:
    fields = fields_of(record for example in examples if example for record in example.records)
    pages = (
        _page_marks(example, sheet, fields) if example else PageMarks()
        for example, sheet in zip(examples, sheets, strict=True)
    )
    return Marks(tuple(pages), fields)


def fields_of(records: Iterable[Mapping[str, Any]], holder: str = "") -> dict[str, FieldChoices]:
    """The fields that some records have, with the kinds of their values."""
    values: dict[str, list[Any]] = {}
    for record in records:
        for name, value in record.items():
            values.setdefault(inside(holder, name), []).append(value)
    fields: dict[str, FieldChoices] = {}
    for name, found in values.items():
        is_list = any(isinstance(value, list) for value in found)
        if inner := [record for value in found for record in records_in(value)]:
            fields |= {name: FieldChoices(is_list, RECORDS), **fields_of(inner, name)}
        else:
            fields[name] = FieldChoices(
                is_list or None, _kind_of([one for v in found for one in labels_in(v)])
            )
    return fields


def _kind_of(labels: list[Label]) -> str:
    if any(not isinstance(label, str) for label in labels):
        return BOOLEAN if any(isinstance(label, bool) for label in labels) else NUMBER
    return DATE if labels and all(is_iso_date(str(label)) for label in labels) else TEXT


def _page_marks(example: Example, sheet: Sheet, fields: Mapping[str, FieldChoices]) -> PageMarks:
    places = example.places
    names = {dotted(name): name for name in fields}

    return PageMarks(
        groups=tuple(
            in_page_order(_picks_in(record, sheet, (number,), places.labels))
            for number, record in enumerate(example.records)
            if record
        ),
        settled=bool(example.records),
        complete=example.complete,
        next_page=example.next_page,
        rejected_records=tuple(
            RejectedRecord(
                tuple(_picks_in(record, sheet, (0,), {})),
                sheet.number_of(places.rejected_records.get(number)),
            )
            for number, record in enumerate(example.rejected_records)
        ),
        rejected_values=tuple(
            Pick(names.get(name, name), label, sheet.number_of(places.rejected_values.get((name, number))))
            for name, labels in example.rejected_values.items()
            for number, label in enumerate(labels)
        ),
    )


def picks_in(record: LabelledRecord, sheet: Sheet) -> Group:
    """A record's values, without places."""
    return tuple(pick for pick in _picks_in(record, sheet, (0,), {}) if pick.value is not None)


def _picks_in(
    record: LabelledRecord, sheet: Sheet, key: _Key, places: Mapping[_Key, list[Place]], holder: str = ""
) -> Iterator[Pick]:
    inner = tuple(int(number) for number in key[2::2])
    for name, value in record.items():
        field = inside(holder, name)
        spare = list(places.get((*key, name), ()))
        labels = labels_in(value)
        for position, label in enumerate(labels):
            pick = Pick(field, label, inner=inner, is_copied=True)
            # Once a list's places are fewer than its labels, only their texts tell which is whose.
            if spare and (len(spare) == len(labels) - position or _spells(spare[0], label)):
                pick = placed_at(pick, spare.pop(0), sheet)
            yield pick
        for number, one in enumerate(records_in(value)):
            yield from _picks_in(one, sheet, (*key, name, number), places, field)
        if not labels and not records_in(value):
            yield Pick(field, None, inner=inner, is_copied=True)


def _spells(place: Place, label: Label) -> bool:
    return str(value_key(label)) in str(value_key(text_at(place.element, place.attribute)))
